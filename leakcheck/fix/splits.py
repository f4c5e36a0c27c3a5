"""Splits the original rows, and resamples only the training part: for LC101, and for a loop over folds."""

from __future__ import annotations

import ast
from typing import NamedTuple

from leakcheck.fix.context import Context
from leakcheck.fix.detour import Detour
from leakcheck.fix.edits import NoFix, require
from leakcheck.fix.held_out import sounds_held_out
from leakcheck.fix.program import argument, is_spelt_out, method_of, names_in, position, receiver_of
from leakcheck.fix.resampling import FEATURES, LABELS, require_free_row_counts
from leakcheck.fix.uses import Kind, destinations

_ARRAY_MAKERS = frozenset(
    {"array", "asarray", "concatenate", "fit_transform", "ravel", "to_numpy", "transform"}
)
_PART_NAMES = ("X_train", "X_test", "y_train", "y_test")


class TrainingPart(NamedTuple):
    features: str
    labels: str
    complete_after: ast.stmt
    then: str = ""
    """A statement that is to follow the resampling."""


def around_split(detour: Detour, split: ast.AST) -> TrainingPart:
    context = detour.context
    call = _plain_split(context, split)
    detour.lead(call.args[FEATURES], FEATURES)
    detour.lead(call.args[LABELS], LABELS)
    strata = argument(call, None, "stratify")
    if strata and context.constants(strata) != [None]:
        detour.lead(strata, LABELS)
    if isinstance(returned := context.program.parents[call], ast.Return):
        return _name_returned_parts(detour, returned, call)
    parts = _parts_of(context, call)
    # A validation part that is taken from the training part must be left as it is too.
    while again := [each.node for each in destinations(context, parts[0]) if each.kind is Kind.SPLIT]:
        call = _plain_split(context, min(again, key=position))
        smaller = _parts_of(context, call)
        for read, part in zip(call.args, parts[::2], strict=True):
            require(
                isinstance(read, ast.Name) and context.bindings.sole_definition(read) is part, "split again"
            )
        others = destinations(context, parts[0], skip=call.args)
        require(not others and position(smaller[0]) > position(parts[0]), "the training part has two uses")
        parts = smaller
    return TrainingPart(parts[0].id, parts[2].id, context.program.statement(call))


def _plain_split(context: Context, call: ast.AST) -> ast.Call:
    if not isinstance(call, ast.Call) or context.short_name(call) != "train_test_split":
        raise NoFix("it is another kind of split")
    require(len(call.args) == 2 and is_spelt_out(call), "more than features and labels are split")
    sizes = [each.value for each in call.keywords if each.arg in ("test_size", "train_size")]
    for size in (value for each in sizes for value in context.values(each)):
        is_count = isinstance(size, ast.Constant) and isinstance(size.value, int)
        require(not is_count and not isinstance(size, ast.Call), "the size is a count of resampled rows")
    return call


def _parts_of(context: Context, split: ast.Call) -> list[ast.Name]:
    match context.program.parents[split]:
        case ast.Assign([ast.Tuple(targets)]) if len(targets) == 4:
            parts = [each for each in targets if isinstance(each, ast.Name)]
        case _:
            parts = []
    require(len(parts) == 4 and "_" not in (parts[0].id, parts[2].id), "the training part has no name")
    require(not sounds_held_out(parts[0]) or "train" in parts[0].id.lower(), "the parts may be swapped")
    for use in (use for part in parts for use in context.bindings.uses(part)):
        parent = context.program.parents[use]
        if isinstance(parent, ast.Attribute) and parent.attr == "index":
            require(getattr(context.program.parents[parent], "arg", "") == "index", "rows are found by index")
    return parts


def _name_returned_parts(detour: Detour, statement: ast.Return, split: ast.Call) -> TrainingPart:
    program, patch = detour.context.program, detour.patch
    taken = {each.id for each in names_in(detour.context.bindings.scope(statement))}
    names = [patch.new_name(each) if each in taken else each for each in _PART_NAMES]
    require(program.source(statement) == f"return {program.source(split)}", "the split is in brackets")
    patch.splice(program.start(statement), program.start(split), f"{', '.join(names)} = ")
    return TrainingPart(names[0], names[2], statement, then=f"return {', '.join(names)}")


