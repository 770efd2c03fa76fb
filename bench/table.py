"""Rewrites the table of jobs in docs/performance.md from the data file."""

import re

import results
from jobs import JOBS
from results import Result, figure

PAGE = results.FILE.with_suffix(".md")
HEADING = (
    "| Job | gput, s | Best peer | Its time, s | ÷ gput | H100 kernels, ms | CuPy, ms |\n"
    "|---|--:|---|--:|--:|--:|--:|\n"
)


def work_seconds(result: Result) -> float:
    """A library is given the time of its call alone, without Python's start or any file."""
    return result.kernel_seconds or result.seconds or 0


def row_of(job: str, found: list[Result]) -> str:
    on_cpu = {each.program: each for each in found if each.machine.endswith(", 2 cores")}
    on_gpu = {each.program: each.kernel_seconds for each in found if "H100" in each.machine}
    cells = ["", "", "", ""]
    if ours := on_cpu.get("gput"):
        cells[0] = figure(ours.seconds)
        peers = [each for name, each in on_cpu.items() if not name.startswith(("gput", "`cat`"))]
        if peers and ours.seconds:
            best = min(peers, key=work_seconds)
            name = best.program + (", call" if best.kernel_seconds else "")
            cells[1:] = name, figure(work_seconds(best)), figure(work_seconds(best) / ours.seconds)
    cells += [figure(on_gpu.get(name), 1e3) for name in ("gput", "CuPy")]
    return f"| {job} | {' | '.join(cells)} |\n"


def has_peer(found: list[Result]) -> bool:
    return any(not each.program.startswith(("gput", "`cat`")) for each in found)


def main() -> None:
    compared = [each for each in results.load() if each.suite == "compare"]
    by_job = {job.name: [each for each in compared if each.job == job.name] for job in JOBS}
    table = HEADING + "".join(
        row_of(job, found) for job, found in by_job.items() if has_peer(found)
    )
    PAGE.write_text(
        re.sub(r"\| Job \| gput, s .*?\n(?=\n)", table, PAGE.read_text(), count=1, flags=re.S)
    )


if __name__ == "__main__":
    main()
