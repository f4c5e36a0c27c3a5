"""Runs jobs in this process. Importing it loads LibCST and the engine."""

from __future__ import annotations

from leakcheck.analysis.files import Files
from leakcheck.analysis.jobs import Job, Outcome, failure
from leakcheck.analysis.project import Project
from leakcheck.analysis.unit import run_unit
from leakcheck.analysis.unreadable import unreadable_file
from leakcheck.syntax.stack import on_deep_stack


class Runner:
    def __init__(self, files: Files) -> None:
        self._models = files.models
        self._project = Project(files)

    def run(self, job: Job) -> Outcome:
        """Never raises for what is in a file: the other files must still be checked."""
        project = self._project
        project.start_unit()
        try:
            results = on_deep_stack(lambda: run_unit(project, self._models, job.path, job.upstream))
        except MemoryError:
            return Outcome(
                (), (unreadable_file(job.path, "memory ran out", "split the file, or exclude it"),)
            )
        except Exception as error:  # noqa: BLE001
            return failure(job.path, error)
        return Outcome(results, tuple(project.unreadable), tuple(project.answers.items()))
