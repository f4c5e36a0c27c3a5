"""Resampling: by a library's sampler, by a class of the project's own, or by hand."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leakcheck.domain.rows import Resampled, Rows, ancestry, resampled
from leakcheck.domain.tables import Table
from leakcheck.domain.values import Arguments, Seq, Value, literal
from leakcheck.engine import calls
from leakcheck.engine.machine import Site
from leakcheck.engine.objects import Instance
from leakcheck.trace.events import Resample

if TYPE_CHECKING:
    from leakcheck.library.estimators import Estimator
    from leakcheck.library.session import Session

METHODS = frozenset({"fit_resample", "fit_sample"})
_OWN_CODE = METHODS | {"_fit_resample", "sampling_algorithm"}


def resample(session: Session, sampler: Estimator, table: Table) -> Table:
    if sampler.name == "FunctionSampler":
        return _through_function(session, sampler, table)
    traits = frozenset(sampler.model.traits)
    if isinstance(ratio := literal(sampler.parameter("sampling_strategy", "ratio")), float) and ratio < 1:
        traits |= {"partial"}
    return _emit(session, sampler.name or "a sampler", traits, table)


def _emit(session: Session, name: str, traits: frozenset[str], table: Table) -> Table:
    pipeline, is_sealed = session.within
    direct_call = None if is_sealed else _outermost_call(session)
    if isinstance(table.columns.only_key(), str):  # One column has no other to outweigh, or holds vectors.
        traits -= {"distance"}
    event = Resample(
        name, traits, table.rows, table.columns.overall(), direct_call, is_step=pipeline is not None
    )
    return table.with_rows(resampled(table.rows, session.emit(event, pipeline if is_sealed else None).id))


def _outermost_call(session: Session) -> Site | None:
    """Within a sampler's own code, only the program's call of that sampler counts as a direct one."""
    for frame in session.machine.frames:
        if frame.closure and frame.closure.owner and frame.closure.code.name in _OWN_CODE:
            return frame.caller
    return session.machine.site()


def _through_function(session: Session, sampler: Estimator, table: Table) -> Table:
    function = sampler.parameter("func")
    result = function and calls.call(
        session.machine, function, Arguments((table, Table(table.content)), is_open=True)
    )
    return _features_in(session, result) or table


def _features_in(session: Session, result: Value | None) -> Table | None:
    """The first of the pair that a sampler returns."""
    return (
        session.table(result.values()[0], promote=False)
        if isinstance(result, Seq) and result.values()
        else None
    )


def by_hand(session: Session, rows: Rows, table: Table, site: Site) -> Rows:
    event = Resample(
        "hand-made resampling", frozenset({"copies", "hand-made"}), rows, table.columns.overall()
    )
    return resampled(rows, session.emit(event, site).id)


def review(session: Session, arguments: Arguments, result: Value) -> Value:
    """A project's `fit_resample` resamples, even when the way that it does so isn't understood."""
    sampler, table = arguments.get(0), session.table(arguments.get(1, "X"))
    if table is None or not isinstance(sampler, Instance):
        return result
    output = _features_in(session, result)
    new = set(ancestry(output.rows)) - set(ancestry(table.rows)) if output else None
    if new is not None and (not new or any(isinstance(rows, Resampled) for rows in new)):
        return result
    made = _emit(session, sampler.cls.name, frozenset(), table)
    return Seq.of((made, Table(made.content)))
