"""A statement such as `X_res, y_res = sampler.fit_resample(X, y)`, and runs of them."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from leakcheck.fix.context import Context
from leakcheck.fix.edits import NoFix, require
from leakcheck.fix.program import argument, is_spelt_out, method_of, receiver_of
from leakcheck.fix.uses import RESAMPLING

FEATURES, LABELS = 0, 1
_FREE_OF_ROWS = ("categorical_features", "n_jobs", "random_state")
_COLUMN_VECTOR = re.compile(r"reshape\(\(?-1, 1\)|(?:\]\]|:\])\.(?:values|to_numpy\(\))$")
_FIXED_ROW_COUNT = re.compile(r"reshape\(\s*(?:[^\W\d][\w.]*\s*,\s*)?[(\[]?\s*\d{3,}")


class Resampling(NamedTuple):
    statement: ast.Assign
    call: ast.Call
    inputs: tuple[ast.expr, ast.expr]
    outputs: tuple[ast.Name, ast.Name]
    samplers: list[ast.Call]
    """The constructors of all the samplers that can run."""

    @property
    def receiver(self) -> ast.expr:
        return receiver_of(self.call)


def resampling_at(context: Context, call: ast.AST) -> Resampling:
    statement = context.program.parents[call]
    match statement, call:
        case ast.Assign([ast.Tuple([ast.Name() as new_x, ast.Name() as new_y])]), ast.Call():
            require(method_of(call) in RESAMPLING and is_spelt_out(call), "it isn't a sampler's call")
            features, labels = argument(call, 0, "X"), argument(call, 1, "y")
            if features and labels and len(call.args) + len(call.keywords) == 2:
                samplers = _samplers(context, receiver_of(call))
                return Resampling(statement, call, (features, labels), (new_x, new_y), samplers)
    raise NoFix("the sampler's output isn't assigned to two variables")


def require_free_row_counts(context: Context, resampling: Resampling) -> None:
    """For a fix after which held-out rows reach later code without passing the sampler."""
    is_fixed = _last_fixed_row_count(context.program.text) > context.program.start(resampling.call)
    require(not is_fixed, "later code may count on the number of rows")
    for labels in context.values(resampling.inputs[LABELS]):
        require(not _COLUMN_VECTOR.search(ast.unparse(labels)), "the sampler flattens the labels")


@lru_cache(maxsize=1)
def _last_fixed_row_count(text: str) -> int:
    return max((match.start() for match in _FIXED_ROW_COUNT.finditer(text)), default=-1)


def chain_around(context: Context, call: ast.Call, code: str) -> list[Resampling]:
    """With the samplers that directly feed it or are fed by it, such as SMOTE and then an under-sampler."""
    chain = [resampling_at(context, call)]
    with suppress(NoFix):
        while isinstance(read := chain[0].inputs[FEATURES], ast.Name):
            source = context.program.statement(context.bindings.sole_definition(read))
            earlier = resampling_at(context, getattr(source, "value", source))
            require(earlier not in chain and _feeds(context, earlier, chain[0]), "it ends here")
            chain.insert(0, earlier)
    with suppress(NoFix):
        while True:
            takers = map(context.call_taking, context.bindings.uses(chain[-1].outputs[FEATURES]))
            following = [each for each in takers if each and method_of(each) in RESAMPLING]
            require(len(following) == 1, "it ends here")
            later = resampling_at(context, following[0])
            require(later not in chain and _feeds(context, chain[-1], later), "it ends here")
            chain.append(later)
    for link in chain:
        require(context.is_flagged(link.call, code), "a sampler beside it isn't to be fixed")
        for sampler in link.samplers if code != "LC301" else ():  # That fix leaves the sampler its rows.
            require(_suits_any_rows(context, sampler), "the sampler's settings depend on the rows")
    return chain


def _feeds(context: Context, earlier: Resampling, later: Resampling) -> bool:
    return all(
        isinstance(read, ast.Name)
        and context.bindings.reaching(read.id, read) == {output}
        and not context.bindings.is_mutated(read, earlier.statement, later.call)
        for read, output in zip(later.inputs, earlier.outputs, strict=True)
    )


def _samplers(context: Context, receiver: ast.expr) -> list[ast.Call]:
    """An unknown object, or a pipeline with other steps, may change the columns too."""
    found = []
    for maker in context.values(receiver):
        members = [maker]
        if isinstance(maker, ast.Call) and context.effect(maker) == "pipeline":
            members = [value for step in context.steps(maker) for value in context.step_values(step)]
        for each in members:
            if not (
                isinstance(each, ast.Call) and context.effect(each) == "sampler" and context.traits(each)
            ):
                raise NoFix("the sampler is unknown")
            found.append(each)
    if isinstance(receiver, ast.Name):
        for definition in context.bindings.reaching(receiver.id, receiver):
            for use in context.bindings.uses(definition):
                attribute = getattr(context.program.parents[use], "attr", "")
                require(
                    not attribute.endswith("_") and attribute != "set_params", "the sampler's state is used"
                )
    return found


def _suits_any_rows(context: Context, sampler: ast.Call) -> bool:
    """A count of rows or neighbours that was chosen for all rows may not fit a part of them."""
    first = "categorical_features" if context.short_name(sampler) == "SMOTENC" else "sampling_strategy"
    settings = [(first, each) for each in sampler.args]
    settings += [(keyword.arg or "", keyword.value) for keyword in sampler.keywords]
    only_adds = "drops" not in context.traits(sampler)
    return all(
        name in _FREE_OF_ROWS
        or context.constants(value) is not None
        or (only_adds and all(isinstance(each, ast.Dict) for each in context.values(value)))
        or (
            (only_adds or name != "sampling_strategy") and all(map(context.is_setting, context.values(value)))
        )
        or (
            context.effect(value) == "sampler"
            and isinstance(value, ast.Call)
            and _suits_any_rows(context, value)
        )
        for name, value in settings
    )
