"""Precision-recall and reliability curves."""

from __future__ import annotations

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

from leakcheck.reference.results import Run


def plot_curves(runs_by_strategy: dict[str, list[Run]]) -> Figure:
    """Draws one curve for each strategy, from the predictions of all its runs together."""
    figure, (ranking, reliability) = pyplot.subplots(1, 2, figsize=(11, 5), layout="constrained")
    reliability.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for name, runs in runs_by_strategy.items():
        positive, flagged, probability = map(np.concatenate, zip(*runs, strict=True))
        precision, recall, _ = precision_recall_curve(positive, probability, drop_intermediate=True)
        style = "--" if name == "tuned_threshold" else "-"  # its curves lie on top of those of "none"
        (curve,) = ranking.plot(recall, precision, style, drawstyle="steps-post", linewidth=1.2, label=name)
        if flagged.any():
            decision = flagged[positive].mean(), positive[flagged].mean()
            ranking.plot(*decision, "o", color=curve.get_color(), markeredgecolor="black", zorder=3)
        observed, predicted = calibration_curve(positive, probability, n_bins=10)
        reliability.plot(predicted, observed, style, marker=".", color=curve.get_color())

    ranking.set(
        title="Precision and recall (dot: where the model decides)", xlabel="Recall", ylabel="Precision"
    )
    reliability.set(
        title="Reliability (below the diagonal: risk is overstated)",
        xlabel="Predicted probability",
        ylabel="Share that is positive",
    )
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    return figure
