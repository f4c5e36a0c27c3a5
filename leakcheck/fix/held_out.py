"""Leaves held-out rows as they are: LC103 and LC203."""

from __future__ import annotations

import ast
import re

from leakcheck.finding import Finding
from leakcheck.fix.context import Context
from leakcheck.fix.edits import NoFix, require
from leakcheck.fix.patch import Patch
from leakcheck.fix.program import argument, is_spelt_out, method_of, names_in, position, receiver_of
from leakcheck.fix.resampling import FEATURES, require_free_row_counts, resampling_at
from leakcheck.fix.routes import can_transform

_HELD_OUT = re.compile(
    r"(?i)test(?:ing)?|valid(?:ation)?|hold_?out|(?<![a-z])(?:val|te|dev)(?![a-z])|(?<=[xy])val"
)
_TRAINING = re.compile(r"(?i)train(?:ing)?|(?<![a-z])tr(?![a-z])")
_FITS = ("fit", "fit_transform", "partial_fit")
_BY_INDEX = frozenset({"DataFrame", "Series", "assign", "concat", "crosstab", "insert", "join", "merge"})


def sounds_held_out(expression: ast.expr) -> bool:
    return _HELD_OUT.search(ast.unparse(expression)) is not None


def resampled_test_set(context: Context, patch: Patch, finding: Finding) -> None:
    program, bindings = context.program, context.bindings
    resampling = resampling_at(context, program.call_at(finding.location))
    rows = resampling.inputs[FEATURES]
    # A helper or a loop may resample the training part with the same line.
    require(sounds_held_out(rows) or _split_partner(context, rows), "the rows may not always be held out")
    require_free_row_counts(context, resampling)
    pairs = list(zip(resampling.inputs, resampling.outputs, strict=True))
    for _, output in pairs:
        _require_positional(context, output, set())
    renamed = [(old, new) for old, new in pairs if getattr(old, "id", "") != new.id]
    for _, new in renamed:
        require(not any(bindings.mutations(new)), "the held-out rows would be changed in place")
    if all(_can_stand_in(context, old, new) for old, new in renamed):
        for old, new in renamed:
            patch.changes(new)
            for use in bindings.uses(new):
                patch.replace(use, program.source(old))
        patch.remove(resampling.statement)
    else:
        patch.replace(resampling.call, ", ".join(map(program.source, resampling.inputs)))


def _can_stand_in(context: Context, old: ast.expr, new: ast.Name) -> bool:
    """A variable that nothing here reads is there for another file."""
    bindings, uses = context.bindings, context.bindings.uses(new)
    return (
        isinstance(old, ast.Name)
        and bool(uses)
        and all(
            bindings.reaching(use.id, use) == {new}
            and bindings.means_the_same(old, use)
            and not bindings.is_mutated(old, old, use)
            for use in uses
        )
    )


def _require_positional(context: Context, variable: ast.Name, seen: set[ast.Name]) -> None:
    """A sampler numbers the rows of a frame from 0, and the held-out part's own index is shuffled."""
    seen.add(variable)
    for use in context.bindings.uses(variable):
        node: ast.expr = use
        while isinstance(parent := context.program.parents[node], ast.List | ast.Tuple | ast.Dict):
            node = parent
        call = context.call_taking(node)
        if call:
            require((method_of(call) or ast.unparse(call.func)) not in _BY_INDEX, "rows are aligned by index")
            require(method_of(call) != "fit" or use not in call.args[:1], "a model is fitted on the rows")
        elif alias := context.bindings.target(node):
            if alias not in seen:
                _require_positional(context, alias, seen)
        elif isinstance(parent, ast.Subscript) and parent.value is node:
            require(isinstance(parent.slice, ast.Slice | ast.Tuple | ast.Compare), "rows are found by index")
        else:
            is_stored = isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Subscript)
            attribute = getattr(parent, "attr", "")
            require(not is_stored and attribute not in {"at", "index", "loc", *_BY_INDEX}, "aligned by index")


