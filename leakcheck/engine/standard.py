"""The built-in functions and the parts of the standard library that move values about."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from leakcheck.domain.store import Slots, now
from leakcheck.domain.tables import Size, Table, marks_of
from leakcheck.domain.values import (
    FALSE,
    NONE,
    TRUE,
    Arguments,
    Const,
    Dict,
    External,
    Item,
    Items,
    Seq,
    Unknown,
    Value,
    literal,
)
from leakcheck.engine import attributes, calls, conditions, containers, imports, strings
from leakcheck.engine.machine import Machine
from leakcheck.engine.objects import Class, Closure, Instance, Partial, Super

Function = Callable[[Machine, Arguments], Value | None]
"""Returns None to be treated as an unknown call."""

FUNCTIONS: dict[str, Function] = {}
NEVER = External("<exit>")
"""The result of a call that ends the program."""
_MOST_COMBINATIONS = 64
_LONGEST_RANGE = 16


@dataclass(slots=True, eq=False)
class FieldFactory(Value):
    factory: Value


def _models(names: str, *, needs: int = 1) -> Callable[[Function], Function]:
    """Registers a function for calls with at least `needs` positional arguments."""

    def register(function: Function) -> Function:
        for name in names.split():
            FUNCTIONS[name if "." in name else f"builtins.{name}"] = lambda machine, arguments: (
                function(machine, arguments) if len(arguments.positional) >= needs else None
            )
        return function

    return register


@_models("exit quit sys.exit os._exit", needs=0)
def _exit(machine: Machine, arguments: Arguments) -> Value:
    return NEVER


@_models("print functools.wraps", needs=0)
def _ignored(machine: Machine, arguments: Arguments) -> Value:
    return NONE


@_models(
    "iter open str contextlib.closing gzip.open io.open os.fspath os.path.abspath os.path.expanduser "
    "os.path.normpath os.path.realpath"
)
def _first(machine: Machine, arguments: Arguments) -> Value:
    return arguments.positional[0]


@_models("typing.cast", needs=2)
def _second(machine: Machine, arguments: Arguments) -> Value:
    return arguments.positional[1]


@_models("os.path.join pathlib.Path pathlib.PurePath")
def _path(machine: Machine, arguments: Arguments) -> Value:
    return strings.join_path(arguments.positional)


@_models("os.path.basename")
def _basename(machine: Machine, arguments: Arguments) -> Value | None:
    return strings.part_of_path(arguments.positional[0], "name")


@_models("enum.auto", needs=0)
def _auto(machine: Machine, arguments: Arguments) -> Value:
    return Const(now())


@_models("any")
def _any(machine: Machine, arguments: Arguments) -> Value | None:
    source = arguments.positional[0]
    if not isinstance(source, Seq) or source.items.is_open:
        return None
    possible = [item for item in source.items.entries if item.value != FALSE]
    if len(possible) == 1 and possible[0].value == TRUE and possible[0].guard:
        return conditions.holds(possible[0].guard)
    return TRUE if Item(TRUE) in possible else None if possible else FALSE


@_models("functools.reduce", needs=3)
def _reduce(machine: Machine, arguments: Arguments) -> Value:
    function, source, result = arguments.positional[:3]
    for item in containers.items_of(machine, source).entries:
        result = calls.call(machine, function, Arguments((result, item.value)))
    return result


@_models("int float round math.ceil math.floor")
def _number(machine: Machine, arguments: Arguments) -> Value | None:
    value = arguments.positional[0]
    if isinstance(value, Size) or isinstance(literal(value), int):
        return value
    return value.derive("number") if isinstance(value, Unknown) else Unknown(marks=marks_of(value))


@_models("bool")
def _bool(machine: Machine, arguments: Arguments) -> Value:
    return conditions.truth(machine, arguments.positional[0])


@_models("len")
def _len(machine: Machine, arguments: Arguments) -> Value | None:
    value = arguments.positional[0]
    if isinstance(value, Seq) and (values := value.exact()) is not None:
        return Const(len(values))
    return value.derive("len") if isinstance(value, Unknown) else None


@_models("range")
def _range(machine: Machine, arguments: Arguments) -> Value | None:
    stop = literal(arguments.positional[0])
    if len(arguments.positional) == 1 and isinstance(stop, int) and stop <= _LONGEST_RANGE:
        return Seq.of(map(Const, range(stop)))
    return None


@_models("list tuple", needs=0)
def _list(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    if isinstance(source, Unknown):
        return source
    return Seq(containers.items_of(machine, source) if source else Items(()))


@_models("sorted")
def _sorted(machine: Machine, arguments: Arguments) -> Value | None:
    """In `sorted(zip(names, scores))`, the scores decide which names come first."""
    source = arguments.positional[0]
    if not isinstance(source, Seq | Dict):
        return None
    marks = marks_of(source)

    def ranked(value: Value) -> Value:
        if isinstance(value, Seq) and marks:
            return Seq.of(ranked(each) if isinstance(each, Unknown) else each for each in value.values())
        return Unknown(value.trail, marks) if isinstance(value, Unknown) and marks else value

    entries = containers.items_of(machine, source).entries
    return Seq(Items(tuple(Item(ranked(value), guard) for value, guard in entries), is_open=True))


@_models("filter reversed set itertools.islice random.sample")
def _reordered(machine: Machine, arguments: Arguments) -> Value | None:
    sources = (value for value in arguments.positional if isinstance(value, Seq | Dict))
    return next(
        (Seq(Items(containers.items_of(machine, each).entries, is_open=True)) for each in sources), None
    )


@_models("next max min random.choice")
def _one_of(machine: Machine, arguments: Arguments) -> Value | None:
    source = arguments.positional[0]
    return (
        containers.any_item(containers.items_of(machine, source)) if isinstance(source, Seq | Dict) else None
    )


@_models("dict collections.OrderedDict", needs=0)
def _dict(machine: Machine, arguments: Arguments) -> Value:
    return containers.update(machine, Dict(), arguments)


@_models("collections.defaultdict")
def _defaultdict(machine: Machine, arguments: Arguments) -> Value | None:
    """One object stands for all keys', which would be wrong for lists that collect different things."""
    factory = arguments.positional[0]
    if not isinstance(factory, External) or factory.name.startswith("builtins."):
        return None
    mapping = Dict(is_open=True)
    mapping.slots[Unknown()] = calls.call(machine, factory, Arguments())
    return mapping


