"""SMOTE done right: a pipeline that can't leak, and a way to see whether it helps."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from leakcheck.extras import require

if TYPE_CHECKING:
    from leakcheck.reference.compare import compare_strategies
    from leakcheck.reference.pipeline import make_smote_pipeline
    from leakcheck.reference.results import Comparison

__all__ = ["Comparison", "compare_strategies", "make_smote_pipeline"]

_HOMES = {"Comparison": "results", "compare_strategies": "compare", "make_smote_pipeline": "pipeline"}


def __getattr__(name: str) -> object:
    # On first use, so that `python -m leakcheck.reference` can name a missing extra without a traceback.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require("runtime", __name__)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
