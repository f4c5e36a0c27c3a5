"""Which assignments a read of a variable can see, and the reverse. Worked out for a name when asked."""

from __future__ import annotations

import ast
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator

from leakcheck.fix.edits import require
from leakcheck.fix.program import Function, Program, argument, method_of, names_in, position

Definition = ast.AST
"""A name that is assigned, a parameter, an imported name, a `def` or a `class`."""

_COMPREHENSION = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_LOOP = ast.For | ast.AsyncFor | ast.While
_JUMP = ast.Return | ast.Raise | ast.Continue | ast.Break
_MUTATORS = frozenset(
    {"append", "clear", "extend", "fill", "insert", "pop", "remove", "resize", "set_params", "sort", "update"}
)


class Bindings:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._variables: dict[str, dict[ast.AST, _Variable]] = {}
        self._uses: dict[str, dict[Definition, list[ast.Name]]] = {}

    def scope(self, node: ast.AST) -> ast.AST:
        child = node
        for parent in self._program.ancestors(node):
            if isinstance(parent, Function | ast.ClassDef | ast.Lambda):
                is_body = child is parent.body or isinstance(child, ast.stmt)
                if is_body or isinstance(node, ast.arg):
                    return parent
            elif isinstance(parent, _COMPREHENSION) and node not in ast.walk(parent.generators[0].iter):
                return parent
            child = parent
        return self._program.tree

    def reaching(self, name: str, at: ast.AST) -> set[Definition]:
        """What the name can be bound by, if it were read there."""
        require(name not in self._program.obscure, f"`{name}` can't be followed")
        variables, scope, is_deferred = self._variables_named(name), self.scope(at), False
        while scope not in variables or (is_deferred and isinstance(scope, ast.ClassDef)):
            if scope is self._program.tree:
                return set()
            is_deferred |= isinstance(scope, Function | ast.Lambda)
            at, scope = scope, self.scope(scope)
        variable = variables[scope]
        if isinstance(scope, ast.expr):
            return set(variable.definitions)
        # A function can be called at any time after it is defined.
        later = (
            [each for each in variable.definitions if position(each) >= position(at)] if is_deferred else []
        )
        return variable.reaching(at).union(later)

    def sole_definition(self, read: ast.Name) -> Definition:
        definitions = self.reaching(read.id, read)
        require(len(definitions) == 1, f"`{read.id}` isn't bound in one place")
        return definitions.pop()

    def uses(self, definition: Definition, name: str = "") -> list[ast.Name]:
        """`name` is needed for an import."""
        name = name or getattr(definition, "id", "") or getattr(definition, "arg", "")
        require(name not in self._program.obscure, f"`{name}` can't be followed")
        if name not in self._uses:
            uses = self._uses[name] = defaultdict(list)
            for node in sorted(self._program.mentions[name], key=position):
                is_updated = isinstance(self._program.parents[node], ast.AugAssign)
                if isinstance(node, ast.Name) and (is_updated or not isinstance(node.ctx, ast.Store)):
                    for each in self.reaching(name, node):
                        uses[each].append(node)
        return self._uses[name][definition]

    def value(self, definition: Definition) -> ast.expr | None:
        """What a plain assignment gives it."""
        parent = self._program.parents[definition]
        if isinstance(parent, ast.Assign | ast.AnnAssign):
            return parent.value
        match parent, self._program.parents.get(parent):
            case ast.Tuple(names), ast.Assign(value=ast.Tuple(values)) if len(names) == len(values):
                return next(value for name, value in zip(names, values, strict=True) if name is definition)
        return None

    def target(self, value: ast.AST) -> ast.Name | None:
        """The one variable that the value is assigned to."""
        parent = self._program.parents[value]
        match parent, self._program.parents.get(parent):
            case ((ast.Assign(targets=[ast.Name() as name]) | ast.AnnAssign(target=ast.Name() as name)), _):
                return name
            case ast.Tuple(values), ast.Assign(targets=[ast.Tuple(names)]) if len(names) == len(values):
                found = next(name for name, each in zip(names, values, strict=True) if each is value)
                return found if isinstance(found, ast.Name) else None
        return None

    def means_the_same(self, expression: ast.expr, at: ast.AST, removed: Collection[Definition] = ()) -> bool:
        """Would its variables be bound alike at another place, once `removed` are gone?"""
        for read in names_in(expression):
            here, there = self.reaching(read.id, read), self.reaching(read.id, at)
            if not there.isdisjoint(removed):
                there |= here
            here, there = here.difference(removed), there.difference(removed)
            if here != there or any(position(read) < position(each) < position(at) for each in there):
                return False
        return True

    def mutations(self, definition: Definition) -> Iterator[ast.Name]:
        """The reads that change the object in place, also through other names for it."""
        seen, pending = {definition}, [definition]
        for each in pending:
            for use in self.uses(each) if isinstance(each, ast.Name | ast.arg) else ():
                if self._mutates(use):
                    yield use
                elif (alias := self.target(use)) and alias not in seen:
                    seen.add(alias)
                    pending.append(alias)

    def is_mutated(self, expression: ast.expr, after: ast.AST, before: ast.AST) -> bool:
        return any(
            position(after) < position(change) < position(before)
            and self._program.statement(change) is not self._program.statement(before)
            for read in names_in(expression)
            for definition in self.reaching(read.id, read)
            for change in self.mutations(definition)
        )

    def _mutates(self, use: ast.Name) -> bool:
        node: ast.expr = use
        while isinstance(parent := self._program.parents[node], ast.Attribute | ast.Subscript):
            if parent.value is not node:
                return False
            node = parent
        if not isinstance(getattr(node, "ctx", None), ast.Load):
            return True
        if not isinstance(parent, ast.Call):
            return False
        if parent.func is node:
            return method_of(parent) in _MUTATORS or argument(parent, None, "inplace") is not None
        return method_of(parent) == "shuffle" and isinstance(self._program.parents[parent], ast.Expr)

    def _variables_named(self, name: str) -> dict[ast.AST, _Variable]:
        if name not in self._variables:
            by_scope: dict[ast.AST, list[Definition]] = defaultdict(list)
            for node in self._program.mentions.get(name, ()):
                if not (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)):
                    by_scope[self.scope(node)].append(node)
            self._variables[name] = {
                scope: _Variable(self._program, scope, found) for scope, found in by_scope.items()
            }
        return self._variables[name]


