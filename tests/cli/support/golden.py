"""The table of golden cases."""

import csv
from dataclasses import dataclass

from support.programs import ROOT

FOLDER = ROOT / "tests/golden"
INPUTS = FOLDER / "inputs"


@dataclass(frozen=True)
class Case:
    name: str
    input: str
    tolerance: str
    command: str
    source: str

    @property
    def has_specialised_programs(self):
        """Only convolutions and medians have, so only they read GPUT_SPECIALIZE."""
        return "filter" in self.command or "resample" in self.command

    @property
    def input_path(self):
        return INPUTS / self.input

    @property
    def expected_path(self):
        return FOLDER / "expected" / f"{self.name}.nrrd"

    @property
    def limits(self):
        """The tolerance as arguments for assert_close."""
        pairs = (word.split("=") for word in self.tolerance.split() if word != "exact")
        return {name: float(value) for name, value in pairs}


def read_cases():
    lines = (FOLDER / "cases.tsv").read_text().splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return [Case(**row) for row in rows]
