"""The data file that holds the published measurements."""

import argparse
import csv
import json
import os
import subprocess
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

FILE = Path(__file__).resolve().parents[1] / "docs/performance.csv"


@dataclass
class Result:
    machine: str
    suite: str
    job: str
    program: str
    seconds: float | None = None
    kernel_seconds: float | None = None
    peak_megabytes: float | None = None
    note: str = ""


def default_device() -> dict[str, Any]:
    """The device that `gput bench` would take."""
    devices = json.loads(subprocess.check_output(["gput", "devices", "--json"]))["devices"]
    return next(dict(device) for device in devices if device["default"])


def option_for(device: dict[str, Any]) -> str:
    """For GPUT_DEVICE. A number would load every driver to count them."""
    return "cpu" if device["name"].startswith("built-in") else str(device["index"])


def machine_of(device: dict[str, Any]) -> str:
    return f"{device['name']}, {os.cpu_count()} cores"


def add_record_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--record", type=Path, nargs="?", const=FILE, help="put the results into this data file"
    )


def number(text: str) -> float | None:
    return float(text) if text else None


def load(path: Path = FILE) -> list[Result]:
    with path.open(newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [
        Result(machine, suite, job, program, number(whole), number(kernels), number(peak), note)
        for machine, suite, job, program, whole, kernels, peak, note in rows
    ]


def record(path: Path | None, results: list[Result], keep_other_programs: bool = False) -> None:
    """They replace any earlier results of the same jobs on the same machine."""
    if path is None:
        return

    def key(each: Result) -> tuple[str, ...]:
        return each.machine, each.suite, each.job, each.program if keep_other_programs else ""

    replaced = set(map(key, results))
    earlier = load(path) if path.exists() else []
    kept = [each for each in earlier if key(each) not in replaced]
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(Result))
        for each in sorted(kept + results, key=lambda each: (each.machine, each.suite)):
            values = asdict(each).values()
            writer.writerow(f"{v:.4g}" if isinstance(v, float) else v for v in values)


def figure(value: float | None, scale: float = 1) -> str:
    if value is None:
        return ""
    value *= scale
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}".rstrip(".")
