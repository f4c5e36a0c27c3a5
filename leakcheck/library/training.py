"""Fits a model, with the splits that it makes by itself and the rows that it watches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leakcheck.domain.rows import part
from leakcheck.domain.tables import Table, marks_of
from leakcheck.domain.values import (
    FALSE,
    NONE,
    TRUE,
    Arguments,
    Const,
    Dict,
    External,
    Seq,
    Unknown,
    Value,
    literal,
    options,
)
from leakcheck.engine import containers
from leakcheck.library import estimators, fitting, metrics, pipelines, splits
from leakcheck.library.estimators import FIT, INNER, OPEN, Estimator
from leakcheck.trace.events import Divided, Fit, InnerSplit, Predict, Split, Tune, Weigh

if TYPE_CHECKING:
    from leakcheck.library.session import Session

_KERAS_OPTIONS = ("epochs", "validation_split", "validation_data")
_WEIGHTS = ("class_weight", "class_weights", "scale_pos_weight", "is_unbalance", "auto_class_weights")
_STOPPERS = ("EarlyStopping", "early_stopping")


def fit(session: Session, estimator: Estimator, table: Table, arguments: Arguments) -> None:
    name = estimator.name or "the model"
    traits = frozenset(estimator.model.traits)
    if estimator.model.effect == "unknown" and any(option in arguments.keywords for option in _KERAS_OPTIONS):
        traits |= {"neural"}
    if session.log.among(marks_of(arguments.get(1, "y") or NONE), Predict):
        traits |= {"tunes"}  # It mimics another model, so the true labels of these rows stay unseen.
    members = [
        each
        for key, value in estimator.slots.items()
        if key not in (FIT, INNER)
        for each in estimators.nested(value)
    ]
    if _is_prefit(estimator, members):
        _tune_fitted(session, estimator, table)
        return
    table = _after_own_splits(session, estimator, table, arguments)
    start = len(session.log.events)
    clones = [estimators.clone(member) for member in members]
    with session.inside(sealed=True):
        for member in clones:
            pipelines.replace_steps(session, member, _candidates(estimator))
            fitting.fit(session, member, table)
    if estimator.has("picks") and OPEN not in estimator.slots:
        refit = estimator.parameter("refit")
        scoring = refit if isinstance(literal(refit), str) else estimator.parameter("scoring")
        splits.notice_accuracy(session, name, scoring, start, estimator.site)
    fitted = session.emit(Fit(name, traits, table.rows, marks_of(table), is_model=True))
    _notice_weights(session, estimator, fitted, arguments)
    session.machine.write(estimator.slots, FIT, Const(fitted.id))
    if estimator.has("refits") and clones:
        session.machine.write(estimator.slots, INNER, clones[0])
    _watch(session, estimator, fitted, arguments)


def _candidates(search: Estimator) -> dict[str, Value]:
    """The estimators that a search's grid tries in place of a pipeline's steps."""
    grids = search.parameter("param_grid", "param_distributions")
    tried: dict[str, list[Value]] = {}
    for grid in grids.values() if isinstance(grids, Seq) else [grids]:
        for name, values in grid.pairs() if isinstance(grid, Dict) else ():
            tried.setdefault(str(literal(name)), []).extend(
                values.values() if isinstance(values, Seq) else ()
            )
    return {
        name: containers.any_item(Seq.of(values).items) for name, values in tried.items() if "__" not in name
    }


def _is_prefit(estimator: Estimator, members: list[Value]) -> bool:
    is_frozen = any(isinstance(member, Estimator) and member.name == "FrozenEstimator" for member in members)
    return is_frozen or estimator.name == "FrozenEstimator" or estimator.parameter("cv") == Const("prefit")


def _tune_fitted(session: Session, estimator: Estimator, table: Table) -> None:
    traits = frozenset({*estimator.model.traits, "tunes"})
    fitted = session.emit(Fit(estimator.name, traits, table.rows, marks_of(table), is_model=True))
    session.machine.write(estimator.slots, FIT, Const(fitted.id))
    session.emit(Tune(estimator.name, fitted, table.rows))


def _after_own_splits(session: Session, estimator: Estimator, table: Table, arguments: Arguments) -> Table:
    """Returns the rows that the model really trains on."""
    name = estimator.name or "the model"
    has_own_validation = any(
        arguments.keywords.get(key, NONE) != NONE for key in ("X_val", "validation_data", "tuning_data")
    )
    has_own_validation |= estimator.name == "TabularPredictor" and len(arguments.positional) > 1
    if estimator.has("folds") and not has_own_validation:
        splits.fold(session, name, table, estimator.parameter("cv", "resampling_strategy"))
    if purpose := _inner_purpose(estimator, arguments):
        session.emit(InnerSplit(name, purpose, table.rows))
    share = arguments.get(None, "validation_split") or estimator.parameter("validation_split") or NONE
    if has_own_validation or (isinstance(share, Const) and not share.value):
        return table
    split = session.emit(
        Split("validation_split", [Divided(table.rows, marks_of(table))], False, is_internal=True)
    )
    return table.with_rows(part(table.rows, split.id, is_test=False))


def _inner_purpose(estimator: Estimator, arguments: Arguments) -> str | None:
    if estimator.has("stacks"):
        return "stacking"
    if estimator.parameter("oob_score") == TRUE:
        return "out-of-bag"
    stops = estimator.parameter("early_stopping") == TRUE or (
        estimator.name.startswith("GradientBoosting")
        and isinstance(literal(estimator.parameter("n_iter_no_change")), int)
    )
    return (
        "early-stopping"
        if stops and estimator.model.name.startswith("sklearn.") and "X_val" not in arguments.keywords
        else None
    )


def _notice_weights(session: Session, estimator: Estimator, fitted: Fit, arguments: Arguments) -> None:
    given = [(estimator.slots.get(name), estimator.site) for name in _WEIGHTS]
    for value, site in (*given, (arguments.keywords.get("class_weight"), session.machine.site())):
        for when, weight in options(value or NONE, session.machine.guard):
            is_passed_through = (
                isinstance(weight, Unknown) and weight.made_by is None and weight.parent is None
            )
            is_neutral = (
                isinstance(weight, Const)
                and weight.value in (None, False, 1, "None")
                and weight.value is not True
            )
            if not is_passed_through and not is_neutral:
                session.emit(Weigh(fitted), site).guard |= when


def _watch(session: Session, estimator: Estimator, fitted: Fit, arguments: Arguments) -> None:
    """Scores the rows of `eval_set` or `validation_data`. With early stopping, the last tune the model."""
    given = arguments.get(None, "eval_set", "validation_data", "evals", "valid_sets", "X_val")
    sets = (
        given.values()
        if isinstance(given, Seq) and all(isinstance(each, Seq) for each in given.values())
        else [given]
    )
    if isinstance(given, Seq) and "valid_sets" in arguments.keywords:
        sets = list(given.values())
    firsts = (each.values()[0] if isinstance(each, Seq) and each.values() else each for each in sets)
    tables = [table for each in firsts if (table := session.table(each, promote=False))]
    for table in tables:
        metrics.score(
            session, "validation", fitting.predict(session, estimator, table, "predict"), is_monitoring=True
        )
    if tables and _stops_early(estimator, arguments):
        session.emit(Tune("early stopping", fitted, tables[-1].rows))


def _stops_early(estimator: Estimator, arguments: Arguments) -> bool:
    keeps_best = (
        estimator.model.name.startswith("catboost.") and estimator.parameter("use_best_model") != FALSE
    )
    if estimator.parameter("early_stopping") == TRUE or (
        keeps_best and "use_best_model" not in arguments.keywords
    ):
        return True
    if (
        estimator.parameter("early_stopping_rounds")
        or arguments.keywords.get("early_stopping_rounds", NONE) != NONE
    ):
        return True
    callbacks = arguments.keywords.get("callbacks")
    makers = (
        each.made_by[0]
        for each in (callbacks.values() if isinstance(callbacks, Seq) else [callbacks])
        if isinstance(each, Unknown) and each.made_by
    )
    return any(isinstance(maker, External) and maker.name.endswith(_STOPPERS) for maker in makers)
