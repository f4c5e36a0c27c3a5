"""Moves a sampler inside a search. Later code still gets the bare model and its own parameter names."""

from __future__ import annotations

import ast
import re

from leakcheck.fix.detour import Detour
from leakcheck.fix.edits import NoFix, require
from leakcheck.fix.pipelines import MODEL_STEP, lead_to_fit, require_plain_folds, wrap_in_pipeline
from leakcheck.fix.program import argument, receiver_of
from leakcheck.fix.uses import PREDICTING, accesses, is_shown

_PREFIX = f"{MODEL_STEP}__"
_SEARCHES = ("GridSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV", "RandomizedSearchCV")
_PARAMETER_COLUMN = re.compile(r"""['".]param(?:_|s\b)""")
_UNCHANGED = PREDICTING | {"best_index_", "best_score_", "n_splits_", "refit_time_", "scorer_"}


def around_searches(detour: Detour, fits: list[ast.Call]) -> None:
    context = detour.context
    searches: dict[ast.Call, ast.expr] = {}
    for fit in fits:
        lead_to_fit(detour, fit)
        for search in context.values(receiver_of(fit)):
            if not isinstance(search, ast.Call) or context.short_name(search) not in _SEARCHES:
                raise NoFix("it is another kind of search")
            if search not in searches:
                searches[search] = _wrap_model(detour, search)
    for grid in searches.values():
        _rename_grid(detour, grid, list(searches.values()))
    holders: set[ast.AST] = set()
    for access in dict.fromkeys(each for search in searches for each in accesses(context, search, holders)):
        if access.attr == "fit":
            require(context.program.parents[access] in fits, "the search is also fitted on other rows")
        elif access.attr not in _UNCHANGED:
            require(searches.keys() >= set(context.values(access.value)), "it may be another search")
            _keep_working(detour, access)
    for holder in holders:
        if isinstance(holder, ast.Name):
            detour.patch.changes(holder)


def _wrap_model(detour: Detour, search: ast.Call) -> ast.expr:
    """Returns the search's grid."""
    model, grid = argument(search, 0, "estimator"), argument(search, 1, "param_grid", "param_distributions")
    if model is None or grid is None or argument(search, None, "resource", "fit_params"):
        raise NoFix("the search's arguments aren't understood")
    require_plain_folds(detour.context, search)
    wrap_in_pipeline(detour, model, with_names=True)
    return grid


def _rename_grid(detour: Detour, grid: ast.expr, all_grids: list[ast.expr]) -> None:
    """In the grid itself if only these searches read it, and else in a copy."""
    context, patch = detour.context, detour.patch
    literal: ast.expr | None = grid
    variable = None
    if isinstance(grid, ast.Name):
        variable, *others = context.bindings.reaching(grid.id, grid) or [grid]
        reads = [] if others or variable is grid else context.bindings.uses(variable)
        is_private = reads and all(
            each in all_grids and len(context.bindings.reaching(each.id, each)) == 1 for each in reads
        )
        literal = context.bindings.value(variable) if is_private else None
    if (keys := _keys(literal)) is not None:
        for key in keys:
            _prefix(detour, key)
        if isinstance(variable, ast.Name):
            patch.changes(variable)
        return
    require(all(map(_is_dict, context.values(grid))), "the grid may not be a dict")
    require(isinstance(grid, ast.Name | ast.Subscript | ast.Dict | ast.Call), "the grid is an expression")
    renamed = patch.quoted(_PREFIX + "{name}")
    patch.wrap(grid, f"{{f{renamed}: values for name, values in ", ".items()}")


def _is_dict(value: ast.expr) -> bool:
    is_call = isinstance(value, ast.Call) and ast.unparse(value.func) == "dict"
    return is_call or isinstance(value, ast.Dict | ast.DictComp)


def _keys(grid: ast.expr | None) -> list[ast.Constant | ast.keyword] | None:
    """None unless each is written out."""
    match grid:
        case ast.Dict(keys):
            found = [each for each in keys if isinstance(each, ast.Constant) and isinstance(each.value, str)]
            return [*found] if len(found) == len(keys) else None
        case ast.Call(ast.Name("dict"), [], keywords) if all(each.arg for each in keywords):
            return [*keywords]
        case ast.List(grids):
            parts = [part for part in map(_keys, grids) if part is not None]
            return [key for part in parts for key in part] if len(parts) == len(grids) else None
    return None


def _prefix(detour: Detour, key: ast.Constant | ast.keyword) -> None:
    program = detour.context.program
    start = program.start(key)
    if isinstance(key, ast.Constant):
        require(re.fullmatch(r"""(['"])\w+\1""", program.source(key)), "the key isn't a plain string")
        start += 1
    detour.patch.splice(start, start, _PREFIX)


def _keep_working(detour: Detour, access: ast.Attribute) -> None:
    context, patch = detour.context, detour.patch
    parent = context.program.parents[access]
    key = parent.slice if isinstance(parent, ast.Subscript) else None
    if access.attr == "best_estimator_":
        if getattr(parent, "attr", "fit") not in PREDICTING - {"fit"}:
            patch.rename_attribute(access, "best_estimator_[-1]")
    elif access.attr == "best_params_":
        if isinstance(key, ast.Constant):
            _prefix(detour, key)
        elif not is_shown(context, access):
            name = f"name.removeprefix({patch.quoted(_PREFIX)})"
            patch.wrap(access, f"{{{name}: value for name, value in ", ".items()}")
    else:
        is_score = isinstance(key, ast.Constant) and not str(key.value).startswith("param")
        is_harmless = access.attr == "cv_results_" and (
            is_score or not _PARAMETER_COLUMN.search(context.program.text)
        )
        require(is_harmless, f"the search's `{access.attr}` is used")
