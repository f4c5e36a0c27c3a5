"""Keeps what is known of fitted estimators outside them, and finds it again for a copy."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any

import joblib

from leakcheck.runtime import calls
from leakcheck.runtime.tables import Fit

_MOST_PICKLES = 32
_registries: weakref.WeakSet[Fits] = weakref.WeakSet()


class Fits:
    """The latest fit of each estimator. Nothing is stored on the estimator, so its pickle stays as it is."""

    def __init__(self, observer: calls.Observer) -> None:
        self._observer = weakref.proxy(observer)
        # By id, since an estimator that defines equality may have no hash.
        self._live: dict[int, tuple[weakref.ref[Any], Fit]] = {}
        self._pickled: dict[tuple[type, str], Fit] = {}
        _registries.add(self)

    def set(self, estimator: object, fit: Fit) -> None:
        key, live = id(estimator), self._live
        live[key] = weakref.ref(estimator, lambda _: live.pop(key, None)), fit

    def forget(self, estimator: object) -> None:
        self._live.pop(id(estimator), None)

    def get(self, estimator: object) -> Fit | None:
        if entry := self._live.get(id(estimator)):
            return entry[1]
        if any(cls is type(estimator) for cls, _ in self._pickled) and (
            fit := self._pickled.get(_fingerprint(estimator))
        ):
            self.set(estimator, fit)
            return fit
        return None

    def note_copy(self, estimator: object) -> None:
        if entry := self._live.get(id(estimator)):
            with calls.guarded(self._observer):
                self._pickled[_fingerprint(estimator)] = entry[1]
                if len(self._pickled) > _MOST_PICKLES:
                    del self._pickled[next(iter(self._pickled))]


def noting(getstate: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The hook for `__getstate__`, which pickle and deepcopy both call."""

    @wraps(getstate)
    def hooked_getstate(estimator: Any) -> Any:
        if calls.is_observing():
            for registry in tuple(_registries):
                registry.note_copy(estimator)
        return getstate(estimator)

    return hooked_getstate


def _fingerprint(estimator: object) -> tuple[type, str]:
    try:
        return type(estimator), joblib.hash(estimator)
    except Exception:  # noqa: BLE001
        # It holds a lambda or the like, which deepcopy and cloudpickle take but pickle won't.
        return type(estimator), f"object {id(estimator)}"
