"""Tells observers of each hooked call, and of what it is nested in."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from types import FrameType, GeneratorType
from typing import Any, Protocol, TypeAlias

from leakcheck.runtime.content import Indices
from leakcheck.runtime.sites import UNKNOWN, Site, current_site, is_observed_library, is_users
from leakcheck.runtime.tables import Effect


class Kind(Enum):
    FIT = auto()
    TRANSFORM = auto()
    PREDICT = auto()
    RESAMPLE = auto()
    DRAW = auto()
    FOLD = auto()
    HOLD_OUT = auto()
    CROSS_VALIDATE = auto()
    METRIC = auto()
    BUILD = auto()


@dataclass(eq=False)
class Call:
    kind: Kind
    name: str
    owner: Any
    """The object whose method is called; None for a function."""
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    parent: Call | None = None
    direct: bool = False
    """Made by the program, and not by a library in the course of another call."""

    # What observers note about a call for the calls inside it:
    transparent: bool = False
    """Its steps count as direct."""
    explained: bool = False
    """Its steps need no attention."""
    folding: bool = False
    resampled: tuple[str, Effect, int] | None = None
    """The name, effect and row count of the latest sampler among its steps."""
    parts: tuple[Indices, Indices] | None = None
    pipeline: Site | None = None
    """Where the resampling Pipeline that it fits was built."""

    def argument(self, position: int, *names: str) -> Any:
        if position < len(self.args):
            return self.args[position]
        return next((self.kwargs[name] for name in names if name in self.kwargs), None)

    @property
    def data(self) -> Any:
        return self.argument(0, "X", "raw_documents")

    @property
    def target(self) -> Any:
        return self.argument(1, "y", "Y")

    def enclosing(self) -> Iterator[Call]:
        call = self.parent
        while call is not None:
            yield call
            call = call.parent

    @cached_property
    def site(self) -> Site:
        """To be asked first while the call is on the stack."""
        return site_within(self.parent)


Listener: TypeAlias = Callable[[Any], None]


class Observer(Protocol):
    faults: list[Exception]

    def enter(self, call: Call) -> Listener | None:
        """May return what to call with the result or, for a splitter, with each fold."""


observers: list[Observer] = []
current: ContextVar[Call | None] = ContextVar("current", default=None)
dispatched_at: ContextVar[Site] = ContextVar("dispatched_at", default=UNKNOWN)
"""Where the program started the parallel task that is running."""
lock = threading.RLock()
_paused: ContextVar[bool] = ContextVar("paused", default=False)


@contextmanager
def setting(variable: ContextVar[Any], value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def paused() -> AbstractContextManager[None]:
    return setting(_paused, True)


@contextmanager
def guarded(observer: Observer) -> Iterator[None]:
    """An observer's own calls go unobserved, and its failure must not become the program's."""
    with lock, paused():
        try:
            yield
        except Exception as fault:  # noqa: BLE001
            observer.faults.append(fault)


def site_within(outer: Call | None) -> Site:
    """The place of what is happening now, in the course of `outer`."""
    origin = dispatched_at.get()
    pipelines = (call.pipeline for call in (outer, *outer.enclosing())) if outer else ()
    return (current_site() or origin)._replace(pipeline=next(filter(None, pipelines), origin.pipeline))


def is_observing() -> bool:
    return bool(observers) and not _paused.get()


def intercept(call: Call, caller: FrameType, proceed: Callable[[], Any]) -> Any:
    __tracebackhide__ = True
    if not is_observing():
        return proceed()
    parent = call.parent = current.get()
    if parent is None:
        call.direct = not is_observed_library(caller)
    elif call.owner is None or call.owner is not parent.owner or parent.kind is not call.kind:
        call.direct = parent.transparent or is_users(caller)
    listeners: list[tuple[Observer, Listener]] = []
    for observer in tuple(observers):
        with guarded(observer):
            if listener := observer.enter(call):
                listeners.append((observer, listener))
    with setting(current, call):
        result = proceed()
    if call.kind is Kind.FOLD:
        if isinstance(result, GeneratorType):
            return _relay(call, result, listeners)
        for fold in result if isinstance(result, list | tuple) else ():
            _tell(listeners, fold)
    else:
        _tell(listeners, result)
    return result


def _relay(call: Call, folds: Iterator[Any], listeners: list[tuple[Observer, Listener]]) -> Iterator[Any]:
    """A splitter does its work as its folds are asked for."""
    done = object()
    while True:
        with setting(current, call):
            fold = next(folds, done)
        if fold is done:
            return
        _tell(listeners, fold)
        yield fold


def _tell(listeners: list[tuple[Observer, Listener]], result: object) -> None:
    for observer, listener in listeners:
        with guarded(observer):
            listener(result)
