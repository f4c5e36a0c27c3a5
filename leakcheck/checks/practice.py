"""LC301 to LC309: resampling that leaks nothing but builds the model badly."""

from __future__ import annotations

from collections.abc import Iterator

from leakcheck.checks.draft import Draft
from leakcheck.domain.columns import Scale
from leakcheck.trace.events import Adjust, Encode, InnerSplit, JudgedByAccuracy, Misplaced, Resample, Weigh
from leakcheck.trace.run import Run
from leakcheck.trace.usage import feeds_only_networks, fit_instead_of, scaler_after


def resample_outside_pipeline(run: Run) -> Iterator[Draft]:
    for resample in run.of(Resample):
        if resample.direct_call and not feeds_only_networks(run, resample):
            yield Draft(
                "LC301",
                resample.direct_call,
                f"{resample.name} is called outside a Pipeline",
                "any later split or cross-validation of this output would leak",
                "make the sampler a step of imblearn.pipeline.Pipeline, which resamples only while fitting",
            )


def sampler_in_sklearn_pipeline(run: Run) -> Iterator[Draft]:
    for event in run.of(Misplaced):
        yield Draft(
            "LC302",
            event.site,
            f"{event.sampler} is a step of scikit-learn's {event.holder}",
            "this can't resample: fitting fails, or skips a last step",
            "import Pipeline or make_pipeline from imblearn.pipeline"
            if event.holder == "Pipeline"
            else f"make the sampler a step of imblearn.pipeline.Pipeline, beside the {event.holder}",
        )


def unscaled_smote(run: Run) -> Iterator[Draft]:
    for resample in run.of(Resample):
        scale = resample.features.scale
        if "distance" not in resample.traits or scale > Scale.OBSCURED:
            continue
        scaler = scaler_after(run, resample)
        if scaler or scale is Scale.RAW or (resample.is_step and scale is Scale.UNSEEN):
            yield Draft(
                "LC303",
                resample.site,
                f"{resample.name} looks for neighbours in features that aren't scaled",
                "the column with the largest units decides which rows are near",
                "put a scaler before the sampler",
                [(scaler.site, "scaling comes only afterwards")] if scaler else [],
            )


def smote_on_categorical(run: Run) -> Iterator[Draft]:
    for resample in run.of(Resample):
        if "interpolates" in resample.traits and resample.features.encoding is not None:
            encoding = run.log.get(resample.features.encoding, Encode)
            yield Draft(
                "LC304",
                resample.site,
                f"{resample.name} interpolates between encoded categories",
                "new rows get categories that don't exist",
                "use SMOTENC, and one-hot encode after it",
                [(encoding.site, f"{encoding.name} turns categories into numbers here")],
            )


def resampled_inner_split(run: Run) -> Iterator[Draft]:
    for split in run.of(InnerSplit):
        for resample in run.resamplings(split.rows, split.guard):
            if "drops" not in resample.traits:
                yield Draft(
                    "LC305",
                    resample.site,
                    f"{split.name} takes its {split.purpose} rows from the output of {resample.name}",
                    "those rows have near copies among the ones that it trains on",
                    "turn that option off, or use class weights in place of resampling",
                    [(split.site, "the model is fitted here")],
                )


def uncalibrated_probabilities(run: Run) -> Iterator[Draft]:
    for score in run.scores:
        prediction, fit = score.prediction, score.prediction.fit
        if not (score.needs_probability and prediction.is_probability and fit) or "calibrates" in fit.traits:
            continue
        if run.log.among(score.marks, Adjust):
            continue
        for resample in run.resamplings(fit.rows, prediction.guard):
            yield Draft(
                "LC306",
                prediction.site,
                "probabilities of a model fitted on resampled rows are taken at face value",
                "these overstate the rare class",
                "wrap the whole Pipeline in CalibratedClassifierCV(..., ensemble=False)",
                [
                    (resample.site, "the class balance is changed here"),
                    (score.site, f"{score.name} needs true ones"),
                ],
            )


def redundant_class_weight(run: Run) -> Iterator[Draft]:
    for weigh in run.of(Weigh):
        fit = weigh.fit
        for resample in run.resamplings(fit.rows, weigh.guard):
            if not resample.traits & {"cleans", "partial"}:
                yield Draft(
                    "LC307",
                    weigh.site,
                    f"{fit.name} has class weights and also gets resampled rows",
                    "balanced weights do nothing here, and fixed ones correct twice",
                    "keep either the weights or the sampler",
                    [(resample.site, "the classes are balanced here")],
                )


def unused_resample(run: Run) -> Iterator[Draft]:
    for resample in run.of(Resample):
        if fit := fit_instead_of(run, resample):
            yield Draft(
                "LC308",
                resample.site,
                f"the output of {resample.name} is never used",
                "resampling returns new rows and leaves its input as it was",
                "fit the model on the resampled rows, or remove the call",
                [(fit.site, "the model is fitted on the original rows")],
            )


def accuracy_on_imbalanced(run: Run) -> Iterator[Draft]:
    for event in run.of(JudgedByAccuracy):
        yield Draft(
            "LC309",
            event.site,
            f"{event.name} judges a resampling pipeline by plain accuracy",
            "on imbalanced folds, accuracy rewards ignoring the rare class",
            'pass scoring="average_precision", "f1" or "balanced_accuracy"',
            [(event.resample.site, f"{event.resample.name} is a step here")],
        )
