"""Follows joblib's tasks into threads and worker processes, and brings the findings back."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass
from functools import wraps
from typing import Any

from leakcheck.runtime import calls, hooks
from leakcheck.runtime.calls import Call, setting
from leakcheck.runtime.recorder import Outcome, Recorder
from leakcheck.runtime.sites import Site


def following(run_tasks: Callable[[Any, Iterable[Any]], Any]) -> Callable[[Any, Iterable[Any]], Any]:
    """The hook for `Parallel.__call__`."""

    @wraps(run_tasks)
    def hooked_call(parallel: Any, iterable: Iterable[Any]) -> Any:
        # Another backend's workers may be on machines that lack this package.
        if not calls.is_observing() or not type(parallel._backend).__module__.startswith("joblib._parallel"):
            return run_tasks(parallel, iterable)
        origin = _Origin(calls.current.get(), calls.site_within(calls.current.get()))
        tasks = ((_Task(function, origin), args, kwargs) for function, args, kwargs in iterable)
        return run_tasks(parallel, list(tasks) if isinstance(iterable, Sized) else tasks)

    return hooked_call


@dataclass
class _Origin:
    call: Call | None
    site: Site

    def __reduce__(self) -> tuple[Any, ...]:
        """A library's task needs only its context. The program's own needs the arrays seen so far."""
        recorders = [observer for observer in calls.observers if isinstance(observer, Recorder)]
        if self.call is None:
            with calls.lock:
                ledger = pickle.dumps(recorders[0].ledger) if recorders else None
            return _Abroad, (None, self.site, os.getpid(), ledger)
        context = Call(self.call.kind, self.call.name, None, (), {}, resampled=self.call.resampled)
        context.folding = any(call.folding for call in (self.call, *self.call.enclosing()))
        return _Abroad, (context, self.site, os.getpid(), None)


@dataclass
class _Abroad(_Origin):
    home: int
    ledger: bytes | None


@dataclass
class _Task:
    function: Callable[..., Any]
    origin: _Origin

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        origin = self.origin
        with setting(calls.current, origin.call), setting(calls.dispatched_at, origin.site):
            if not isinstance(origin, _Abroad) or origin.home == os.getpid():
                return self.function(*args, **kwargs)
            recorder = Recorder(pickle.loads(origin.ledger) if origin.ledger else None)
            # The hooks stay in the worker, idle between tasks: installing them costs more than a small task.
            hooks.install()
            calls.observers[:] = [recorder]
            try:
                value = self.function(*args, **kwargs)
            finally:
                calls.observers.clear()
            return _Result(value, recorder.outcome())


@dataclass
class _Result:
    """Unpickles as the bare value, so joblib and the program never meet it."""

    value: Any
    outcome: Outcome

    def __reduce__(self) -> tuple[Any, ...]:
        return _deliver, (self.value, self.outcome)


def _deliver(value: Any, outcome: Outcome) -> Any:
    with calls.lock:
        for observer in calls.observers:
            if isinstance(observer, Recorder):
                observer.absorb(outcome)
    return value
