"""The primitive things that happen to rows. Pipelines and searches expand into these."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from leakcheck.domain.columns import NO_MARKS, Marks, Traits
from leakcheck.domain.guards import Guard
from leakcheck.domain.rows import Rows, Subset
from leakcheck.engine.machine import Site


@dataclass(eq=False)
class Event:
    id: int = field(init=False)
    site: Site = field(init=False)
    guard: Guard = field(init=False)
    is_sealed: bool = field(init=False)
    """It happens inside a model's own `fit`, so its output goes nowhere else."""


class Divided(NamedTuple):
    rows: Rows
    marks: Marks


@dataclass(eq=False)
class Split(Event):
    name: str
    tables: list[Divided]
    is_folds: bool
    seed: Hashable = None
    """Splits of the same rows with one seed have the same sides. None if each call draws afresh."""
    has_larger_test: bool = False
    is_internal: bool = False
    """The library keeps the parts, as a search or Keras's `validation_split` does."""
    is_guess: bool = False
    """A `.split(table)` of an unknown object, which counts once its indices are used."""


@dataclass(eq=False)
class InnerSplit(Event):
    """A model sets rows aside for its own use."""

    name: str
    purpose: str
    rows: Rows


@dataclass(eq=False)
class Take(Event):
    """A slice, mask or sample, which may be one side of a hand-made split."""

    rows: Subset
    marks: Marks
    is_in_loop: bool


@dataclass(eq=False)
class Draw(Event):
    """A draw with replacement, which is resampling once it is concatenated back."""


@dataclass(eq=False)
class Resample(Event):
    name: str
    traits: frozenset[str]
    rows: Rows
    features: Traits
    direct_call: Site | None = None
    """The `fit_resample` that the program calls itself."""
    is_step: bool = False


@dataclass(eq=False)
class Encode(Event):
    name: str


@dataclass(eq=False)
class Fit(Event):
    name: str
    traits: frozenset[str]
    rows: Rows
    marks: Marks
    is_model: bool


@dataclass(eq=False)
class Weigh(Event):
    """A model is given class weights."""

    fit: Fit


@dataclass(eq=False)
class Adjust(Event):
    """Predictions are rescaled, as a calibrator or a correction for the class prior does."""


@dataclass(eq=False)
class Statistic(Event):
    name: str
    rows: Rows


@dataclass(eq=False)
class Apply(Event):
    """A fitted transformer or a statistic changes rows."""

    rows: Rows
    marks: Marks


@dataclass(eq=False)
class Predict(Event):
    fit: Fit | None
    rows: Rows
    marks: Marks
    is_probability: bool = False


@dataclass(eq=False)
class Score(Event):
    name: str
    prediction: Predict
    marks: Marks = NO_MARKS
    needs_probability: bool = False
    is_monitoring: bool = False
    """The model reports it while it trains."""


@dataclass(eq=False)
class Tune(Event):
    """Rows decide something about a model that is already fitted, or is being fitted, on others."""

    what: str
    fit: Fit
    rows: Rows
    acts_on_predictions: bool = False


@dataclass(eq=False)
class Feed(Event):
    """Rows go to a neural-network framework."""

    rows: Rows


@dataclass(eq=False)
class Misplaced(Event):
    """A sampler is a step of something that can't resample."""

    sampler: str
    holder: str


@dataclass(eq=False)
class JudgedByAccuracy(Event):
    name: str
    resample: Resample


AnEvent = TypeVar("AnEvent", bound=Event)


@dataclass(eq=False)
class Log:
    """All that has happened in a session. An event's id is its place in `events`."""

    events: list[Event] = field(default_factory=list)
    read: set[Rows] = field(default_factory=set)
    discarded: set[Rows] = field(default_factory=set)
    """Bound to `_`."""
    inspected: set[int] = field(default_factory=set)
    """The fits whose attributes were read."""
    plotted: set[int] = field(default_factory=set)
    """The fits whose output was drawn."""

    def get(self, number: int, kind: type[AnEvent]) -> AnEvent:
        event = self.events[number]
        assert isinstance(event, kind)
        return event

    def among(self, marks: Marks, kind: type[AnEvent]) -> list[AnEvent]:
        return [event for number in sorted(marks) if isinstance(event := self.events[number], kind)]
