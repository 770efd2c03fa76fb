"""Scripts written against a release, and files that it wrote, keep working."""

import json

import pytest

from support.programs import BINARY
from support.released import FOLDER, outcome, read_scripts

RECORDS = [json.loads(line) for line in (FOLDER / "outcomes.jsonl").read_text().splitlines()]


def without_additions(found, promised):
    """A later release may add JSON keys and header fields."""
    if isinstance(found, dict) and isinstance(promised, dict):
        return {
            key: without_additions(found[key], promised[key]) for key in promised if key in found
        }
    if isinstance(found, list) and isinstance(promised, list) and len(found) == len(promised):
        return [without_additions(*pair) for pair in zip(found, promised, strict=True)]
    return found


def test_every_script_has_been_recorded():
    assert [record["script"] for record in RECORDS] == read_scripts()


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["script"][:70])
def test_script_has_its_released_outcome(record, tmp_path):
    found = outcome(record["script"], BINARY, tmp_path)
    assert found["status"] == record["status"]
    assert without_additions(found["output"], record["output"]) == record["output"]
    assert list(found["files"]) == list(record["files"])
    assert without_additions(found["files"], record["files"]) == record["files"]
