"""The closed set of things that a modelled name can do."""

from __future__ import annotations

from leakcheck.library import (
    arithmetic,
    cells,
    draws,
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
    "apply": cells.apply,
    "assign": frames.assign,
    "blank": frames.blank,
    "clone": estimators.clone_effect,
    "columns": pipelines.build,
    "compare": arithmetic.compare,
    "cross-validate": splits.cross_validate,
    "dataset": files.dataset,
    "draw": draws.draw,
    "drop": frames.drop,
    "fill": cells.fill,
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
    "statistic": cells.statistic,
    "take": selection.take,
    "transformer": methods.build,
    "write": files.write,
}
