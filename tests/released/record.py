"""Records the outcome of each script that has none yet.

Usage: record.py BINARY, a build of the release that first promised those scripts.
"""

import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support.released import FOLDER, outcome, read_scripts

records = FOLDER / "outcomes.jsonl"
known = {json.loads(line)["script"]: line for line in records.read_text().splitlines()}
for script in read_scripts():
    if script not in known:
        with tempfile.TemporaryDirectory() as folder:
            found = outcome(script, Path(sys.argv[1]).resolve(), Path(folder))
        known[script] = json.dumps({"script": script, **found}, ensure_ascii=False)
records.write_text("".join(f"{known[script]}\n" for script in read_scripts()))
