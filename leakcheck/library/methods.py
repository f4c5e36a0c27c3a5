"""Dispatches the methods of scikit-learn's estimator interface, and of those that resemble it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leakcheck.domain.tables import Table
from leakcheck.domain.values import Arguments, External, Seq, Unknown, Value
from leakcheck.engine import attributes
from leakcheck.engine.objects import Instance
from leakcheck.library import estimators, fitting, metrics, samplers, splits, transformers
from leakcheck.library.estimators import Estimator

if TYPE_CHECKING:
    from leakcheck.library.session import Session

_FITS = frozenset({"fit", "fit_generator", "partial_fit"})
_PREDICTS = frozenset(
    {
        "decision_function",
        "predict",
        "predict_classes",
        "predict_generator",
        "predict_log_proba",
        "predict_proba",
    }
)
_SCORES = frozenset({"evaluate", "evaluate_generator", "score"})
_TRANSFORMS = frozenset(
    {"fit_transform", "inverse_transform", "texts_to_matrix", "texts_to_sequences", "transform"}
)
_TELLING = _FITS | _PREDICTS | _SCORES | _TRANSFORMS | samplers.METHODS | {"fit_predict"}
"""Methods that show an unknown object to be an estimator."""
_OWN_SEARCHES = frozenset({"grid_search", "randomized_search"})  # CatBoost's.
NAMES = _TELLING | _OWN_SEARCHES | {"copy", "sample", "set_output", "set_params", "split"}
_DATA_NAMES = ("X", "x", "X_train", "data", "train_data", "raw_documents", "y")


def is_inherited(instance: Instance, name: str) -> bool:
    """What scikit-learn's mixins add to a class that the project defines."""
    return name == "fit_transform" and attributes.defines(instance, "transform")


def call_unknown(session: Session, receiver: Value, name: str, arguments: Arguments) -> Value | None:
    if name == "split" and isinstance(arguments.get(0, "X"), Table):
        return splits.folds_of(session, None, arguments)
    if name in ("set_output", "set_params") and isinstance(receiver, Unknown):
        return receiver
    if name == "search" and (
        "validation_data" in arguments.keywords or "validation_split" in arguments.keywords
    ):
        name = "fit"  # A Keras tuner.
    if name not in _TELLING or (
        isinstance(receiver, External) and name not in samplers.METHODS and "." not in receiver.name
    ):
        return None
    return call(session, estimators.of_unknown(session, receiver), name, arguments, receiver)


def call(
    session: Session, estimator: Value, name: str, arguments: Arguments, receiver: Value | None = None
) -> Value | None:
    if isinstance(estimator, Estimator):
        if name == "copy":
            return estimators.clone(estimator, keeps_fit=True)
        if name in ("set_output", "set_params"):
            for key, value in arguments.keywords.items():
                session.machine.write(estimator.slots, key, value)
            return estimator
        if name in _OWN_SEARCHES and (searched := session.table(arguments.get(1, "X"))):
            splits.fold(session, name, searched, arguments.get(None, "cv"))
            fitting.fit(session, estimator, searched)
            return Unknown()
        if name == "split":
            return splits.folds_of(session, estimator, arguments)
    table = session.table(arguments.get(0, *_DATA_NAMES))
    if table is None:
        return (receiver or estimator) if name in _FITS else None
    if name in samplers.METHODS or name == "sample":
        result = fitting.resample(session, estimator, table)
        labels = session.table(arguments.get(1, "y"), promote=False)
        return Seq.of((result, labels.with_rows(result.rows) if labels else Table(result.content)))
    if name in _FITS:
        fitting.fit(session, estimator, table, arguments)
        return receiver or estimator
    if name == "fit_transform":
        return fitting.fit_transform(session, estimator, table, arguments)
    if name in ("transform", "texts_to_matrix", "texts_to_sequences"):
        return fitting.transform(session, estimator, table)
    if name == "inverse_transform":
        return transformers.restored(session, table)
    if name == "fit_predict":
        return table.with_columns(transformers.obscured(table).columns.pick([object()]))
    predicted = fitting.predict(session, estimator, table, name)
    if name in _PREDICTS:
        return predicted
    metrics.score(session, name, predicted)
    return Unknown()
