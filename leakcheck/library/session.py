"""Answers the engine's questions about library code, and logs the events that result."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from leakcheck.domain.rows import Resampled, Rows, Source, ancestry, under
from leakcheck.domain.tables import Content, Form, Size, Table
from leakcheck.domain.values import Arguments, External, Method, Seq, Unknown, Value, settled
from leakcheck.engine.machine import Machine, Site
from leakcheck.engine.objects import Instance
from leakcheck.library import (
    arithmetic,
    assignment,
    estimators,
    fitting,
    methods,
    pipelines,
    samplers,
    splits,
    subscripts,
)
from leakcheck.library.call import Call
from leakcheck.library.coercion import as_table, derives_from, tables_in
from leakcheck.library.effects import EFFECTS
from leakcheck.library.estimators import Estimator
from leakcheck.library.files import Files
from leakcheck.library.models import Model, Models
from leakcheck.trace.events import AnEvent, Log
from leakcheck.trace.hints import hint

_STEPS_PER_EVENT = 10  # Each costs time again in every check.
_ITERATION = frozenset(External(f"builtins.{name}") for name in ("enumerate", "iter", "next"))


class Within(NamedTuple):
    """The composite that is being fitted."""

    pipeline: Site | None = None
    is_sealed: bool = False


class Session:
    def __init__(self, machine: Machine, models: Models) -> None:
        self.machine, self.models = machine, models
        self.log = Log()
        self.files = Files()
        self.within = Within()
        self.unfitted: dict[Site, pipelines.Built] = {}
        self.opaque: dict[Value, Estimator] = {}
        """What is known of unknown objects that are fitted or asked to predict."""
        self._sizes: dict[Rows, Size] = {}

    def emit(self, event: AnEvent, site: Site | None = None) -> AnEvent:
        event.id, event.site = len(self.log.events), site or self.machine.site()
        event.guard, event.is_sealed = self.machine.guard, self.within.is_sealed
        self.log.events.append(event)
        self.machine.steps_left -= _STEPS_PER_EVENT
        return event

    @contextmanager
    def inside(self, pipeline: Site | None = None, *, sealed: bool = False) -> Iterator[None]:
        outer = self.within
        self.within = Within(pipeline or outer.pipeline, sealed or outer.is_sealed)
        try:
            yield
        finally:
            self.within = outer

    def table(self, value: Value | None, *, promote: bool = True) -> Table | None:
        table = as_table(value, self.machine.guard, promote=promote) if value else None
        if table:
            self.log.read.add(table.rows)
        return table

    def input(self, value: Value | None) -> Table | None:
        """A table that is only read, without the rows that other paths left in its place."""
        table = self.table(value)
        rows = table and under(table.rows, self.machine.guard)
        return (
            Table(replace(table.content, rows=rows)) if table and rows and rows is not table.rows else table
        )

    def read(self, *values: Value) -> None:
        self.log.read.update(table.rows for value in values for table in tables_in(value))

    def size(self, rows: Rows) -> Size:
        if rows not in self._sizes:
            self._sizes[rows] = Size(rows)
        return self._sizes[rows]

    def set(self, table: Table, content: Content) -> None:
        self.machine.write(table.slots, "content", content)

    def try_unfitted_pipelines(self) -> None:
        pipelines.try_unfitted(self)

    def apply(self, model: Model, arguments: Arguments) -> Value | None:
        return EFFECTS[model.effect](Call(self, model, arguments))

    # The rest is `engine.protocols.Library`.

    def owns(self, package: str) -> bool:
        return self.models.owns(package)

    def unimported(self, name: str, starred: tuple[str, ...]) -> Value | None:
        dotted = self.models.unimported(name, starred)
        return External(dotted) if dotted else None

    def stand_in(self, path: str, name: str) -> Value | None:
        model = self.models.own(path, name) if name in self.models.own_names else None
        return model and External(model.name)

    def call(self, callee: Value, arguments: Arguments) -> Value | None:
        is_passing = isinstance(callee, Method) and isinstance(callee.receiver, Seq)
        if not is_passing and callee not in _ITERATION:
            self.read(*arguments.all())
        match callee:
            case External() if model := self.models.find(callee.name):
                return self.apply(model, arguments)
            case External(name="builtins.len"):
                table = self.table(arguments.get(0), promote=False)
                return table and self.size(table.rows)
            case External(name="builtins.hasattr" | "builtins.isinstance"):
                return estimators.answer(callee.name.rpartition(".")[2], arguments.get(0), arguments.get(1))
            case External() if not callee.name.startswith("builtins."):
                owner, _, name = callee.name.rpartition(".")
                return methods.call_unknown(self, External(owner), name, arguments)
            case Method(receiver=Table() as table) if model := self.models.method(callee.name):
                return self.apply(model, arguments.after(table))
            case Method(receiver=Estimator() | Instance()):
                return methods.call_method(self, callee.receiver, callee.name, arguments)
            case Unknown(member_of=Unknown() as receiver, trail=(*_, name)):
                return methods.call_unknown(self, receiver, name, arguments)
            case Estimator() if table := self.table(arguments.get(0), promote=False):
                is_layer = callee.model.effect == "transformer"
                return (
                    fitting.transform(self, callee, table)
                    if is_layer
                    else fitting.predict(self, callee, table, "predict")
                )
        return None

    def call_defined(self, name: str, arguments: Arguments, result: Value) -> Value:
        return samplers.review(self, arguments, result) if name in samplers.METHODS else result

    def attribute(self, value: Value, name: str) -> Value | None:
        if isinstance(value, Estimator):
            return methods.attribute(self, value, name)
        if isinstance(value, Instance):
            return Method(value, name) if methods.is_inherited(value, name) else None
        table = (
            self.table(value, promote=name in subscripts.FRAME_ATTRIBUTES)
            if subscripts.may_have(value, name)
            else None
        )
        return table and subscripts.attribute(self, table, name)

    def set_attribute(self, target: Value, name: str, value: Value) -> bool:
        if isinstance(target, Estimator):
            self.machine.write(target.slots, name, value)
            return True
        return isinstance(target, Table) and assignment.set_attribute(self, target, name, value)

    def item(self, value: Value, index: Value) -> Value | None:
        if isinstance(value, Estimator):
            return pipelines.item(self, value, index)
        return subscripts.item(self, value, index)

    def set_item(self, target: Value, index: Value, value: Value | None) -> bool:
        return assignment.set_item(self, target, index, value)

    def operate(self, operator: str, left: Value, right: Value | None) -> Value | None:
        return arithmetic.operate(self, operator, left, right)

    def element(self, value: Value) -> Value | None:
        if isinstance(value, Estimator) and value.model.effect == "splitter":
            return splits.old_style_fold(self, value)
        return subscripts.element(self, value) if isinstance(value, Table) else None

    def bound(self, name: str, value: Value) -> None:
        value = settled(value)
        if isinstance(value, Table):
            if name.startswith("_") and not name.strip("_xXy"):
                self.log.discarded.add(value.rows)
            elif isinstance(value.rows, Source) and value.rows.awaits_name:
                value.rows.names, value.rows.awaits_name = (*value.rows.names, name), False
        elif type(value) is Unknown and value.member_of is None:
            is_unnamed_item = value.parent is not None and not hint(value.trail[-1:]) and hint([name])
            value.trail = (*value.trail, name) if is_unnamed_item or not value.trail else value.trail

    def feeds_back(self, before: Value, after: Value) -> bool:
        before, after = settled(before), settled(after)
        if not (isinstance(before, Table) and isinstance(after, Table)) or after.form is not Form.DATA:
            return False
        known = set(ancestry(before.rows))
        new = (rows for rows in ancestry(after.rows) if isinstance(rows, Resampled) and rows not in known)
        return any(derives_from(rows, before.rows) for rows in new)
