"""Answers "does SMOTE help on my data?"."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.utils import _safe_indexing, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.parallel import Parallel, delayed

from leakcheck.reference.columns import Categorical, find_categorical
from leakcheck.reference.progress import with_progress
from leakcheck.reference.resampler import AdasynDeclinedError
from leakcheck.reference.results import Comparison, Run
from leakcheck.reference.strategies import STRATEGIES, Strategies


def compare_strategies(
    X: Any,
    y: Any,
    estimator: Any = None,
    *,
    strategies: Iterable[str] | None = None,
    groups: Any = None,
    pos_label: Any = None,
    categorical: Categorical = "auto",
    k_neighbors: int = 5,
    n_splits: int = 5,
    n_repeats: int = 3,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Scores each way of treating class imbalance on the same repeated stratified folds.

    Each repeat pools its out-of-fold predictions and is scored once. A fold that fails raises ValueError.

    Parameters
    ----------
    estimator, categorical, k_neighbors
        As for `make_smote_pipeline`. The estimator must have `predict_proba`, and no sampler.
    strategies
        Some of "none", "class_weight", "tuned_threshold", "smote", "borderline_smote", "adasyn",
        "random_over", "random_under", "smote_calibrated" and "smote_prior". By default, all that apply.
    groups
        A label for each row, such as a patient. No fold divides a group.
    pos_label
        The class to find, scored against all the others. The rarest by default.
    random_state
        Seeds the folds, the samplers, and a model that has no seed of its own.
    progress
        Whether to count fits on standard error, once the work has taken a few seconds.
    """
    y = column_or_1d(y)
    groups = None if groups is None else column_or_1d(groups)
    check_consistent_length(X, y, groups)
    pos_label = _positive_class(y, pos_label)
    if n_repeats < 1:
        raise ValueError(f"n_repeats must be at least 1, not {n_repeats}.")
    estimator = LogisticRegression(max_iter=1000) if estimator is None else estimator
    if not hasattr(estimator, "predict_proba"):
        raise TypeError(f"{type(estimator).__name__} has no predict_proba, which three of the scores need.")
    if _resamples(estimator):
        raise ValueError('The estimator holds a sampler, so even "none" would resample. Pass only the model.')

    available = Strategies(estimator, find_categorical(X, categorical), k_neighbors)
    names, skipped = _select(available, strategies, n_classes=len(np.unique(y)))
    seed = (
        random_state
        if isinstance(random_state, Integral)
        else check_random_state(random_state).randint(2**30)
    )
    folds = _make_folds(y, groups, n_splits, n_repeats, int(seed))

    tasks = list(product(folds, names))
    outcomes = Parallel(n_jobs, return_as="generator")(
        delayed(_predict_fold)(available, name, fold, X, y, groups, pos_label) for fold, name in tasks
    )
    if progress:
        outcomes = with_progress(outcomes, len(tasks), "fits")
    runs = {
        name: [Run(y == pos_label, np.empty(len(y), bool), np.empty(len(y))) for _ in range(n_repeats)]
        for name in names
    }
    for (fold, name), outcome in zip(tasks, outcomes, strict=True):
        if not isinstance(outcome, AdasynDeclinedError):
            run = runs[name][fold.repeat]
            run.flagged[fold.test], run.probability[fold.test] = outcome
        elif strategies is None:
            skipped.setdefault(name, f"it found nowhere to add rows in {fold}")
        else:
            raise outcome
    return Comparison({name: runs[name] for name in names if name not in skipped}, pos_label, skipped)


@dataclass(frozen=True)
class _Fold:
    repeat: int
    number: int
    seed: int
    train: NDArray[np.intp]
    test: NDArray[np.intp]

    def __str__(self) -> str:
        return f"fold {self.number + 1} of repeat {self.repeat + 1}"


def _resamples(estimator: Any) -> bool:
    parts = (estimator, *estimator.get_params().values())
    steps = (step for part in parts for _, step in getattr(part, "steps", ()))
    return any(hasattr(step, "fit_resample") for step in steps)


def _positive_class(y: NDArray[Any], pos_label: Any) -> Any:
    if y.dtype == object and not all(isinstance(label, str) for label in y):
        raise ValueError("y has gaps or labels of mixed types. Drop those rows, or give y one type.")
    check_classification_targets(y)
    classes, counts = np.unique(y, return_counts=True)
    if len(classes) < 2:
        raise ValueError(f"y needs two classes or more, but has only {classes.tolist()}.")
    if pos_label is None:
        return classes[counts == counts.min()].tolist()[-1]
    if pos_label not in classes.tolist():
        raise ValueError(f"pos_label {pos_label!r} is not among the classes {classes.tolist()}.")
    return pos_label


def _select(
    available: Strategies, wanted: Iterable[str] | None, n_classes: int
) -> tuple[list[str], dict[str, str]]:
    """The strategies to run, and why each of the others was left out."""
    skipped = {name: reason for name in STRATEGIES if (reason := available.obstacle(name, n_classes))}
    if wanted is None:
        return [name for name in STRATEGIES if name not in skipped], skipped
    names = [wanted] if isinstance(wanted, str) else list(dict.fromkeys(wanted))
    if not names or not set(names) <= set(STRATEGIES):
        raise ValueError(f"strategies must be some of {', '.join(STRATEGIES)}, but is {names}.")
    for name in names:
        if name in skipped:
            raise ValueError(f"Leave {name!r} out of strategies: {skipped[name]}.")
    return names, {}


def _make_folds(y: NDArray[Any], groups: Any, n_splits: int, n_repeats: int, seed: int) -> list[_Fold]:
    splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
    folds = [
        _Fold(repeat, number, seed + repeat, train, test)
        for repeat in range(n_repeats)
        for number, (train, test) in enumerate(
            splitter(n_splits, shuffle=True, random_state=seed + repeat).split(y, y, groups)
        )
    ]
    for fold in folds:
        if absent := np.setdiff1d(y, y[fold.train]).tolist():
            unit = "rows" if groups is None else "groups"
            raise ValueError(f"Class {absent[0]!r} has too few {unit}: none is left to train on in {fold}.")
    return folds


def _predict_fold(
    available: Strategies, name: str, fold: _Fold, X: Any, y: NDArray[Any], groups: Any, pos_label: Any
) -> tuple[NDArray[np.bool_], NDArray[np.float64]] | AdasynDeclinedError:
    X_train, X_test = _safe_indexing(X, fold.train), _safe_indexing(X, fold.test)
    try:
        model = available.fit(
            name, X_train, y[fold.train], None if groups is None else groups[fold.train], fold.seed
        )
        probability = model.predict_proba(X_test)[:, model.classes_.tolist().index(pos_label)]
        if np.isnan(probability).any():
            raise ValueError("The model gave NaN as a probability.")
        return model.predict(X_test) == pos_label, probability
    except AdasynDeclinedError as error:
        return error  # usual on easy data, and no reason to lose the other strategies
    except Exception as error:
        raise ValueError(
            f"Strategy {name!r} failed in {fold}: {error}\n"
            "To go on without it, name the others in `strategies`."
        ) from error
