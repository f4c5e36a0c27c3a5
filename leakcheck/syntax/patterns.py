"""Lowers the patterns of a `match` statement to tests and assignments."""

from __future__ import annotations

from functools import reduce

import libcst as cst

from leakcheck.syntax import ir
from leakcheck.syntax.cursor import Cursor
from leakcheck.syntax.expressions import conjunction, expression


class Pattern:
    """Matches when all `tests` hold, and then makes the `captures`."""

    def __init__(self, node: cst.MatchPattern, subject: ir.Expr, at: int, cursor: Cursor) -> None:
        self.tests: list[ir.Expr] = []
        self.captures: list[ir.Stmt] = []
        self._at = at
        self._cursor = cursor
        self._match(node, subject)

    def _match(self, node: cst.MatchPattern, subject: ir.Expr) -> None:
        cursor = self._cursor
        if isinstance(node, cst.MatchValue | cst.MatchSingleton):  # Their parentheses belong to the value.
            operator = "==" if isinstance(node, cst.MatchValue) else "is"
            self.tests.append(ir.Binary(operator, subject, expression(node.value, cursor)))
            return
        cursor.step_all("(", len(node.lpar))
        match node:
            case cst.MatchAs():
                if node.pattern:
                    self._match(node.pattern, subject)
                self._capture(node.name, subject)
            case cst.MatchOr():
                self._alternatives(node, subject)
            case cst.MatchClass():
                self._instance(node, subject)
            case cst.MatchMapping():
                self._mapping(node, subject)
            case cst.MatchList() | cst.MatchTuple():
                self._sequence(node, subject)
        cursor.step_all(")", len(node.rpar))

    def _capture(self, name: cst.Name | None, value: ir.Expr) -> None:
        if name is None:
            self._cursor.step("_")
        else:
            self.captures.append(ir.Assign((ir.Name(self._cursor.name(name.value)),), value))

    def _alternatives(self, node: cst.MatchOr, subject: ir.Expr) -> None:
        options = [Pattern(option.pattern, subject, self._at, self._cursor) for option in node.patterns]
        tests = [conjunction(option.tests) for option in options]
        self.tests.append(reduce(lambda left, right: ir.Logical("or", left, right), tests))
        self.captures += options[0].captures

    def _instance(self, node: cst.MatchClass, subject: ir.Expr) -> None:
        kind = expression(node.cls, self._cursor)
        self.tests.append(ir.Call(ir.Name("isinstance"), (subject, kind), (), self._at))
        self._cursor.step("(")
        for element in node.patterns:
            self._match(element.value, ir.Unreadable())
        for field in node.kwds:
            self._match(field.pattern, ir.Attribute(subject, self._cursor.name(field.key.value)))
        self._cursor.step(")")

    def _mapping(self, node: cst.MatchMapping, subject: ir.Expr) -> None:
        self.tests.append(ir.Unreadable())
        self._cursor.step("{")
        for element in node.elements:
            self._match(
                element.pattern, ir.Subscript(subject, expression(element.key, self._cursor), self._at)
            )
        if node.rest:
            self._capture(node.rest, ir.Unreadable())
        self._cursor.step("}")

    def _sequence(self, node: cst.MatchList | cst.MatchTuple, subject: ir.Expr) -> None:
        self.tests.append(ir.Unreadable())
        brackets = int(isinstance(node, cst.MatchList) and node.lbracket is not None)
        self._cursor.step_all("[", brackets)
        first = 0
        for index, element in enumerate(node.patterns):
            if isinstance(element, cst.MatchStar):
                self._capture(element.name, ir.Unreadable())
                first = -len(node.patterns)  # What follows counts from the end.
            else:
                self._match(element.value, ir.Subscript(subject, ir.Constant(first + index), self._at))
        self._cursor.step_all("]", brackets)
