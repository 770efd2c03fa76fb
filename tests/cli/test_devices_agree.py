"""Each golden case gives the same bytes on every device, and in both traversals."""

import functools

import pytest

from support.golden import INPUTS, read_cases
from support.kernels import GENERAL
from support.programs import IS_SANITIZED, gput, report

pytestmark = pytest.mark.parametrize("case", read_cases(), ids=lambda case: case.name)
TRANSCENDENTAL = ("1op-sin",)


@functools.cache
def result_of(case, **env):
    return gput(case.command, case.input_path.read_bytes(), cwd=INPUTS, env=env)


@pytest.fixture(scope="module")
def others(device):
    listed = report("devices")["devices"]
    others = [other for other in listed if other["fp64"] and other["index"] != device["index"]]
    assert others, "there is only one device; install PoCL"
    return others


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizers cannot see a driver's kernels")
def test_same_bytes_on_every_device(case, device, others):
    for other in others:
        if case.name not in TRANSCENDENTAL or "gpu" not in (device["kind"], other["kind"]):
            assert result_of(case, GPUT_DEVICE=other["index"]) == result_of(case)


def test_same_bytes_in_the_other_traversal(case, device, request):
    other = {"GPUT_TRAVERSAL": "gpu" if device["kind"] == "cpu" else "cpu"}
    if device["kind"] == "cpu" and not IS_SANITIZED:
        request.getfixturevalue("compiles_nothing")
    assert result_of(case, **other) == result_of(case)
    if case.has_specialised_programs:
        assert result_of(case, **other, **GENERAL) == result_of(case)
