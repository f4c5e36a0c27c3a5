"""What the runtime checker costs: `python benchmarks/runtime.py [overhead|scaling]`.

Each measurement runs in a fresh process on one thread, and counts CPU time. A missed target exits with 1.
"""

from __future__ import annotations

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from leakcheck.runtime import watch

COLUMNS = 30
MINORITY_ROWS = 5_000
SIZES = (125_000, 250_000, 500_000, 1_000_000)
MOST_OVERHEAD = 0.10
MOST_GROWTH_PER_ROW = 1.5


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    own_seconds: float
    """Spent examining calls. On a busy machine this is steadier than the difference of two runs."""


class Stopwatch:
    def __init__(self) -> None:
        self.seconds = 0.0

    def timing(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Also times the listener that `function` returns."""

        def timed(argument: Any) -> Any:
            start = time.process_time()
            listener = function(argument)
            self.seconds += time.process_time() - start
            return listener and self.timing(listener)

        return timed


def forest(X: Any, y: Any) -> None:
    """A small forest, so that the checker's share is larger than with the default 100 deep trees."""
    model = make_pipeline(
        StandardScaler(), SMOTE(random_state=0), RandomForestClassifier(10, max_depth=8, random_state=0)
    )
    cross_val_score(model, X, y, cv=5)


def by_hand(X: Any, y: Any) -> None:
    """Every array passes through the program, which is the checker's costliest case."""
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    scaler = StandardScaler()
    X_train, y_train = SMOTE(random_state=0).fit_resample(scaler.fit_transform(X_train), y_train)
    LogisticRegression().fit(X_train, y_train).score(scaler.transform(X_test), y_test)
    cross_val_score(LogisticRegression(), X, y, cv=5)


def measure(work: Callable[[Any, Any], None], rows: int, watched: bool) -> Cost:
    random = np.random.default_rng(0)
    # A fixed minority, because SMOTE's own neighbour search is quadratic in it.
    y = random.permutation(rows) < MINORITY_ROWS
    X = random.normal(size=(rows, COLUMNS))
    X[y, :5] += 0.5
    stopwatch = Stopwatch()
    with threadpool_limits(1):
        start = time.process_time()
        with ExitStack() as stack:
            run = stack.enter_context(watch()) if watched else None
            if run:
                vars(run.recorder)["enter"] = stopwatch.timing(run.recorder.enter)
            work(X, y)
        if run:
            run.assert_clean()
        seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), stopwatch.seconds)


def compare(work: Callable[[Any, Any], None], rows: int) -> tuple[Cost, Cost]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        plain, watched = (pool.submit(measure, work, rows, on).result() for on in (False, True))
    print(
        f"{work.__name__:8}{rows:>10,} rows: {plain.seconds:.2f} s and {plain.megabytes:.0f} MB; "
        f"watched {watched.seconds:.2f} s and {watched.megabytes:.0f} MB, "
        f"of which examining calls {watched.own_seconds:.2f} s",
        flush=True,
    )
    return plain, watched


def overhead() -> bool:
    plain, watched = compare(forest, 100_000)
    return watched.seconds <= (1 + MOST_OVERHEAD) * plain.seconds


def scaling() -> bool:
    per_row = []
    for rows in SIZES:
        plain, watched = compare(by_hand, rows)
        per_row.append(np.array([watched.own_seconds, watched.megabytes - plain.megabytes]) / rows)
        print(f"  added for each row: {per_row[-1][0] * 1e6:.1f} µs, {per_row[-1][1] * 2**20:.0f} bytes")
    return bool((per_row[-1] <= MOST_GROWTH_PER_ROW * per_row[0]).all())


if __name__ == "__main__":
    benchmarks = {"overhead": overhead, "scaling": scaling}
    results = [benchmarks[name]() for name in sys.argv[1:] or benchmarks]
    sys.exit(0 if all(results) else 1)
