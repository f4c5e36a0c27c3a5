"""What kind of estimator this is."""

from __future__ import annotations

from collections.abc import Iterator
from types import MethodType
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, OutlierMixin
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from leakcheck.runtime.content import Mask
from leakcheck.runtime.tables import Effect

# These learn nothing from the rows, or only which categories exist.
_HARMLESS = frozenset(
    """AdditiveChi2Sampler BaseNEncoder Binarizer BinaryEncoder DictVectorizer FeatureHasher
    FrozenEstimator FunctionTransformer GaussianRandomProjection HashingEncoder HashingVectorizer
    LabelBinarizer LabelEncoder MissingIndicator MultiLabelBinarizer Normalizer OneHotEncoder OrdinalEncoder
    PolynomialCountSketch PolynomialFeatures RBFSampler SkewedChi2Sampler
    SparseRandomProjection""".split()
)
_SUPERVISED = frozenset(
    """CatBoostEncoder GLMMEncoder JamesSteinEncoder LeaveOneOutEncoder LinearDiscriminantAnalysis
    MEstimateEncoder MeanEncoder NeighborhoodComponentsAnalysis PLSSVD TargetEncoder WOEEncoder
    _PLS""".split()
)
_UNSUPERVISED_SELECTOR = "VarianceThreshold"


def name_of(estimator: object) -> str:
    return type(estimator).__name__


def is_a(estimator: object, *names: str) -> bool:
    """By name, which spares importing the class."""
    return any(cls.__name__ in names for cls in type(estimator).__mro__)


def is_model(estimator: Any) -> bool:
    last = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    return not isinstance(last, ClusterMixin | OutlierMixin) and hasattr(type(last), "predict")


def holds_sampler(estimator: Any) -> bool:
    return isinstance(estimator, Pipeline) and any(
        hasattr(step, "fit_resample") for _, step in estimator.steps
    )


def passes_rows_to_samplers(estimator: Any) -> bool:
    """A pipeline or a wrapper. What imbalanced-learn's own samplers call is their business."""
    is_wrapper = hasattr(type(estimator), "fit_resample") and not is_a(estimator, "SamplerMixin")
    return isinstance(estimator, Pipeline) or is_wrapper


def effect_of(sampler: Any, grew: bool) -> Effect:
    if is_a(sampler, "RandomOverSampler"):
        return Effect.COPIES
    return Effect.SYNTHESISES if grew or is_a(sampler, "SMOTEENN") else Effect.DROPS


def learning_steps(transformer: Any, before: dict[str, Any] | None = None) -> Iterator[Any]:
    """The parts of a fitted transformer whose output depends on the rows that they were fitted on.

    `before` is the transformer's attributes before the fit, if known.
    """
    if parts := _parts(transformer):
        for part in parts:
            yield from learning_steps(part)
    elif _learns(transformer, before):
        yield transformer


def is_supervised(step: Any) -> bool:
    return is_a(step, *_SUPERVISED) or (
        is_a(step, "SelectorMixin") and not is_a(step, _UNSUPERVISED_SELECTOR)
    )


def selection(estimator: Any) -> Mask | None:
    """The columns that a fitted feature selector keeps."""
    return np.asarray(estimator.get_support()) if is_a(estimator, "SelectorMixin") else None


def frozen_steps(estimator: Any) -> list[Any]:
    """The parts that fitting `estimator` leaves as they are."""
    if isinstance(estimator, FrozenEstimator):
        return [estimator.estimator]
    if not isinstance(estimator, BaseEstimator):
        return []
    nested = estimator.get_params(deep=True).values()
    # As in `FunctionTransformer(scaler.transform)`.
    bound = [
        part.__self__ for part in nested if isinstance(part, MethodType) and part.__name__ == "transform"
    ]
    return [part.estimator for part in nested if isinstance(part, FrozenEstimator)] + bound


def only_tunes(model: Any) -> bool:
    """Whether fitting it leaves the model inside as it is."""
    if not is_a(model, "CalibratedClassifierCV", "BaseThresholdClassifier"):
        return False
    cv = getattr(model, "cv", None)
    return isinstance(model.estimator, FrozenEstimator) or (isinstance(cv, str) and cv == "prefit")


def own_split(model: Any, rows: int) -> str | None:
    """What the model holds some of its training rows out for, other than tuning by cross-validation."""
    if type(model).__module__.partition(".")[0] != "sklearn":
        return None
    stops = getattr(model, "early_stopping", None)
    if stops == "auto":
        stops = rows > 10_000
    elif stops is None and is_a(model, "BaseGradientBoosting"):
        stops = model.n_iter_no_change is not None
    if stops and getattr(model, "validation_fraction", None):
        return "early stopping"
    if getattr(model, "oob_score", False):
        return "its out-of-bag score"
    if is_a(model, "_BaseStacking") and model.cv != "prefit":
        return "stacking"
    return None


def tunes_without_splitter(model: Any) -> bool:
    """Ridge's leave-one-out is a formula."""
    return is_a(model, "_BaseRidgeCV") and model.cv is None


def _parts(transformer: Any) -> list[Any]:
    if isinstance(transformer, Pipeline):
        return [step for _, step in transformer.steps]
    if is_a(transformer, "ColumnTransformer"):
        return [
            step for _, step, columns in transformer.transformers_ if callable(columns) or np.size(columns)
        ]
    if is_a(transformer, "FeatureUnion"):
        return [step for _, step in transformer.transformer_list]
    return []


def _learns(step: Any, before: dict[str, Any] | None) -> bool:
    if not hasattr(step, "transform") or is_a(step, *_HARMLESS):
        return False
    if is_a(step, "SimpleImputer"):
        return bool(step.strategy != "constant")
    if name_of(step) == "CountVectorizer":
        return step.vocabulary is None
    if type(step).__module__.partition(".")[0] == "sklearn" or is_supervised(step):
        return True
    # A stranger's class learns if fitting left statistics, or a step that learns, in it.
    return any(
        _is_statistic(value)
        for name, value in vars(step).items()
        if isinstance(value, BaseEstimator)
        or (name.endswith("_") if before is None else value is not before.get(name))
    )


def _is_statistic(value: Any) -> bool:
    if isinstance(value, BaseEstimator):
        is_fitted = any(name.endswith("_") for name in vars(value))
        return is_fitted and any(True for _ in learning_steps(value))
    if isinstance(value, dict):
        return any(map(_is_statistic, value.values()))
    return isinstance(value, float) or getattr(getattr(value, "dtype", None), "kind", None) == "f"
