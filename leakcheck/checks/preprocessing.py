"""LC201 to LC205: held-out rows that shape the features or the model."""

from __future__ import annotations

from collections.abc import Iterator

from leakcheck.checks.draft import Draft, going_by_name, held_out_at
from leakcheck.trace.events import Fit, Statistic, Tune
from leakcheck.trace.overlap import exposures
from leakcheck.trace.run import Run
from leakcheck.trace.usage import final_score_on, shapes_evaluation


def learned_before_split(run: Run) -> Iterator[Draft]:
    for learner, side, use in exposures(run):
        if side.division and use is side.division.event:
            how = f"divided into folds by {side.division.name}" if side.division.is_folds else "split"
            path = [(use.site, f"the rows are then {how}")]
        else:
            path = [*held_out_at(side), (use.site, "what was learnt is then used on them")]
        name, by_name = learner.name, going_by_name(side)
        if isinstance(learner, Statistic):
            yield Draft(
                "LC204",
                learner.site,
                f"a {name} that includes held-out rows shapes the features{by_name}",
                "computed over training and held-out rows alike",
                "compute it on the training part, or use an imputer or a scaler in a Pipeline",
                path,
            )
        elif learner.is_model or "supervised" in learner.traits:
            yield Draft(
                "LC202",
                learner.site,
                f"{name} sees the labels of rows that are held out{by_name}",
                "the features are chosen or made with every label in view",
                "split first and fit it on the training part, or make it a step of the Pipeline",
                path,
            )
        else:
            yield Draft(
                "LC201",
                learner.site,
                f"{name} learns from rows that are held out{by_name}",
                "fitted on training and held-out rows alike",
                "split first and fit it on the training part, or make it a step of the Pipeline",
                path,
            )


def fit_on_test(run: Run) -> Iterator[Draft]:
    for fit in run.of(Fit):
        if fit.is_model or fit.is_sealed:
            continue
        for held in run.held_out(fit.rows, fit.guard)[:1]:
            if shapes_evaluation(run, fit, held):
                yield Draft(
                    "LC203",
                    fit.site,
                    f"{fit.name} is fitted on held-out rows{going_by_name(held.side)}",
                    "they get other parameters than the training rows did",
                    "fit it on the training part, and only call `transform` here",
                    held_out_at(held.side),
                )


def tuned_on_test(run: Run) -> Iterator[Draft]:
    for tune in run.of(Tune):
        if score := final_score_on(run, tune):
            yield Draft(
                "LC205",
                tune.site,
                f"{tune.what} uses the rows that give the final score",
                "the model is tuned to these rows",
                "tune on a validation part taken from the training rows",
                [(score.site, "and is then scored on them")],
            )
