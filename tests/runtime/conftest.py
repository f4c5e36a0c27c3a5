import numpy as np
import pytest
from sklearn.datasets import make_classification


@pytest.fixture
def data():
    """400 rows, 15% of them positive."""
    return make_classification(400, 6, n_informative=4, weights=[0.85], random_state=0)


@pytest.fixture
def noise():
    """Labels that no model can predict."""
    random = np.random.default_rng(0)
    return random.normal(size=(400, 8)), random.permutation(np.arange(400) < 40).astype(int)
