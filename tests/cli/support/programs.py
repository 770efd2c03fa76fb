"""Running gput and Teem's tools. A command line is split as the shell would split it."""

import json
import os
import re
import shlex
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support.arrays import Nrrd, decode

ROOT = Path(__file__).resolve().parents[3]
BINARY = Path(os.environ.get("GPUT_BINARY", ROOT / "build/gput")).resolve()
IS_SANITIZED = BINARY.exists() and b"__asan_init" in BINARY.read_bytes()
HANG_SECONDS = 300
FAILURE, USAGE = 1, 2


def environment(changes=None):
    """The caller's environment with changes; None removes a variable."""
    merged = {**os.environ, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def _complete(words, stdin, env=None, **options):
    if isinstance(stdin, Nrrd):
        stdin = stdin.encode()
    options["input" if isinstance(stdin, bytes) else "stdin"] = stdin
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    result = subprocess.run(words, env=environment(env), timeout=HANG_SECONDS, **streams | options)
    result.stderr = (result.stderr or b"").decode(errors="replace")
    return result


def run(line, stdin=b"", *, under=(), **options):
    """Run gput and return the result, whatever it is. `stdin` is a Nrrd, bytes or a file."""
    return _complete([*under, BINARY, *shlex.split(line)], stdin, **options)


def start(line, env=None, **options):
    return subprocess.Popen([BINARY, *shlex.split(line)], env=environment(env), **options)


def output_of(result):
    command = shlex.join(map(str, result.args))
    assert result.returncode == 0, f"exit {result.returncode} from {command}\n{result.stderr}"
    return result.stdout


def gput(line, stdin=b"", **options):
    """The standard output of a command that must succeed."""
    return output_of(run(line, stdin, **options))


def apply(line, stdin=b"", **options):
    """The array that a command writes on standard output."""
    return decode(gput(line, stdin, **options))


def report(line, stdin=b"", *, status=0, **options):
    """The JSON that a command prints."""
    result = run(f"{line} --json", stdin, **options)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def stats(line, stdin=b"", **options):
    """The rows of `gput stats` for one file."""
    [entry] = report(f"stats {line}", stdin, **options)["files"]
    return entry["rows"]


def refusal(status, line, stdin=b"", **options):
    """The short message of a command that must fail with this status and write no data."""
    result = run(line, stdin, **options)
    assert result.returncode == status, f"exit {result.returncode} from {line}\n{result.stderr}"
    assert not result.stdout
    assert 1 <= len(result.stderr.splitlines()) <= 2, result.stderr
    return result.stderr


def piped(chain, stdin=b""):
    """The output of a chain's commands when each is a process of its own."""
    for command in chain.split(" then "):
        stdin = gput(command, stdin)
    return stdin


@dataclass
class Counted:
    """A command's output, and how often `--timing` says that it did each thing."""

    output: bytes
    counts: Counter

    @classmethod
    def of(cls, result):
        rows = re.findall(r"^gput: (.+?) +[\d.]+ ms +(\d+) x$", result.stderr, re.MULTILINE)
        return cls(output_of(result), Counter({name: int(count) for name, count in rows}))

    def has_more_tiles_than(self, other):
        """Whether it launched kernels more often, or moved more pieces if the job has none.

        Recomputing a whole array adds launches too, but none to the reduction that takes it, and no
        pieces. A `finish` kernel runs once however many parts its tile takes. Small tiles may take
        other kernels than the whole.
        """
        more = self.counts - other.counts
        has_more_pieces = "write" in more or "join tiles" in more
        shared = self.counts & other.counts
        grown = [name in more for name in shared if re.match("kernel (?!finish)", name)]
        return (any(grown) and (all(grown) or has_more_pieces)) if grown else has_more_pieces


def counted(line, stdin=b"", **options):
    return Counted.of(run(f"{line} --timing", stdin, **options))


def advised_run(line, stdin=b"", **options):
    """Run in the least memory that gput says will do, and return the result, whatever it is."""
    advice = re.search(r"--memory \S+(?= or more)", run(f"{line} --memory 1", stdin).stderr)
    assert advice
    return run(f"{line} {advice[0]}", stdin, **options)


def counted_within(line, stdin=b"", size="1", **options):
    """Run within `size`, or else within what gput says will do; return the run and the size."""
    result = run(f"{line} --timing --memory {size}", stdin, **options)
    advice = re.search(r"--memory (\S+) or more", result.stderr)
    if result.returncode == FAILURE and advice:
        return counted(f"{line} --memory {advice[1]}", stdin, **options), advice[1]
    return Counted.of(result), size


def in_least_memory(line, stdin=b"", size="1", *, ample=None, one_piece=False, **options):
    """The output and size of `counted_within`, which must take more tiles than ample memory does.

    `ample` is that run in the same traversal, if the caller has `counted` it. `one_piece` says that
    the job cannot be cut.
    """
    tight, size = counted_within(line, stdin, size, **options)
    # The plan is the same in every build, so the plain one vouches for it.
    if IS_SANITIZED:
        return tight.output, size
    ample = ample or counted(line, stdin, **options)
    is_cut = tight.has_more_tiles_than(ample)
    assert is_cut != one_piece, f"{line} is {'cut' if is_cut else 'in one piece'} within {size}"
    return tight.output, size


def tool(line, stdin=b"", **options):
    """The standard output of another program, which must succeed."""
    return output_of(_complete(shlex.split(line), stdin, **options))


def unu(chain, stdin=b"", **options):
    """The array from unu commands joined by `then`. Decoding catches a failure with exit 0."""
    for command in chain.split(" then "):
        stdin = tool(f"teem-unu {command}", stdin, **options)
    return decode(stdin)


def unu_read(path):
    return unu(f"save -f nrrd -e raw -i {shlex.quote(str(path))}")


def listed_commands():
    """The names under "All commands" in --help. A star marks those that Teem runs."""
    table = gput("--help").decode().partition("\nAll commands")[2].partition("\n\n")[0]
    return [name for row in table.splitlines()[1:] for name in row[14:].split()]
