"""Times `watershed`, `stats --shape`, `diff --surface` and `mesh`: beside their peers, on their
worst inputs, and at ten times the size."""

import argparse
import os
import re
import shlex
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import inputs
import results
import segment_inputs
from measure import run_often, run_once
from results import Result, figure

PEERS = Path(__file__).with_name("segment_peers.py").resolve()
TIGHT = "--memory 256M"


@dataclass
class Job:
    name: str
    line: str
    suffix: str
    # Each peer's function in segment_peers.py.
    peers: dict[str, str] = field(default_factory=dict)


def flood(name: str, heights: str, seeds: str, more: str = "", **peers: str) -> Job:
    line = f"watershed -i {heights}.npy --seeds {seeds}.npy {more}"
    return Job(f"`watershed`, {name}", line, ".npy", peers)


def shape(name: str, labels: str, more: str = "", **peers: str) -> Job:
    line = f"stats --shape --labels - -i {labels}-a.npy {more}"
    return Job(f"`stats --shape`, {name}", line, ".csv", peers)


def surface(name: str, labels: str, more: str = "", **peers: str) -> Job:
    line = f"diff {labels}-a.npy {labels}-b.npy --labels --surface 2 {more}"
    return Job(f"`diff --surface`, {name}", line, ".csv", peers)


def mesh(name: str, volume: str, more: str = "", **peers: str) -> Job:
    return Job(f"`mesh`, {name}", f"mesh --iso 0.5 -i {volume}.npy {more}", ".stl", peers)


WATERSHEDS = {"SimpleITK": "watershed_in_simpleitk", "scikit-image": "watershed_in_skimage"}
JOBS = [
    flood("1,728 balls", "heights", "seeds", "--mask balls.npy", **WATERSHEDS),
    flood("a plateau", "flat", "corners"),
    flood("a spiral", "flat", "corners", "--mask spiral.npy"),
    flood("noise", "noise", "corners"),
    flood("100,000 seeds", "noise", "many-seeds"),
    flood("in 256M", "heights", "seeds", f"--mask balls.npy {TIGHT}"),
    flood("in 26M", "heights", "seeds", "--mask balls.npy --memory 26M"),
    flood("tenfold in 256M", "heights10", "seeds10", f"--mask balls10.npy {TIGHT}"),
    Job("`label --split`, 1,728 balls", "label --split 11 -i balls.npy", ".npy"),
    shape("41 organs", "organs", SimpleITK="shapes"),
    shape("noise", "noise"),
    shape("100,000 labels", "blocks"),
    shape("tenfold in 256M", "organs10", TIGHT),
    surface("41 organs", "organs", "", **{"surface-distance": "surface_distances"}),
    surface("noise", "noise"),
    surface("100,000 labels", "blocks"),
    surface("tenfold in 256M", "organs10", TIGHT),
    mesh("512³", "gyroid", VTK="flying_edges"),
    mesh("smoothed", "gyroid", "--smooth 20"),
    mesh("noise", "noise-a"),
    mesh("tenfold in 256M", "gyroid10", TIGHT),
]


def provide_inputs(organs: Path, folder: Path) -> None:
    if folder.exists():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (unfinished := Path(scratch, "inputs")).mkdir()
        segment_inputs.write_inputs(organs, unfinished)
        unfinished.rename(folder)


def measure(job: Job, machine: str, scratch: Path) -> list[Result]:
    output, verdict = scratch / f"out{job.suffix}", scratch / "verdict"
    # `diff` says by its status that the maps differ.
    command = f"gput {job.line} -o {shlex.quote(str(output))} --timing"
    run = run_often(command + " || [ $? = 1 ]" * job.line.startswith("diff"), output)
    note = f"{output.stat().st_size // 50 - 1:,} triangles" if job.suffix == ".stl" else ""
    runs = [("gput", run, note)]
    for peer, function in job.peers.items():
        run = run_once(
            "WARM=1 " + shlex.join(map(str, [sys.executable, PEERS, function, output])), verdict
        )
        runs.append((peer, run, verdict.read_text()))
    return [
        Result(
            machine,
            "segment",
            job.name,
            program,
            run.seconds,
            run.kernel_seconds,
            run.peak_megabytes,
            note,
        )
        for program, run, note in runs
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--organs",
        type=Path,
        default=Path(os.environ.get("GPUT_CORPUS", ""), "totalsegmentator/example_seg.nii.gz"),
        help="a label map to enlarge (default: TotalSegmentator's example, in GPUT_CORPUS)",
    )
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="keeps the inputs")
    parser.add_argument("--only", default="", help="a regular expression for job names")
    results.add_record_option(parser)
    options = parser.parse_args()
    record, folder = options.record and options.record.resolve(), options.data.resolve() / "segment"
    if not (folder.exists() or options.organs.is_file()):
        parser.error("name a label map with --organs FILE, or set GPUT_CORPUS")
    provide_inputs(options.organs, folder)
    device = results.default_device()
    os.environ["GPUT_DEVICE"] = results.option_for(device)
    machine = results.machine_of(device)
    print(f"{machine}\n\n| Job | Program | Time, s | Peak MB | Result |\n|---|---|--:|--:|---|")
    os.chdir(folder)
    for job in (job for job in JOBS if re.search(options.only, job.name)):
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            found = measure(job, machine, Path(scratch))
        for each in found:
            seconds = each.seconds if each.program == "gput" else each.kernel_seconds
            cells = job.name, each.program, figure(seconds), figure(each.peak_megabytes), each.note
            print(f"| {' | '.join(cells)} |", flush=True)
        results.record(record, found)


if __name__ == "__main__":
    main()
