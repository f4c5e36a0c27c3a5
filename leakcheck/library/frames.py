"""Operations that convert a table, or add and drop its columns."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from leakcheck.domain.columns import Columns, Scale, Traits
from leakcheck.domain.rows import By, Cut, Source, subset
from leakcheck.domain.tables import Content, Form, Table, marks_of
from leakcheck.domain.values import (
    FALSE,
    NONE,
    TRUE,
    Arguments,
    Const,
    Dict,
    External,
    Flag,
    Seq,
    Unknown,
    Value,
    literal,
)
from leakcheck.engine import calls
from leakcheck.engine.objects import Closure
from leakcheck.library import assignment, selection, subscripts, transformers
from leakcheck.library.call import Call
from leakcheck.library.coercion import new_table
from leakcheck.trace.events import Feed


def in_place_or_new(call: Call, table: Table, result: Table) -> Value:
    """Honours `inplace=True`, also on one column of a frame."""
    if call.given("inplace") != TRUE and not call.has("in-place"):
        return result
    call.session.set(table, result.content)
    if table.view_of:
        frame, key = table.view_of
        assignment.assign_columns(call.session, frame, [key], result)
    return NONE


def keep(call: Call) -> Value | None:
    session, subject = call.session, call.subject()
    is_frame = call.model.short_name == "DataFrame"
    if subject is None or (isinstance(subject, Seq) and not subject.values()):
        return new_table(Source(is_blank=True), Scale.RAW) if is_frame else None
    if call.model.name.startswith("builtins.") and not isinstance(subject, Table):
        return None
    if isinstance(subject, Dict) and is_frame:
        return _from_columns(call, subject)
    table = session.table(subject, promote=_is_raw_material(subject))
    if table is None:
        # Names and scores of columns pass through frames too, on their way to choosing features.
        return subject if isinstance(subject, Seq) and subject.exact() is None else None
    if call.has("lists"):
        return Table(replace(table.content, is_list=True))
    if call.given("keep") == FALSE:  # Dropping every copy of a repeated row is an anti-join.
        return table.with_rows(subset(table.rows, Cut(By.CONDITION, object())))
    if call.has("neural"):
        session.emit(Feed(table.rows))
    if call.has("vectorises"):
        return table.with_columns(Columns(Traits(Scale.EXEMPT, marks_of(table))))
    if names := call.given("columns") if is_frame else None:
        keys, chosen = subscripts.column_keys(names), subscripts.choices_of_columns(session, marks_of(names))
        if len(keys) == 1 and isinstance(keys[0], str):
            return table.with_columns(Columns(None, {keys[0]: table.columns.overall()}))
        return table.with_columns(table.columns.marked(chosen))
    if call.model.short_name == "reshape" and _has_image_shape(call):
        return transformers.obscured(table)
    return Table(replace(table.content, is_list=False) if table.content.is_list else table.content)


def _is_raw_material(value: Value) -> bool:
    is_list_of_rows = isinstance(value, Seq) and value.items.is_open
    return (is_list_of_rows or isinstance(value, Unknown)) and not marks_of(value)


def _has_image_shape(call: Call) -> bool:
    shape = call.arguments.get(1)
    return len(shape.values() if isinstance(shape, Seq) else call.arguments.positional[1:]) > 2


def _from_columns(call: Call, columns: Dict) -> Value | None:
    frame = new_table(Source(is_blank=True), Scale.RAW)
    if not any(call.session.table(value, promote=False) for _, value in columns.pairs()):
        return None
    for key, value in columns.pairs():
        frame = assignment.with_assigned(call.session, frame, [literal(key) or key], value)
    return frame


def identity(call: Call) -> Value | None:
    """A wrapper that changes nothing here, such as a progress bar. A `maker` returns such a wrapper."""
    return External("builtins.iter") if call.has("maker") else call.subject()


def blank(call: Call) -> Value:
    return new_table(Source(is_blank=True), Scale.RAW)


def select(call: Call) -> Value | None:
    table, key = call.table(), call.arguments.get(1, "items", "index", "columns")
    if table is None:
        return None
    chooser = call.session.table(key, promote=False)
    if key and (isinstance(key, Flag) or (chooser and chooser.form in (Form.MASK, Form.INDEX))):
        return selection.pick(call.session, table, key)
    if isinstance(key, Seq) and call.model.short_name != "select_dtypes":
        return subscripts.pick_columns(call.session, table, key)
    return table.with_columns(table.columns.some())


def drop(call: Call) -> Value | None:
    session, table = call.session, call.table()
    labels, columns = call.given("labels", "index", "item"), call.given("columns")
    if table is None:
        return None
    other = session.table(labels, promote=False)
    is_by_row = (
        call.given("axis") in (None, Const(0), Const("index")) and columns is None and not call.has("pops")
    )
    if is_by_row and other and other.form is Form.INDEX:
        rows = selection.complement(session, table, selection.pointed(session, table, other.content))
        return in_place_or_new(call, table, table.with_rows(rows))
    if is_by_row and not any(isinstance(key, str) for key in subscripts.column_keys(labels or NONE)):
        return in_place_or_new(call, table, table.with_rows(subset(table.rows, Cut(By.CONDITION, object()))))
    names = columns or labels or Unknown()
    keys: list[Hashable] = subscripts.column_keys(names)
    kept = table.columns.without(keys)
    if not all(isinstance(key, str) or key in table.columns.named for key in keys):
        kept = kept.some().marked(subscripts.choices_of_columns(session, marks_of(names)))
    if not call.has("pops"):
        return in_place_or_new(call, table, table.with_columns(kept))
    popped = table.with_columns(table.columns.pick(keys[:1] or [names]))
    session.set(table, Content(table.rows, kept))
    return popped


def assign(call: Call) -> Value | None:
    session, table = call.session, call.table()
    if table is None:
        return None
    if (name := call.given("column")) and (value := call.given("value")):
        assignment.assign_columns(session, table, subscripts.column_keys(name), value)
        return NONE
    for key, value in call.arguments.keywords.items():
        if isinstance(value, Closure):
            value = calls.call(session.machine, value, Arguments((table,)))
        table = assignment.with_assigned(session, table, [key], value)
    for value in call.arguments.positional[1:]:
        table = assignment.with_assigned(session, table, [value], value)
    return Table(table.content)


def group(call: Call) -> Value | None:
    table = call.table()
    return table and Table(Content(table.rows, table.columns, Form.GROUPS))
