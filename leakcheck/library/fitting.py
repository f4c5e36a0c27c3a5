"""Fits, transforms and predicts with anything: a library's object, the project's own, or an unknown one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from leakcheck.domain.columns import Columns, Scale, Traits
from leakcheck.domain.guards import Guard, compatible
from leakcheck.domain.tables import Table, marks_of
from leakcheck.domain.values import Arguments, Const, External, Seq, Unknown, Value
from leakcheck.engine import attributes, calls
from leakcheck.engine.objects import Instance
from leakcheck.library import estimators, pipelines, samplers, training, transformers
from leakcheck.library.estimators import INNER, Estimator
from leakcheck.trace.events import Fit, Predict

if TYPE_CHECKING:
    from leakcheck.library.session import Session

_NO_ARGUMENTS = Arguments()


def _each(
    session: Session,
    value: Value,
    table: Table,
    modelled: Callable[[Estimator], Table],
    own: Callable[[Instance], Value | None],
) -> Table:
    """None and "passthrough" leave the table as it is."""

    def run(option: Value) -> Value:
        if isinstance(option, Instance):
            result = own(option)
            if result is None:
                return run(option.base)
            first = (
                result.values()[0]
                if isinstance(result, Seq) and result.kind == "tuple" and result.values()
                else result
            )
            return session.table(first, promote=False) or transformers.obscured(table)
        if isinstance(option, Unknown | External):
            option = estimators.of_unknown(session, option)
        return modelled(option) if isinstance(option, Estimator) else table

    if not session.machine.can_go_deeper():
        return transformers.obscured(table)
    session.machine.steps_left -= 1
    return session.table(session.machine.each(value, run), promote=False) or transformers.obscured(table)


def _own_method(session: Session, instance: Instance, name: str, *given: Value) -> Value | None:
    if not attributes.defines(instance, name):
        return None
    return calls.call_method(session.machine, instance, name, Arguments(given))


def fit(session: Session, value: Value, table: Table, arguments: Arguments = _NO_ARGUMENTS) -> None:
    def modelled(estimator: Estimator) -> Table:
        match estimator.model.effect:
            case "pipeline":
                pipelines.fit(session, estimator, table)
            case "columns":
                pipelines.through_columns(session, estimator, table, fit_transform)
            case "transformer":
                transformers.fit(session, estimator, table)
            case "model" | "unknown":
                training.fit(session, estimator, table, arguments)
        return table

    _each(
        session,
        value,
        table,
        modelled,
        lambda instance: _own_method(session, instance, "fit", table, Table(table.content)),
    )


def fit_transform(
    session: Session, value: Value, table: Table, arguments: Arguments = _NO_ARGUMENTS
) -> Table:
    """As a step of a pipeline, a sampler resamples."""

    def modelled(estimator: Estimator) -> Table:
        match estimator.model.effect:
            case "pipeline":
                return pipelines.fit_transform(session, estimator, table)
            case "columns":
                return pipelines.through_columns(session, estimator, table, fit_transform)
            case "sampler":
                return samplers.resample(session, estimator, table)
            case "transformer":
                transformers.fit(session, estimator, table)
            case "model" if estimator.has("projects"):
                training.fit(session, estimator, table, arguments)
        return transformers.transform(session, estimator, table)

    def own(instance: Instance) -> Value | None:
        labels = Table(table.content)
        for name in ("fit_resample", "_fit_resample", "fit_transform"):
            if (result := _own_method(session, instance, name, table, labels)) is not None:
                return result
        if attributes.defines(instance, "transform"):
            _own_method(session, instance, "fit", table, labels)
        return _own_method(session, instance, "transform", table)

    return _each(session, value, table, modelled, own)


def transform(session: Session, value: Value, table: Table) -> Table:
    def modelled(estimator: Estimator) -> Table:
        match estimator.model.effect:
            case "pipeline":
                return pipelines.through_steps(
                    session, pipelines.steps_of(session, estimator), table, transform
                )
            case "columns":
                return pipelines.through_columns(session, estimator, table, transform)
            case "sampler":
                return table
        return transformers.transform(session, estimator, table)

    def own(instance: Instance) -> Value | None:
        return (
            table
            if attributes.defines(instance, "fit_resample")
            else _own_method(session, instance, "transform", table)
        )

    return _each(session, value, table, modelled, own)


def resample(session: Session, value: Value, table: Table) -> Table:
    """A call of `fit_resample` in the program."""
    if isinstance(value, Estimator) and value.model.effect == "pipeline":
        return pipelines.fit_transform(session, value, table)
    return samplers.resample(session, value, table) if isinstance(value, Estimator) else table


def _not_overwritten(fits: list[tuple[Guard, Fit]]) -> list[tuple[Guard, Fit]]:
    """A fit of "one of these models" leaves the older fit possible in each, though one has surely lost it."""
    return [
        (when, fit)
        for when, fit in fits
        if not any(later.id > fit.id and compatible(later.guard, fit.guard) for _, later in fits)
    ]


def predict(session: Session, value: Value, table: Table, method: str) -> Table:
    def modelled(estimator: Estimator) -> Table:
        if estimator.model.effect == "pipeline":
            *before, last = pipelines.steps_of(session, estimator) or [pipelines.NO_STEP]
            return predict(
                session, last.value, pipelines.through_steps(session, before, table, transform), method
            )
        if INNER in estimator.slots:
            return predict(session, estimator.slots[INNER], table, method)
        guard, numbers = session.machine.guard, []
        fits: Sequence[tuple[Guard, Fit | None]] = _not_overwritten(estimators.fits(session, estimator))
        for when, fitted in fits or [(guard, None)]:
            event = session.emit(Predict(fitted, table.rows, marks_of(table), method == "predict_proba"))
            event.guard = guard | when | (fitted.guard if fitted else guard)
            numbers.append(event.id)
        return table.with_columns(Columns(None, {Const("prediction"): Traits(Scale.RAW, frozenset(numbers))}))

    return _each(
        session, value, table, modelled, lambda instance: _own_method(session, instance, method, table)
    )
