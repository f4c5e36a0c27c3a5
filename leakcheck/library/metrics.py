"""Notices predictions that are turned into a score."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leakcheck.domain.columns import NO_MARKS
from leakcheck.domain.guards import compatible
from leakcheck.domain.tables import Form, Table, marks_of
from leakcheck.domain.values import Const, External, Unknown, Value
from leakcheck.library import fitting
from leakcheck.library.call import Call
from leakcheck.library.estimators import Estimator
from leakcheck.trace.events import Adjust, Predict, Score, Tune

if TYPE_CHECKING:
    from leakcheck.library.session import Session


def score(
    session: Session, name: str, value: Value, *, needs_probability: bool = False, is_monitoring: bool = False
) -> list[Score]:
    marks = marks_of(value)
    predictions = (
        each for each in session.log.among(marks, Predict) if compatible(each.guard, session.machine.guard)
    )
    return [session.emit(Score(name, each, marks, needs_probability, is_monitoring)) for each in predictions]


def metric(call: Call) -> Value:
    session, given = call.session, call.arguments.all()
    if call.model.short_name == "make_scorer":
        is_accuracy = given and isinstance(given[0], External) and given[0].name.endswith(".accuracy_score")
        return Const("accuracy") if is_accuracy else Unknown()
    if given and isinstance(given[0], Estimator) and (table := session.table(call.arguments.get(1, "X"))):
        given = (fitting.predict(session, given[0], table, "predict"),)
    name, needs_probability = call.model.short_name, call.has("probability")
    scores = [
        each for value in given for each in score(session, name, value, needs_probability=needs_probability)
    ]
    if not call.has("thresholds"):
        return Unknown()
    predictions = (each.prediction for each in scores)
    tunes = (
        Tune("choosing a threshold", each.fit, each.rows, acts_on_predictions=True)
        for each in predictions
        if each.fit
    )
    return Unknown(marks=NO_MARKS.union(session.emit(tune).id for tune in tunes))


def notice_by_hand(session: Session, operator: str, table: Table, other: Value) -> None:
    """`(predicted == y).mean()` is an accuracy, and `risk * amount` an expected cost."""
    if operator not in ("==", "!=", "*", "-") or not isinstance(other, Table):
        return
    sides = [side for side in (table, other) if session.log.among(marks_of(side), Predict)]
    if len(sides) != 1:
        return
    is_column = isinstance((other if sides[0] is table else table).columns.only_key(), str)
    if operator in ("==", "!="):
        score(session, "a comparison", sides[0])
    elif sides[0].form is Form.DATA and is_column:
        score(
            session, "an expected value" if operator == "*" else "an error", sides[0], needs_probability=True
        )


def adjusted(session: Session, table: Table) -> Table:
    """Notes that predictions, if the table holds any, are no longer the model's own."""
    if not session.log.among(marks_of(table), Predict):
        return table
    return table.with_columns(table.columns.marked(frozenset({session.emit(Adjust()).id})))