def fit_on_test(context: Context, patch: Patch, finding: Finding) -> None:
    program = context.program
    refit = program.call_at(finding.location)
    rows, step = argument(refit, 0, "X"), receiver_of(refit)
    if rows is None or method_of(refit) not in _FITS or not is_spelt_out(refit):
        raise NoFix("it isn't a plain fit")
    fit = _training_fit(context, refit, rows)
    trained, statement = receiver_of(fit), program.statement(refit)
    name = _holder(context, fit, refit)
    is_same = bool(name) and name == getattr(step, "id", "")
    if method_of(refit) != "fit_transform":
        is_alone = isinstance(statement, ast.Expr) and statement.value is refit
        require(is_same and is_alone, "the refitted step is kept")
        patch.remove(statement)
        return
    if isinstance(step, ast.Name) and not is_same:
        uses = context.bindings.uses(context.bindings.sole_definition(step))
        require(uses == [step], "the step would be left unfitted")
    if not name:
        name = patch.new_name(_name_for(context, trained))
        patch.insert_before(program.statement(fit), f"{name} = {program.source(trained)}")
        patch.replace(trained, name)
    assert isinstance(refit.func, ast.Attribute)
    patch.replace(step, name)
    patch.rename_attribute(refit.func, "transform")
    if len(refit.args) + len(refit.keywords) > 1:
        require(refit.args and "#" not in program.source(refit), "the labels can't be left out")
        patch.splice(program.end(rows), program.end(refit) - 1, "")


def _holder(context: Context, fit: ast.Call, at: ast.Call) -> str:
    """The variable that holds the fitted step at a later place, or nothing if it never had one."""
    step, variable = receiver_of(fit), context.bindings.target(fit)
    if isinstance(step, ast.Name):
        require(context.bindings.means_the_same(step, at), "the fitted step is out of reach")
        return step.id
    if variable and method_of(fit) == "fit":
        require(context.bindings.reaching(variable.id, at) == {variable}, "the fitted step is out of reach")
        return variable.id
    return ""


def _training_fit(context: Context, refit: ast.Call, rows: ast.expr) -> ast.Call:
    """The latest fit of such a step, if that was on the matching training rows."""
    program, makers = context.program, context.values(receiver_of(refit))
    for maker in makers:
        require(can_transform(context, maker) or context.effect(maker) in ("columns", "pipeline"), "unknown")
    kind, scope = set(map(ast.dump, makers)), context.bindings.scope(refit)
    earlier = [
        call
        for calls in program.calls.values()
        for call in calls
        if method_of(call) in _FITS
        and position(call) < position(refit)
        and not context.is_flagged(call, "LC203")
    ]
    refitted: set[ast.expr] = set()
    for fit in sorted(earlier, key=position, reverse=True):
        others = context.values(receiver_of(fit))
        if set(map(ast.dump, others)) != kind:
            continue
        if _is_counterpart(context, argument(fit, 0, "X"), rows) and refitted.isdisjoint(others):
            is_certain = program.always_precedes(program.statement(fit), refit)
            require(is_certain and context.bindings.scope(fit) is scope, "it may not have been fitted")
            return fit
        refitted.update(others)
    raise NoFix("no such step was last fitted on the training part")


def _is_counterpart(context: Context, training: ast.expr | None, held_out: ast.expr) -> bool:
    """Are they the same columns of the two parts?"""
    if training is None:
        return False
    partner = _split_partner(context, held_out)
    if (
        partner
        and isinstance(training, ast.Name)
        and context.bindings.reaching(training.id, training) == {partner}
    ):
        return True
    pattern = _TRAINING.sub("?", ast.unparse(training))
    shared = [each for each in names_in(training) if not _TRAINING.search(each.id)]
    return (
        "?" in pattern
        and pattern == _HELD_OUT.sub("?", ast.unparse(held_out))
        and all(context.bindings.means_the_same(each, held_out) for each in shared)
    )


def _split_partner(context: Context, held_out: ast.expr) -> ast.expr | None:
    """The training part, if a split made this variable as the held-out one."""
    if isinstance(held_out, ast.Name) and len(found := context.bindings.reaching(held_out.id, held_out)) == 1:
        match context.program.statement(part := found.pop()):
            case ast.Assign([ast.Tuple(parts)], call) if context.short_name(call) == "train_test_split":
                return next(
                    (train for train, test in zip(parts[::2], parts[1::2], strict=False) if test is part),
                    None,
                )
    return None


def _name_for(context: Context, maker: ast.expr) -> str:
    """`scaler` for a StandardScaler, `pca` for a PCA."""
    require(context.model(maker), "the step has no name")
    words: list[str] = re.findall(r"[A-Z]+[a-z]*", context.short_name(maker)) or ["step"]
    return words[-1].lower()
