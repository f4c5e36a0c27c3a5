"""Counts the fixes on offer. A cached count needs no parser."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from leakcheck.finding import Finding
from leakcheck.fix.edits import SAFE, fixable_by_file
from leakcheck.linter import Linter
from leakcheck.paths import absolute
from leakcheck.report import Report
from leakcheck.sources.source import Source

_FILE = "offers"


class Offers(NamedTuple):
    safe: int
    unsafe: int


def offers(linter: Linter, files: Iterable[str], report: Report) -> Offers:
    candidates = fixable_by_file(report.findings, files)
    if not candidates:
        return Offers(0, 0)
    cache = linter.cache_dir and linter.cache_dir / _FILE
    stored, version = _load(cache) if cache else {}, _version()
    fresh, safe, unsafe = {}, 0, 0
    for path, findings in candidates.items():
        if source := report.excerpts.source(path):
            models = linter.settings.for_file(path).models
            key = ascii((version, models, findings, [cell.text for cell in source.cells]))
            digest, slot = sha256(key.encode()).hexdigest(), str(absolute(path))
            match stored.get(slot):
                case [known, int(own_safe), int(own_unsafe)] if known == digest:
                    pass
                case _:
                    own_safe, own_unsafe = _count(linter, source, findings)
                    fresh[slot] = [digest, own_safe, own_unsafe]
            safe, unsafe = safe + own_safe, unsafe + own_unsafe
    if cache and fresh:
        _save(cache, {slot: entry for slot, entry in stored.items() if os.path.lexists(slot)} | fresh)
    return Offers(safe, unsafe)


def _count(linter: Linter, source: Source, findings: list[Finding]) -> Offers:
    from leakcheck.fix.plan import plans
    from leakcheck.library.models import load_models

    models = load_models(linter.settings.for_file(source.path).models)
    try:
        kinds = [finding.code in SAFE for finding, _ in plans(source, models, findings)]
    except Exception:  # noqa: BLE001 (a bug in a fix mustn't stop the gate; `--fix` reports it)
        return Offers(0, 0)
    return Offers(kinds.count(True), kinds.count(False))


def _version() -> list[int]:
    """Changes with any edit or upgrade of the fixes."""
    return sorted(file.stat().st_mtime_ns for file in Path(__file__).parent.glob("*.py"))


def _load(cache: Path) -> dict[str, object]:
    with suppress(OSError, ValueError, RecursionError):
        if cache.is_file() and isinstance(stored := json.loads(cache.read_bytes()), dict):
            return stored
    return {}


def _save(cache: Path, entries: dict[str, object]) -> None:
    """The analysis has made the folder, if it can be made."""
    draft = cache.with_suffix(f".{os.urandom(8).hex()}.tmp")
    with suppress(OSError):
        try:
            draft.write_text(json.dumps(entries), encoding="ascii")
            draft.replace(cache)
        finally:
            draft.unlink(missing_ok=True)
