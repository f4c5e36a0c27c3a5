"""`measure_inflation`: what resampling before cross-validation adds to a score."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import fmean
from typing import Any

from imblearn.pipeline import Pipeline
from sklearn.base import clone
from sklearn.model_selection import PredefinedSplit, cross_val_score

from leakcheck.runtime import calls


@dataclass(frozen=True)
class Inflation:
    reported_scores: tuple[float, ...]
    """Each fold's score when all rows are resampled first."""
    in_fold_scores: tuple[float, ...]
    """Each fold's score when only its training rows are resampled."""

    @property
    def reported(self) -> float:
        return fmean(self.reported_scores)

    @property
    def in_fold(self) -> float:
        return fmean(self.in_fold_scores)

    @property
    def inflation(self) -> float:
        return self.reported - self.in_fold

    def __str__(self) -> str:
        return (
            f"{self.reported:.3f} as reported, {self.in_fold:.3f} with resampling inside the folds "
            f"(inflation {self.inflation:+.3f})"
        )


def measure_inflation(
    sampler: Any,
    estimator: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    scoring: Any = None,
    n_jobs: int | None = None,
) -> Inflation:
    """Cross-validates twice: after resampling all rows, and with the sampler inside the folds.

    `sampler` may be a Pipeline that ends in one. Nothing that is passed in is fitted or changed.
    """
    if not hasattr(sampler, "fit_resample"):
        raise TypeError(
            f"the first argument must be a sampler, and {type(sampler).__name__} has no fit_resample"
        )
    if not suits_any_rows(cv):
        raise ValueError("cv must be a number or a splitter: fixed folds can't fit the rows both ways")
    options = {"cv": cv, "scoring": scoring, "n_jobs": n_jobs, "error_score": "raise"}
    with calls.paused():  # The leak is deliberate.
        reported = cross_val_score(estimator, *clone(sampler).fit_resample(X, y), **options)
        steps = [step for _, step in sampler.steps] if isinstance(sampler, Pipeline) else [sampler]
        in_fold = cross_val_score(with_samplers(steps, estimator), X, y, **options)
    return Inflation(tuple(reported.tolist()), tuple(in_fold.tolist()))


def with_samplers(samplers: list[Any], estimator: Any) -> Any:
    return Pipeline([(f"step{number}", step) for number, step in enumerate([*samplers, estimator])])


def suits_any_rows(cv: Any) -> bool:
    return (
        cv is None
        or hasattr(cv, "__index__")
        or (hasattr(cv, "split") and not isinstance(cv, PredefinedSplit))
    )
