"""What the rest of the code does with rows, or with a model."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import NamedTuple

from leakcheck.fix.bindings import Definition
from leakcheck.fix.context import Context
from leakcheck.fix.edits import NoFix
from leakcheck.fix.program import argument, method_of, receiver_of

PREDICTING = frozenset(
    {"classes_", "decision_function", "fit", "predict", "predict_log_proba", "predict_proba", "score"}
)
"""What a Pipeline offers just as its model does."""
RESAMPLING = ("fit_resample", "fit_sample", "sample")

_SUMMARIES = frozenset({"columns", "dtype", "dtypes", "ndim", "shape", "size", "value_counts"})
_SHOWING = frozenset({"debug", "display", "format", "info", "pprint", "print", "repr", "str", "write"})
_HARMLESS_PACKAGES = frozenset(
    {
        "IPython",
        "altair",
        "collections",
        "lime",
        "logging",
        "matplotlib",
        "plotly",
        "pprint",
        "seaborn",
        "shap",
    }
)


class Kind(Enum):
    SPLIT = auto()
    """`train_test_split`, or a fit with `validation_split`."""
    CROSS_VALIDATION = auto()
    SEARCH = auto()
    """The fit of anything that makes folds."""
    FOLDS = auto()
    """A splitter's `split`."""
    FIT = auto()
    RETURN = auto()
    UNKNOWN = auto()


class Destination(NamedTuple):
    kind: Kind
    node: ast.AST


def destinations(context: Context, start: Definition, skip: Collection[ast.AST] = ()) -> list[Destination]:
    """Where a variable's rows, and all that is made from them, can end up. Reads in `skip` don't count."""
    found: dict[Destination, None] = {}
    seen, pending = {start}, [start]
    for definition in pending:
        for use in context.bindings.uses(definition):
            for each in () if use in skip else _follow(context, use):
                if isinstance(each, Destination):
                    found[each] = None
                elif each not in seen and isinstance(each, ast.Name | ast.arg):
                    seen.add(each)
                    pending.append(each)
    return list(found)


def _follow(context: Context, node: ast.AST) -> Iterator[Destination | Definition]:
    for parent in context.program.ancestors(node):
        if isinstance(parent, ast.Attribute) and parent.attr in _SUMMARIES:
            return
        if isinstance(parent, ast.Call) and parent.func is not node:
            if parameter := context.parameter(parent, node.value if isinstance(node, ast.keyword) else node):
                yield parameter
            elif kind := _kind(context, parent):
                yield Destination(kind, parent)
                if kind is not Kind.SPLIT or method_of(parent) == "fit":
                    return
            elif _last_name(parent) in {"Counter", "len", *PREDICTING, *_SHOWING}:
                return
            elif method_of(parent) in ("append", "extend", "update"):
                yield from _holders(context, receiver_of(parent))
        elif isinstance(parent, ast.Return | ast.Yield):
            yield Destination(Kind.RETURN, parent)
        elif isinstance(parent, ast.Assign):
            for target in parent.targets:
                yield from _holders(context, target)
        elif isinstance(parent, ast.AnnAssign | ast.AugAssign | ast.For | ast.comprehension):
            yield from _holders(context, parent.target)
        if isinstance(parent, ast.stmt):
            return
        node = parent


def _holders(context: Context, target: ast.expr) -> Iterator[Destination | Definition]:
    match target:
        case ast.Name(ctx=ast.Store()):
            yield target
        case ast.Name(name):
            yield from context.bindings.reaching(name, target)
        case ast.Tuple(items) | ast.List(items):
            for item in items:
                yield from _holders(context, item)
        case ast.Subscript(inner) | ast.Starred(inner) | ast.Attribute(inner, "loc" | "iloc"):
            yield from _holders(context, inner)
        case _:
            yield Destination(Kind.RETURN, target)


def _kind(context: Context, call: ast.Call) -> Kind | None:
    effect, method, name = context.effect(call), method_of(call), context.name(call.func)
    if effect == "split" or argument(call, None, "validation_split"):
        return Kind.SPLIT
    if effect == "cross-validate":
        return Kind.CROSS_VALIDATION
    if method == "split" and not name:
        return Kind.FOLDS
    if method in ("fit", "fit_transform", "fit_predict", "partial_fit"):
        makers = context.values(receiver_of(call))
        if any("folds" in context.traits(maker) for maker in makers):
            return Kind.SEARCH
        is_preprocessing = all(context.effect(maker) in ("transformer", "columns") for maker in makers)
        return None if is_preprocessing or method == "fit_transform" else Kind.FIT
    if name:
        package = name.partition(".")[0]
        if package in _HARMLESS_PACKAGES or (context.models.owns(package) and effect != "model"):
            return None
        return Kind.UNKNOWN
    match call.func:
        case ast.Name(plain) if not hasattr(builtins, plain) and plain not in {"Counter", *_SHOWING}:
            return Kind.UNKNOWN
        case ast.Attribute(ast.Name("self")):
            return Kind.UNKNOWN
    return None


def _last_name(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else method_of(call)


def is_shown(context: Context, node: ast.expr) -> bool:
    """Is the value only turned into text?"""
    parent = context.program.parents[node]
    if isinstance(parent, ast.Tuple):
        return is_shown(context, parent)
    if isinstance(parent, ast.BinOp):
        return isinstance(parent.op, ast.Mod) and isinstance(parent.left, ast.Constant)
    call = context.call_taking(node)
    return isinstance(parent, ast.Expr | ast.FormattedValue) or bool(call and _last_name(call) in _SHOWING)


def ignores_rows(context: Context, read: ast.Name) -> bool:
    """Does the read give the same whichever rows the table holds?"""
    parent = context.program.parents[read]
    match parent, context.program.parents[parent]:
        case ast.Attribute(attr="columns" | "dtypes", ctx=ast.Load()), _:
            return True
        case ast.Attribute(attr="shape"), ast.Subscript(slice=ast.Constant(1)):
            return True
    return False


def accesses(context: Context, estimator: ast.expr, seen: set[ast.AST]) -> Iterator[ast.Attribute]:
    """Every attribute that is taken from an estimator. Raises NoFix if it goes out of sight."""
    parent, call = context.program.parents[estimator], context.call_taking(estimator)
    holder = context.bindings.target(estimator) or (call and context.parameter(call, estimator))
    if isinstance(parent, ast.Attribute):
        yield parent
        fit = context.program.parents[parent]
        if isinstance(fit, ast.Call) and method_of(fit) == "fit":
            yield from accesses(context, fit, seen)
    elif holder:
        if holder not in seen:
            seen.add(holder)
            for use in context.bindings.uses(holder):
                yield from accesses(context, use, seen)
    elif not is_shown(context, estimator):
        name = context.name(call.func) if call else ""
        if not name.startswith(("sklearn.metrics.", "sklearn.inspection.")):
            raise NoFix("the model is passed on")
