"""What must be true for a path through the program to run."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

TRUTHY = object()


class Fact(NamedTuple):
    """`subject == value`, or `bool(subject)` when `value` is TRUTHY; negated unless it `holds`."""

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
        if holds and value is not TRUTHY and any(_is_other_value(fact, subject) for fact in second):
            return False
    return True


def _is_other_value(fact: Fact, subject: Hashable) -> bool:
    return fact.subject == subject and fact.holds and fact.value is not TRUTHY
