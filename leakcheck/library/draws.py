"""Random draws and shuffles."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leakcheck.domain.rows import (
    By,
    Cut,
    surely,
)
from leakcheck.domain.tables import Form, Size, Table
from leakcheck.domain.values import NONE, Const, Seq, Unknown, Value, literal
from leakcheck.library import samplers
from leakcheck.library.call import Call
from leakcheck.library.selection import cut_rows, index_of
from leakcheck.trace.events import Draw

if TYPE_CHECKING:
    from leakcheck.library.session import Session


def draw(call: Call) -> Value | None:
    """`frame.sample`, `resample`, `choice` and `shuffle`."""
    session = call.session
    if call.has("positions"):
        count = call.given("high", "low")
        if not isinstance(count, Size) or count.is_share or call.given("size") is None:
            return None
        everything = index_of(count.rows, count.rows)
        return _drawn(session, everything, _cut_of_draw(call, everything))
    is_variadic = not call.model.parameters
    subjects = call.arguments.positional if is_variadic else (call.subject() or NONE,)
    tables = [
        index_of(value.rows, value.rows)
        if isinstance(value, Size)
        else session.table(value, promote=is_variadic)
        for value in subjects
    ]
    first = tables[0] if tables else None
    if first is None or (isinstance(subjects[0], Seq) and subjects[0].exact() is not None):
        return None
    cut = _cut_of_draw(call, first)
    drawn = [_drawn(session, table, cut) if table else Unknown() for table in tables]
    return drawn[0] if len(drawn) == 1 else Seq.of(drawn, "list")


def _drawn(session: Session, table: Table, cut: Cut | None) -> Table:
    if cut is None:
        return table.with_rows(table.rows)
    if table.form is Form.GROUPS and cut.by is By.REPLACEMENT:
        return table.with_rows(samplers.by_hand(session, table.rows, table, session.machine.site()))
    return cut_rows(session, table, cut)


def _cut_of_draw(call: Call, table: Table) -> Cut | None:
    """None for a shuffle."""
    count, share = call.given("n", "n_samples", "size", "k"), call.given("frac", "fraction")
    is_own_size = isinstance(count, Size) and not count.is_share and surely(count.rows) is surely(table.rows)
    keeps_size = (
        is_own_size or literal(share) == 1 or (count is None and share is None and not call.model.parameters)
    )
    replaces = call.given("replace", "with_replacement")
    if (replaces is None and not call.has("replaces")) or replaces == Const(False):
        if keeps_size:
            return None
        is_share = share is not None or (isinstance(count, Size) and count.is_share)
        return Cut(By.CHANCE, object(), is_share=is_share)
    if keeps_size or (count is None and share is None):  # A bootstrap, which changes no class's share.
        return Cut(By.CHANCE, object())
    return Cut(By.REPLACEMENT, call.session.emit(Draw()).id)
