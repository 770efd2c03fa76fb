"""Times `denoise`, `debias`, `deconvolve` and `vesselness` beside their peers, and scores each
against the truth. A GPU runs larger jobs, beside CuPy."""

import argparse
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import inputs
import results
from arrays import Array
from measure import run_often, run_once
from restore_inputs import STACK_PERIOD, provide
from results import Result, figure

PEERS = Path(__file__).with_name("restore_peers.py").resolve()
Loader = Callable[[str], Array]


def decibels(result: Array, truth: Array, peak: float) -> str:
    return f"{-10 * np.log10(np.mean((result - truth) ** 2, dtype=float) / peak**2):.2f} dB"


def in_brain(result: Array, load: Loader) -> str:
    truth = load("template")
    return decibels(result[truth > 0], truth[truth > 0], 255)


def shading_left(result: Array, load: Loader) -> str:
    truth = load("template")
    return f"{np.log(result[truth > 0] / truth[truth > 0]).std():.4f} left"


def against_cells(result: Array, load: Loader) -> str:
    truth = load("cells")
    return decibels(result, truth, truth.max())


def seams(result: Array, _: Loader) -> str:
    """The input is periodic, and the blocks lie differently in each period."""
    middle, side = len(result) // 2, STACK_PERIOD
    one, other = (
        result[middle - 8 : middle + 8, at : at + side, at : at + side].astype(float)
        for at in (side, 2 * side)
    )
    return f"periods within {(abs(one - other) / one).max():.2%}"


@dataclass
class Job:
    name: str
    # Each {} stands for one of `files`.
    line: str
    files: list[str]
    score: Callable[[Array, Loader], str] = lambda *_: ""
    # Each peer's function in restore_peers.py.
    peers: dict[str, str] = field(default_factory=dict)


DENOISE, DECONVOLVE = "denoise -i {}", "deconvolve -i {} --psf {}"
DIPY = {"DIPY, classic": "dipy_classic", "DIPY, blockwise": "dipy_blockwise"}
CPU_JOBS = [
    Job("`denoise`, a template", DENOISE, ["noisy"], in_brain, DIPY),
    Job("`debias`, a template", "debias -i {}", ["shaded"], shading_left, {"SimpleITK's N4": "n4"}),
    *(
        Job(
            f"`deconvolve`, 512²×128, {psf}",
            DECONVOLVE,
            [f"{psf}-blurred", psf],
            against_cells,
            {"SciPy, padded": "scipy_fft_padded", "SciPy, wrapping round": "scipy_fft"},
        )
        for psf in ("gauss", "cone")
    ),
    Job(
        "`vesselness`, 188×256×190",
        "vesselness --scales 1 2 3 -i {}",
        ["head-sized"],
        peers={"SimpleITK": "objectness"},
    ),
    *(
        Job(f"`{line.split()[0]}`, 2048²×{planes} in 512M", f"{line} --memory 512M", files, seams)
        for planes in (51, 512)
        for line, files in (
            (DENOISE, [f"stack{planes}"]),
            (DECONVOLVE, [f"stack{planes}", "gauss"]),
        )
    ),
]
GPU_JOBS = [
    Job("`denoise`, 256³", DENOISE, ["256"], peers={"CuPy": "cupy_nlmeans"}),
    Job("`deconvolve`, 512³, gauss", DECONVOLVE, ["512", "gauss"], peers={"CuPy": "cupy_fft"}),
    Job("`deconvolve`, 512³, cone", DECONVOLVE, ["512", "cone"]),
    Job(
        "`vesselness`, 512³",
        "vesselness --scales 2 -i {}",
        ["512"],
        peers={"CuPy, the Hessian alone": "cupy_hessian"},
    ),
]


def measure(job: Job, machine: str, template: Path, output: Path, is_gpu: bool) -> list[Result]:
    def load(name: str) -> Array:
        return np.asarray(np.load(provide(name, template)))

    files = [str(provide(name, template)) for name in job.files]
    ours = f"gput {job.line.format(*files)} -o {shlex.quote(str(output))} --timing"
    commands = {"gput": ours} | ({"gput, on the CPU": f"{ours} --device cpu"} if is_gpu else {})
    for peer, function in job.peers.items():
        words = [sys.executable, PEERS, function, output, *files]
        commands[peer] = "WARM=1 " + shlex.join(map(str, words))
    found = []
    for program, command in commands.items():
        run = (run_once if program in job.peers else run_often)(command, output)
        note = job.score(np.load(output, "r"), load)
        times = run.seconds, run.kernel_seconds
        found.append(
            Result(machine, "restore", job.name, program, *times, run.peak_megabytes, note)
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--template",
        type=Path,
        default=Path(os.environ.get("GPUT_CORPUS", ""), "niivue/ICBM2009asym.nii.gz"),
        help="a brain with no noise or shading, up to 255 (default: ICBM 2009, in GPUT_CORPUS)",
    )
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="keeps the inputs")
    parser.add_argument("--only", default="", help="a regular expression for job names")
    results.add_record_option(parser)
    options = parser.parse_args()
    record, folder = options.record and options.record.resolve(), options.data.resolve() / "restore"
    template, device = options.template.resolve(), results.default_device()
    is_gpu = device["kind"] == "gpu"
    if not (is_gpu or (folder / "template.npy").exists() or template.is_file()):
        parser.error("name a brain template with --template FILE, or set GPUT_CORPUS")
    os.environ["GPUT_DEVICE"] = results.option_for(device)
    machine = results.machine_of(device)
    print(f"{machine}\n\n| Job | Program | Whole, s | Kernels or call, s | Peak MB | Result |")
    print("|---|---|--:|--:|--:|---|")
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    for job in GPU_JOBS if is_gpu else CPU_JOBS:
        if not re.search(options.only, job.name):
            continue
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            found = measure(job, machine, template, Path(scratch, "out.npy"), is_gpu)
        for each in found:
            numbers = map(figure, (each.seconds, each.kernel_seconds, each.peak_megabytes))
            print(f"| {' | '.join([job.name, each.program, *numbers, each.note])} |", flush=True)
        results.record(record, found)


if __name__ == "__main__":
    main()
