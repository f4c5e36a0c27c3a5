"""LC201 to LC205: held-out rows that shape the features or the model."""

from __future__ import annotations

from collections.abc import Iterator

from leakcheck.checks.draft import Draft, Witness, going_by_name, held_out_at
from leakcheck.trace.events import Fit, Statistic, Tune
from leakcheck.trace.overlap import Exposure, exposures
from leakcheck.trace.run import Run
from leakcheck.trace.usage import final_score_on, shapes_evaluation

_MOST_NOTES = 3


def learned_before_split(run: Run) -> Iterator[Draft]:
    for exposure in exposures(run, Fit):
        fit, by_name = exposure.learner, going_by_name(exposure.side)
        is_supervised = isinstance(fit, Fit) and (fit.is_model or "supervised" in fit.traits)
        verb = "sees the labels of" if is_supervised else "learns from"
        yield Draft(
            "LC202" if is_supervised else "LC201",
            fit.site,
            f"{fit.name} {verb} rows that are held out{by_name}",
            "fitted on training and held-out rows alike",
            "split first and fit it on the training part, or make it a step of the Pipeline",
            _path(exposure),
        )


def statistic_before_split(run: Run) -> Iterator[Draft]:
    """A script that fills its columns one by one has one habit to change, so it gets one note."""
    lines: dict[tuple[str, int | None, int], Exposure] = {}
    for exposure in exposures(run, Statistic):
        lines.setdefault(exposure.learner.site.location()[:3], exposure)
    found = list(lines.values())
    for exposure in found if len(found) <= _MOST_NOTES else found[:1]:
        more = f" (and {len(found) - 1} more like it)" if len(found) > _MOST_NOTES else ""
        yield Draft(
            "LC204",
            exposure.learner.site,
            f"a {exposure.learner.name} that includes held-out rows shapes the features"
            f"{going_by_name(exposure.side)}{more}",
            "computed over training and held-out rows alike",
            "compute it on the training part, or use an imputer or a scaler in a Pipeline",
            _path(exposure),
        )


def _path(exposure: Exposure) -> list[Witness]:
    division = exposure.side.division
    if division and exposure.use is division.event:
        how = f"divided into folds by {division.name}" if division.is_folds else "split"
        return [(exposure.use.site, f"the rows are then {how}")]
    return [*held_out_at(exposure.side), (exposure.use.site, "what was learnt is then used on them")]


def fit_on_test(run: Run) -> Iterator[Draft]:
    for fit in run.of(Fit):
        if fit.is_model or fit.is_sealed:
            continue
        held = run.held_out(fit.rows, fit.guard)
        if held and shapes_evaluation(run, fit, held):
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
