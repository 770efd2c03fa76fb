"""NVIDIA's driver is slow to load, so it is loaded only for work that repays that."""

import os
import shutil
from pathlib import Path

import pytest

from support.programs import gput, output_of, run

STAND_IN = "libstand-in-for-nvidia.so"
SHORT = "mip -s 24 20 -i in.nrrd"
# Long rays look like much work, but these miss the volume and end at once.
LONG = "mip -s 640 640 -fr 0 0 9 -at 0 0 0 -up 0 1 0 -ur -1e5 1e5 -vr -1e5 1e5 -step 1e-4"


@pytest.fixture(autouse=True)
def _both_drivers(volume, tmp_path, monkeypatch):
    Path("vendors").mkdir()
    installed = Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"))
    shutil.copy(next(installed.glob("pocl*.icd")), "vendors")
    Path("vendors/nvidia.icd").write_text(STAND_IN)
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path / "vendors"))
    monkeypatch.delenv("GPUT_DEVICE", raising=False)


def loads_nvidia(line):
    result = run(line, env={"LD_DEBUG": "libs"})
    output_of(result)
    return STAND_IN in result.stderr


@pytest.mark.parametrize("line", [SHORT, f"{LONG} -i in.nrrd --device cpu"])
def test_driver_is_spared(line):
    assert not loads_nvidia(line)


@pytest.mark.parametrize("line", [f"{LONG} -i in.nrrd", f"{SHORT} --device 0", "devices"])
def test_driver_is_loaded(line):
    assert loads_nvidia(line)


def test_driver_is_kept_when_pocl_is_not_known_to_be_there():
    next(Path("vendors").glob("pocl*")).rename("vendors/other.icd")
    assert loads_nvidia(SHORT)


def test_result_is_the_same_either_way():
    assert gput(SHORT) == gput(f"{SHORT} --device 0")
