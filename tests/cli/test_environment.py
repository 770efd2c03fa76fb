"""Choosing a device, and machines that lack a driver."""

import shlex
from pathlib import Path

import pytest

from support.compare import assert_samples
from support.programs import FAILURE, apply, gput, refusal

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
def test_missing_driver_gets_a_remedy_and_head_needs_none(tmp_path):
    Path("vendors").mkdir()
    env = {"OCL_ICD_VENDORS": tmp_path / "vendors", "OCL_ICD_FILENAMES": None}
    assert "pocl" in refusal(FAILURE, LINE, env=env).lower()
    assert b"sizes: 21 18 14" in gput("head in.nrrd", env=env)
