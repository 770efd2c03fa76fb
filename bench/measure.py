"""Whole-command time and peak memory of a shell command."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MOST_RUNS = 7
STOPPED_BY_TIMEOUT = 124


@dataclass
class Run:
    seconds: float
    peak_megabytes: float
    kernel_seconds: float | None


def remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def run_once(command: str, output: Path) -> Run:
    """Kernel times are those that the command prints, in the form of gput's --timing."""
    remove(output)
    os.sync()
    with tempfile.NamedTemporaryFile("r") as peak:
        # A child of this process would count this process's memory as its own.
        words = ["time", "-f", "%M", "-o", peak.name, "bash", "-eo", "pipefail", "-c", command]
        start = time.perf_counter()
        result = subprocess.run(words, capture_output=True, text=True, errors="replace")
        seconds = time.perf_counter() - start
        if result.returncode == STOPPED_BY_TIMEOUT:
            raise TimeoutError(command)
        if result.returncode != 0 or not output.exists():
            raise RuntimeError(f"{command}\n{result.stderr[-500:]}")
        kernels = [float(ms) / 1e3 for ms in re.findall(r"kernel \w+ +([\d.]+) ms", result.stderr)]
        return Run(seconds, int(peak.read()) * 1024 / 1e6, sum(kernels) if kernels else None)


def run_often(command: str, output: Path, enough_seconds: float = 15) -> Run:
    """Medians. The first run only warms the caches, unless it is too long to repeat."""
    first = run_once(command, output)
    if first.seconds > enough_seconds:
        return first
    count = min(MOST_RUNS, max(3, int(enough_seconds / first.seconds)))
    runs = [run_once(command, output) for _ in range(count)]
    kernels = [run.kernel_seconds for run in runs if run.kernel_seconds is not None]
    return Run(
        statistics.median(run.seconds for run in runs),
        statistics.median(run.peak_megabytes for run in runs),
        statistics.median(kernels) if kernels else None,
    )
