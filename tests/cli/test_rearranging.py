"""What permute, swap, flip, pad, join and dice do besides what the differential test covers."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, decode, save_png
from support.compare import GEOMETRY, assert_fields, assert_samples, files_in
from support.machine import after
from support.programs import FAILURE, USAGE, apply, gput, output_of, refusal, run, tool, unu_read
from support.samples import in_space, noise


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
def test_every_order_of_long_axes(dtype, traversals):
    array = Nrrd(noise((131, 17, 70), dtype))
    for order, env in itertools.product(itertools.permutations(range(3)), traversals):
        result = apply("permute -p {} {} {}".format(*order), array, env=env)
        assert_samples(result.data, array.data.transpose(order))


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
def test_rows_that_start_anywhere_are_reversed(dtype, traversals):
    array = Nrrd(noise((67, 9), dtype))
    for env in traversals:
        assert_samples(apply("flip -a 0", array, env=env).data, array.data[::-1])


def test_sixteen_axes_are_reversed():
    array = Nrrd(noise((2,) * 16, "uint8"))
    line = f"permute -p {' '.join(map(str, range(15, -1, -1)))}"
    assert_samples(apply(line, array).data, array.data.T)


def test_bits_of_a_nan_are_kept():
    data = noise((40, 33), "uint32") | 0x7F800001
    result = apply("swap -a 0 1 then flip -a 0", Nrrd(data.view("float32")))
    assert_samples(result.data.view("uint32"), data.T[::-1])


@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (USAGE, "permute -p 0 0 1", "once"),
        (FAILURE, "permute -p 1 0", "3 axes"),
        (FAILURE, "swap -a 0 3", "no axis 3"),
        (FAILURE, "flip -a 3", "no axis 3"),
        (FAILURE, "pad -min 1 0 0 -max M M M", "crop"),
        (USAGE, "pad -min 0 0 0 -max M M M -b weight", "weight"),
        (FAILURE, "pad -min -99999999 -99999999 0 -max M M M", "limit"),
        (USAGE, "join -a 0", "-i"),
        (FAILURE, "join -a 4 -i in.nrrd in.nrrd", "up to 3"),
        (FAILURE, "join -a 0 -i in.nrrd short.nrrd", "short.nrrd is 21x18x5"),
        (FAILURE, "join -a 2 -i in.nrrd float.nrrd", "float.nrrd has float"),
        (FAILURE, "join -a 2 --files-from empty.txt", "names no file"),
        (USAGE, "join -a 2 -i in.nrrd short.nrrd -o 'out/{stem}.nrrd'", "{stem}"),
        (USAGE, "copy then join -a 2 -i in.nrrd short.nrrd", "write -"),
        (USAGE, "dice -a 2", "-o"),
        (USAGE, "dice -a 2 -o out -ff %s.png", "one number"),
        (USAGE, "dice -a 2 -o out -ff %d%n.png", "one number"),
        (USAGE, "dice -a 2 -o out -ff %d.jpg", "-f nrrd"),
        (USAGE, "dice -a 2 -o out then copy", "-o"),
        (FAILURE, "dice -a 2 -l 13 -o out", "14 slices"),
    ],
)
def test_mistake_is_named(status, line, cause, volume):
    Nrrd(volume.data[..., :5]).save("short.nrrd")
    Nrrd(volume.data.astype("float32")).save("float.nrrd")
    Path("empty.txt").write_text("\n")
    before = files_in()
    assert cause in refusal(status, line, volume)
    assert files_in() == before


@pytest.mark.parametrize(
    ("dtype", "shape", "options"),
    [
        ("uint16", (21, 18, 14), "-a 2"),
        ("int16", (21, 18, 14), "-a 0 -s 95"),
        ("uint8", (3, 20, 17, 4), "-a 3"),
        ("uint8", (3, 20, 17, 4), "-a 0"),
        ("float32", (21, 18, 14), "-a 1 -ff n%03d.nhdr"),
        ("uint8", (21, 18, 14), "-a 1 -ff %u.nrrd"),
    ],
)
def test_dice_writes_the_files_of_unu(dtype, shape, options):
    in_space(noise(shape, dtype), kind="RGB-color" if len(shape) == 4 else None).save("in.nrrd")
    Path("theirs").mkdir()
    tool(f"teem-unu dice {options} -i in.nrrd -o theirs/s")
    gput(f"dice {options} -i in.nrrd -o ours/s")
    gput(f"unu dice {options} -i in.nrrd -o unu/s")
    assert files_in("ours").keys() == files_in("unu").keys() == files_in("theirs").keys()
    for name in sorted(name for name in files_in("ours") if not name.endswith(".raw"))[::3]:
        ours, theirs = unu_read(f"ours/{name}"), unu_read(f"theirs/{name}")
        assert_samples(ours.data, theirs.data)
        assert_fields(ours, theirs, (*GEOMETRY, "kinds"))
        with_text = unu_read(f"unu/{name}") if name.endswith(".png") else ours
        assert_fields(with_text, theirs, (*GEOMETRY, "kinds", "content"))


def test_dice_takes_a_format_a_pattern_and_a_pipe(volume):
    gput("dice -a 2 -f nrrd -e gzip -i in.nrrd -o 'out/{stem}-'")
    gput("dice -a 2 -f nrrd -e gzip -o piped/in-", volume)
    assert files_in("out") == files_in("piped")
    assert files_in("out")["in-03.nrrd"] == gput("slice -a 2 -p 3 -e gzip", volume)


def test_dice_will_not_replace_another_input(volume):
    volume.save("s003.nrrd")
    message = refusal(USAGE, "dice -a 2 -f nrrd -i in.nrrd s003.nrrd -o 's{index}'")
    assert "would replace s003.nrrd" in message


@pytest.fixture(scope="module")
def slices(tmp_path_factory):
    """The data of 2000 files, PNG, raw and gzip in turn, and the file that lists them."""
    folder, data = tmp_path_factory.mktemp("slices"), noise((19, 6, 2000), "uint8")
    names = [folder / f"{z}.{'nrrd' if z % 3 else 'png'}" for z in range(data.shape[2])]
    for z, name in enumerate(names):
        if z % 3:
            Nrrd(data[..., z]).save(name, "raw" if z % 3 == 1 else "gzip")
        else:
            save_png(name, data[..., z])
    (folder / "list.txt").write_text("".join(f"{name}\n" for name in names))
    return data, folder / "list.txt"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("-a 2", lambda data: data),
        ("-a 0 -incr --memory 200K", lambda data: np.moveaxis(data, 2, 0)),
        ("-a 0", lambda data: np.concatenate(np.moveaxis(data, 2, 0))),
        ("-a 2 then flip -a 2 --memory 200K", lambda data: data[..., ::-1]),
        ("-a 2 then slice -a 1 -p 0", lambda data: data[:, 0]),
        ("-a 2 then quantize -blind8 false --memory 100K", lambda data: data),
    ],
)
def test_thousands_of_slices_are_joined_with_few_open(line, expected, slices):
    data, listing = slices
    result = apply(f"join --files-from {listing} {line}", under=after("ulimit -n 100"))
    assert_samples(result.data, expected(data))


def test_damaged_slice_is_named_and_nothing_is_written():
    for z in range(9):
        content = Nrrd(noise((40, 30), "uint8", z)).encode("gzip")
        Path(f"{z}.nrrd").write_bytes(content[:-3] if z == 6 else content)
    before = files_in()
    assert "6.nrrd" in refusal(FAILURE, f"join -a 2 -i {' '.join(sorted(before))} -o out.nrrd")
    assert files_in() == before


def test_join_keeps_shared_keys(volume):
    for name in "ab":
        Nrrd(volume.data, volume.fields, {"site": "north", "visit": name}).save(f"{name}.nrrd")
    result = run("join -a 3 -i a.nrrd b.nrrd")
    assert decode(output_of(result)).key_values == {"site": "north"}
    assert result.stderr == ""
