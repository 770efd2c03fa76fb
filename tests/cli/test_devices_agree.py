"""Each golden case gives the same bytes on the device under test and on every other."""

import pytest

from support.golden import INPUTS, read_cases
from support.programs import gput, report

TRANSCENDENTAL = ("1op-sin",)


@pytest.fixture(scope="module")
def others(device):
    listed = report("devices")["devices"]
    indices = [other["index"] for other in listed if other["fp64"] and other != device]
    if not indices:
        pytest.skip("there is only one device")
    return indices


@pytest.mark.parametrize(
    "case",
    [case for case in read_cases() if case.name not in TRANSCENDENTAL],
    ids=lambda case: case.name,
)
def test_same_bytes(case, others):
    source = case.input_path.read_bytes()
    expected = gput(case.command, source, cwd=INPUTS)
    for index in others:
        assert gput(f"{case.command} --device {index}", source, cwd=INPUTS) == expected
