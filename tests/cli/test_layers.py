"""The check of who may include whom catches what it should."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support.programs import ROOT


def objections():
    result = subprocess.run([ROOT / "scripts/check-layers", "."], capture_output=True, text=True)
    assert (result.returncode != 0) == bool(result.stderr)
    return result.stderr


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("src/ops/a.cpp", "io/reader.h"),
        ("src/ops/a.cpp", "engine/plan.h"),
        ("src/cmds/parsing/a.h", "gpu/device.h"),
        ("src/engine/a.cpp", "base/../io/reader.h"),
        ("src/other/a.cpp", "array/box.h"),
    ],
)
def test_stray_include_is_named(file, header):
    for folder in ("src", "kernels", "docs"):
        shutil.copytree(ROOT / folder, folder)
    assert objections() == ""
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(f'#include "{header}"\n')
    assert "/".join(Path(file).parts[:2]) in objections()


@pytest.mark.parametrize(
    ("line", "is_refused"),
    [
        ("if (asUnu) return;", True),
        ("#if SUMS_AS_UNU", True),
        ("bool unuMode;", True),
        ("dropUnused(names);  // not asUnu", False),
    ],
)
def test_unus_mode_is_named_only_in_its_folder(line, is_refused):
    for folder in ("src/ops/pointwise", "src/unu", "kernels/pointwise"):
        Path(folder).mkdir(parents=True)
    shutil.copytree(ROOT / "docs", "docs")
    Path("src/unu/a.cpp").write_text(line)
    assert objections() == ""
    Path("src/ops/a.cpp").write_text(line)
    assert ("src/ops/a.cpp:1" in objections()) == is_refused
