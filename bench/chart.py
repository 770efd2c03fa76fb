"""Draws the README's chart from the table in docs/performance.md."""

from pathlib import Path

import matplotlib.pyplot as plt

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
    """Each job's first peer, which is Teem for all the headlines."""
    lines = (DOCS / "performance.md").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    first_cells = [row[1] if len(row) > 1 else "" for row in rows]
    return {job: float(rows[first_cells.index(job) + 1][4]) for job in HEADLINES}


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
