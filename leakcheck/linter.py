"""One run of the linter: from paths to the findings that the user should see."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from leakcheck.analysis import analyse
from leakcheck.config import Settings
from leakcheck.config.selection import INCOMPLETE, UNREADABLE
from leakcheck.excerpts import Excerpts
from leakcheck.finding import Finding
from leakcheck.paths import absolute
from leakcheck.report import Report
from leakcheck.triage.comments import IgnoreComments
from leakcheck.triage.sift import one_per_cause, unsilenced

if TYPE_CHECKING:
    from leakcheck.library.models import Model


class Outcome(NamedTuple):
    files: Sequence[str]
    findings: list[Finding]
    """After selection and ignores, before the baseline: one for each chain of callers."""
    excerpts: Excerpts


class Linter(NamedTuple):
    settings: Settings
    jobs: int | None = None
    cache_dir: Path | None = None
    progress: Callable[[int, int], None] | None = None

    def lint(
        self, files: Sequence[str], *, named: Sequence[Path] = (), overlay: Mapping[str, str] | None = None
    ) -> Outcome:
        """`files` were found under the `named` paths; `overlay` holds text that stands in for files."""
        overlay = overlay or {}
        excerpts = Excerpts(overlay)
        comments = IgnoreComments(excerpts)
        found = list(self._analyse(files, overlay))
        kept = unsilenced(found, self.settings, comments)
        idle = list(self._idle_comments(comments, files, named, found))
        return Outcome(files, kept + unsilenced(idle, self.settings, comments), excerpts)

    def report(self, outcome: Outcome) -> Report:
        """What is left after the baseline, once for each cause."""
        files, findings, excerpts = outcome
        shown = everything = one_per_cause(findings)
        if baselines := {baseline for path in files if (baseline := self.settings.for_file(path).baseline)}:
            from leakcheck.triage.baseline import new_findings

            shown = one_per_cause(new_findings(findings, sorted(baselines), excerpts))
        return Report(shown, len(files), excerpts, baselined=len(everything) - len(shown))

    def _analyse(self, files: Sequence[str], overlay: Mapping[str, str]) -> Iterator[Finding]:
        by_models: dict[tuple[Model, ...], list[str]] = {}
        for path in files:
            by_models.setdefault(self.settings.for_file(path).models, []).append(path)
        for models, group in by_models.items():
            yield from analyse(
                group,
                extra_models=models,
                jobs=self.jobs,
                cache_dir=self.cache_dir,
                overlay=overlay,
                progress=self.progress,
            )

    def _idle_comments(
        self, comments: IgnoreComments, files: Sequence[str], named: Sequence[Path], found: list[Finding]
    ) -> Iterator[Finding]:
        """A comment may be there for code that wasn't analysed, so only a full run calls it unused."""
        folders = list(map(absolute, named))
        gaps = [absolute(gap.location.path) for gap in found if gap.code in (UNREADABLE, INCOMPLETE)]
        for path in files:
            yield from comments.invalid(path)
            if unused := list(comments.unused(path)):
                root = self.settings.project_root(absolute(path).parent)
                is_complete = not any(gap.is_relative_to(root) for gap in gaps)
                if is_complete and self.settings.is_whole_project(folders, root):
                    yield from unused
