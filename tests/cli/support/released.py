"""Running the scripts in tests/released, and describing all that a caller could see of them."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path

from support.arrays import decode
from support.programs import HANG_SECONDS, ROOT, environment

FOLDER = ROOT / "tests/released"

# These describe the machine or give a message, so only their kinds of value are promised.
_VARYING = {"devices", "device", "results", "error"}


def read_scripts():
    lines = (FOLDER / "scripts.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _kinds(value):
    if isinstance(value, dict):
        return {key: _kinds(item) for key, item in value.items()}
    return [_kinds(value[0])] if isinstance(value, list) else type(value).__name__


def _steady(value):
    if isinstance(value, dict):
        return {key: (_kinds if key in _VARYING else _steady)(item) for key, item in value.items()}
    return [_steady(item) for item in value] if isinstance(value, list) else value


def _describe(content, folder):
    """Samples rather than bytes, since another version of a compressor may pack them otherwise."""
    if not content.startswith((b"NRRD", b"\x89PNG")) or content.endswith(b"# text\n"):
        text = content.decode()
        if not text.startswith("{"):
            return text
        return [_steady(json.loads(part)) for part in text.replace("}\n{", "}\0{").split("\0")]
    array = decode(content, folder)
    samples = hashlib.sha256(array.data.tobytes(order="F")).hexdigest()[:16]
    summary = f"{content[1:4].decode()} {array.data.dtype} {array.data.shape} {samples}"
    return {"array": summary, **array.fields, **array.key_values}


def outcome(script, binary, folder):
    """The exit status, standard output and new files of a script that runs in an empty folder."""
    (folder / "bin").mkdir()
    (folder / "bin/gput").symlink_to(binary)
    work = Path(shutil.copytree(FOLDER / "inputs", folder / "work"))
    shutil.copytree(FOLDER / "written", work / "written")
    before = set(work.rglob("*"))
    # The locale decides the order of a glob.
    env = environment({"LC_ALL": "C.UTF-8"})
    env["PATH"] = f"{folder / 'bin'}:{env['PATH']}"
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", script],
        input=b"",
        capture_output=True,
        cwd=work,
        env=env,
        timeout=HANG_SECONDS,
    )
    files = {
        str(path.relative_to(work)): path.suffix in (".nrrd", ".nhdr", ".png")
        and _describe(path.read_bytes(), path.parent)
        for path in sorted(set(work.rglob("*")) - before)
        if path.is_file()
    }
    return {"status": result.returncode, "output": _describe(result.stdout, work), "files": files}
