"""Scalers, imputers, encoders and selectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leakcheck.domain.columns import Columns, Dummies, Scale, Traits
from leakcheck.domain.tables import Table, marks_of
from leakcheck.domain.values import FALSE, TRUE, Arguments, Const, Seq, literal
from leakcheck.engine import calls
from leakcheck.library import estimators, splits
from leakcheck.library.estimators import FIT, Estimator
from leakcheck.trace.events import Apply, Encode, Fit, Predict

if TYPE_CHECKING:
    from leakcheck.library.session import Session


def obscured(table: Table) -> Table:
    return table.with_columns(
        table.columns.each(lambda each: each._replace(scale=max(each.scale, Scale.OBSCURED)))
    )


def restored(session: Session, table: Table) -> Table:
    """After `inverse_transform`, nothing that was learnt is left in the values."""
    predictions = frozenset(each.id for each in session.log.among(marks_of(table), Predict))
    return table.with_columns(table.columns.each(lambda _: Traits(Scale.OBSCURED, predictions)))


def encoded(session: Session, table: Table, name: str) -> Table:
    number = session.emit(Encode(name)).id
    return table.with_columns(table.columns.each(lambda traits: traits._replace(encoding=number)))


def fit(session: Session, estimator: Estimator, table: Table) -> None:
    if estimator.has("folds") and estimator.parameter("cv") not in (Const(0), FALSE):
        splits.fold(session, estimator.name, table, estimator.parameter("cv"))
    if _learns(estimator):
        event = Fit(
            estimator.name, frozenset(estimator.model.traits), table.rows, marks_of(table), is_model=False
        )
        session.machine.write(estimator.slots, FIT, Const(session.emit(event).id))


def _learns(estimator: Estimator) -> bool:
    is_fixed = (
        estimator.parameter("strategy") == Const("constant")
        or estimator.parameter("k") == Const("all")
        or estimator.parameter("prefit") == TRUE
        or (estimator.has("function") and estimator.parameter("axis") == Const(1))
    )
    return (estimator.has("learns") or estimator.has("supervised")) and not is_fixed


def transform(session: Session, estimator: Estimator, table: Table) -> Table:
    is_transformer = estimator.model.effect == "transformer" or estimator.has("projects")
    marks = estimators.fit_marks(session, estimator) if is_transformer else frozenset()
    if marks:
        session.emit(Apply(table.rows, marks))
    return table.with_columns(_columns_after(session, estimator, table).marked(marks))


def _columns_after(session: Session, estimator: Estimator, table: Table) -> Columns:
    columns, overall = table.columns, table.columns.overall()
    if estimator.has("scales"):
        return columns.each(lambda traits: traits._replace(scale=Scale.SCALED))
    if estimator.has("encodes"):
        return _encoded_columns(session, estimator, table)
    if estimator.has("vectorises"):
        return Columns(Traits(Scale.EXEMPT, overall.marks))
    if estimator.has("projects"):
        return Columns(Traits(max(overall.scale, Scale.OBSCURED), overall.marks))
    if estimator.has("selects") or estimator.has("imputes") or estimator.has("supervised"):
        return columns
    if function := estimator.parameter("func"):
        result = calls.call(session.machine, function, Arguments((Table(table.content),)))
        if made := session.table(result, promote=False):
            return made.columns
    return obscured(table).columns


def _encoded_columns(session: Session, estimator: Estimator, table: Table) -> Columns:
    chosen = estimator.parameter("columns", "cols")
    if isinstance(chosen, Seq) and chosen.exact() == []:
        return table.columns
    if not estimator.has("expands"):
        return encoded(session, table, estimator.name).columns
    replaced = (
        [literal(name) for name in chosen.values()] if isinstance(chosen, Seq) else list(table.columns.named)
    )
    key = Dummies(tuple(f"{name}_" for name in replaced if isinstance(name, str)))
    traits = table.columns.overall()._replace(encoding=session.emit(Encode(estimator.name)).id)
    if table.columns.only_key() is not None or not (estimator.has("function") or chosen):
        return Columns(None, {key: traits})
    return table.columns.without(replaced if chosen else []).with_({key: traits})