def around_folds(detour: Detour, split: ast.AST) -> TrainingPart:
    """For `for train, test in folds.split(X, y)`, where the indices only pick rows of `X` and `y`."""
    context = detour.context
    require(isinstance(split, ast.Call) and method_of(split) == "split", "it isn't a splitter's call")
    assert isinstance(split, ast.Call)
    require(is_spelt_out(split) and len(split.args) + len(split.keywords) <= 2, "it has groups")
    require(not argument(split, None, "groups"), "it has groups")
    for splitter in context.values(receiver_of(split)):
        require(
            context.effect(splitter) == "splitter" and "predefined" not in context.traits(splitter), "unknown"
        )
    detour.lead(argument(split, 0, "X"), FEATURES)
    if labels := argument(split, 1, "y"):
        detour.lead(labels, LABELS)
    for use in context.bindings.uses(detour.chain[-1].outputs[LABELS]):
        taker = context.call_taking(use)
        require(not taker or context.effect(taker) != "metric", "predictions are matched to resampled rows")
    loop, indices = _loop_over(context, split)
    training, _ = (_picks(detour, each) for each in indices)
    names = [name for _, pick in training if (name := context.bindings.target(pick))]
    is_pair = len(names) == 2 and [role for role, _ in training] == [FEATURES, LABELS]
    require(is_pair, "the training fold isn't assigned to two variables")
    features, labels_name = names
    statements = [context.program.statement(each) for each in (features, labels_name)]
    last = max(statements, key=position)
    require(all(each in loop.body for each in statements), "the fold is picked on a condition")
    for use in (use for each in (features, labels_name) for use in context.bindings.uses(each)):
        require(position(context.program.statement(use)) > position(last), "the fold is used at once")
    kinds = {each.kind for each in destinations(context, features)}
    require(kinds <= {Kind.FIT, Kind.UNKNOWN}, "the training fold is divided again")
    return TrainingPart(features.id, labels_name.id, last)


def _loop_over(context: Context, split: ast.Call) -> tuple[ast.For, list[ast.Name]]:
    loop = context.program.statement(split)
    match loop:
        case ast.For(ast.Tuple([ast.Name() as train, ast.Name() as test]), source) | ast.For(
            ast.Tuple([_, ast.Tuple([ast.Name() as train, ast.Name() as test])]),
            ast.Call(ast.Name("enumerate"), [source, *_]),
        ) if source is split:
            return loop, [train, test]
    raise NoFix("the folds aren't looped over")


def _picks(detour: Detour, index: ast.Name) -> list[tuple[int, ast.Subscript]]:
    """Each `rows[index]` with its role, now taken from the original rows."""
    context, found = detour.context, []
    for use in context.bindings.uses(index):
        pick = context.program.parents[use]
        if isinstance(pick, ast.Tuple) and pick.elts[0] is use:
            pick = context.program.parents[pick]
        if not (isinstance(pick, ast.Subscript) and isinstance(pick.ctx, ast.Load) and pick.value is not use):
            raise NoFix("the fold's indices have another use")
        require(
            not isinstance(pick.slice, ast.Tuple) or ast.unparse(pick.slice.elts[1]) == ":", "picks columns"
        )
        rows = pick.value
        if is_positional := isinstance(rows, ast.Attribute) and rows.attr == "iloc":
            rows = getattr(rows, "value", rows)
        role = detour.lead_either(rows)
        if role == LABELS and not is_positional and not _is_array(context, rows, detour):
            # The sampler numbered a Series' rows from 0, and the original may have gaps.
            start, end = context.program.end(rows), context.program.end(pick)
            require(context.program.text[start] == "[" and pick.slice is use, "the labels are picked oddly")
            detour.patch.splice(start, end, f".take({use.id})")
        found.append((role, pick))
    return sorted(found, key=lambda each: each[0])


def _is_array(context: Context, labels: ast.expr, detour: Detour) -> bool:
    def makes_array(value: ast.expr) -> bool:
        if isinstance(value, ast.Name) and len(found := context.bindings.reaching(value.id, value)) == 1:
            return "generated" in context.traits(
                getattr(context.program.statement(found.pop()), "value", value)
            )
        return method_of(value) in _ARRAY_MAKERS or getattr(value, "attr", "") == "values"

    return any(
        all(map(makes_array, context.values(each))) for each in (labels, detour.chain[0].inputs[LABELS])
    )


def resample_parts(detour: Detour, parts: list[TrainingPart], *, with_comments: bool) -> None:
    for part in parts:
        require_free_row_counts(detour.context, detour.chain[0])
        pair = f"{part.features}, {part.labels}"
        for link, sampler in zip(detour.chain, detour.samplers(part.complete_after), strict=True):
            comment = detour.patch.comment_of(link.statement) if with_comments else ""
            line = f"{pair} = {sampler}.{method_of(link.call)}({pair}){comment}"
            if condition := detour.condition(part.complete_after):
                line = f"if {condition}:\n{detour.patch.inner_indent(link.statement)}{line}"
            detour.patch.insert_after(part.complete_after, line)
        if part.then:
            detour.patch.insert_after(part.complete_after, part.then)
