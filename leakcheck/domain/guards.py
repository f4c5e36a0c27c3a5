"""What must be true for a path through the program to run."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

TRUTHY = object()


class Fact(NamedTuple):
    """`subject == value`; `in` for a frozenset; `bool(subject)` for TRUTHY. Negated unless it `holds`."""

    subject: Hashable
    value: Hashable
    holds: bool

    def negated(self) -> Fact:
        return Fact(self.subject, self.value, not self.holds)


Guard = frozenset[Fact]
ALWAYS: Guard = frozenset()


def either_way(subject: Hashable) -> tuple[Guard, Guard]:
    """The guards under which `subject` is true, and false."""
    return frozenset({Fact(subject, TRUTHY, True)}), frozenset({Fact(subject, TRUTHY, False)})


def equals(subject: Hashable, value: Hashable) -> Guard:
    return frozenset({Fact(subject, value, True), Fact(subject, TRUTHY, bool(value))})


def compatible(first: Guard, second: Guard) -> bool:
    """Whether one run of the program can meet both."""
    if not first or not second or first is second:
        return True
    (negations, allowed), (_, also_allowed) = _index(first), _index(second)
    if not negations.isdisjoint(second):
        return False
    return all(allowed[subject] & also_allowed[subject] for subject in allowed.keys() & also_allowed.keys())


@lru_cache(maxsize=2048)
def _index(guard: Guard) -> tuple[Guard, dict[Hashable, frozenset[Hashable]]]:
    """The facts that contradict a guard outright, and the values that it allows each subject."""
    allowed: dict[Hashable, frozenset[Hashable]] = {}
    for subject, value, holds in guard:
        if holds and value is not TRUTHY:
            values = value if isinstance(value, frozenset) else frozenset({value})
            allowed[subject] = allowed.get(subject, values) & values
    return frozenset(fact.negated() for fact in guard), allowed
