"""Compares the lowering with Python's own parser."""

import ast
import dataclasses
import warnings

from leakcheck.syntax import ir


def walk(node):
    """Every IR node under `node`, once."""
    pending, seen = [node], set()
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            pending += node
        elif dataclasses.is_dataclass(node) and node not in seen:
            seen.add(node)
            yield node
            pending += (getattr(node, field.name) for field in dataclasses.fields(node))


def lowered_spans(module):
    """Where the lowering puts each call and subscript."""
    return {
        module.locate(node.at)[2:] for node in walk(module.body) if isinstance(node, ir.Call | ir.Subscript)
    }


def python_spans(code):
    """Where Python puts each call and subscript, and the start of each `match`, whose patterns make more."""
    lines = code.split("\n")
    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(code)))

    def position(line, offset):
        return line, len(lines[line - 1].encode()[:offset].decode(errors="replace")) + 1

    spans = {
        (*position(node.lineno, node.col_offset), *position(node.end_lineno, node.end_col_offset))
        for node in nodes
        if isinstance(node, ast.Call | ast.Subscript)
    }
    return spans, {position(node.lineno, node.col_offset) for node in nodes if isinstance(node, ast.Match)}


def misplaced(module, code):
    spans, matches = python_spans(code)
    return sorted(span for span in lowered_spans(module) - spans if span[:2] not in matches)