@_models("enumerate")
def _enumerate(machine: Machine, arguments: Arguments) -> Value:
    items = containers.items_of(machine, arguments.positional[0])
    start = literal(arguments.get(1, "start") or Const(0))
    is_exact = Seq(items).exact() is not None
    numbered = (
        Item(
            Seq.of((Const(start + place) if is_exact and isinstance(start, int) else Unknown(), value)), guard
        )
        for place, (value, guard) in enumerate(items.entries)
    )
    return Seq(Items(tuple(numbered), items.is_open))


@_models("zip")
def _zip(machine: Machine, arguments: Arguments) -> Value:
    return Seq(_zipped(machine, arguments))


def _zipped(machine: Machine, arguments: Arguments) -> Items:
    columns = [containers.items_of(machine, value) for value in arguments.positional]
    lengths = [len(items.entries) for items in columns if not items.is_open]
    length = min(lengths, default=min(len(items.entries) for items in columns))
    rows = []
    for place in range(length):
        row = [
            Item(containers.any_item(items))
            if items.is_open and len(items.entries) != length
            else items.entries[place]
            for items in columns
        ]
        values = Seq.of((item.value for item in row), is_open=arguments.is_open)
        rows.append(Item(values, frozenset().union(*(item.guard for item in row))))
    return Items(tuple(rows), is_open=not lengths)


@_models("itertools.product")
def _product(machine: Machine, arguments: Arguments) -> Value:
    columns = [containers.items_of(machine, value) for value in arguments.positional]
    rows = list(
        zip(range(_MOST_COMBINATIONS + 1), product(*(items.entries for items in columns)), strict=False)
    )
    if len(rows) > _MOST_COMBINATIONS:
        return Seq.of([Seq.of(map(containers.any_item, columns))], is_open=True)
    combinations = (Seq.of(item.value for item in row) for _, row in rows)
    return Seq.of(combinations, is_open=any(items.is_open for items in columns))


@_models("itertools.chain")
def _chain(machine: Machine, arguments: Arguments) -> Value:
    items = Items(())
    for value in arguments.positional:
        items = containers.chained(items, containers.items_of(machine, value))
    return Seq(items)


@_models("map", needs=2)
def _map(machine: Machine, arguments: Arguments) -> Value:
    function, *sources = arguments.positional
    rows = _zipped(machine, Arguments(tuple(sources)))
    mapped = (
        Item(
            calls.call(
                machine, function, Arguments(tuple(containers.unpack(machine, row, len(sources), None)))
            ),
            when,
        )
        for row, when in rows.entries
    )
    return Seq(Items(tuple(mapped), rows.is_open))


