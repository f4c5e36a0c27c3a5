"""A counter on standard error for work that turns out to be long."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 2
_SECONDS_BETWEEN_LOG_LINES = 10


def with_progress(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    """Rewrites one line on a terminal or in Jupyter, and adds a line now and then to a log."""
    in_place = sys.stderr.isatty() or "ipykernel" in sys.modules
    due = monotonic() + _QUIET_SECONDS
    line = ""
    try:
        for done, item in enumerate(items, 1):
            if monotonic() >= due:
                line = f"{done} of {total} {unit}"
                print(line, end="\r" if in_place else "\n", file=sys.stderr, flush=True)
                due = monotonic() + (0.1 if in_place else _SECONDS_BETWEEN_LOG_LINES)
            yield item
    finally:
        if line and in_place:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
