"""What must be true for a path through the program to run."""

from __future__ import annotations

from collections.abc import Hashable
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
    if not first or not second:
        return True
    for subject, value, holds in first - second:
        if (subject, value, not holds) in second:
            return False
        if holds and value is not TRUTHY and any(_rules_out(fact, subject, value) for fact in second):
            return False
    return True


def _rules_out(fact: Fact, subject: Hashable, value: Hashable) -> bool:
    is_equality = fact.holds and fact.value is not TRUTHY and fact.subject == subject
    return is_equality and _allowed(fact.value).isdisjoint(_allowed(value))


def _allowed(value: Hashable) -> frozenset[Hashable]:
    return value if isinstance(value, frozenset) else frozenset({value})
