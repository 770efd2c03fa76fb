"""Choosing a device, and machines that lack a driver."""

import shlex
from pathlib import Path

import pytest

from support.compare import assert_samples
from support.machine import register
from support.programs import FAILURE, apply, gput, refusal, report

LINE = "copy -i in.nrrd"


def test_device_is_chosen_by_index_kind_or_name(device, volume):
    for choice in (device["index"], device["kind"], device["name"][:12]):
        line = f"{LINE} --device {shlex.quote(str(choice))}"
        assert_samples(apply(line, env={"GPUT_DEVICE": "overridden"}).data, volume.data)


@pytest.mark.usefixtures("volume")
@pytest.mark.parametrize("choice", ["abacus", "99"])
def test_unknown_device_gets_a_remedy(choice):
    for line, env in ((f"{LINE} --device {choice}", {}), (LINE, {"GPUT_DEVICE": choice})):
        message = refusal(FAILURE, line, env=env)
        assert choice in message
        assert "gput devices" in message


@pytest.mark.usefixtures("volume")
def test_machine_without_a_driver_runs_kernels_and_writes_no_cache():
    env = register() | {"HOME": Path.cwd(), "GPUT_CACHE_DIR": None, "XDG_CACHE_HOME": None}
    assert gput("mip -s 24 20 -i in.nrrd", env=env) == gput("mip -s 24 20 -i in.nrrd")
    assert b"0 had to be compiled" in gput("warm", env=env)
    assert sorted(path.name for path in Path().rglob("*")) == ["in.nrrd", "vendors"]
    assert [entry["name"][:8] for entry in report("devices", env=env)["devices"]] == ["built-in"]
    assert "no OpenCL driver is installed" in refusal(FAILURE, f"{LINE} --device gpu", env=env)
    assert "install pocl-opencl-icd" in refusal(FAILURE, f"{LINE} --device pocl", env=env)
