"""Hold-out splits, splitters and cross-validation."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from leakcheck.domain.rows import Part, part
from leakcheck.domain.tables import Size, Table, marks_of
from leakcheck.domain.values import FALSE, NONE, Arguments, Const, Dict, Seq, Unknown, Value, literal, options
from leakcheck.engine.machine import Site
from leakcheck.library import estimators, fitting, selection
from leakcheck.library.call import Call
from leakcheck.library.estimators import Estimator
from leakcheck.trace.events import Divided, JudgedByAccuracy, Resample, Split

if TYPE_CHECKING:
    from leakcheck.library.session import Session


def _seed(seed: Value | None, shuffle: Value | None) -> Hashable:
    if shuffle == FALSE:
        return "in order"
    return seed.value if isinstance(seed, Const) else seed


def split(call: Call) -> Value | None:
    """`train_test_split` and its kin: a training and a test part for each table."""
    session = call.session
    given = [call.subject()] if call.has("single") else list(call.arguments.positional)
    tables = [session.input(value) for value in given]
    if not any(tables):
        return None
    seed = _seed(call.given("random_state", "seed", "generator"), call.given("shuffle"))
    if call.arguments.is_open and seed is None:
        seed = "unknown"
    divided = [Divided(table.rows, marks_of(table)) for table in tables if table]
    lengths = call.given("lengths", "weights", "ratios")
    event = session.emit(Split(call.model.short_name, divided, False, seed, _has_larger_test(call, lengths)))
    count = (
        len(lengths.values()) + (call.model.short_name == "split_frame") if isinstance(lengths, Seq) else 2
    )
    sides = [False, *[True] * max(count - 1, 1)]
    parts = (
        table.with_rows(part(table.rows, event.id, is_test=side)) if table else Unknown()
        for table in tables
        for side in sides
    )
    return (
        Dict.of(dict(zip(("train", "test"), parts, strict=False)))
        if call.has("named")
        else Seq.of(parts, "list")
    )


def _has_larger_test(call: Call, lengths: Value | None) -> bool:
    first = lengths.values()[0] if isinstance(lengths, Seq) and lengths.values() else call.given("train_size")
    train, test = literal(first), call.option("test_size")
    return (isinstance(train, float) and train < 0.5) or (isinstance(test, float) and test > 0.5)


def folds_of(session: Session, splitter: Estimator | None, arguments: Arguments) -> Value | None:
    """`splitter.split(X)`: any number of pairs of positions."""
    table = session.table(arguments.get(0, "X"))
    if splitter and splitter.has("predefined"):
        return Seq.of([Seq.of((Unknown(), Unknown()))], "list", is_open=True)
    if table is None:
        return None
    is_holdout = (
        splitter is not None and splitter.has("shuffles") and splitter.parameter("n_splits") == Const(1)
    )
    seed = _seed(splitter.parameter("random_state"), None) if splitter else "unknown"
    name = splitter.name if splitter else "a splitter"
    divided = [Divided(table.rows, marks_of(table))]
    event = session.emit(Split(name, divided, not is_holdout, seed, is_guess=splitter is None))
    pair = (
        selection.index_of(part(table.rows, event.id, is_test=side), table.rows) for side in (False, True)
    )
    return Seq.of([Seq.of(pair)], "list", is_open=True)


def old_style_fold(session: Session, splitter: Estimator) -> Value | None:
    """Before scikit-learn 0.18, a splitter was built on the labels or their number, and iterated."""
    counted = splitter.parameter("<first>", "n_splits", "n", "y")
    table = selection.index_of(counted.rows, None) if isinstance(counted, Size) else counted
    folds = folds_of(session, splitter, Arguments((table,))) if isinstance(table, Table) else None
    return folds.values()[0] if isinstance(folds, Seq) else None


def fold(session: Session, name: str, table: Table, cv: Value | None) -> None:
    """Cross-validation that a library runs by itself, unless the program dictates the folds."""
    if any(not _is_dictated(option) for _, option in options(cv or NONE, session.machine.guard)):
        session.emit(Split(name, [Divided(table.rows, marks_of(table))], is_folds=True, is_internal=True))


def _is_dictated(cv: Value) -> bool:
    """Explicit folds can keep resampled rows out of validation."""
    if isinstance(cv, Seq):
        sides = [side for pair in cv.values() if isinstance(pair, Seq) for side in pair.values()]
        is_from_splitter = sides and all(
            isinstance(side, Table) and isinstance(side.rows, Part) for side in sides
        )
        return not (cv.items.is_open and is_from_splitter)
    return cv == Const("prefit") or (isinstance(cv, Estimator) and cv.has("predefined"))


def cross_validate(call: Call) -> Value | None:
    session, table = call.session, call.session.input(call.subject())
    if table is None:
        return None
    name, start = call.model.short_name, len(session.log.events)
    fold(session, name, table, call.given("cv", "folds"))
    if estimator := call.given("estimator"):
        with session.inside(sealed=True):
            fitting.fit(session, estimators.clone(estimator), table)
    if call.has("picks") and not call.arguments.is_open:
        notice_accuracy(session, name, call.given("scoring"), start, session.machine.site())
    return Unknown()


def notice_accuracy(session: Session, name: str, scoring: Value | None, start: int, site: Site) -> None:
    """`start` is the number of events before the estimator was fitted."""
    resample = next((event for event in session.log.events[start:] if isinstance(event, Resample)), None)
    if resample and (scoring is None or literal(scoring) == "accuracy"):
        session.emit(JudgedByAccuracy(name, resample), site)
