"""The arrays seen lately."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from leakcheck.runtime.content import Content, Indices, Mask, content_of, labels_of
from leakcheck.runtime.matching import find_links, link_by_labels, same_columns
from leakcheck.runtime.tables import (
    MIXED,
    NONE,
    Effect,
    Fit,
    Link,
    Resampling,
    RowIndex,
    Shaping,
    Side,
    Split,
    Table,
)

# A long loop must not make each step slower than the last, nor fill the memory.
_MOST_TABLES = 128
_ROOM_CELLS = 1 << 25
_ROOM_LARGEST_TABLES = 12


class Ledger:
    def __init__(self) -> None:
        self.serial = 0
        self._tables: dict[Table, None] = {}
        """The least recently used first."""
        self._by_digest: dict[int, Table] = {}
        """The newest table with these rows in this order."""

    def read(self, data: Any, target: Any = None) -> Table | None:
        """The table for an array that the program passes to a library."""
        content = content_of(data)
        if content is None:
            return None
        table = self._by_digest.get(content.digest)
        if table is None:
            table = self._new(content)
            known = self._known()
            table.links = find_links(table, known)
            # Rows in the order of a known table are that table's, whatever else they add up to.
            if not any(np.array_equal(link.rows, np.arange(len(link.parent))) for link in table.links):
                self._infer_split(table, known)
        table.used = True
        self.label(table, target)
        return self.keep(table)

    def label(self, table: Table, target: Any) -> None:
        labels = labels_of(target)
        if labels is not None and len(labels.rows) == len(table):
            table.labels = labels
            if not table.links and (link := link_by_labels(table, self._known())):
                table.links = [link]

    def divide(
        self, whole: Table, parts: Sequence[Indices], split: Split, arrays: Sequence[Any] = (None, None)
    ) -> tuple[Table, Table]:
        """The training and the test part, which are not kept. `arrays` are the parts, if they exist yet."""

        def side(is_test: bool) -> Table:
            rows = parts[is_test]
            # Without the whole's cells, only the part itself can give its columns' hashes.
            content = content_of(arrays[is_test]) if whole.content.store is None else None
            table = self._new(content or whole.content.take(rows), whole.link(rows))
            table.made_by = Side(split, is_test)
            table.labels = whole.labels and whole.labels.take(rows)
            table.originals = None if whole.originals is None else whole.originals[rows]
            return table

        return side(is_test=False), side(is_test=True)

    def transformed(self, source: Table, output: Any, fit: Fit | None, since: int) -> None:
        """`since` is the serial at which the transformer was called."""
        content = content_of(output)
        if content is None or len(content.rows) != len(source):
            return
        if content.digest == source.content.digest or self._made_since(since, content):
            return
        kept = same_columns(content.columns, source.content.columns)
        table = self._new(content, Link(source, np.arange(len(source)), np.where(kept == NONE, MIXED, kept)))
        table.labels, table.originals = source.labels, source.originals
        if fit and fit.learns:
            table.made_by = Shaping(fit, (kept == NONE) | (fit.selects is not None))
        self.keep(table)

    def resampled(self, resampling: Resampling, output: Any, target: Any, since: int) -> None:
        """Fills in what `resampling` did. `since` is the serial at which the sampler was called."""
        source, content = resampling.source, content_of(output)
        if content is None or content.total == source.content.total or self._made_since(since, content):
            return
        table = self._new(content)
        table.made_by, table.labels = resampling, labels_of(target)
        rows = source.index.pair(table.index)
        added = rows == NONE
        rows[added] = source.index.find(content.rows[added])
        if (rows == NONE).any():
            resampling.effect = Effect.SYNTHESISES
            _stand_in(rows, added, table, source)
        else:
            resampling.effect = Effect.COPIES if added.any() else Effect.DROPS
            table.originals = ~added if source.originals is None else ~added & source.originals[rows]
        resampling.added = added if added.any() else None
        columns = np.arange(table.width) if table.width == source.width else np.full(table.width, MIXED)
        table.links = [Link(source, rows, columns)]
        self.keep(table)

    def keep(self, table: Table) -> Table:
        for used in (*(link.parent for link in table.links if link.parent in self._tables), table):
            self._tables.pop(used, None)
            self._tables[used] = None
        self._by_digest[table.content.digest] = table
        self._forget()
        return table

    def _forget(self) -> None:
        sizes = [
            len(table) * (4 if table.content.store is None else table.width + 4) for table in self._tables
        ]
        excess = sum(sizes) - max(_ROOM_CELLS, _ROOM_LARGEST_TABLES * max(sizes))
        for table, size in zip(list(self._tables), sizes, strict=True):
            if excess <= 0 and len(self._tables) <= _MOST_TABLES:
                return
            excess -= size
            del self._tables[table]
            if self._by_digest.get(table.content.digest) is table:
                del self._by_digest[table.content.digest]

    def _made_since(self, serial: int, content: Content) -> bool:
        """Whether a step inside the user's own estimator has already explained this output."""
        twin = self._by_digest.get(content.digest)
        return twin is not None and twin.serial > serial

    def _new(self, content: Content, *links: Link) -> Table:
        self.serial += 1
        return Table(self.serial, content, list(links))

    def _known(self) -> list[Table]:
        return sorted(self._tables, key=lambda table: table.serial)

    def _infer_split(self, second: Table, known: list[Table]) -> None:
        """Links two arrays that add up to an older one. This is exact even where many rows are alike."""
        by_total = {table.content.total: table for table in known}
        for first in reversed(known):
            whole = by_total.get((first.content.total + second.content.total) % 2**64)
            if first.made_by is None and whole is not None and whole.serial < first.serial:
                rows = whole.index.pair(RowIndex(np.r_[first.content.rows, second.content.rows]))
                split = Split(site=None)
                for part, its_rows in zip((first, second), np.split(rows, [len(first)]), strict=True):
                    part.links = [whole.link(its_rows)]
                    part.made_by = Side(split, is_test=len(part) < len(whole) / 2)
                return


def _stand_in(rows: Indices, synthetic: Mask, output: Table, source: Table) -> None:
    """Links each synthetic row to a real one of its class, so that together they stand for the class."""
    if output.labels is None or source.labels is None:
        return
    for label in np.unique(output.labels.rows[synthetic]):
        made, real = synthetic & (output.labels.rows == label), np.flatnonzero(source.labels.rows == label)
        if len(real):
            rows[made] = np.resize(real, np.count_nonzero(made))
