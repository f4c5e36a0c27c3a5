"""LC101 to LC104: resampling and overlap that make a reported score wrong."""

from __future__ import annotations

from collections.abc import Iterator

from leakcheck.checks.draft import Draft, going_by_name, held_out_at
from leakcheck.trace.events import Resample
from leakcheck.trace.overlap import overlap
from leakcheck.trace.run import Run
from leakcheck.trace.usage import is_evaluation_data


def resample_before_division(run: Run) -> Iterator[Draft]:
    for division in run.divisions.all if run.of(Resample) else ():
        for resample in run.resamplings_before(division):
            name, site = resample.name, division.event.site
            held = "validation folds get" if division.is_folds else "test set gets"
            harm = "" if _adds_rows(resample) else f", so the {held} the wrong class balance"
            if not division.is_folds:
                yield Draft(
                    "LC101",
                    resample.site,
                    f"{name} runs before the data is split{harm}",
                    f"{_effect(resample)} all rows",
                    f"split first, and {_into_pipeline(resample)}",
                    [(site, "and are then divided between train and test")],
                )
            else:
                yield Draft(
                    "LC102",
                    resample.site,
                    f"{name} runs before cross-validation{harm}",
                    f"{_effect(resample)} the rows of every fold",
                    f"put {division.name} around the whole Pipeline, not after the sampler"
                    if resample.is_step and division.event.is_sealed
                    else f"{_into_pipeline(resample)}, and cross-validate that on the original rows",
                    [(site, f"and are then divided into folds by {division.name}")],
                )


def resampled_test_set(run: Run) -> Iterator[Draft]:
    for resample in run.of(Resample):
        if resample.is_sealed:
            continue
        held = run.held_out(resample.rows, resample.guard)
        if held and is_evaluation_data(run, resample):
            yield Draft(
                "LC103",
                resample.site,
                f"{resample.name} resamples held-out rows{going_by_name(held.side)}",
                "scores on the result don't show the real class balance",
                "resample only the training part, and score on the held-out rows as they are",
                held_out_at(held.side),
            )


def train_test_overlap(run: Run) -> Iterator[Draft]:
    for score in run.scores:
        if (fit := score.prediction.fit) and (held := overlap(run, score)):
            made = [
                (each.site, "its training rows are resampled here")
                for each in run.resamplings(fit.rows, fit.guard)
            ]
            yield Draft(
                "LC104",
                fit.site,
                f"{fit.name} is scored on rows that it was fitted on{going_by_name(held.side)}",
                "the training rows overlap the held-out part",
                "fit on the training part only; refit on all rows after scoring, if at all",
                [*held_out_at(held.side), *made[:1], (score.site, "and the model is scored on them here")],
            )


def _adds_rows(resample: Resample) -> bool:
    return "drops" not in resample.traits


def _effect(resample: Resample) -> str:
    if "synthetic" in resample.traits:
        return "synthetic rows are made from"
    if "copies" in resample.traits:
        return "copies are drawn from"
    return "balanced rows are made from" if _adds_rows(resample) else "the kept rows are chosen from"


def _into_pipeline(resample: Resample) -> str:
    sampler = resample.name if resample.name.isidentifier() else "the sampler"
    if "hand-made" in resample.traits:
        sampler = "RandomOverSampler"
    return f"put {sampler} in imblearn.pipeline.Pipeline with the model"
