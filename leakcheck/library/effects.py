"""The closed set of things that a modelled name can do."""

from __future__ import annotations

from leakcheck.library import (
    arithmetic,
    estimators,
    files,
    frames,
    methods,
    metrics,
    pipelines,
    selection,
    splits,
    stacking,
)
from leakcheck.library.call import Effect

EFFECTS: dict[str, Effect] = {
    "apply": frames.apply,
    "assign": frames.assign,
    "blank": frames.blank,
    "clone": estimators.clone_effect,
    "columns": pipelines.build,
    "compare": arithmetic.compare,
    "cross-validate": splits.cross_validate,
    "dataset": files.dataset,
    "draw": selection.draw,
    "drop": frames.drop,
    "fill": frames.fill,
    "group": frames.group,
    "identity": frames.identity,
    "index": selection.index,
    "keep": frames.keep,
    "metric": metrics.metric,
    "model": methods.build,
    "namespace": files.namespace,
    "pipeline": pipelines.build,
    "read": files.read,
    "sampler": methods.build,
    "select": frames.select,
    "split": splits.split,
    "splitter": methods.build,
    "stack": stacking.stack,
    "statistic": frames.statistic,
    "take": selection.take,
    "transformer": methods.build,
    "write": files.write,
}
