"""`check_split`: judges a division from its arrays alone."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from leakcheck.runtime.content import Content, content_of, labels_of
from leakcheck.runtime.tables import NONE, RowIndex, beyond_chance
from leakcheck.runtime.traces import MOST_CLASSES, ClassTraces, find_traces


class Verdict(StrEnum):
    SUSPECT = "suspect"
    NOTHING_FOUND = "nothing found"
    CANNOT_TELL = "cannot tell"


@dataclass(frozen=True)
class SplitReport:
    verdict: Verdict
    reason: str
    classes: dict[Any, ClassTraces]
    """For each class of the test set: its rows, copies of training rows, and rows on a line with one."""
    copied: tuple[Any, ...] = ()
    """The classes that look oversampled by copying."""
    interpolated: tuple[Any, ...] = ()
    """The classes that look oversampled by interpolation."""

    def __str__(self) -> str:
        lines = [
            f"class {label!r}: {each.copies} of {each.rows} test rows are in the training set; "
            f"{each.on_a_line} of {each.probed} probed lie on a line with a training row"
            for label, each in self.classes.items()
        ]
        return "\n".join([f"{self.verdict}: {self.reason}", *lines])


def check_split(X_train: Any, X_test: Any, y_train: Any, y_test: Any) -> SplitReport:
    """Looks for copies and interpolated rows across the boundary between training and test rows.

    Oversampling marks some classes and spares the largest. Marks in every class are the data's own nature.
    """
    train, train_labels = _read(X_train, y_train, "train")
    test, test_labels = _read(X_test, y_test, "test")
    if train.width != test.width:
        raise ValueError(f"X_train has {train.width} columns, but X_test has {test.width}")
    if train.names and test.names and train.names != test.names:
        raise ValueError("X_train and X_test must have the same column names, in the same order")
    traces = find_traces(train, test, train_labels.rows, test_labels.rows)
    label_at = dict(
        zip(traces.classes, np.asarray(y_test).ravel()[list(traces.classes)].tolist(), strict=True)
    )
    classes = {
        label_at[key]: traces.classes[key] for key in sorted(label_at, key=lambda key: str(label_at[key]))
    }
    copied, interpolated = (tuple(map(label_at.get, keys)) for keys in (traces.copied, traces.interpolated))

    verdict = Verdict.CANNOT_TELL
    if copied or interpolated:
        label = (copied or interpolated)[0]
        share = classes[label].copy_share if copied else classes[label].line_share
        mark = "are copies of" if copied else "lie on a line with"
        verdict = Verdict.SUSPECT
        reason = (
            f"{share:.0%} of the test rows of class {label!r} {mark} training rows, unlike another class's"
        )
    elif share := _overlap(train, test, classes.values()):
        verdict = Verdict.SUSPECT
        reason = f"{share:.0%} of the test rows are training rows, though rows repeat far less within a part"
    elif not classes:
        reason = f"the labels have more than {MOST_CLASSES} values, so they are no classes"
    elif traces.conclusive:
        verdict, reason = Verdict.NOTHING_FOUND, "no class has more copies or lines than natural data can"
    elif all(each.probed for each in classes.values()) or any(each.copies for each in classes.values()):
        reason = "rows repeat or line up, but in a way that natural data can too"
    else:
        reason = "there are too few rows, or too few finely measured columns, for interpolation to show"
    return SplitReport(verdict, reason, classes, copied, interpolated)


def _overlap(train: Content, test: Content, classes: Iterable[ClassTraces]) -> float:
    """The share of test rows in the training set; 0 if natural duplicates can explain it."""
    if not any(each.unlikely_copies for each in classes):
        return 0.0
    trained = RowIndex(train.rows)
    shared = trained.find(test.rows) != NONE
    chance = max(trained.chance, RowIndex(test.rows).chance)
    return float(shared.mean()) if beyond_chance(shared, chance) else 0.0


def _read(data: Any, target: Any, part: str) -> tuple[Content, Content]:
    content, labels = content_of(data), labels_of(target)
    if content is None:
        raise ValueError(f"X_{part} must be an array, data frame, sparse matrix or list, and not empty")
    if labels is None or len(labels.rows) != len(content.rows):
        raise ValueError(f"y_{part} must hold one label for each of the {len(content.rows)} rows of X_{part}")
    return content, labels
