"""Arrays that were seen, what made them, and where their rows came from."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leakcheck.runtime.content import Content, Hashes, Indices, Mask
from leakcheck.runtime.sites import Site

NONE = -1
"""In a link: this row or column is not in the parent."""
MIXED = -2
"""In a link: this column was computed from all of the parent's."""


class Effect(Enum):
    SYNTHESISES = "synthesises"
    COPIES = "copies"
    DROPS = "drops"


@dataclass(eq=False)
class Resampling:
    name: str
    site: Site
    effect: Effect
    source: Table
    by_hand: bool = False
    """A draw with replacement, which may as well be a bootstrap."""
    added: Mask | None = None
    """The output rows that the input lacks; None if there are none."""


@dataclass(eq=False)
class Fit:
    name: str
    site: Site
    table: Table
    learns: bool = False
    """Whether its `transform` depends on the rows that it was fitted on."""
    supervised: bool = False
    selects: Mask | None = None
    only_tunes: bool = False
    """It sets a calibration or a threshold for a model that was fitted earlier."""


class Shaping(NamedTuple):
    fit: Fit
    columns: Mask
    """The output columns that the fit had a say in."""


@dataclass(eq=False)
class Split:
    site: Site | None
    """None for a division made by hand, known only because two arrays add up to a third."""
    folds: bool = False


class Side(NamedTuple):
    split: Split
    is_test: bool


class Link(NamedTuple):
    """For each row and column of a table, its position in `parent`."""

    parent: Table
    rows: Indices
    columns: Indices
    chance: float = 0.0
    """The share of rows that could have been matched by coincidence."""


@dataclass(eq=False)
class Table:
    serial: int
    """Links lead only to lower serials."""
    content: Content
    links: list[Link] = field(default_factory=list)
    labels: Content | None = None
    made_by: Resampling | Shaping | Side | None = None
    originals: Mask | None = None
    """The rows that are no copies made by a sampler; None for all."""
    used: bool = False
    """Whether the program passed this array on."""
    sketch: tuple[Hashes, Indices] | None = None
    """Kept here by `matching`."""

    def __len__(self) -> int:
        return len(self.content.rows)

    @property
    def width(self) -> int:
        return self.content.width

    @cached_property
    def index(self) -> RowIndex:
        return RowIndex(self.content.rows, self.originals)

    def link(self, rows: Indices, chance: float = 0.0) -> Link:
        """For a table that has the same columns as this one."""
        return Link(self, rows, np.arange(self.width), chance)


class RowIndex:
    """Finds rows by their hashes."""

    def __init__(self, hashes: Hashes, originals: Mask | None = None) -> None:
        self._order = np.argsort(hashes)
        self._sorted = hashes[self._order]
        natural = self._sorted if originals is None else self._sorted[originals[self._order]]
        same = natural[1:] == natural[:-1]
        repeated = np.count_nonzero(np.r_[same, False] | np.r_[False, same])
        # Good-Turing: a new row equals one of these about as often as they equal each other.
        self.chance = float(repeated / max(1, len(natural)))

    def find(self, hashes: Hashes) -> Indices:
        """An equal row for each hash, or NONE."""
        order = np.argsort(hashes)  # Searching in order is several times quicker in a large table.
        rows = np.empty(len(hashes), np.intp)
        rows[order] = self._at(np.searchsorted(self._sorted, hashes[order]), hashes[order])
        return rows

    def pair(self, other: RowIndex) -> Indices:
        """A different equal row for each of `other`'s rows while they last, or NONE."""
        wanted = other._sorted
        repeat = np.arange(len(wanted)) - np.searchsorted(wanted, wanted)
        rows = np.empty(len(wanted), np.intp)
        rows[other._order] = self._at(np.searchsorted(self._sorted, wanted) + repeat, wanted)
        return rows

    def _at(self, places: Indices, hashes: Hashes) -> Indices:
        inside = np.minimum(places, len(self._sorted) - 1)
        return np.where((places == inside) & (self._sorted[inside] == hashes), self._order[inside], NONE)


def beyond_chance(matched: Mask, chance: float) -> bool:
    """Whether coincidence can't explain so many matches. The margins allow for `chance` being a guess."""
    count, likely = np.count_nonzero(matched), min(1.0, 1.5 * chance)
    if count == len(matched):
        return bool(likely**count < 1e-3)
    expected = likely * len(matched)
    return bool(count > expected + 4 * expected**0.5 + 4)
