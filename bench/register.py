"""Times registration beside elastix, greedy and ANTs, and measures each error against the truth."""

import argparse
import hashlib
import importlib.util
import os
import re
import shlex
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import heads
import inputs
import results
from measure import Run, remove, run_often, run_once
from results import Result, figure

PEERS = Path(__file__).with_name("register_peers.py").resolve()
MODULES = {"elastix": "itk", "greedy": "picsl_greedy", "ANTs": "ants", "SimpleITK": "SimpleITK"}
OUTPUT = Path("out.nrrd")


@dataclass
class Job:
    name: str
    model: str
    moving: str
    fixed: str
    truth: str
    peers: list[str]


JOBS = [
    Job(
        "Rigid, PD to T1", "rigid", "pd.nrrd", "t1.nrrd", "truth.tfm", ["elastix", "greedy", "ANTs"]
    ),
    Job("Deformable, T1", "deformable", "t1.nrrd", "warped.nrrd", "truth.nii", ["greedy", "ANTs"]),
    Job(
        "`reslice` through a field", "reslice", "t1.nrrd", "warped.nrrd", "truth.nii", ["SimpleITK"]
    ),
]


def provide_inputs(head: Path, data: Path) -> Path:
    """Their folder is named after the head's contents, so that no other head's are reused."""
    folder = data / f"head-{hashlib.sha256(head.read_bytes()).hexdigest()[:8]}"
    if not folder.exists():
        data.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=data) as scratch:
            (unfinished := Path(scratch, "inputs")).mkdir()
            heads.write_inputs(head, unfinished)
            unfinished.rename(folder)
    return folder


def time_gput(job: Job, moving: Path, fixed: Path, transform: Path) -> Run:
    words: list[str | Path] = ["gput", "reslice", "--like", fixed, "--transform", transform]
    if job.model != "reslice":
        words = ["gput", "register", "--to", fixed, "--save-transform", transform]
        words += ["--model", job.model]
    command = shlex.join(map(str, [*words, "-i", moving, "-o", OUTPUT]))
    kernel_seconds = run_once(f"{command} --timing", OUTPUT).kernel_seconds
    whole = run_often(command, OUTPUT)
    return Run(whole.seconds, whole.peak_megabytes, kernel_seconds)


def measure(job: Job, program: str, folder: Path) -> tuple[Run, str]:
    """Its times and its error. For a library, the kernels' time is that of its call."""
    moving, fixed, truth = (folder / name for name in (job.moving, job.fixed, job.truth))
    reslices = job.model == "reslice"
    transform = truth if reslices else Path(f"found{truth.suffix}")
    if not reslices:
        remove(transform)
    if program == "gput":
        run = time_gput(job, moving, fixed, transform)
    elif importlib.util.find_spec(MODULES[program]):
        words = [sys.executable, PEERS, program, job.model, moving, fixed, transform, OUTPUT]
        run = run_once(("WARM=1 " if reslices else "") + shlex.join(map(str, words)), OUTPUT)
    else:
        raise RuntimeError(f"{program} is not installed")
    if reslices:
        return run, heads.sample_error(OUTPUT, truth)
    return run, heads.transform_error(transform, truth)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    corpus = os.environ.get("GPUT_CORPUS")
    parser.add_argument(
        "--head",
        type=Path,
        default=corpus and Path(corpus, "niivue/T1_head.nii.gz"),
        help="a T1 of a whole head (default: niivue/T1_head.nii.gz in GPUT_CORPUS)",
    )
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="keeps the inputs")
    parser.add_argument("--only", default="", help="a regular expression for job names")
    parser.add_argument("--programs", default="", help="one for gput and the peers' names")
    results.add_record_option(parser)
    options = parser.parse_args()
    if not (options.head and options.head.is_file()):
        parser.error("name a T1 of a head with --head FILE, or set GPUT_CORPUS")
    return options


def main() -> int:
    options = parse_options()
    record = options.record and options.record.resolve()
    folder = provide_inputs(options.head, options.data.resolve())
    device = results.default_device()
    os.environ["GPUT_DEVICE"] = results.option_for(device)
    machine = results.machine_of(device)
    print(f"{machine}\n\n| Job | Program | Time, s | ÷ gput | Peak MB | Result |")
    print("|---|---|--:|--:|--:|---|")
    failed = False
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        os.chdir(scratch)
        for job in (job for job in JOBS if re.search(options.only, job.name)):
            ours: float | None = None
            for program in filter(re.compile(options.programs).search, ["gput", *job.peers]):
                try:
                    run, error = measure(job, program, folder)
                except RuntimeError as trouble:
                    print(trouble, file=sys.stderr)
                    print(f"| {job.name} | {program} | | | | failed |", flush=True)
                    failed = True
                    continue
                seconds = run.seconds if program == "gput" else run.kernel_seconds
                ratio = seconds / ours if seconds and ours else None
                ours = seconds if program == "gput" else ours
                cells = map(figure, (seconds, ratio, run.peak_megabytes))
                print(f"| {job.name} | {program} | {' | '.join(cells)} | {error} |", flush=True)
                figures = run.seconds, run.kernel_seconds, run.peak_megabytes
                result = Result(machine, "register", job.name, program, *figures, error)
                results.record(record, [result], keep_other_programs=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
