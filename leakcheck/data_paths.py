"""Paths of data files, as far as the code spells them out, and when two of them are one file.

An unknown piece is written `*`. A path known only by the setting that holds it is `@` and the setting's name.
"""

from __future__ import annotations

import re

UNKNOWN = "*"
_SEPARATOR = re.compile(r"[/\\]+")
_ADDED_BY_NUMPY = re.compile(r"\.np[yz]$")
_VAGUE_WORDS = frozenset(
    "csv data dataset dir file filename filepath in input load name out output path save source src the "
    "url".split()
)


def spelled(text: str) -> str | None:
    """The path without what depends on the working directory, or None if it could be any file."""
    parts = [part for part in _SEPARATOR.split(_ADDED_BY_NUMPY.sub("", text)) if part not in ("", ".", "..")]
    if not parts or (UNKNOWN in parts[-1] and len(re.findall(r"[^\W\d_]", parts[-1].rpartition(".")[0])) < 4):
        return None
    vague = [place for place, part in enumerate(parts[:-1]) if UNKNOWN in part]
    return "/".join([UNKNOWN, *parts[vague[-1] + 1 :]] if vague else parts)


def named(setting: str) -> str | None:
    words = set(re.findall(r"[a-z]+", setting.lower()))
    return f"@{setting.lower()}" if len(words) > 1 and words - _VAGUE_WORDS else None


def file_name(path: str) -> str:
    return path.rpartition("/")[2].lstrip(UNKNOWN)


def same_file(first: str, second: str) -> bool:
    """One path may start lower down than the other, but a bare name doesn't match one in a folder."""
    if first == second:
        return True
    short, long = sorted((_known_tail(first), _known_tail(second)), key=len)
    if long[-len(short) :] != short:
        return False
    return len(short) > 1 or (
        (_is_open(first, short) or _is_open(second, short)) and not _is_common(short[0])
    )


def _known_tail(path: str) -> list[str]:
    return path.removeprefix(f"{UNKNOWN}/").lstrip(UNKNOWN).split("/")


def _is_open(path: str, tail: list[str]) -> bool:
    return path.startswith(UNKNOWN) and _known_tail(path) == tail


def _is_common(name: str) -> bool:
    """Names that a project often has twice, as in `raw/train.csv` and `processed/train.csv`."""
    return name.partition(".")[0].lower() in (
        "data",
        "dataset",
        "test",
        "train",
        "val",
        "valid",
        "validation",
    )
