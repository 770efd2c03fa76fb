"""Any usable driver is found, a broken one is passed over, and NVIDIA's is loaded only for work
that repays its slow start."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from support.compare import assert_samples
from support.machine import STAND_INS, mock_cgroup, pocl_library, register
from support.programs import FAILURE, apply, gput, output_of, refusal, report, run
from support.samples import in_space, noise

pytestmark = pytest.mark.usefixtures("volume")

MISSING = "libstand-in-for-a-removed-driver.so"
BROKEN = STAND_INS / "libbroken_driver.so"
SHORT = "mip -s 24 20 -i in.nrrd"
# Long rays look like much work, but these miss the volume and end at once.
MISSING_RAYS = "mip -fr 0 0 9 -at 0 0 0 -up 0 1 0 -ur -1e5 1e5 -vr -1e5 1e5 -step 1e-4 -i in.nrrd"
LONG = f"{MISSING_RAYS} -s 640 640"


def loads_nvidia(line, env=None, drivers=None, **options):
    drivers = {"nvidia": MISSING, "pocl": pocl_library()} if drivers is None else drivers
    machine = register(**drivers) | (env or {})
    # The first run may try each driver in a process of its own.
    gput(line, env=machine, **options)
    result = run(line, env=machine | {"LD_DEBUG": "libs"}, **options)
    output_of(result)
    return MISSING in result.stderr


@pytest.mark.parametrize("line", [SHORT, f"{LONG} --device cpu"])
def test_driver_is_spared(line):
    assert not loads_nvidia(line)


@pytest.mark.parametrize("line", [LONG, f"{SHORT} --device 0", "devices"])
def test_driver_is_loaded(line):
    assert loads_nvidia(line)


def test_driver_is_kept_when_pocl_is_not_known_to_be_there():
    assert loads_nvidia(SHORT, drivers={"nvidia": MISSING, "other": pocl_library()})


def test_result_is_the_same_either_way():
    env = register(nvidia=MISSING, pocl=pocl_library())
    assert gput(SHORT, env=env) == gput(f"{SHORT} --device 0", env=env)


def test_job_with_one_cpu_goes_to_the_gpu_sooner():
    # About 0.4 s for one core: over the limit for one, and under it for more.
    line = f"{MISSING_RAYS} -s 40 40"
    assert loads_nvidia(line, mock_cgroup({"slurm/job/cpu.max": "100000 100000"}, 2))


@pytest.fixture
def cuda_loader():
    """The environment that gives gput the CUDA toolkit's libOpenCL."""
    folders = [Path(entry, "nvidia/cuda_opencl/lib") for entry in sys.path]
    folder = next((folder for folder in folders if folder.is_dir()), None)
    if folder is None:
        pytest.skip("nvidia-cuda-opencl-cu12 is not installed")
    env = {"LD_LIBRARY_PATH": f"{folder}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":")}
    loaded = run("--version", env=env | {"LD_DEBUG": "libs"}).stderr
    assert f"calling init: {folder}/libOpenCL.so.1" in loaded
    return env


@pytest.mark.parametrize("line", [SHORT, LONG, f"{SHORT} --device cpu"])
@pytest.mark.parametrize(
    "others", [{}, {"nvidia": MISSING}, {"blank": ""}], ids=["alone", "nvidia", "blank"]
)
def test_loader_of_the_cuda_toolkit(line, others, cuda_loader):
    assert gput(line, env=register(pocl=pocl_library(), **others) | cuda_loader) == gput(line)


@pytest.mark.parametrize(("line", "loaded"), [(SHORT, False), (LONG, True)])
def test_driver_in_the_list_of_libraries_is_spared_too(line, loaded, cuda_loader):
    listed = {"OCL_ICD_FILENAMES": f"{pocl_library()}:libnvidia-{MISSING}"}
    assert loads_nvidia(line, cuda_loader | listed, {}) == loaded


def test_driver_in_the_list_of_libraries_that_crashes_is_passed_over(cuda_loader):
    env = register(pocl=pocl_library()) | cuda_loader | {"GPUT_CACHE_DIR": "cache"}
    result = run("devices", env=env | {"OCL_ICD_FILENAMES": BROKEN, "BROKEN_DRIVER": "crash"})
    assert b"cpu, default" in output_of(result)
    assert "OCL_ICD_FILENAMES" in result.stderr


def test_blank_registration_is_no_driver(cuda_loader):
    env = register(pocl="") | cuda_loader
    assert "no OpenCL driver is installed" in refusal(FAILURE, SHORT, env=env)


@pytest.mark.parametrize("pocl", [MISSING, "", BROKEN], ids=["removed", "empty", "no device"])
def test_pocl_that_does_not_work_hides_no_other_driver(pocl):
    env = register(nvidia=pocl_library(), pocl=pocl) | {"BROKEN_DRIVER": "listing"}
    assert gput(SHORT, env=env) == gput(SHORT)


def beside_pocl(fault):
    return register(broken=BROKEN, pocl=pocl_library()) | {"BROKEN_DRIVER": fault}


@pytest.mark.parametrize("fault", ["listing", "describing", "version", "doubles"])
@pytest.mark.parametrize("choice", ["", "--device cpu"])
def test_unfit_gpu_is_passed_over_in_silence(fault, choice):
    line = f"{SHORT} then quantize"
    result = run(f"{line} {choice}", env=beside_pocl(fault))
    assert (output_of(result), result.stderr) == (gput(line), "")
    devices = report("devices", env=beside_pocl(fault))["devices"]
    assert [entry["kind"] for entry in devices if entry["default"]] == ["cpu"]


@pytest.mark.parametrize("fault", ["context", "compiler"])
def test_gpu_that_does_not_start_is_passed_over_with_a_warning(fault):
    result = run(SHORT, env=beside_pocl(fault))
    assert output_of(result) == gput(SHORT)
    assert result.stderr.count("\n") == 1
    assert "passed over Broken" in result.stderr


@pytest.mark.parametrize(("fault", "cause"), [("version", "OpenCL 1.2"), ("context", "code -2")])
def test_gpu_that_was_named_is_not_passed_over(fault, cause):
    assert cause in refusal(FAILURE, f"{SHORT} --device gpu", env=beside_pocl(fault))


def test_compiler_that_runs_out_of_memory_does_not_hang():
    message = refusal(FAILURE, SHORT, env=beside_pocl("memory"))
    assert "out of memory while compiling" in message


def test_driver_that_crashes_is_passed_over():
    # The cache knows a driver by its path.
    env = beside_pocl("crash") | register(broken=Path(shutil.copy(BROKEN, ".")).resolve())
    env["GPUT_CACHE_DIR"] = "cache"
    result = run("devices", env=env)
    assert b"cpu, default" in output_of(result)
    assert "broken.icd" in result.stderr


def test_driver_that_begins_to_crash_costs_one_run_with_a_message():
    env = beside_pocl("listing") | {"GPUT_CACHE_DIR": "cache"}
    gput("devices", env=env)
    env["BROKEN_DRIVER"] = "crash"
    result = run("devices", env=env)
    assert result.returncode == -signal.SIGABRT
    assert "gput: crashed" in result.stderr
    assert b"cpu, default" in gput("devices", env=env)


def test_driver_that_does_not_load_is_named():
    message = refusal(FAILURE, SHORT, env=register(pocl=MISSING))
    assert f"pocl.icd: {MISSING}" in message


@pytest.mark.parametrize(
    "line",
    [
        "copy",
        "quantize -max 1%",
        "filter",
        "resample -s x0.5 x0.5 x0.5",
        "project -a 0 -m max",
        "mip -s 24 20",
    ],
)
def test_device_with_small_work_groups(line):
    array = in_space(noise((150, 40, 24), "uint16"))
    env = register(pocl=pocl_library()) | {"GPUT_TRAVERSAL": "gpu", "POCL_MAX_WORK_GROUP_SIZE": 16}
    assert_samples(apply(line, array, env=env).data, apply(line, array).data)
