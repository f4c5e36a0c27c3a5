"""Operations that change a table's columns or values and keep its rows."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from leakcheck.domain.columns import Columns, Scale, Traits
from leakcheck.domain.rows import By, Concat, Cut, Source, subset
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
from leakcheck.library import arithmetic, selection, stacking, subscripts, transformers
from leakcheck.library.call import Call
from leakcheck.library.coercion import new_table
from leakcheck.trace.events import Feed, Statistic

_STATISTICS = frozenset({"max", "mean", "median", "min", "std"})


def _result(call: Call, table: Table, result: Table) -> Value:
    """Honours `inplace=True`, also on one column of a frame."""
    if call.given("inplace") != TRUE and not call.has("in-place"):
        return result
    call.session.set(table, result.content)
    if table.view_of:
        frame, key = table.view_of
        subscripts.assign_columns(call.session, frame, [key], result)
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
        return table.with_columns(
            table.columns.each(lambda traits: traits._replace(scale=max(traits.scale, Scale.OBSCURED)))
        )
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
        frame = subscripts.with_assigned(call.session, frame, [literal(key) or key], value)
    return frame


def identity(call: Call) -> Value | None:
    """A wrapper that changes nothing here, such as a progress bar. A `maker` returns such a wrapper."""
    return External("builtins.iter") if call.has("maker") else call.subject()


def blank(call: Call) -> Value:
    return new_table(Source(is_blank=True), Scale.RAW)


def select(call: Call) -> Value | None:
    table, key = call.table(), call.arguments.get(1, "items", "index", "columns")
    if table and isinstance(key, Flag):
        return selection.pick(call.session, table, key)
    if (
        table
        and key
        and (chooser := call.session.table(key, promote=False))
        and chooser.form in (Form.MASK, Form.INDEX)
    ):
        return selection.pick(call.session, table, key)
    if table and isinstance(key, Seq) and call.model.short_name != "select_dtypes":
        return subscripts.pick_columns(call.session, table, key)
    return table and table.with_columns(table.columns.some())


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
        return _result(call, table, table.with_rows(rows))
    if is_by_row and not any(isinstance(key, str) for key in subscripts.column_keys(labels or NONE)):
        return _result(call, table, table.with_rows(subset(table.rows, Cut(By.CONDITION, object()))))
    names = columns or labels or Unknown()
    keys: list[Hashable] = subscripts.column_keys(names)
    kept = table.columns.without(keys)
    if not all(isinstance(key, str) or key in table.columns.named for key in keys):
        kept = kept.some().marked(subscripts.choices_of_columns(session, marks_of(names)))
    if not call.has("pops"):
        return _result(call, table, table.with_columns(kept))
    popped = table.with_columns(table.columns.pick(keys[:1] or [names]))
    session.set(table, Content(table.rows, kept))
    return popped


def assign(call: Call) -> Value | None:
    session, table = call.session, call.table()
    if table is None:
        return None
    if (name := call.given("column")) and (value := call.given("value")):
        subscripts.assign_columns(session, table, subscripts.column_keys(name), value)
        return NONE
    for key, value in call.arguments.keywords.items():
        if isinstance(value, Closure):
            value = calls.call(session.machine, value, Arguments((table,)))
        table = subscripts.with_assigned(session, table, [key], value)
    for value in call.arguments.positional[1:]:
        table = subscripts.with_assigned(session, table, [value], value)
    return Table(table.content)


def fill(call: Call) -> Value | None:
    session, subject = call.session, call.subject()
    table = session.table(subject, promote=False)
    if table is None:
        return None
    others = Seq.of(value for value in call.arguments.all() if value is not subject)
    result = arithmetic.shaped(
        session, table, Unknown(marks=marks_of(others)), is_divided=call.has("divides")
    )
    if call.model.short_name in ("mask", "where") and table.columns.only_key() is None:
        result = result.with_rows(
            subset(table.rows, Cut(By.UNSURE, object()))
        )  # Blanked rows may be dropped.
    if call.model.short_name == "replace":
        result = _with_codes(call, result)
    return _result(call, table, result)


def _with_codes(call: Call, table: Table) -> Table:
    """`replace` encodes a column by a code book, by two lists, or by a code book for each column."""
    old, new = call.arguments.get(1, "to_replace"), call.arguments.get(2, "value")
    if isinstance(old, Seq) and isinstance(new, Seq):
        book = Dict()
        book.slots.update(zip(old.values(), new.values(), strict=False))
        old = book
    if table.columns.only_key() is not None:
        return transformers.encoded(call.session, table, "replace") if _is_code_book(old) else table
    for name, book_of_column in old.pairs() if isinstance(old, Dict) else ():
        if _is_code_book(book_of_column):
            column = transformers.encoded(
                call.session, subscripts.pick_columns(call.session, table, name), "replace"
            )
            table = subscripts.with_assigned(call.session, table, [literal(name)], column)
    return table


def _is_code_book(value: Value | None) -> bool:
    """A mapping such as `{"red": 0, "green": 1, "blue": 2}`."""
    pairs = value.pairs() if isinstance(value, Dict) else []
    return len(pairs) > 1 and all(
        isinstance(literal(key), str) and type(literal(code)) is int for key, code in pairs
    )


def apply(call: Call) -> Value | None:
    session, table, function = call.session, call.table(), call.arguments.get(1, "func", "arg", "function")
    if table is None or function is None:
        return None
    if call.has("whole"):
        return calls.call(
            session.machine,
            function,
            Arguments((table, *call.arguments.positional[2:]), call.arguments.keywords),
        )
    if _is_code_book(function):
        return transformers.encoded(session, table, "map")
    if literal(function) in _STATISTICS:
        marks = frozenset({session.emit(Statistic(str(literal(function)), table.rows)).id})
        return Table(Content(table.rows, table.columns.marked(marks)))
    is_grouped = table.form is Form.GROUPS and call.model.short_name != "transform"
    given = (
        table.with_rows(subset(table.rows, Cut(By.CLASS, object())))
        if is_grouped
        else table.with_rows(table.rows)
    )
    if table.form is not Form.GROUPS and (
        table.columns.only_key() is not None or call.option("axis") in (1, "columns")
    ):
        given = Table(Content(table.rows, table.columns, Form.ELEMENT))
    is_data = isinstance(function, Const | Dict | Table) or (isinstance(function, Unknown) and function.marks)
    result = function if is_data else calls.call(session.machine, function, Arguments((given,)))
    made = None if is_data else session.table(result, promote=False)
    if made and is_grouped and made.rows is not given.rows:
        return stacking.lengthened(session, [made])
    if made:
        return table.with_columns(made.columns)
    if table.columns.only_key() is None and not isinstance(function, External | Dict):
        table = transformers.obscured(table)
    return table.with_columns(table.columns.marked(marks_of(result)))


def statistic(call: Call) -> Value | None:
    table = call.session.table(call.subject(), promote=False)
    if table is None or table.form is Form.ELEMENT:
        return None
    if (
        isinstance(call.subject(), Seq) and call.option("axis") == 0
    ):  # The mean of several models' predictions.
        return table.with_rows(table.rows.parts[0] if isinstance(table.rows, Concat) else table.rows)
    is_at_a_share = call.model.short_name in ("percentile", "quantile")
    if literal(call.arguments.get(2 if is_at_a_share else 1, "axis", "dim")) in (1, -1, "columns"):
        return table.with_columns(Columns(None, {object(): table.columns.overall()._replace(encoding=None)}))
    name = call.model.short_name.removeprefix("nan")
    return Unknown(marks=frozenset({call.session.emit(Statistic(name, table.rows)).id}))


def group(call: Call) -> Value | None:
    table = call.table()
    return table and Table(Content(table.rows, table.columns, Form.GROUPS))
