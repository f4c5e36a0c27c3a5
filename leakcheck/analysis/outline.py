"""What can be told about a file without parsing it, at a hundredth of the cost.

The searches may find too much, such as an import in a string, but never too little.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from leakcheck.sources.source import Source

if TYPE_CHECKING:
    from leakcheck.library.models import Models

_ONLY_WORDS = bytes(
    byte if (chr(byte).isalnum() and byte < 128) or byte == ord("_") else 32 for byte in range(256)
)
_IMPORT = r"import\b[ \t]*+(\((?:[^)#]++|#.*)*+|[\w., \t]*+)"
_FROM = r"from([. \t][\w. \t]*+)"


class Import(NamedTuple):
    module: str
    level: int
    names: tuple[str, ...]


class Outline(NamedTuple):
    has_trigger: bool = False
    """It names something without which there is no finding."""
    has_writer: bool = False
    """It may write a table that another file reads."""
    imports: tuple[Import, ...] = ()
    path_words: tuple[str, ...] = ()
    """The words on its lines that change where Python looks for modules."""
    size: int = 0
    unreadable: tuple[str, ...] = ()
    """The cause and the advice, if it can't be read."""


def outline_of(source: Source, models: Models) -> Outline:
    text = "\n".join(cell.text for cell in source.cells)
    wanted = _encoded(models.trigger_words | models.writer_words)
    words = wanted.intersection(_words(text))
    if words:
        words = wanted.intersection(_words("\n".join(_without_prose(cell.code) for cell in source.cells)))
    imports = (
        each for each in _imports(text) if each.level or not models.owns(each.module.partition(".")[0])
    )
    return Outline(
        has_trigger=not words.isdisjoint(_encoded(models.trigger_words)),
        has_writer=not words.isdisjoint(_encoded(models.writer_words)),
        imports=tuple(dict.fromkeys(imports)),
        path_words=tuple(sorted(set(_path_words(text)))),
        size=len(text),
    )


@cache
def _encoded(words: frozenset[str]) -> frozenset[bytes]:
    return frozenset(word.encode() for word in words)


def _words(text: str) -> list[bytes]:
    """An exported `%%time` cell is one string, in which a name may follow an escaped line end."""
    return text.encode().replace(b"\\n", b" ").translate(_ONLY_WORDS).split()


def _without_prose(code: str) -> str:
    """Drops comments and docstrings. Other strings may hold code, or a name for `getattr`."""
    from leakcheck.sources.scanner import STRING_OR_COMMENT

    def kept(match: re.Match[str]) -> str:
        is_docstring = (
            match[0].startswith(('"""', "'''")) and not code[match.start() - 1 : match.start()].isalpha()
        )
        return " " if is_docstring or match[0][0] == "#" else match[0]

    return STRING_OR_COMMENT.sub(kept, code)


def _imports(text: str) -> Iterator[Import]:
    text = text.replace("\\\n", " ")
    starts_with_from = re.compile(_FROM)
    for match in re.finditer(_IMPORT, text):
        names = re.findall(r"[\w.]+", re.sub(r"#.*|\bas\s+\w+", "", match[1]))
        before = text[max(0, match.start() - 300) : match.start()]
        sources = (starts_with_from.fullmatch(before, word.start()) for word in re.finditer("from", before))
        if source := next(filter(None, sources), None):
            dotted = "".join(source[1].split())
            module = dotted.lstrip(".")
            if dotted:
                yield Import(module, len(dotted) - len(module), tuple(names))
        else:
            yield from (Import(name, 0, ()) for name in names)


def _path_words(text: str) -> Iterator[str]:
    if any(mark in text for mark in ("sys.path", "chdir", "addsitedir", "%cd ")):
        for line in text.split("\n"):
            if re.search(r"sys\.path|chdir|addsitedir|%cd ", line):
                yield from re.findall(r"[\w-]+|\.\.", line)
