"""A small function for each rule. Each asks the trace questions, and knows no syntax and no other check."""

from __future__ import annotations

from leakcheck.checks import practice, preprocessing, resampling
from leakcheck.checks.draft import Draft
from leakcheck.engine.machine import Site
from leakcheck.finding import Finding
from leakcheck.trace.run import Run

_CHECKS = (
    resampling.resample_before_division,
    resampling.resampled_test_set,
    resampling.train_test_overlap,
    preprocessing.learned_before_split,
    preprocessing.fit_on_test,
    preprocessing.statistic_before_split,
    preprocessing.tuned_on_test,
    practice.resample_outside_pipeline,
    practice.sampler_in_sklearn_pipeline,
    practice.unscaled_smote,
    practice.smote_on_categorical,
    practice.resampled_inner_split,
    practice.uncalibrated_probabilities,
    practice.redundant_class_weight,
    practice.unused_resample,
    practice.accuracy_on_imbalanced,
)


def check(run: Run) -> list[Finding]:
    """One finding for each rule, place and chain of callers."""
    found: dict[tuple[str, Site], Draft] = {}
    for each in _CHECKS:
        for draft in each(run):
            found.setdefault((draft.code, draft.site), draft)
    return [draft.located() for draft in found.values()]
