"""A slip in a size is refused at once, and a job that is merely large is not."""

import signal
import subprocess

import numpy as np
import pytest

from support.arrays import Nrrd
from support.machine import after
from support.programs import FAILURE, HANG_SECONDS, apply, refusal, start

# Were a job to begin, this would end it.
LIMITED = after("ulimit -f 1000; ulimit -t 20")


@pytest.mark.parametrize(
    "line",
    [
        "resample --spacing 0.001 -o out.nrrd",
        "reslice --spacing 0.001 -o out.nii.gz",
        "pad --size 20000 -o out.nrrd",
        "pad --size 20000 then project -a 2 -m max -o out.nrrd",
        "pad --size 1700 then minmax",
        "axinsert -a 3 -s 1000000000 -o out.nrrd",
    ],
)
def test_slip_is_refused(line, volume):
    assert "check the spacing or the size" in refusal(FAILURE, line, volume, under=LIMITED)


def test_part_of_a_huge_array_may_be_made(volume):
    line = "pad -min 0 0 0 -max 19999 19999 19999 then crop -min 0 0 0 -max 20 17 13"
    assert (apply(line, volume).data == volume.data).all()


@pytest.mark.parametrize(
    "line",
    [
        "pad -min 0 0 0 -max 2047 2047 1023",
        "pad -min 0 0 0 -max 4095 4095 0 then axinsert -a 3 -s 5000 -k time",
    ],
)
def test_large_job_begins(line):
    Nrrd(np.ones((1, 1, 1), "uint8")).save("one.nrrd")
    with start(f"copy -i one.nrrd then {line}", stdout=subprocess.PIPE) as process:
        assert process.stdout.read(1000).endswith(b"\1" * 100)
        process.stdout.close()
        assert process.wait(HANG_SECONDS) == -signal.SIGPIPE


@pytest.mark.parametrize("step", ["dist -sgn -t float", "flip -a 0"])
def test_long_content_grows_no_further(step):
    array = Nrrd(np.eye(3, dtype="float32"), {"content": "x" * 70_000})
    assert len(apply(step, array).fields["content"]) < 100