class _Variable:
    """One name in one scope. Loops and `try` err towards too many definitions."""

    def __init__(self, program: Program, scope: ast.AST, definitions: list[Definition]) -> None:
        self.definitions = definitions
        self._program = program
        self._scope = scope
        self._within: dict[ast.AST, set[Definition]] = defaultdict(set)
        self._own: dict[ast.AST, set[Definition]] = defaultdict(set)
        indices: dict[int, set[int]] = defaultdict(set)
        for definition in definitions:
            self._own[program.statement(definition)].add(definition)
            for node in (definition, *program.ancestors(definition)):
                if node is scope:
                    break
                self._within[node].add(definition)
                if place := program.places.get(node):
                    indices[id(place[0])].add(place[1])
        self._binding_indices = {block: sorted(found) for block, found in indices.items()}

    def reaching(self, at: ast.AST) -> set[Definition]:
        found: set[Definition] = set()
        while at is not self._scope:
            parent, place = self._program.parents[at], self._program.places.get(at)
            if place and self._look_back(*place, found):
                return found
            if place and (own := self._own.get(parent)) and not isinstance(parent, Function | ast.ClassDef):
                found |= own
                if place[0] is getattr(parent, "body", None):
                    return found
            repeats = isinstance(parent, ast.While) or (place and isinstance(parent, _LOOP))
            recovers = isinstance(parent, ast.Try | ast.TryStar) and not (place and place[0] is parent.body)
            if repeats or recovers:
                found |= self._within[parent]
            at = parent
        return found | {each for each in self.definitions if isinstance(each, ast.arg)}

    def _look_back(self, block: list[ast.stmt], end: int, found: set[Definition]) -> bool:
        """Adds what the statements before `end` leave bound, and says whether they always bind it."""
        indices = self._binding_indices.get(id(block), [])
        for place in reversed(range(bisect_left(indices, end))):
            if self._always_binds(block[indices[place]], found):
                return True
        return False

    def _always_binds(self, statement: ast.stmt, found: set[Definition]) -> bool:
        if isinstance(statement, ast.If):
            return all([self._ends_bound(statement.body, found), self._ends_bound(statement.orelse, found)])
        if isinstance(statement, ast.With):
            if self._ends_bound(statement.body, found):
                return True
            found |= self._own.get(statement, set())
            return statement in self._own
        if isinstance(statement, ast.Try) and not statement.finalbody and not statement.orelse:
            handled = [self._ends_bound(handler.body, found) for handler in statement.handlers]
            if self._ends_bound(statement.body, found) and all(handled):
                return True
        found |= self._within[statement]
        return not isinstance(statement, _LOOP | ast.Try | ast.TryStar | ast.Match | ast.AsyncWith)

    def _ends_bound(self, block: list[ast.stmt], found: set[Definition]) -> bool:
        return bool(block) and (isinstance(block[-1], _JUMP) or self._look_back(block, len(block), found))
