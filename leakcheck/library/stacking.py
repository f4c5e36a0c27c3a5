"""Concatenation, which is also where hand-made oversampling completes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leakcheck.domain.rows import By, Concat, Either, Rows, Subset, concat, surely
from leakcheck.domain.tables import Form, Table
from leakcheck.domain.values import Choice, Const, Dict, Seq, Unknown, Value, literal
from leakcheck.engine import containers
from leakcheck.library import samplers
from leakcheck.library.call import Call
from leakcheck.library.coercion import derives_from, side_by_side, stacked
from leakcheck.trace.events import Draw

if TYPE_CHECKING:
    from leakcheck.library.session import Session


def stack(call: Call) -> Value | None:
    session = call.session
    second = call.model.parameters[1:2]
    pieces = (call.subject(), None if second in (("axis",), ("dim",)) else call.given(*second))
    tables = [table for piece in pieces if piece for table in _tables(session, piece)]
    if not tables:
        return None
    is_inner = (
        literal(call.given("how") or Const("inner" if call.model.short_name == "merge" else "")) == "inner"
    )
    if is_inner and len(tables) == 2 and derives_from(tables[1].rows, surely(tables[0].rows)):
        return side_by_side(tables[::-1])  # The join keeps only the rows of the narrower table.
    axis = call.given("axis", "dim", "how")
    is_flat = all(table.form is Form.INDEX or table.columns.only_key() is not None for table in tables)
    is_sideways = literal(axis) in (1, -1, 2, "columns", "horizontal") and not call.has("rows")
    if call.has("sideways"):
        # `hstack` of one-dimensional arrays lengthens them.
        is_sideways = not (
            is_flat and call.model.short_name == "hstack" and len({surely(t.rows) for t in tables}) > 1
        )
    return side_by_side(tables) if is_sideways else lengthened(session, tables)


def _tables(session: Session, value: Value) -> list[Table]:
    if isinstance(value, Dict):
        value = Seq.of(value.slots.values())
    is_list = isinstance(value, Seq) or (isinstance(value, Choice) and isinstance(value.options[0][1], Seq))
    if not is_list:
        return [table] if (table := session.table(value, promote=isinstance(value, Unknown))) else []
    items = containers.items_of(session.machine, value).entries
    return [table for item in items if (table := session.table(item.value))]


def lengthened(session: Session, tables: list[Table]) -> Table:
    table = stacked(tables)
    parts = [
        each
        for rows in (t.rows for t in tables)
        for each in (rows.parts if isinstance(rows, Concat) else (rows,))
    ]
    draws = [(rows, found) for rows in parts if (found := _class_draw(rows))]
    if not draws:
        return table
    drawn = dict(draws)
    originals = [_whole(drawn[rows].of if rows in drawn else rows) for rows in parts]
    whole = concat(dict.fromkeys(originals))
    rows = samplers.by_hand(session, whole, table, session.log.get(_draw_number(draws[0][1]), Draw).site)
    return table.with_rows(rows)


def _draw_number(rows: Subset) -> int:
    assert isinstance(rows.cut.key, int)
    return rows.cut.key


def _class_draw(rows: Rows, depth: int = 3) -> Subset | None:
    """The draw with replacement from one class that gave these rows."""
    rows = surely(rows)
    if isinstance(rows, Either) and depth:
        return next(filter(None, (_class_draw(each, depth - 1) for each in rows.parents)), None)
    if isinstance(rows, Subset) and rows.cut.by is By.REPLACEMENT and _whole(rows.of) is not surely(rows.of):
        return rows
    return None


def _whole(rows: Rows) -> Rows:
    """The rows of which these are one class, or a sample of one class."""
    rows = surely(rows)
    one_class = surely(rows.of) if isinstance(rows, Subset) and rows.cut.by is By.CHANCE else rows
    if isinstance(one_class, Subset) and one_class.cut.by in (By.CLASS, By.CONDITION):
        return surely(one_class.of)
    return rows
