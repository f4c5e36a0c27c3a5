import matplotlib
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

matplotlib.use("agg")


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On tables this small, threads only wait for each other."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def numbers():
    return make_classification(300, n_features=6, weights=[0.85], class_sep=0.7, random_state=0)


@pytest.fixture
def customers():
    """A frame with every kind of column, and gaps in most."""
    random = np.random.default_rng(0)
    rows = 240
    churned = np.arange(rows) % 6 == 0
    X = pd.DataFrame(
        {
            "plan": np.where(churned ^ (random.random(rows) < 0.2), "free", "pro"),
            "spend": random.normal(5000 - 1500 * churned, 1000),
            "member": random.random(rows) < 0.5,
            "visits": pd.array(random.integers(0, 30, rows), dtype="Int64"),
            "tier": pd.Categorical(random.choice([1, 5, 9], rows)),
            "opted_in": pd.array(random.random(rows) < 0.5, dtype="boolean"),
            "region": pd.array(random.choice(["north", "south"], rows), dtype="string"),
            "store": random.choice([10, 20, 30], rows),
        }
    )
    for column in ["plan", "spend", "visits", "tier", "opted_in", "region"]:
        X[column] = X[column].mask(random.random(rows) < 0.1)
    return X, pd.Series(np.where(churned, "left", "stayed"))
