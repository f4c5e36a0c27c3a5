"""What becomes of a sampler's or a transformer's output."""

from __future__ import annotations

from leakcheck.domain.guards import Membership, compatible
from leakcheck.domain.rows import Resampled, ancestry, resampled, surely
from leakcheck.domain.values import Dict
from leakcheck.trace.events import Apply, Feed, Fit, Predict, Resample, Score, Tune
from leakcheck.trace.run import Held, Run


def is_evaluation_data(run: Run, resample: Resample) -> bool:
    """Whether resampled held-out rows are there to be scored, and not to be trained on or looked at."""
    output = resampled(resample.rows, resample.id)
    if output in run.fitted:
        return any(_is_scored_apart(run, resample, score) for score in run.scores)
    if output in run.scored:
        return True
    if surely(resample.rows) in run.scored:
        return False
    # The training side of a held-out part that is split again may be what some unknown code trains on.
    return bool(run.models) or not run.is_training_part(resample.rows, resample.guard)


def _is_scored_apart(run: Run, resample: Resample, score: Score) -> bool:
    fit, guard = score.prediction.fit, score.guard
    is_scored = resample in run.resamplings(score.prediction.rows, guard)
    return is_scored and fit is not None and resample not in run.resamplings(fit.rows, guard)


def shapes_evaluation(run: Run, fit: Fit, held: Held) -> bool:
    """Whether a step fitted on held-out rows prepares them to be scored, not plotted or trained on."""
    if _is_first_use_only(run, fit):
        return False
    if any(fit.id in model.marks and held.rows in ancestry(model.rows) for model in run.models):
        return any(
            fit.id in each.marks
            and each.fit
            and fit.id not in each.fit.marks
            and compatible(fit.guard, each.guard)
            for each in run.of(Predict)
        )
    if any(fit.id in prediction.marks for prediction in run.of(Predict)):
        return True
    is_applied = any(fit.id in each.marks for each in run.of(Apply))
    if fit.id in run.log.plotted or (fit.id in run.log.inspected and not is_applied):
        return False
    is_predicted_without = any(held.rows in ancestry(prediction.rows) for prediction in run.of(Predict))
    has_twin = any(
        other.name == fit.name and not run.held_out(other.rows, other.guard) for other in run.of(Fit)
    )
    return not is_predicted_without and (has_twin or ("projects" not in fit.traits and not held.side.named))


def _is_first_use_only(run: Run, fit: Fit) -> bool:
    """Whether a helper fits only if it hasn't yet: on another path, these rows get its earlier fit."""
    earlier = {other.id for other in run.of(Fit) if other.id < fit.id and other.site[:2] == fit.site[:2]}
    looked_in = (
        fact.subject.container
        for fact in fit.guard
        if isinstance(fact.subject, Membership) and not fact.holds
    )
    if earlier and any(isinstance(container, Dict) for container in looked_in):  # `if name not in scalers`
        return True
    return any(each.marks & earlier and surely(each.rows) is surely(fit.rows) for each in run.of(Apply))


def final_score_on(run: Run, tune: Tune) -> Score | None:
    """The score that a model gets on the rows that tuned it, if it is tried on no other held-out rows."""
    held = run.held_out(tune.rows, tune.guard)
    if not held or not held.side.division or held.side.division.is_folds:
        return None
    tuning = surely(tune.rows)
    if any(surely(each.rows) is not tuning and each.rows not in run.fitted for each in run.of(Predict)):
        return None
    for score in run.scores:
        is_affected = tune.id in score.marks if tune.acts_on_predictions else not score.is_monitoring
        if is_affected and score.prediction.fit is tune.fit and surely(score.prediction.rows) is tuning:
            return score
    return None


def feeds_only_networks(run: Run, resample: Resample) -> bool:
    models = [fit for fit in run.fits_on(resample) if fit.is_model]
    is_fed = any(resample in run.resamplings(feed.rows, feed.guard) for feed in run.of(Feed))
    return bool(models or is_fed) and all("neural" in fit.traits for fit in models)


def scaler_after(run: Run, resample: Resample) -> Fit | None:
    return next((fit for fit in run.fits_on(resample) if "scales" in fit.traits), None)


def fit_instead_of(run: Run, resample: Resample) -> Fit | None:
    """A later fit on the rows that were resampled, if the resampled ones are never read."""
    if not resample.direct_call or any(
        isinstance(rows, Resampled) and rows.event == resample.id for rows in run.used
    ):
        return None
    later = (fit for fit in run.models if fit.id > resample.id and compatible(fit.guard, resample.guard))
    return next((fit for fit in later if surely(fit.rows) is surely(resample.rows)), None)
