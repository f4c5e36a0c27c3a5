"""Finds leaks in the arrays that really flow through scikit-learn and imbalanced-learn."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leakcheck.runtime.fold_report import Fold, FoldReport
    from leakcheck.runtime.folds import check_folds
    from leakcheck.runtime.inflation import Inflation, measure_inflation
    from leakcheck.runtime.split import SplitReport, Verdict, check_split
    from leakcheck.runtime.watching import Run, watch

__all__ = [
    "Fold",
    "FoldReport",
    "Inflation",
    "Run",
    "SplitReport",
    "Verdict",
    "check_folds",
    "check_split",
    "measure_inflation",
    "watch",
]

_HOMES = {
    "fold_report": ("Fold", "FoldReport"),
    "folds": ("check_folds",),
    "inflation": ("Inflation", "measure_inflation"),
    "split": ("SplitReport", "Verdict", "check_split"),
    "watching": ("Run", "watch"),
}


def __getattr__(name: str) -> object:
    """Imports on first use: pytest loads the plugin in this package at every start."""
    for home, names in _HOMES.items():
        if name in names:
            from leakcheck.extras import require

            require("runtime", f"{__name__}.{name}")
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
