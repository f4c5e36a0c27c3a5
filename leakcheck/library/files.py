"""Where rows come from: files, bundled data sets and generators. A file that is written carries its table."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from leakcheck import data_paths
from leakcheck.domain.columns import Scale
from leakcheck.domain.rows import Source
from leakcheck.domain.tables import Table
from leakcheck.domain.values import (
    NONE,
    TRUE,
    Const,
    Dict,
    External,
    Seq,
    Text,
    Unknown,
    Value,
    literal,
    options,
)
from leakcheck.library.call import Call
from leakcheck.library.coercion import new_table, tables_in
from leakcheck.library.estimators import Estimator, clone
from leakcheck.trace.hints import hint, sounds_prepared

if TYPE_CHECKING:
    from leakcheck.library.session import Session

_PATH_PARAMETERS = (
    "f",
    "file",
    "filename",
    "filepath_or_buffer",
    "fname",
    "io",
    "path",
    "path_or_buf",
    "source",
)


class Files:
    def __init__(self) -> None:
        self.contents: dict[Hashable, tuple[Value, Hashable, int]] = {}
        """By path or by the unknown that holds one: the value, the entry that wrote it, and in which run."""
        self.missing: dict[str, None] = {}
        self.written: dict[str, None] = {}
        self._entry: Hashable = None
        self._run = 0

    def start(self, entry: Hashable) -> None:
        self._entry, self._run = entry, self._run + 1
        self.missing, self.written = {}, {}

    def put(self, keys: list[Hashable], value: Value) -> None:
        for key in keys:
            self.contents.pop(key, None)
            self.contents[key] = (value, self._entry, self._run)
            if isinstance(key, str):
                self.written[key] = None

    def has_new(self, keys: list[Hashable]) -> bool:
        return any(key in self.contents and self.contents[key][2] == self._run for key in keys)

    def get(self, keys: list[Hashable]) -> Value | None:
        paths = [key for key in keys if isinstance(key, str)]
        for key, (value, entry, run) in reversed(self.contents.items()):
            is_own_output = entry == self._entry and run != self._run
            is_match = key in keys or (
                isinstance(key, str)
                and any(data_paths.same_file(key, path, in_one_run=run == self._run) for path in paths)
            )
            if is_match and not is_own_output:
                return value
        self.missing.update(dict.fromkeys(paths))
        return None


def _spelling(session: Session, path: Value) -> str:
    if isinstance(path, Text):
        text = ""
        for piece, following in zip(path.parts, (*path.parts[1:], ""), strict=True):
            text += piece if isinstance(piece, str) else _spelling(session, piece)
            is_folder = isinstance(following, str) and following.startswith("/")
            if is_folder and isinstance(piece, Unknown) and text.endswith(data_paths.UNKNOWN):
                text += "".join(piece.trail[-1:]).lower()
        return text
    if isinstance(path, Unknown) and path.usually not in (None, NONE):
        return _spelling(session, path.usually or NONE)
    if isinstance(path, Unknown) and len(path.trail) > 1:
        importer = session.machine.frames[-1].code.path
        for start in range(len(path.trail)):
            if found := session.machine.project.setting(importer, path.trail[start:]):
                return found
    return known if isinstance(known := literal(path), str) else data_paths.UNKNOWN


def _keys(call: Call, path: Value) -> list[Hashable]:
    """The ways to know this file, or this table within it, again."""
    if spelled := data_paths.spelled(_spelling(call.session, path)):
        within = literal(call.given("key", "sheet_name"))
        return [f"{spelled}#{within}" if isinstance(within, str) and within != "Sheet1" else spelled]
    if isinstance(path, Text):
        return [path.parts]
    named = data_paths.named(path.trail[-1]) if isinstance(path, Unknown) and len(path.trail) > 1 else None
    return [path, named] if named else [path]


def _snapshot(value: Value, depth: int = 3) -> Value:
    if isinstance(value, Table):
        return Table(value.content)
    if isinstance(value, Seq) and depth and (values := value.exact()) is not None:
        return Seq.of((_snapshot(each, depth - 1) for each in values), value.kind)
    return clone(value, keeps_fit=True) if isinstance(value, Estimator) else value


def write(call: Call) -> Value | None:
    session = call.session
    path = call.given(
        *(name for name in call.model.parameters if name != (call.model.data or call.model.parameters[0]))
    )
    value = Dict.of(call.arguments.keywords) if call.model.short_name.startswith("savez") else call.subject()
    if path is None or value is None:
        return None
    if isinstance(value, Estimator) or any(tables_in(value)):
        for _, option in options(path, session.machine.guard):
            keys = _keys(call, option)
            # Several objects may go into one open file, and it isn't known which a later load gets.
            is_stream = "file" in call.model.parameters[:2] and session.files.has_new(keys)
            session.files.put(keys, Unknown() if is_stream else _snapshot(session.machine.narrow(value)))
    return NONE


def read(call: Call) -> Value | None:
    def from_path(path: Value) -> Value:
        if (found := call.session.files.get(_keys(call, path))) is not None:
            return _snapshot(found)
        spelling = _spelling(call.session, path)
        name = spelling.replace("\\", "/").rpartition("/")[2].strip(data_paths.UNKNOWN)
        if not name and isinstance(path, Unknown) and path.trail:
            name = path.trail[-1]
        if not call.has("table"):
            return Unknown((name,) if hint([name]) else ())
        is_raw = not sounds_prepared("/".join(spelling.split("/")[-2:]) + name)
        return new_table(
            Source((name,), awaits_name=True, is_input=True), Scale.RAW if is_raw else Scale.UNSEEN
        )

    return call.session.machine.each(call.arguments.get(0, *_PATH_PARAMETERS) or Unknown(), from_path)


def dataset(call: Call) -> Value:
    is_generated = call.has("generated")
    scale = Scale.EXEMPT if is_generated or call.has("pixels") else Scale.RAW
    if call.model.short_name == "fetch_openml":
        scale = Scale.UNSEEN
    table = new_table(Source(is_generated=is_generated), scale)
    if call.has("many"):
        by_name = Dict(is_open=True)
        by_name.slots[Unknown()] = table
        return by_name
    if call.has("pair") or call.given("return_X_y") == TRUE:
        return Seq.of((table, table.with_columns(table.columns.pick([Const("target")]))))
    return table


def namespace(call: Call) -> Value:
    """A random generator, whose methods are the functions of its module."""
    return External(call.model.name.rpartition(".")[0])
