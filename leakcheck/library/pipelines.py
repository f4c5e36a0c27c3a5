"""Pipelines and column transformers, which expand into the events of their steps."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from leakcheck.domain.columns import Columns, Scale, blend
from leakcheck.domain.guards import ALWAYS, Guard
from leakcheck.domain.rows import Source
from leakcheck.domain.tables import Table
from leakcheck.domain.values import (
    NONE,
    Const,
    Dict,
    Item,
    Items,
    Seq,
    Span,
    Unknown,
    Value,
    literal,
    options,
)
from leakcheck.engine import attributes, containers
from leakcheck.engine.machine import Frame
from leakcheck.engine.objects import Instance
from leakcheck.library import estimators, fitting, subscripts
from leakcheck.library.call import Call
from leakcheck.library.coercion import new_table
from leakcheck.library.estimators import Estimator
from leakcheck.trace.events import Misplaced

if TYPE_CHECKING:
    from leakcheck.library.session import Session

NO_STEP = Item(Unknown())
_Action = Callable[["Session", Value, Table], Table]


class Built(NamedTuple):
    pipeline: Estimator
    guard: Guard
    frame: Frame


def build(call: Call) -> Value:
    session, pipeline = call.session, estimators.create(call)
    if call.has("variadic"):
        is_named = call.model.effect == "columns" and not call.has("union")
        steps = (
            Seq.of((Unknown(), *(step.values() if is_named and isinstance(step, Seq) else [step])))
            for step in call.arguments.positional
        )
        pipeline.slots["steps"] = Seq.of(steps, "list")
        if call.arguments.is_open:
            pipeline.slots["steps"] = Seq.of([Seq.of((Unknown(), Unknown()))], "list")
    else:
        pipeline.slots["steps"] = call.subject() or Unknown()
    _notice_misplaced(session, pipeline)
    if call.has("resamples"):
        session.unfitted[pipeline.site] = Built(pipeline, session.machine.guard, session.machine.frames[-1])
    return pipeline


def _field(session: Session, record: Value, place: int) -> Value:
    return containers.get_item(session.machine, record, Const(place))


def _records(session: Session, pipeline: Estimator) -> tuple[Item, ...]:
    return containers.items_of(session.machine, pipeline.slots["steps"]).entries


def steps_of(session: Session, pipeline: Estimator) -> list[Item]:
    return [Item(_field(session, record, 1), guard) for record, guard in _records(session, pipeline)]


def named_steps(session: Session, pipeline: Estimator) -> Dict:
    steps = Dict(is_open=True)
    for record, _ in _records(session, pipeline) if "steps" in pipeline.slots else ():
        name, step = _field(session, record, 0), _field(session, record, 1)
        steps.slots[
            Const(step.name.lower()) if isinstance(name, Unknown) and isinstance(step, Estimator) else name
        ] = step
    return steps


def replace_steps(session: Session, pipeline: Value, steps: Mapping[str, Value]) -> None:
    """What `set_params` does with the names of whole steps."""
    if not (steps and isinstance(pipeline, Estimator) and pipeline.model.effect == "pipeline"):
        return
    entries = []
    for record, guard in _records(session, pipeline):
        name = _field(session, record, 0)
        step = steps.get(str(literal(name)))
        entries.append(Item(Seq.of((name, step)) if step else record, guard))
    session.machine.write(pipeline.slots, "steps", Seq(Items(tuple(entries))))


def item(session: Session, pipeline: Estimator, key: Value) -> Value | None:
    if pipeline.model.effect != "pipeline":
        return None
    if isinstance(literal(key), str):
        return named_steps(session, pipeline).slots.get(key)
    found = containers.get_item(session.machine, pipeline.slots["steps"], key)
    if not isinstance(key, Span):
        return _field(session, found, 1)
    shorter = Estimator(pipeline.model, pipeline.site)
    shorter.slots["steps"] = found
    return shorter


def _notice_misplaced(session: Session, pipeline: Estimator) -> None:
    for step, guard in () if pipeline.has("resamples") else steps_of(session, pipeline):
        for _, option in options(step, session.machine.guard | guard):
            if name := _sampler_name(option):
                holder = "FeatureUnion" if pipeline.has("union") else "ColumnTransformer"
                holder = "Pipeline" if pipeline.model.effect == "pipeline" else holder
                session.emit(Misplaced(name, holder), pipeline.site)


def _sampler_name(step: Value) -> str | None:
    if isinstance(step, Instance) and not attributes.defines(step, "transform"):
        return step.cls.name if attributes.defines(step, "fit_resample") or _sampler_name(step.base) else None
    return step.name if isinstance(step, Estimator) and step.model.effect == "sampler" else None


def through_steps(session: Session, steps: Sequence[Item], table: Table, action: _Action) -> Table:
    for step, guard in steps:
        run = partial(action, session, step, table)
        absent = frozenset(fact.negated() for fact in guard) if len(guard) == 1 else ALWAYS
        paths: list[tuple[Guard, Callable[[], Table]]] = [
            (guard, run),
            (absent, partial(Table, table.content)),
        ]
        result = session.machine.fork(paths, lambda path: path()) if guard else run()
        table = session.table(result, promote=False) or table
    return table


def fit_transform(session: Session, pipeline: Estimator, table: Table) -> Table:
    session.unfitted.pop(pipeline.site, None)
    _notice_misplaced(session, pipeline)
    with session.inside(pipeline.site):
        return through_steps(session, steps_of(session, pipeline), table, fitting.fit_transform)


def fit(session: Session, pipeline: Estimator, table: Table) -> None:
    session.unfitted.pop(pipeline.site, None)
    _notice_misplaced(session, pipeline)
    *before, last = steps_of(session, pipeline) or [NO_STEP]
    ends_in_model = not any(_is_preprocessing(option) for _, option in options(last.value))
    if not ends_in_model:
        with session.inside(pipeline.site, sealed=any(_sampler_name(step) for step, _ in (*before, last))):
            through_steps(session, [*before, last], table, fitting.fit_transform)
        return
    with session.inside(pipeline.site, sealed=True):
        prepared = through_steps(session, before, table, fitting.fit_transform)
        fitting.fit(session, last.value, prepared)


def _is_preprocessing(step: Value) -> bool:
    if isinstance(step, Instance):
        return attributes.defines(step, "transform") and not attributes.defines(step, "predict")
    if isinstance(step, Estimator) and step.model.effect == "pipeline":
        steps = step.slots["steps"]
        last = steps.values()[-1] if isinstance(steps, Seq) and steps.values() else None
        return (
            isinstance(last, Seq)
            and len(last.values()) == 2
            and last.values()[1] is not step
            and _is_preprocessing(last.values()[1])
        )
    return isinstance(step, Estimator) and step.model.effect in ("transformer", "columns", "sampler")


def through_columns(session: Session, composite: Estimator, table: Table, action: _Action) -> Table:
    outputs, used = [], []
    for record, _ in _records(session, composite):
        step, key = (
            _field(session, record, 1),
            Span() if composite.has("union") else _field(session, record, 2),
        )
        if step != Const("drop") and not (isinstance(key, Seq) and key.exact() == []):
            outputs.append(
                action(session, step, subscripts.pick_columns(session, table, key)).columns.overall()
            )
        used += subscripts.column_keys(key)
    if (remainder := composite.parameter("remainder")) not in (None, Const("drop")):
        rest = table.with_columns(table.columns.without(used))
        outputs.append(action(session, remainder or NONE, rest).columns.overall())
    return table.with_columns(Columns(blend(outputs)) if outputs else table.columns)


def try_unfitted(session: Session) -> None:
    """Fits each pipeline that the code only builds, so that the order of its steps is still checked."""
    machine = session.machine
    while session.unfitted:
        _, (pipeline, guard, frame) = session.unfitted.popitem()
        outer, machine.guard = machine.guard, guard
        machine.frames.append(Frame(frame.code, frame.scope, frame.caller, at=pipeline.site.at))
        with session.inside(sealed=True):
            fitting.fit(session, estimators.clone(pipeline), new_table(Source(), Scale.UNSEEN))
        machine.frames.pop()
        machine.guard = outer
