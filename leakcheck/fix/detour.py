"""Leads the original rows around a sampler to the calls that should have got them.

The sampler's statement goes if nothing else reads its output. Otherwise it stays, so that a count or a
plot of the resampled rows shows what it did before.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress

from leakcheck.fix.context import Context
from leakcheck.fix.edits import NoFix, require
from leakcheck.fix.patch import Patch
from leakcheck.fix.program import argument, method_of, names_in, position, receiver_of
from leakcheck.fix.resampling import FEATURES, LABELS, Resampling
from leakcheck.fix.routes import Layer, Route, Tracer, converted
from leakcheck.fix.uses import Destination, destinations, ignores_rows, is_shown

_ROLES = (FEATURES, LABELS)
_SIMPLE = ast.Name | ast.Attribute | ast.Subscript | ast.Constant | ast.Compare | ast.BoolOp | ast.UnaryOp


class Detour:
    def __init__(self, context: Context, patch: Patch, chain: list[Resampling]) -> None:
        self.context = context
        self.patch = patch
        self.chain = chain
        self._bindings = context.bindings
        self._program = context.program
        self._routes: tuple[dict[ast.expr, Route], ...] = ({}, {})
        self._replaced: set[ast.AST] = set()
        self._branches: set[ast.AST | None] = set()
        """For each route, the `if` around the sampler if the route leaves it."""

    def destinations(self) -> list[Destination]:
        """Where the resampled features go, apart from the arguments that have been led around."""
        skip = {route.reads[-1] for routes in self._routes for route in routes.values()}
        skip |= {read for link in self.chain[1:] for read in names_in(link.inputs[FEATURES])}
        found = (destinations(self.context, link.outputs[FEATURES], skip) for link in self.chain)
        return [each for part in found for each in part]

    def lead(self, rows: ast.expr | None, role: int) -> None:
        if rows is None:
            raise NoFix("an argument is missing")
        tracer = Tracer(self.context, self.chain[-1], role)
        route = self._routes[role][rows] = tracer.route(rows)
        self._branches.add(
            self._program.parents[self.chain[-1].statement] if tracer.passed_condition else None
        )
        if tracer.passed_shuffle:
            split = self.context.call_taking(rows)
            shuffles = (
                split and self.context.effect(split) == "split" and not argument(split, None, "shuffle")
            )
            require(shuffles, "the order of the rows matters")
        if route.layers and role == FEATURES:
            names = {self.context.short_name(each) for link in self.chain for each in link.samplers}
            require(names.isdisjoint(("SMOTEN", "SMOTENC")), "the sampler needs the columns as they were")

    def lead_either(self, rows: ast.expr) -> int:
        """For an argument that may hold features or labels. Returns which."""
        with suppress(NoFix):
            self.lead(rows, LABELS)
            return LABELS
        self.lead(rows, FEATURES)
        return FEATURES

    def samplers(self, at: ast.AST) -> list[str]:
        """The text of each sampler, for use at another place."""
        for link in self.chain:
            require(self._bindings.means_the_same(link.receiver, at), "the sampler isn't in reach")
            for attempt in set(self._program.ancestors(link.call)).difference(self._program.ancestors(at)):
                handlers = attempt.handlers if isinstance(attempt, ast.Try) else []
                require(
                    all(isinstance(each.body[-1], ast.Raise) for each in handlers), "its failure is handled"
                )
        return [self._program.source(link.receiver) for link in self.chain]

    def condition(self, at: ast.AST) -> str:
        """When the sampler runs, if that isn't always: for use at another place."""
        branch = self._start
        if not isinstance(branch, ast.If):
            return ""
        is_simple = all(
            isinstance(each, _SIMPLE) or not isinstance(each, ast.expr) for each in ast.walk(branch.test)
        )
        require(is_simple and branch.test.lineno == branch.test.end_lineno, "the condition may not repeat")
        require(self._bindings.means_the_same(branch.test, at), "the condition isn't in reach")
        require(not self._bindings.is_mutated(branch.test, branch, at), "the condition may change")
        return self._program.source(branch.test)

    @property
    def _start(self) -> ast.stmt:
        """The first sampler's statement, or the `if` that may skip it."""
        branch, *others = self._branches or [None]
        require(not others and (branch is None or len(self.chain) == 1), "the sampler runs on a condition")
        return branch if isinstance(branch, ast.If) else self.chain[0].statement

    def finish(self, *, moves_comments: bool = False) -> bool:
        """Makes the edits, and says whether the resampling is gone from its old place."""
        rewrites = [each for role in _ROLES for each in self._rewrites(role)]
        removed = self._removable()
        rewrites += [
            (role, read, ())
            for role in _ROLES
            for read in self._bindings.uses(self.chain[-1].outputs[role])
            if removed and read not in self._replaced
        ]
        is_gone = len(removed) == len(self.chain)
        originals = self._originals([(role, node) for role, node, _ in rewrites], removed)
        self._replace(
            {node: self._replayed(originals[role], layers, node) for role, node, layers in rewrites}
        )
        for link in removed:
            start = self._start
            is_alone = isinstance(start, ast.If) and [*start.body, *start.orelse] == [link.statement]
            self.patch.remove(
                start if is_alone else link.statement, keep_comment=not (moves_comments and is_gone)
            )
            for output in link.outputs:
                self.patch.changes(output)
        return is_gone

    def _replace(self, texts: dict[ast.expr, str]) -> None:
        """`X = X_res` goes, where it would become `X = X`."""
        for node, text in texts.items():
            statement = self._program.statement(node)
            value = statement.value if isinstance(statement, ast.Assign) else node
            targets = {each: self._bindings.target(each) for each in getattr(value, "elts", [value])}
            if all(target and target.id == texts.get(each) for each, target in targets.items()):
                self.patch.remove(statement)
            else:
                self.patch.replace(node, text)

    def _rewrites(self, role: int) -> Iterator[tuple[int, ast.expr, tuple[Layer, ...]]]:
        """The steps between can run on the original rows, unless other code relies on their results."""
        routes = self._routes[role]
        on_route = {read for route in routes.values() for read in route.reads}
        between = {
            self._bindings.sole_definition(read) for route in routes.values() for read in route.reads[1:]
        }
        is_private = not any(route.passes_table for route in routes.values()) and all(
            use in on_route or ignores_rows(self.context, use) or self._is_glanced_at(use)
            for definition in between
            for use in self._bindings.uses(definition)
        )
        for rows, route in routes.items():
            self._replaced.add(route.reads[0 if is_private else -1])
            yield (role, route.reads[0], ()) if is_private else (role, rows, route.layers)

    def _is_glanced_at(self, use: ast.Name) -> bool:
        parent = self._program.parents[use]
        return is_shown(
            self.context, parent if isinstance(parent, ast.Attribute) and parent.attr == "shape" else use
        )

    def _removable(self) -> list[Resampling]:
        removed: list[Resampling] = []
        for link in reversed(self.chain):
            gone = self._replaced.union(*(each.inputs for each in removed))
            for use in (use for output in link.outputs for use in self._bindings.uses(output)):
                is_last = link is self.chain[-1] and len(self._bindings.reaching(use.id, use)) == 1
                if use not in gone and not (is_last and ignores_rows(self.context, use)):
                    return removed
            removed.append(link)
        return removed

    def _originals(self, places: list[tuple[int, ast.expr]], removed: list[Resampling]) -> list[str]:
        """How to spell the sampler's inputs at those places. One that would be out of reach gets a name."""
        first, gone = self.chain[0], [output for link in removed for output in link.outputs]
        texts, named = [self._program.source(each) for each in first.inputs], {}
        for role, original in enumerate(first.inputs):
            own = [place for each, place in places if each == role]
            is_mutated = any(self._bindings.is_mutated(original, first.inputs[LABELS], each) for each in own)
            require(not is_mutated, "the original rows are changed in place")
            if self._is_plain(original) and all(
                self._bindings.means_the_same(original, each, gone) for each in own
            ):
                continue
            kept = self._kept_name(original)
            if kept and all(self._bindings.reaching(kept.id, each) == {kept} for each in own):
                texts[role] = kept.id
                continue
            name = self.patch.new_name(f"{getattr(original, 'id', 'Xy'[role])}_original")
            named[name], texts[role] = texts[role], name
            if first not in removed and not isinstance(original, ast.Name):
                self.patch.replace(original, name)
        if named:
            self.patch.insert_before(self._start, f"{', '.join(named)} = {', '.join(named.values())}")
        return texts

    def _kept_name(self, original: ast.expr) -> ast.Name | None:
        """The name that the statement before gives an input, as an earlier fix may have done."""
        block, index = self._program.places[self._start]
        for name in names_in(block[index - 1]) if index and isinstance(block[index - 1], ast.Assign) else ():
            value = self._bindings.value(name) if isinstance(name.ctx, ast.Store) else None
            if isinstance(value, ast.Name) and value.id == getattr(original, "id", None):
                return name
        return None

    def _is_plain(self, expression: ast.expr) -> bool:
        """Is it short, and the same each time that it is evaluated?"""
        if inner := converted(self.context, expression):
            return self._is_plain(inner)
        match expression:
            case ast.Subscript(inner, index):
                return self._is_plain(inner) and not any(
                    isinstance(each, ast.Call) for each in ast.walk(index)
                )
            case ast.Attribute(inner, "iloc" | "loc"):
                return self._is_plain(inner)
        return isinstance(expression, ast.Name)

    def _replayed(self, original: str, layers: tuple[Layer, ...], at: ast.expr) -> str:
        """The steps between, applied to the original rows. A transformer keeps what it has learnt."""
        program, text = self._program, original
        for outer, inner in layers:
            source = program.source(outer)
            before = source[: program.start(inner) - program.start(outer)]
            after = source[program.end(inner) - program.start(outer) :]
            if self._is_redundant(outer, text == original):
                continue
            others = set(names_in(outer)) - set(names_in(inner))
            require(all(self._bindings.means_the_same(each, at) for each in others), "a step isn't in reach")
            if isinstance(outer, ast.Call) and method_of(outer).endswith("transform"):
                before, after = f"{self._fitted(outer, at)}.transform(", ")"
            text = before + text + after
        return text

    def _is_redundant(self, layer: ast.expr, gets_original: bool) -> bool:
        """As in `DataFrame(X_res, columns=X.columns)`, where `X` is a frame already."""
        match layer:
            case ast.Call(keywords=[ast.keyword("columns", ast.Attribute(ast.Name(name), "columns"))]):
                return gets_original and name == getattr(self.chain[0].inputs[FEATURES], "id", None)
        return False

    def _fitted(self, call: ast.Call, at: ast.expr) -> str:
        transformer = receiver_of(call)
        require(isinstance(transformer, ast.Name), "the transformer has no name")
        assert isinstance(transformer, ast.Name)
        for use in self._bindings.uses(self._bindings.sole_definition(transformer)):
            is_fit = getattr(self._program.parents[use], "attr", "").startswith("fit")
            require(
                not (is_fit and position(transformer) < position(use) < position(at)), "it is fitted again"
            )
        return transformer.id
