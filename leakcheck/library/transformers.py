"""Scalers, imputers, encoders and selectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leakcheck.domain.columns import Columns, Dummies, Scale, Traits
from leakcheck.domain.tables import Content, Form, Table, marks_of
from leakcheck.domain.values import FALSE, NONE, TRUE, Arguments, Const, Seq, Value, literal
from leakcheck.engine import calls
from leakcheck.library import estimators, metrics, splits
from leakcheck.library.estimators import FIT, Estimator
from leakcheck.trace.events import Apply, Encode, Fit

if TYPE_CHECKING:
    from leakcheck.library.session import Session


def obscured(table: Table) -> Table:
    return table.with_columns(table.columns.scaled_to(Scale.OBSCURED))


def restored(session: Session, estimator: Value, table: Table) -> Table:
    """`inverse_transform` undoes what its own fit did."""
    own = estimators.fit_marks(session, estimator) if isinstance(estimator, Estimator) else frozenset()
    return table.with_columns(table.columns.each(lambda traits: Traits(Scale.OBSCURED, traits.marks - own)))


def encoded(session: Session, table: Table, name: str) -> Table:
    number = session.emit(Encode(name)).id
    return table.with_columns(table.columns.each(lambda traits: traits._replace(encoding=number)))


def fit(session: Session, estimator: Estimator, table: Table) -> None:
    is_off = estimator.model.name.startswith("mlxtend.") and estimator.slots.get("cv") in (FALSE, NONE)
    if estimator.has("folds") and not is_off:
        splits.fold(session, estimator.name, table, estimator.parameter("cv"))
    if _learns(estimator) and table.form is not Form.ELEMENT:
        event = Fit(
            estimator.name, frozenset(estimator.model.traits), table.rows, marks_of(table), is_model=False
        )
        session.machine.write(estimator.slots, FIT, Const(session.emit(event).id))


def _learns(estimator: Estimator) -> bool:
    is_fixed = (
        estimator.parameter("strategy") == Const("constant")
        or estimator.parameter("k") == Const("all")
        or estimator.parameter("prefit") == TRUE
        or (estimator.parameter("use_idf") == FALSE and estimator.name == "TfidfTransformer")
        or (estimator.parameter("vocabulary") is not None and estimator.name == "CountVectorizer")
        or (estimator.has("function") and estimator.parameter("axis") == Const(1))
    )
    return (estimator.has("learns") or estimator.has("supervised")) and not is_fixed


def transform(session: Session, estimator: Estimator, table: Table) -> Table:
    is_transformer = estimator.model.effect == "transformer" or estimator.has("projects")
    marks = estimators.fit_marks(session, estimator) if is_transformer else frozenset()
    if marks:
        session.emit(Apply(table.rows, marks))
    columns = _columns_after(session, estimator, metrics.adjusted(session, table)).marked(marks)
    return Table(Content(table.rows, columns, Form.ELEMENT if table.form is Form.ELEMENT else Form.DATA))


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
