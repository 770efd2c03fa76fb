"""The examples in the README, the recipes, the man pages and examples/ all run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import dicom
from support.arrays import load
from support.programs import BINARY, ROOT, environment, gput, tool
from support.samples import small_volume

# A block with one of these commands sets a machine up, and is left to scripts/check-install.
SET_UP = re.compile(
    r"(^|&& )\s*(sudo )?(scripts/|(git|apt|apt-get|cmake|cpack|ctest|pip) )", re.MULTILINE
)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/recipes/*.md"))]
PREVIEWS = "mip -s 24 16 -i scans/*.nrrd then quantize"


@pytest.fixture(autouse=True)
def _like_a_checkout(_empty_working_folder, monkeypatch):
    """A folder with the sample data, the built gput, and stand-ins for a user's own files."""
    for folder in ("data", "examples"):
        shutil.copytree(ROOT / folder, folder)
    for folder in ("build", "scans"):
        Path(folder).mkdir()
    Path("build/gput").symlink_to(BINARY)
    Path("build/unu").symlink_to(shutil.which("teem-unu"))
    for folder in (Path(sys.executable).parent, Path("build").resolve()):
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    for name in ("scan", "ct", "scans/a", "scans/b", "scans/c d"):
        small_volume().save(f"{name}.nrrd")
    shutil.copy("data/colors.png", "photo.png")


def shell(script, env=None):
    words = ["bash", "-euo", "pipefail", "-c", script]
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "errors": "replace"}
    return subprocess.run(words, env=environment(env), timeout=600, **options)


def assert_runs(script, env=None):
    result = shell(script, env)
    assert result.returncode == 0, f"{script}\n{result.stderr}"
    # unu can fail with status 0, so look for what the example says it writes.
    for name in re.findall(r"""-o ['"]?([^\s'"]+)""", script):
        pattern = re.sub(r"\$?\{\w+\}|\$\w+", "*", name)
        pattern += "*" if "dice " in script else ""
        assert name == "-" or list(Path().glob(pattern)), f"{script}\nwrote no {name}"


@pytest.mark.usefixtures("compiles_nothing")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_shell_blocks_run_in_order(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    runnable = [block for block in blocks if not SET_UP.search(block)]
    assert runnable
    if "dicom" in "".join(runnable):
        data = small_volume().data
        dicom.save("dicom", series := dicom.slices(data))
        dicom.segmentation(series, data[None] > 1000, [("lesion", (255, 0, 0))]).save_as(
            "dicom.seg"
        )
    for block in runnable:
        assert_runs(block)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_blocks_run_in_order(page):
    text = (ROOT / page).read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    tool(sys.executable, "".join(blocks).encode(), env={"PYTHONPATH": ROOT / "python"})


@pytest.mark.usefixtures("compiles_nothing")
@pytest.mark.parametrize("page", sorted(ROOT.glob("man/*.1")), ids=lambda page: page.stem)
def test_man_page_examples_run(page):
    text = tool(f"mandoc -T ascii '{page}'").decode()
    lines = re.findall(r"^ +\$ (.*)", text, re.MULTILINE)
    assert lines
    for line in lines:
        assert_runs(line)


def assert_previews_are_right():
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.png", "b.png", "c d.png"]
    gput("mip -s 24 16 -i scan.nrrd then quantize -o alone.png")
    for path in Path("out").iterdir():
        assert (load(path).data == load("alone.png").data).all()


def test_parallel_script_covers_the_batch(device):
    devices = f"{device['index']},{device['index']}"
    assert_runs(f"examples/parallel.sh {devices} {PREVIEWS} -o 'out/{{stem}}.png'")
    assert_previews_are_right()


def test_parallel_script_reports_a_bad_file(device):
    Path("scans/bad.nrrd").write_text("not a NRRD")
    devices = f"{device['index']},{device['index']}"
    result = shell(f"examples/parallel.sh {devices} {PREVIEWS} -o 'out/{{stem}}.png'")
    assert result.returncode == 1
    assert "bad.nrrd" in result.stderr
    assert_previews_are_right()


def slurm_task(device, number, last, count):
    settings = {"ID": number, "MAX": last, "COUNT": count}
    variables = {f"SLURM_ARRAY_TASK_{name}": value for name, value in settings.items()}
    script = f"examples/slurm.sh {PREVIEWS} -o 'out/{{stem}}.png'"
    return shell(script, variables | {"GPUT_DEVICE": device["index"]})


def test_slurm_tasks_share_the_batch(device):
    assert slurm_task(device, 1, last=1, count=2).returncode == 0
    assert [path.name for path in Path("out").iterdir()] == ["b.png"]
    assert slurm_task(device, 0, last=1, count=2).returncode == 0
    assert_previews_are_right()


def test_slurm_script_refuses_an_array_that_would_leave_files_out(device):
    result = slurm_task(device, 1, last=2, count=2)
    assert result.returncode == 2
    assert "from 0" in result.stderr
