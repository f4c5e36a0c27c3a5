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
REPEATS = 3
MOST_OVERHEAD = 0.10
MOST_GROWTH_PER_ROW = 1.5


class Cost(NamedTuple):
    seconds: float
    megabytes: float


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
    with threadpool_limits(1):
        start = time.process_time()
        with ExitStack() as stack:
            run = stack.enter_context(watch()) if watched else None
            work(X, y)
        if run:
            run.assert_clean()
        seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def compare(work: Callable[[Any, Any], None], rows: int) -> tuple[Cost, Cost]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        runs = [
            [pool.submit(measure, work, rows, on).result() for on in (False, True)] for _ in range(REPEATS)
        ]
    plain, watched = map(min, zip(*runs, strict=True))
    print(
        f"{work.__name__:8}{rows:>10,} rows  {plain.seconds:6.2f} s, watched {watched.seconds:6.2f} s "
        f"({watched.seconds / plain.seconds - 1:+.1%})  "
        f"{plain.megabytes:5.0f} MB, watched {watched.megabytes:5.0f} MB",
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
        per_row.append(np.subtract(watched, plain) / rows)
        print(f"{'':25}added for each row: {per_row[-1][0] * 1e6:.1f} µs, {per_row[-1][1] * 2**20:.0f} bytes")
    return bool((per_row[-1] <= MOST_GROWTH_PER_ROW * per_row[0]).all())


if __name__ == "__main__":
    benchmarks = {"overhead": overhead, "scaling": scaling}
    results = [benchmarks[name]() for name in sys.argv[1:] or benchmarks]
    sys.exit(0 if all(results) else 1)
