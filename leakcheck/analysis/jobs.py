"""A job is the analysis of one file; a worker process and the cache both hold its outcome."""

from __future__ import annotations

from typing import NamedTuple

from leakcheck.analysis.files import Question
from leakcheck.analysis.results import Entry, EntryResult
from leakcheck.finding import Finding


class Job(NamedTuple):
    path: str
    upstream: tuple[Entry, ...] = ()


class Outcome(NamedTuple):
    results: tuple[EntryResult, ...]
    unreadable: tuple[Finding, ...]
    """LC001, for the file and for the modules that it needed."""
    answers: tuple[tuple[Question, str | None], ...] | None = None
    """It holds while these questions get the same answers. None if it must not be reused."""
    error: str | None = None
    """Describes a bug in leakcheck that stopped the job."""
