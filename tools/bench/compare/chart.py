"""Draws Cairn's ratios to its peers as a bar chart."""

import importlib
from pathlib import Path

from figures import short

AHEAD, BEHIND, FAINT = "#2f6f9f", "#c8553d", "#666666"


def draw_ratios(ratios: dict[str, tuple[str, float]], file: Path) -> None:
    """One bar from 1 for each work's (peer, ratio), in the format of the file's suffix."""
    importlib.import_module("matplotlib").rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "cairn", "font.size": 9})
    figure = importlib.import_module("matplotlib.figure").Figure(
        figsize=(7.5, 0.7 + 0.27 * len(ratios)), layout="constrained")
    axes = figure.subplots()
    values = [ratio for _, ratio in ratios.values()]
    axes.barh(list(ratios), [ratio - 1 for ratio in values], left=1, height=0.62,
              color=[AHEAD if ratio >= 1 else BEHIND for ratio in values])
    for row, (peer, ratio) in enumerate(ratios.values()):
        axes.annotate(f"{short(ratio)}×  {peer}", (max(ratio, 1), row), xytext=(4, 0),
                      textcoords="offset points", va="center")
    axes.set_xscale("log")
    # The room on the right is for the labels.
    axes.set_xlim(min(*values, 1) / 1.2, max(*values, 2) ** 1.4 * 2)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_xlabel("The best peer's time or memory over Cairn's; below 1× the peer wins",
                    color=FAINT)
    axes.axvline(1, color=FAINT, linewidth=0.8)
    axes.minorticks_off()
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0)
    axes.spines[["left", "top", "right"]].set_visible(False)
    figure.savefig(file, metadata={"Date": None})
