"""Draws the README's chart from the data file."""

from pathlib import Path

import matplotlib.pyplot as plt

import results

DOCS = Path(__file__).resolve().parents[1] / "docs"
HEADLINES = [
    "Median 3³, 256³",
    "Gaussian σ = 2, 512³",
    "Oblique MIP, 256³ to 640²",
    "`project -a 2 -m max`, 512³",
    "`resample` to half, 512³",
    "Write gzip, 256³",
    "`quantize`, 512³",
    "Raw copy, 512³",
]


def read_ratios() -> dict[str, float]:
    """On the machine with two cores."""
    seconds = {
        (
            result.job,
            "Teem" if result.program in ("unu", "mrender") else result.program,
        ): result.seconds
        for result in results.load()
        if result.machine.endswith(", 2 cores") and result.seconds
    }
    return {job: seconds[job, "Teem"] / seconds[job, "gput"] for job in HEADLINES}


def main() -> None:
    ratios = sorted(read_ratios().items(), key=lambda item: item[1])
    figure, axes = plt.subplots(figsize=(7, 2.8), layout="constrained")
    bars = axes.barh([job.replace("`", "") for job, _ in ratios], [ratio for _, ratio in ratios])
    axes.bar_label(bars, fmt="%.0f×", padding=3)
    axes.set_title("Times faster than Teem: whole commands, two CPU cores", loc="left", size=11)
    axes.set_xticks([])
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(DOCS / "images/speed.png", dpi=100, metadata={"Software": None})


if __name__ == "__main__":
    main()