@_models("functools.partial")
def _partial(machine: Machine, arguments: Arguments) -> Value:
    return Partial(arguments.positional[0], arguments._replace(positional=arguments.positional[1:]))


@_models("threading.Thread multiprocessing.Process", needs=0)
def _thread(machine: Machine, arguments: Arguments) -> Value | None:
    target, given = arguments.get(None, "target"), arguments.get(None, "args")
    if target is None or not isinstance(given, Seq):
        return None
    calls.call(machine, target, Arguments(tuple(given.values())))
    return Unknown()


@_models("getattr", needs=2)
def _getattr(machine: Machine, arguments: Arguments) -> Value:
    holder, name = arguments.positional[:2]
    return machine.each(
        name,
        lambda option: (
            attributes.get(machine, holder, text) if isinstance(text := literal(option), str) else None
        ),
    )


@_models("setattr", needs=3)
def _setattr(machine: Machine, arguments: Arguments) -> Value:
    holder, name, value = arguments.positional[:3]
    if isinstance(text := literal(name), str):
        attributes.set_(machine, holder, text, value)
    return NONE


@_models("hasattr", needs=2)
def _hasattr(machine: Machine, arguments: Arguments) -> Value:
    holder, name = arguments.positional[:2]
    if isinstance(holder, Instance) and attributes.defines(holder, str(literal(name))):
        return TRUE
    return FALSE if holder == NONE else conditions.undecided(("hasattr", holder, name))


@_models("isinstance", needs=2)
def _isinstance(machine: Machine, arguments: Arguments) -> Value:
    kind = arguments.positional[1]
    kinds = tuple(kind.values()) if isinstance(kind, Seq) else (kind,)
    return machine.each(arguments.positional[0], lambda value: _is_instance(value, kinds))


def _is_instance(value: Value, kinds: tuple[Value, ...]) -> Value:
    built_in = {kind.name.removeprefix("builtins.") for kind in kinds if isinstance(kind, External)}
    are_built_in = len(built_in) == len(kinds) and not any("." in name for name in built_in)
    if isinstance(value, Instance) and all(isinstance(kind, Class) for kind in kinds):
        return Const(any(kind in kinds for kind in value.cls.lineage()))
    if isinstance(value, Const) and (are_built_in or value == NONE or type(value.value).__name__ in built_in):
        return Const(type(value.value).__name__ in built_in)
    if isinstance(value, Dict) and are_built_in:
        return Const("dict" in built_in)
    if (
        isinstance(value, Seq)
        and are_built_in
        and (value.kind in built_in or not built_in & {"list", "tuple"})
    ):
        return Const(value.kind in built_in)
    if isinstance(value, Table) and built_in <= {"dict", "int", "str", "tuple"} and are_built_in:
        return FALSE
    return conditions.undecided(("isinstance", value, kinds))


@_models("super", needs=0)
def _super(machine: Machine, arguments: Arguments) -> Value | None:
    frame = machine.frames[-1]
    owner = frame.closure and frame.closure.owner
    return Super(frame.receiver, owner) if owner and frame.receiver else None


@_models("copy.copy copy.deepcopy dataclasses.replace")
def _copy(machine: Machine, arguments: Arguments) -> Value:
    def copy(value: Value) -> Value:
        if isinstance(value, Instance):
            twin = Instance(value.cls, value.base)
            twin.slots.update([*value.slots.items(), *arguments.keywords.items()])
            return twin
        if isinstance(value, Const | Closure | Class | External):
            return value
        return calls.call_method(machine, value, "copy", Arguments())

    return machine.each(arguments.positional[0], copy)


@_models("dataclasses.field", needs=0)
def _field(machine: Machine, arguments: Arguments) -> Value | None:
    factory = arguments.get(None, "default_factory")
    return FieldFactory(factory) if factory else arguments.get(None, "default")


@_models("collections.namedtuple", needs=2)
def _namedtuple(machine: Machine, arguments: Arguments) -> Value:
    name, fields = arguments.positional[:2]
    names = fields.values() if isinstance(fields, Seq) else [fields]
    text = " ".join(str(literal(value)) for value in names)
    return Class(str(literal(name)), (), Slots(), tuple(text.replace(",", " ").split()))


@_models("types.SimpleNamespace argparse.Namespace", needs=0)
def _namespace(machine: Machine, arguments: Arguments) -> Value:
    return calls.instantiate(machine, Class("namespace", (), Slots()), arguments)


@_models("importlib.import_module")
def _import_module(machine: Machine, arguments: Arguments) -> Value | None:
    name = literal(arguments.positional[0])
    return imports.find(machine, name) if isinstance(name, str) and name[:1].isalpha() else None
