"""Chains whose steps need halos and second passes, and arrays beyond the usual limits."""

import re

import numpy as np
import pytest

from support.arrays import Nrrd
from support.compare import assert_samples, files_in
from support.programs import FAILURE, apply, gput, in_least_memory, piped, refusal, report
from support.samples import noise

CHAINS = [
    "filter -k median:3 then mip -s 24 20 --azimuth 30 then quantize -max 0.1%",
    "filter -k gauss:1.5 -b wrap then filter -k max:5 then filter -b mirror",
    "filter -b mirror then quantize -min 2% -max 2%",
    "quantize then filter then quantize -blind8 false",
    "crop -min 1 2 3 -max M-1 M M-2 then resample -s x0.5 = x2 then project -a 2 -m max",
    "resample -s = = 5 -b wrap then filter -k median:3 then slice -a 2 -p M",
    "project -a 0 -m max then filter then quantize then sepia -f png",
    "copy -t float then 2op x - - then 1op sqrt then project -a 2 -m sum",
    "filter then 2op - in.nrrd - -t float then 1op abs",
    "mip -s 24 20 then resample -s x2 x2 -e gzip",
]


@pytest.mark.parametrize("chain", CHAINS)
def test_chain_equals_pipe_whole_and_in_slabs(chain, volume):
    expected = piped(chain, volume)
    assert gput(chain, volume) == expected
    assert in_least_memory(chain, volume)[0] == expected


def test_global_options_may_stand_in_any_command(volume):
    expected = gput("filter then copy then quantize -e gzip", volume)
    gput("filter -e gzip -i in.nrrd then copy --memory 1M then quantize -o out.nrrd")
    assert files_in()["out.nrrd"] == expected


def test_whole_chain_is_checked_before_any_sample_is_read(volume):
    header_only = volume.encode().partition(b"\n\n")[0] + b"\n\n"
    assert "axis" in refusal(FAILURE, "filter then mip then slice -a 2 -p 0", header_only)


@pytest.mark.parametrize("line", ["filter -k gauss:1.5", "mip -s 40 30 --azimuth 30 -m mean"])
def test_every_budget_gives_the_same_bytes(line, other_traversal):
    Nrrd(noise((40, 30, 131), "uint16")).save("in.nrrd")
    expected = gput(f"{line} -i in.nrrd")
    assert gput(f"{line} -i in.nrrd --memory 1G") == expected
    for size, env in (("150K", None), ("0.3M", None), ("200K", other_traversal)):
        assert in_least_memory(f"{line} -i in.nrrd", size=size, env=env)[0] == expected


@pytest.mark.parametrize("source", ["in.nrrd", "-"])
def test_slab_larger_than_the_staging_blocks_arrives_whole(source):
    array = Nrrd(noise((1021, 1031, 9), "uint16")).save("in.nrrd")
    result = apply(f"copy -i {source}", array, env={"GPUT_TRAVERSAL": "gpu"})
    assert_samples(result.data, array.data)


def test_too_small_a_budget_names_one_that_suffices():
    array = Nrrd(noise((300, 200, 12), "uint16"))
    message = refusal(FAILURE, "filter -k gauss:1.5", array, env={"GPUT_MEMORY": "48K"})
    size = re.search(r"--memory (\S+) or more", message)[1]
    slabbed = gput(f"filter -k gauss:1.5 --memory {size}", array, env={"GPUT_MEMORY": "48K"})
    assert slabbed == gput("filter -k gauss:1.5", array)


def save_sparse(path, depth, last_row):
    """A ushort volume of 1024 x 1024 x depth, zero but for its last row, that takes no disk."""
    with open(path, "wb") as file:
        header = f"type: ushort\ndimension: 3\nsizes: 1024 1024 {depth}\nendian: little"
        file.write(f"NRRD0001\n{header}\nencoding: raw\n\n".encode())
        file.seek(2 * 1024 * (1024 * depth - 1), 1)
        file.write(last_row.astype("<u2").tobytes())


@pytest.mark.parametrize(
    "line", ["slice -a 2 -p M", "crop -min 0 M-1 M-1 -max M M M", "slice -a 1 2 -p M M"]
)
def test_crop_and_slice_read_only_their_part_of_a_terabyte(line):
    row = noise((1024,), "uint16")
    save_sparse("huge.nrrd", 500_000, row)
    result = apply(f"{line} -i huge.nrrd").data.ravel(order="F")
    assert_samples(result[-1024:], row)
    assert not result[:-1024].any()


def test_array_may_exceed_the_largest_allocation():
    row = noise((1024,), "uint16")
    save_sparse("large.nrrd", 140, row)
    # This makes PoCL's largest allocation 256 MiB.
    found = report("minmax large.nrrd --memory 2G", env={"POCL_MEMORY_LIMIT": "1"})
    assert found["files"][0]["max"] == np.max(row)
