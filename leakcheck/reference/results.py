"""The scores of a comparison, as text, HTML, a DataFrame or a plot."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from leakcheck.extras import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# For each score: its heading and its format.
METRICS = {
    "missed": ("missed", ".2f"),
    "false_alarms": ("false alarms", ".2f"),
    "average_precision": ("avg precision", ".3f"),
    "mean_probability_negative": ("p on negatives", ".1%"),
    "brier": ("Brier", ".4f"),
}


class Run(NamedTuple):
    """One out-of-fold prediction for every row."""

    positive: NDArray[np.bool_]
    flagged: NDArray[np.bool_]
    probability: NDArray[np.float64]

    def scores(self) -> dict[str, float]:
        return {
            "missed": float(np.sum(self.positive & ~self.flagged)),
            "false_alarms": float(np.sum(~self.positive & self.flagged)),
            "average_precision": float(average_precision_score(self.positive, self.probability)),
            "mean_probability_negative": float(np.mean(self.probability[~self.positive])),
            "brier": float(np.mean((self.probability - self.positive) ** 2)),
        }


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The runs of each strategy, and the reason for each strategy that did not apply."""

    runs: dict[str, list[Run]]
    pos_label: Any
    skipped: dict[str, str] = field(default_factory=dict)

    @cached_property
    def mean(self) -> dict[str, dict[str, float]]:
        """Each strategy's scores, averaged over its runs."""
        return self._summarise(np.mean)

    @cached_property
    def std(self) -> dict[str, dict[str, float]]:
        """The standard deviation of those scores between runs."""
        return self._summarise(np.std)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each strategy. Each score has a `_std` column beside it."""
        try:
            import pandas as pd
        except ImportError as error:
            raise ImportError(
                "to_frame needs pandas. Install it with: python -m pip install pandas"
            ) from error

        frame = pd.DataFrame(self.mean).T.join(pd.DataFrame(self.std).T.add_suffix("_std"))
        return frame[[metric + end for metric in METRICS for end in ("", "_std")]].rename_axis("strategy")

    def plot(self, strategies: Iterable[str] | None = None) -> Figure:
        """Precision-recall and reliability curves, of all strategies or of those named."""
        require("plot", "Comparison.plot")
        from leakcheck.reference.curves import plot_curves

        return plot_curves({name: self.runs[name] for name in strategies or self.runs})

    def rows(self) -> list[list[str]]:
        """The table's cells, headings first."""
        rows = [["strategy", *(heading for heading, _ in METRICS.values())]]
        for name, mean in self.mean.items():
            cell = "{0:{form}} ± {1:{form}}" if len(self.runs[name]) > 1 else "{0:{form}}"
            std = self.std[name]
            rows.append(
                [name, *(cell.format(mean[m], std[m], form=form) for m, (_, form) in METRICS.items())]
            )
        return rows

    def __repr__(self) -> str:
        return "\n".join([align(self.rows()), "", *self._notes()])

    def _repr_html_(self) -> str:
        def tagged(tag: str, texts: Iterable[str]) -> str:
            return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

        headings, *rows = self.rows()
        body = "".join(f"<tr>{tagged('th', row[:1])}{tagged('td', row[1:])}</tr>" for row in rows)
        table = f"<table><thead><tr>{tagged('th', headings)}</tr></thead><tbody>{body}</tbody></table>"
        return table + tagged("p", self._notes())

    def _notes(self) -> list[str]:
        runs = next(iter(self.runs.values()))
        positive = runs[0].positive
        return [
            f"Positive class: {self.pos_label!r}, {positive.sum()} of {len(positive)} rows.",
            f"Mean ± standard deviation of {len(runs)} runs." if len(runs) > 1 else "One run, so no spread.",
            *(f"Left out {name}: {reason}." for name, reason in self.skipped.items()),
        ]

    def _summarise(self, statistic: Any) -> dict[str, dict[str, float]]:
        scores = {name: [run.scores() for run in runs] for name, runs in self.runs.items()}
        return {
            name: {metric: float(statistic([run[metric] for run in runs])) for metric in METRICS}
            for name, runs in scores.items()
        }


def align(rows: Sequence[Sequence[str]]) -> str:
    """Lines up a table: the first column on the left, the others on the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]).rstrip() for row in rows
    )
