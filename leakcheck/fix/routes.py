"""Follows an argument back to a sampler's output, through steps that treat every row alike."""

from __future__ import annotations

import ast
from typing import NamedTuple

from leakcheck.fix.bindings import Definition
from leakcheck.fix.context import Context
from leakcheck.fix.edits import NoFix, require
from leakcheck.fix.program import argument, method_of, position, receiver_of
from leakcheck.fix.resampling import FEATURES, Resampling

_CONVERTING_METHODS = frozenset({"astype", "copy", "ravel", "to_numpy", "toarray"})
_CONVERTING_FUNCTIONS = {
    "numpy.array": ("dtype",),
    "numpy.asarray": ("dtype",),
    "numpy.ravel": (),
    "pandas.DataFrame": ("columns",),
    "pandas.Series": ("name",),
}
_WITHOUT_TRANSFORM = frozenset({"MDS", "SpectralEmbedding", "TSNE"})


class Layer(NamedTuple):
    """A conversion or a transformer's call, with the part of it that holds the rows."""

    outer: ast.expr
    inner: ast.expr


class Route(NamedTuple):
    reads: tuple[ast.Name, ...]
    """From the read of the sampler's output to the one in the argument."""
    layers: tuple[Layer, ...] = ()
    """The innermost comes first."""
    passes_table: bool = False
    """Features and labels were joined and parted again, which aligns them by an index."""


def can_transform(context: Context, maker: ast.expr) -> bool:
    return context.effect(maker) == "transformer" and context.short_name(maker) not in _WITHOUT_TRANSFORM


def converted(context: Context, expression: ast.expr) -> ast.expr | None:
    """The rows that the expression only puts in another container."""
    match expression:
        case ast.Attribute(inner, "values"):
            return inner
        case ast.Call(function, [inner], keywords) | ast.Call(
            function, [], [ast.keyword("data", inner), *keywords]
        ) if context.name(function) in _CONVERTING_FUNCTIONS:
            allowed = _CONVERTING_FUNCTIONS[context.name(function)]
            return inner if all(keyword.arg in allowed for keyword in keywords) else None
        case ast.Call(ast.Attribute(inner, method)) if method in _CONVERTING_METHODS:
            return None if context.name(inner) else inner
    return None


