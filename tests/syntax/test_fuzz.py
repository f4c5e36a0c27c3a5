from random import Random

import pytest
from fuzzing.properties import CHECKS, generated, is_python, samples


@pytest.mark.parametrize("check", CHECKS)
def test_seeded_cases(check):
    texts = samples()
    for seed in range(80):
        check(Random(seed), texts, {})


def test_most_generated_programs_are_valid():
    """The checks that compare with Python's parser pass over the others."""
    assert sum(is_python(generated(Random(seed))) for seed in range(40)) >= 30
