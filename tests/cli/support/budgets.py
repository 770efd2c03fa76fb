"""What a command does at each --memory, from the least that it takes to an ample one."""

import itertools
import re

from support.programs import Counted, run

UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}


def launches_in(counted):
    return sum(count for name, count in counted.counts.items() if name.startswith("kernel "))


def advice_in(result):
    """The budget that a refusal names: as it is written, and in bytes."""
    found = re.search(r"--memory (([\d.]+)([KMG]?)) or more", result.stderr)
    if result.returncode == 0 or not found:
        return None
    return found[1], float(found[2]) * UNITS[found[3]]


def faults_of_sweep(line, stdin=b"", *, step, ample, least=1, **options):
    """Run it in budgets that each are `step` times the last, until one is `ample` or does as well.

    Returns each cliff, each refusal of a budget that was advised, and each change in the output.
    """

    def attempt(budget):
        return run(f"{line} --timing --memory {budget}", stdin, **options)

    best = Counted.of(attempt(ample))
    advised, launches, faults = None, {}, []
    budget = size = least
    while size < ample:
        result = attempt(budget)
        if advice := advice_in(result):
            if advised or launches:
                faults.append(f"{budget} is refused, though {advised or min(launches)} would do")
            advised = advised or advice[0]
            budget, size = advice
            continue
        counted = Counted.of(result)
        if counted.output != best.output:
            faults.append(f"the output differs at {budget}")
        launches[int(size)] = launches_in(counted)
        if launches[int(size)] == launches_in(best):
            break
        budget = size = max(1024, int(size * step))
    launches[ample] = launches_in(best)
    for (low, at_low), (high, at_high) in itertools.pairwise(launches.items()):
        if max(at_low, at_high) >= 10 * max(1, min(at_low, at_high)):
            faults.append(f"{at_low} launches at {low}, and {at_high} at {high}")
    return faults, launches