class Tracer:
    def __init__(self, context: Context, resampling: Resampling, role: int) -> None:
        self._context = context
        self._bindings = context.bindings
        self._resampling = resampling
        self._role = role
        self.passed_condition = False
        """The sampler's `if` ends on the way."""
        self.passed_shuffle = False

    def route(self, expression: ast.expr) -> Route:
        if isinstance(expression, ast.Name):
            return self._through_variable(expression)
        if inner := converted(self._context, expression) or self._transformed(expression):
            # Early releases gave arrays for frames, and an array's columns can be given any names.
            is_renamed = isinstance(expression, ast.Call) and argument(expression, None, "columns")
            require(not is_renamed or method_of(self._resampling.call) != "fit_sample", "it may be a frame")
            route = self.route(inner)
            return route._replace(layers=(*route.layers, Layer(expression, inner)))
        table, label = self._column_choice(expression)
        route = self.route(self._parts(table, label)[self._role])
        reads = (table,) if isinstance(table, ast.Name) else ()
        layers = route.layers if self._role == FEATURES else self._as_series(route.layers)
        return Route((*route.reads, *reads), layers, passes_table=True)

    def _as_series(self, layers: tuple[Layer, ...]) -> tuple[Layer, ...]:
        """A table's column is a Series, whatever it was made from."""
        originals = self._context.values(self._resampling.inputs[self._role])
        if all(isinstance(each, ast.Subscript) and self._label(each.slice) for each in originals):
            return ()
        outermost = getattr(layers[-1].outer, "func", None) if layers else None
        require(outermost and self._context.name(outermost) == "pandas.Series", "the labels may be an array")
        return layers

    def _label(self, key: ast.expr | None) -> str:
        """The name of a column, or else nothing."""
        match self._context.constants(key) if key else None:
            case [str(label)]:
                return label
        return ""

    def _through_variable(self, read: ast.Name) -> Route:
        output, definitions = self._resampling.outputs[self._role], self._bindings.reaching(read.id, read)
        since = output if output in definitions else self._bindings.sole_definition(read)
        require(not self._bindings.is_mutated(read, since, read), f"`{read.id}` is changed in place")
        if output in definitions:
            if len(definitions) > 1:
                require(self._are_original(definitions - {output}, read), f"`{read.id}` may hold other rows")
                self.passed_condition = True
            return Route((read,))
        route = self.route(self._value(read))
        return route._replace(reads=(*route.reads, read))

    def _are_original(self, definitions: set[Definition], read: ast.Name) -> bool:
        """Does the variable hold the sampler's input whenever the `if` around the sampler skips it?"""
        program, (statement, _, inputs, *_) = self._context.program, self._resampling
        branch, original = program.parents[statement], inputs[self._role]
        if not (isinstance(branch, ast.If) and statement in branch.body and isinstance(original, ast.Name)):
            return False
        before = self._bindings.reaching(original.id, branch)
        if not program.always_precedes(branch, read) or before != self._bindings.reaching(
            original.id, original
        ):
            return False
        if read.id == original.id:
            return definitions == before
        return all(
            isinstance(value := self._bindings.value(each), ast.Name)
            and self._bindings.reaching(value.id, value) == before
            and value.id == original.id
            for each in definitions
        )

    def _value(self, read: ast.Name) -> ast.expr:
        definition = self._bindings.sole_definition(read)
        value = self._bindings.value(definition)
        if value is None or position(definition) > position(read):
            raise NoFix(f"`{read.id}` isn't made from the sampler's output alone")
        return value

    def _transformed(self, call: ast.expr) -> ast.expr | None:
        """Scaling and projection give numbers, so the sampler works after them too."""
        if not isinstance(call, ast.Call) or method_of(call) not in ("fit_transform", "transform"):
            return None
        for maker in self._context.values(receiver_of(call)):
            traits = {"scales", "projects"}.intersection(self._context.traits(maker))
            require(traits and can_transform(self._context, maker), "the transformer is unknown")
        require(self._role == FEATURES and len(call.args) == 1 and not call.keywords, "it sees the labels")
        return call.args[0]

    def _column_choice(self, expression: ast.expr) -> tuple[ast.expr, str]:
        """The table and its label column in `table[label]`, or in `table.drop(label)` for the features."""
        match expression:
            case ast.Subscript(table, key) if self._role != FEATURES and self._label(key):
                return table, self._label(key)
            case ast.Attribute(table, label) if self._role != FEATURES:
                return table, label
            case ast.Call(ast.Attribute(table, "drop")) if self._role == FEATURES:
                by_axis = argument(expression, 0) if _is_sideways(expression) else None
                if label := self._label(_only_item(argument(expression, None, "columns") or by_axis)):
                    return table, label
        raise NoFix("the rows pass through something that isn't understood")

    def _parts(self, table: ast.expr, label: str) -> tuple[ast.expr, ast.expr]:
        """The features and labels that a table was made of."""
        match table:
            case ast.Name():
                definition = self._bindings.sole_definition(table)
                changes = [
                    each for each in self._bindings.mutations(definition) if position(each) < position(table)
                ]
                match [self._context.program.statement(each) for each in changes]:
                    case []:
                        return self._parts(self._value(table), label)
                    case [ast.Assign([ast.Subscript(ast.Name(), key)], labels) as joining] if (
                        self._label(key) == label
                    ):
                        if self._context.program.always_precedes(joining, table):
                            return self._value(table), labels
            case ast.Call(function, [ast.List([features, labels])]) if _is_sideways(table):
                if self._context.name(function) == "pandas.concat" and label == self._column_name(labels):
                    return features, labels
            case ast.Call(ast.Attribute(inner)) if _only_reorders(table):
                self.passed_shuffle |= method_of(table) == "sample"
                return self._parts(inner, label)
        raise NoFix("the table isn't just the sampler's output")

    def _column_name(self, labels: ast.expr) -> str:
        for value in self._context.values(labels) + self._context.values(self._resampling.inputs[1]):
            match value:
                case ast.Call(keywords=[ast.keyword("name" | "columns", name)]) | ast.Subscript(slice=name):
                    return self._label(_only_item(name))
        return ""


def _only_item(key: ast.expr | None) -> ast.expr | None:
    return key.elts[0] if isinstance(key, ast.List) and len(key.elts) == 1 else key


def _is_sideways(call: ast.Call) -> bool:
    axis = argument(call, 1, "axis")
    return isinstance(axis, ast.Constant) and axis.value in (1, "columns")


def _only_reorders(call: ast.Call) -> bool:
    settings = {each.arg: getattr(each.value, "value", None) for each in call.keywords}
    settings.pop("random_state", None)
    known = [("copy", {}), ("reset_index", {"drop": True}), ("sample", {"frac": 1})]
    return not call.args and (method_of(call), settings) in known
