"""Puts a sampler in a Pipeline with the model that is fitted or cross-validated on its output."""

from __future__ import annotations

import ast
from contextlib import suppress

from leakcheck.fix.context import Context
from leakcheck.fix.detour import Detour
from leakcheck.fix.edits import NoFix, require
from leakcheck.fix.program import argument, is_spelt_out, method_of, position, receiver_of
from leakcheck.fix.resampling import FEATURES, LABELS
from leakcheck.fix.uses import PREDICTING, accesses, is_shown

MODEL_STEP = "model"
_CROSS_VALIDATORS = ("cross_val_predict", "cross_val_score", "cross_validate", "permutation_test_score")
_PLAIN_OPTIONS = frozenset(
    {"X", "cv", "error_score", "estimator", "method", "n_jobs", "n_permutations", "pre_dispatch"}
    | {"random_state", "return_train_score", "scoring", "verbose", "y"}
)


def wrap_in_pipeline(detour: Detour, model: ast.expr, *, with_names: bool = False) -> None:
    context, patch = detour.context, detour.patch
    samplers = detour.samplers(model)
    if condition := detour.condition(model):
        samplers = [f"{each} if {condition} else {patch.quoted('passthrough')}" for each in samplers]
    steps = []
    for number, (link, sampler) in enumerate(zip(detour.chain, samplers, strict=True), 1):
        is_clonable = all(context.name(each.func).startswith("imblearn.") for each in link.samplers)
        require(is_clonable, "the sampler may not work in a Pipeline")
        effects = {context.effect(each) for each in context.values(link.receiver)}
        if "pipeline" in effects:  # A Pipeline can't be a step before the last.
            require(
                effects == {"pipeline"} and len(samplers) == 1 and not condition,
                "the samplers are of two kinds",
            )
            is_named = not any(
                getattr(each, "value", "") == MODEL_STEP for each in _step_names(context, link.receiver)
            )
            require(is_named, "the step's name is taken")
            steps.append(f"*{sampler}.steps")
            with_names = True
        else:
            steps.append(
                f"({patch.quoted('sampler' if len(samplers) == 1 else f'sampler{number}')}, {sampler})"
            )
    if with_names:
        opening = (
            f"{patch.pipeline_name('Pipeline', model)}([{', '.join(steps)}, ({patch.quoted(MODEL_STEP)}, "
        )
        patch.wrap(model, opening, ")])")
    else:
        patch.wrap(model, f"{patch.pipeline_name('make_pipeline', model)}({', '.join(samplers)}, ", ")")


def _step_names(context: Context, pipeline: ast.expr) -> list[ast.expr]:
    makers = [each for each in context.values(pipeline) if isinstance(each, ast.Call)]
    return [step.elts[0] for each in makers for step in context.steps(each) if isinstance(step, ast.Tuple)]


def require_plain_folds(context: Context, call: ast.Call) -> None:
    """The model must not make folds itself, and the folds and the scorer must suit any rows and model."""
    require(is_spelt_out(call), "the arguments aren't spelt out")
    for model in context.values(argument(call, 0, "estimator") or call):
        require("folds" not in context.traits(model), "the model makes folds itself")
    for folds in context.values(argument(call, None, "cv") or ast.Constant(None)):
        is_splitter = context.effect(folds) == "splitter" and "predefined" not in context.traits(folds)
        require(is_splitter or isinstance(folds, ast.Constant) or context.is_setting(folds), "fixed folds")
    for scorer in context.values(argument(call, None, "scoring") or ast.Constant(None)):
        definitions = (
            context.bindings.reaching(scorer.id, scorer) if isinstance(scorer, ast.Name) else [scorer]
        )
        is_own = any(isinstance(each, ast.FunctionDef | ast.Lambda) for each in definitions)
        require(not is_own, "the scorer may look inside the model")


def around_cross_validation(detour: Detour, call: ast.Call) -> None:
    context, model = detour.context, argument(call, 0, "estimator")
    if model is None or context.short_name(call) not in _CROSS_VALIDATORS:
        raise NoFix("it is another kind of cross-validation")
    is_plain = len(call.args) <= 3 and all(each.arg in _PLAIN_OPTIONS for each in call.keywords)
    require(is_plain, "groups, weights or fitted models are involved")
    require_plain_folds(context, call)
    detour.lead(argument(call, 1, "X"), FEATURES)
    detour.lead(argument(call, 2, "y"), LABELS)
    wrap_in_pipeline(detour, model)
    if context.short_name(call) == "cross_val_predict":
        _pair_with_original_labels(detour, call)


def _pair_with_original_labels(detour: Detour, predictions: ast.expr) -> None:
    """There is now one prediction for each original row."""
    context = detour.context
    parent, metric = context.program.parents[predictions], context.call_taking(predictions)
    if variable := context.bindings.target(predictions):
        detour.patch.changes(variable)
        for use in context.bindings.uses(variable):
            context.bindings.sole_definition(use)
            _pair_with_original_labels(detour, use)
    elif isinstance(parent, ast.Subscript) and ast.unparse(parent.slice) == "(:, 1)":
        _pair_with_original_labels(detour, parent)
    elif metric and context.effect(metric) == "metric" and not argument(metric, None, "sample_weight"):
        detour.lead(argument(metric, 0, "y_true"), LABELS)
    else:
        require(is_shown(context, predictions), "the predictions are matched to resampled rows")


def lead_to_fit(detour: Detour, fit: ast.Call) -> None:
    is_plain = method_of(fit) == "fit" and is_spelt_out(fit) and len(fit.args) + len(fit.keywords) == 2
    require(is_plain, "the fit takes more than features and labels")
    detour.lead(argument(fit, 0, "X"), FEATURES)
    detour.lead(argument(fit, 1, "y"), LABELS)


def around_fit(detour: Detour, fit: ast.Call) -> None:
    """The model's variable holds the Pipeline if all its uses allow that. Otherwise it stays the model."""
    context, model = detour.context, receiver_of(fit)
    lead_to_fit(detour, fit)
    loops = {each for each in context.program.ancestors(fit) if isinstance(each, ast.For | ast.While)}
    loops -= set(context.program.ancestors(detour.chain[0].call))
    require(len(loops) < 2, "it would resample again for every point of a grid")
    makers = context.values(model)
    for maker in makers:
        is_model = context.effect(maker) in ("model", "pipeline")
        require(
            is_model and not {"folds", "function", "neural"} & set(context.traits(maker)), "unknown model"
        )
    with suppress(NoFix):
        (maker, *others), holders = makers, set[ast.AST]()
        uses = list(accesses(context, maker, holders))
        require(
            not others and all(each.attr in PREDICTING for each in uses), "more than predictions are used"
        )
        require([each for each in uses if each.attr == "fit"] == [fit.func], "it is fitted twice")
        require(position(maker) > position(detour.chain[-1].call), "the model is made first")
        detour.samplers(maker)
        wrap_in_pipeline(detour, maker)
        for holder in holders:
            if isinstance(holder, ast.Name):
                detour.patch.changes(holder)
        return
    # A Pipeline fits its last step in place.
    wrap_in_pipeline(detour, model)
    if not isinstance(context.program.parents[fit], ast.Expr):
        detour.patch.wrap(fit, "", "[-1]")
