"""Times gput beside its peers, checks that their results agree, and prints a Markdown table."""

import argparse
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import arrays
import inputs
import results
from jobs import JOBS, Job, Peer, unnamed_device
from measure import Run, remove, run_often, run_once
from results import Result, figure


@dataclass
class Row:
    job: str
    program: str
    seconds: float | None = None
    kernel_seconds: float | None = None
    floor_seconds: float | None = None
    peak_megabytes: float | None = None
    output_bytes: int = 0
    trouble: str = ""
    note: str = ""


def files_of(path: Path) -> list[Path]:
    return sorted(path.iterdir()) if path.is_dir() else [path]


def time_program(job: Job, name: str, command: str, kernels: Run | None, seconds: float) -> Row:
    """Kernels are timed beforehand, which costs the command nothing and leaves them compiled."""
    output = Path(job.output)
    whole = run_often(command, output, seconds)
    size = sum(file.stat().st_size for file in files_of(output))
    kernel_seconds = kernels.kernel_seconds if kernels else None
    return Row(job.name, name, whole.seconds, kernel_seconds, None, whole.peak_megabytes, size)


def time_peer(job: Job, peer: Peer, expected: Path, seconds: float) -> Row:
    is_library = "peers.py" in peer.command
    if not (importlib.util.find_spec if is_library else shutil.which)(peer.needs):
        return Row(job.name, peer.name, trouble="missing")
    try:
        warm = run_once(f"WARM=1 {peer.command}", Path(job.output)) if is_library else None
        row = time_program(job, peer.name, peer.command, warm, seconds)
    except RuntimeError as error:
        print(error, file=sys.stderr)
        return Row(job.name, peer.name, trouble="failed")
    ours = files_of(expected)
    if peer.files and row.seconds:
        row.seconds *= len(ours) / peer.files
    if peer.has_result:
        share = max(
            arrays.share_differing(arrays.read(theirs), arrays.read(our), peer.tolerance)
            for theirs, our in zip(files_of(Path(job.output)), ours[: peer.files], strict=True)
        )
        if share > peer.outliers:
            row.trouble = f"differs in {share:.2%} of samples"
    return row


def time_job(job: Job, data: Path, kind: str, bytes_per_second: float, seconds: float) -> list[Row]:
    source = inputs.provide(data / job.input)
    Path(job.input).symlink_to(source)
    os.environ.update(IN=job.input, OUT=job.output)
    labels = [inputs.provide(data / job.labels)] if job.labels else []
    os.environ["LABELS"] = "".join(map(str, labels))
    timed = run_often(f"{job.command} --timing", Path(job.output), seconds)
    ours = time_program(job, "gput", job.command, timed, seconds)
    expected = Path(job.output).rename(f"expected-{job.output}")
    moved = sum(map(arrays.sample_bytes, files_of(source) + labels + files_of(expected)))
    ours.floor_seconds = moved / bytes_per_second
    peers = [peer for peer in job.peers if kind in peer.devices]
    if kind == "gpu":
        peers.insert(0, unnamed_device("gput", job.command))
    rows = [ours, *(time_peer(job, peer, expected, seconds) for peer in peers)]
    for row in rows:
        row.note = row.trouble
        if not row.note and abs(row.output_bytes / ours.output_bytes - 1) > 0.01 and is_packed(row):
            row.note = f"gput's file is {ours.output_bytes / row.output_bytes - 1:+.0%}"
    for path in Path().iterdir():
        path.unlink() if path.is_symlink() else remove(path)
    return rows


def print_rows(rows: list[Row]) -> None:
    ours = rows[0]
    for row in rows:
        ratio = over_floor = None
        if row is not ours and row.seconds and ours.seconds and not row.trouble:
            ratio = row.seconds / ours.seconds
        if row.kernel_seconds and ours.floor_seconds:
            over_floor = row.kernel_seconds / ours.floor_seconds
        cells = [
            row.job if row is ours else "",
            row.program + (f" ({row.note})" if row.note else ""),
            figure(row.seconds),
            figure(ratio),
            figure(row.kernel_seconds, 1e3),
            figure(over_floor),
            figure(row.peak_megabytes),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def is_packed(row: Row) -> bool:
    return "PNG" in row.job or row.job.startswith("Write gzip")


def result_of(row: Row, device: dict[str, Any]) -> Result:
    figures = (row.seconds, row.kernel_seconds, row.peak_megabytes)
    return Result(results.machine_of(device), "compare", row.job, row.program, *figures, row.note)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="keeps the inputs")
    parser.add_argument("--only", default="", help="a regular expression for job names")
    parser.add_argument("--seconds", type=float, default=15, help="a longer command runs once")
    parser.add_argument("--peers", default="", help="a regular expression for their names")
    results.add_record_option(parser)
    options = parser.parse_args()
    record = options.record and options.record.resolve()
    data = options.data.resolve()
    data.mkdir(parents=True, exist_ok=True)

    bench = json.loads(subprocess.check_output(["gput", "bench", "--json"]))
    device = results.default_device()
    kind = device["kind"]
    bandwidth = max(entry["gb_per_second"] for entry in bench["results"] if "copy" in entry["name"])
    os.environ.update(DEVICE_NAME=device["name"], GPUT_DEVICE=results.option_for(device))
    print(f"{bench['device']}, {os.cpu_count()} CPU cores, copy at {bandwidth:.0f} GB/s\n")
    print("| Job | Program | Whole, s | ÷ gput | Kernels, ms | ÷ floor | Peak MB |")
    print("|---|---|--:|--:|--:|--:|--:|")

    rows: list[Row] = []
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        os.chdir(scratch)
        for job in JOBS:
            if kind in job.devices and re.search(options.only, job.name):
                peers = [peer for peer in job.peers if re.search(options.peers, peer.name)]
                rows += (
                    measured := time_job(
                        replace(job, peers=peers), data, kind, bandwidth * 1e9, options.seconds
                    )
                )
                print_rows(measured)
                results.record(record, [result_of(row, device) for row in measured])
    return any(row.trouble.startswith("differs") for row in rows)


if __name__ == "__main__":
    sys.exit(main())
