"""Running one shell script with `unu` standing for Teem's program, and then for gput."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

from support.arrays import Nrrd, decode, save_png
from support.compare import assert_fields, assert_samples, files_in
from support.programs import BINARY, HANG_SECONDS, environment
from support.samples import blobs, noise, small_volume


def make_inputs(folder):
    volume = small_volume()
    volume.key_values = {"scanner": "bench 2"}
    volume.save(folder / "v.nrrd")
    Nrrd(blobs((24, 20), 1).astype("float32"), {"spacings": "0.5 2"}).save(folder / "s.nrrd")
    Nrrd((blobs((24, 20), 2) > 900).astype("uint8")).save(folder / "mask.nrrd")
    save_png(folder / "c.png", noise((3, 12, 10), "uint8"))
    (folder / "map.txt").write_text("0 0 0\n255 0 0\n255 255 40\n")
    (folder / "bytes.raw").write_bytes(np.arange(48, dtype=">u2").tobytes())


def run_script(script, program, name="unu"):
    """What a script prints, and the files in its folder afterwards, where `name` is `program`."""
    root = Path(f"{Path(program).name}-as-{name}").resolve()
    (root / "bin").mkdir(parents=True)
    (root / "bin" / name).symlink_to(program)
    make_inputs(root / "work")
    settings = environment({"LC_ALL": "C.UTF-8"})
    settings["PATH"] = f"{root / 'bin'}:{settings['PATH']}"
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script.replace("unu ", f"{name} ")],
        input=b"",
        capture_output=True,
        cwd=root / "work",
        env=settings,
        timeout=HANG_SECONDS,
    )
    assert result.returncode == 0, f"as {name}: {result.stderr.decode(errors='replace')[:2000]}"
    return {"standard output": result.stdout, **files_in(root / "work")}, root / "work"


def _without_annotations(content):
    return re.sub(rb"# NRRD>(content|kinds): .*\n", b"", content)


def assert_script_agrees(script, names=("unu", "gput")):
    """The same files. Under its own name, gput may have other kinds and content."""
    expected, their_folder = run_script(script, shutil.which("teem-unu"))
    for name in names:
        found, folder = run_script(script, BINARY, name)
        assert sorted(found) == sorted(expected)
        for path, content in found.items():
            print(f"as {name}: {path}")
            # In an old version of the header, Teem puts ./ before the name of the data file.
            undotted = expected[path].replace(b"\ndata file: ./", b"\ndata file: ")
            if content in (expected[path], undotted) or path.endswith(".gz"):
                continue
            is_packed = content.startswith(b"\x89PNG") or b"\nencoding: gzip\n" in content
            if name == "unu" and not is_packed:
                assert content == expected[path]
            if not content.startswith((b"NRRD", b"\x89PNG")):
                assert _without_annotations(content) == _without_annotations(expected[path])
                continue
            ours, theirs = decode(content, folder), decode(expected[path], their_folder)
            assert_samples(ours.data, theirs.data)
            free = {"content", "kinds"} if name == "gput" else set()
            assert_fields(ours, theirs, {*ours.fields, *theirs.fields} - free)
            assert ours.key_values == theirs.key_values
