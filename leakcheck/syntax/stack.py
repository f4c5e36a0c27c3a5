"""Room for the recursion that code within the limits can cause."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_STACK_BYTES = 128 * 1024 * 1024
_RECURSION_LIMIT = 30_000


def on_deep_stack(work: Callable[[], T]) -> T:
    """Only a new thread's stack can be sized on every platform. Ctrl-C doesn't wait for it."""
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:  # noqa: BLE001 (raised again below)
            errors.append(error)

    recursion_limit, stack_bytes = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(max(recursion_limit, _RECURSION_LIMIT))
    try:
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        thread.join()
    finally:
        threading.stack_size(stack_bytes)
        sys.setrecursionlimit(recursion_limit)
    if errors:
        raise errors[0]
    return results[0]
