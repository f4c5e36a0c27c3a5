"""Shows how the working tree's findings differ from those of a git revision.

    python scripts/diff_findings.py main FOLDER

FOLDER holds one repository in each subfolder. Exits with 1 if anything differs.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]


def findings(version: Path, repository: Path) -> set[str]:
    # -P keeps the repository, whose code must never run, off the import path.
    command = [sys.executable, "-P", "-m", "leakcheck", "--format=json", "--no-cache", "--jobs=1", "."]
    environment = os.environ | {"PYTHONPATH": str(version)}
    done = subprocess.run(
        command, cwd=repository, env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 1):
        return {f"CRASH {repository.name}: {done.stderr.strip().rpartition(chr(10))[2]}"}
    return {
        f"{each['code']} {repository.name}/{each['path']}:{_place(each)} {each['message']}"
        for each in json.loads(done.stdout)["findings"]
    }


def _place(finding: dict[str, object]) -> str:
    return f"cell {finding['cell']}:{finding['line']}" if finding["cell"] else str(finding["line"])


def all_findings(version: Path, folder: Path) -> set[str]:
    repositories = sorted(path for path in folder.iterdir() if path.is_dir())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return set().union(*pool.map(partial(findings, version), repositories))


def findings_at(revision: str, folder: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as copy:
        archive = subprocess.run(["git", "archive", revision], cwd=PROJECT, capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", copy], input=archive.stdout, check=True)
        return all_findings(Path(copy), folder)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("before", help="a git revision, or a file written by --save")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--save", type=Path, help="write the working tree's findings here, one on a line")
    options = parser.parse_args()
    saved = Path(options.before)
    before = (
        set(saved.read_text().splitlines())
        if saved.is_file()
        else findings_at(options.before, options.folder)
    )
    after = all_findings(PROJECT, options.folder)
    if options.save:
        options.save.write_text("".join(f"{line}\n" for line in sorted(after)))
    changes = sorted((line, "+" if line in after else "-") for line in before ^ after)
    for line, sign in changes:
        print(sign, line)
    counts = Counter(f"{sign}{line.split()[0]}" for line, sign in changes)
    print(
        f"{len(before)} findings before, {len(after)} after",
        *(f"{key}: {n}" for key, n in counts.items()),
        sep="; ",
    )
    return bool(changes)


if __name__ == "__main__":
    sys.exit(main())
