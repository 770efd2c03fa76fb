"""Running the gput program, with each array in a pipe."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from gput._command_line import CommandLine
from gput._pipe import ArrayPipe

Result = TypeVar("Result")


class Error(RuntimeError):
    """A command failed. The message is gput's own, and `status` is its exit status."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def _program() -> str:
    """The one that was installed with this module, even if its environment is not activated."""
    prefixes = Path(__file__).resolve().parents[:5]
    folders = os.pathsep.join(str(prefix / "bin") for prefix in prefixes)
    return os.environ.get("GPUT_BINARY") or shutil.which("gput", path=folders) or "gput"


def call(
    line: CommandLine, read: Callable[[io.BufferedReader], Result | None], *options: str
) -> Result | None:
    """Return what `read` makes of the standard output, or None if the line names a file for it."""
    with ExitStack() as stack:
        pipes = [stack.enter_context(ArrayPipe(array)) for array in line.arrays]
        operands = pipes[:-1] if line.has_input else pipes
        names = [f"/dev/fd/{pipe.reading.fileno()}" for pipe in operands]
        pool = stack.enter_context(ThreadPoolExecutor(len(pipes) + 1))
        # A pipe's two ends would take turns at copying, where a socket's copy at the same time.
        ours, theirs = (stack.enter_context(end) for end in socket.socketpair())
        ours.settimeout(None)  # whatever default the caller has set
        theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 << 20)
        process = subprocess.Popen(
            [_program(), *line.words(names), *options],
            stdin=pipes[-1].reading if line.has_input else subprocess.DEVNULL,
            stdout=theirs.fileno(),
            stderr=subprocess.PIPE,
            pass_fds=[pipe.reading.fileno() for pipe in operands],
        )
        stack.enter_context(process)
        # After an interrupt. gput then removes its unfinished files.
        stack.callback(process.terminate)
        theirs.close()
        output = stack.enter_context(ours.makefile("rb"))
        assert process.stderr
        messages = pool.submit(process.stderr.read)
        for pipe in pipes:
            pool.submit(pipe.feed)
        result = read(output) if output.peek() and not line.has_output else None
        rest = output.read()
        status = process.wait()
        said = messages.result().decode(errors="replace")
    for number, name in enumerate(names, 1):
        said = re.sub(rf"{name}\b", f"array {number}", said)
    has_report = result is not None or rest or line.has_output
    if status != 0 and not (status == 1 and line.last_command == "diff" and has_report):
        raise Error(said.strip() or f"gput ended with status {status}", status)
    if rest and not line.has_output:
        raise Error(
            "the command printed something other than one raw NRRD; for a report, use gput.table"
        )
    sys.stderr.write(said)
    return result
