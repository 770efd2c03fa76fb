"""In `A -v FILE | B -v FILE`, B finds the file that A has just written."""

import fcntl
import os
import subprocess
import termios
import time

import numpy as np
import pytest

from support.arrays import Nrrd, decode, load
from support.compare import assert_samples
from support.programs import HANG_SECONDS, start, unu

PIPE = subprocess.PIPE


@pytest.mark.parametrize("outputs", ["-v file.nrrd -o -", "-v - -o file.nrrd"])
def test_file_is_in_place_when_the_first_byte_comes(outputs):
    stripes = Nrrd((np.indices((1200, 1200)).sum(axis=0) % 2).astype("uint8")).save("in.nrrd")
    Nrrd(np.zeros(1, "uint8")).save("file.nrrd")
    # Either array is more than a pipe holds, so gput cannot end until it is read.
    with start(f"ccfind -c 1 -i in.nrrd {outputs}", stdout=PIPE, bufsize=0) as process:
        process.stdout.read(1)
        found = load("file.nrrd").data.size
        process.stdout.read()
    assert (process.returncode, found) == (0, stripes.data.size)


def wait_until_read(pipe):
    deadline = time.monotonic() + HANG_SECONDS
    while any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))) and time.monotonic() < deadline:
        time.sleep(0.002)


@pytest.mark.parametrize(
    "line",
    [
        "2op - v.nrrd -",
        "2op - v.nrrd /dev/stdin",
        "join -a 0 -i v.nrrd /dev/stdin",
        "lut -i v.nrrd -m /dev/stdin",
        "lut -i v.nrrd -m -",
    ],
)
def test_reader_opens_no_file_before_the_pipes_header_has_come(line):
    piped = Nrrd(np.array([1, 1, 2], "int32")).encode()
    Nrrd(np.zeros(3, "int32")).save("v.nrrd")
    with start(line, stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        process.stdin.write(piped[:4])
        wait_until_read(process.stdin)
        Nrrd(np.array([2, 1, 2], "int32")).save("new.nrrd")
        os.replace("new.nrrd", "v.nrrd")
        result, _ = process.communicate(piped[4:], HANG_SECONDS)
    assert_samples(decode(result).data, unu(line.replace("/dev/stdin", "-"), piped).data)
