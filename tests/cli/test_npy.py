"""NumPy's files, whose shape is an array's sizes reversed."""

import io
from pathlib import Path

import numpy as np
import pytest

from support.arrays import TYPES, Nrrd, load
from support.compare import assert_samples, files_in
from support.programs import FAILURE, USAGE, apply, gput, refusal, report, run
from support.samples import noise, small_volume


def npy(data, version=None):
    buffer = io.BytesIO()
    np.lib.format.write_array(buffer, data, version)
    return buffer.getvalue()


def with_header(text):
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text.encode() + bytes(range(6))


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("order", "CF")
def test_every_type_in_both_orders(order, byte_order):
    for dtype in TYPES:
        data = noise((4, 5, 6, 7), dtype)
        np.save(dtype, data.astype(data.dtype.newbyteorder(byte_order), order))
    gput(f"save -i {' '.join(f'{dtype}.npy' for dtype in TYPES)} -o '{{stem}}.nrrd'")
    for dtype in TYPES:
        assert_samples(load(f"{dtype}.nrrd").data, noise((4, 5, 6, 7), dtype).T)


def test_fortran_order_is_the_same_array_to_every_kind_of_command():
    data = noise((30, 40, 50), "uint16")
    np.save("c", data)
    np.save("f", np.asfortranarray(data))
    assert report("head f.npy")["files"][0]["sizes"] == [50, 40, 30]
    gput("diff c.npy f.npy")
    for line in ("filter -i {}", "join -a 0 -i {0} {0} {0} {0} {0}", "shuffle -a 2 -p $P -i {}"):
        line = line.replace("$P", " ".join(map(str, range(29, -1, -1))))
        assert gput(line.format("f.npy")) == gput(line.format("c.npy"))
    assert gput("save --memory 64K", Path("f.npy").read_bytes()) == gput("save -i c.npy")


@pytest.mark.parametrize("byte_order", "<>")
def test_every_half_float_and_bool(byte_order):
    halves = np.arange(65536, dtype="uint16").view("float16")
    assert_samples(
        apply("save", npy(halves.astype(f"{byte_order}f2"))).data, halves.astype("float32")
    )
    assert_samples(apply("save", npy(halves > 1)).data, (halves > 1).astype("uint8"))


@pytest.mark.parametrize(
    "content",
    [
        npy(np.arange(6, dtype="uint8").reshape(2, 3), (2, 0)),
        npy(np.arange(6, dtype="uint8").reshape(2, 3), (3, 0)),
        with_header("{'descr': '|u1', 'fortran_order': False, 'shape': (2L, 3L), }\n"),
        with_header('{"shape":(2,3,),"fortran_order" :False,"descr":"<u1"}'),
    ],
    ids=["version 2", "version 3", "Python 2", "another writer"],
)
def test_spellings_of_the_header(content):
    assert apply("save", content).data.T.tolist() == [[0, 1, 2], [3, 4, 5]]


def test_scalar_is_one_sample():
    assert apply("save", npy(np.array(2.5))).data.tolist() == [2.5]


@pytest.mark.parametrize("options", ["", "-en big"])
@pytest.mark.parametrize("shape", [(9,), (3, 7, 6), (2, 3, 4, 5, 6)])
def test_numpy_reads_what_gput_writes(shape, options):
    for dtype in TYPES:
        Nrrd(noise(shape, dtype)).save(f"{dtype}.nrrd")
    result = run(f"save -i {' '.join(f'{t}.nrrd' for t in TYPES)} {options} -o '{{stem}}.npy'")
    assert (result.returncode, result.stderr) == (0, "")
    for dtype in TYPES:
        data = np.load(f"{dtype}.npy", mmap_mode="r")
        assert (data.dtype.name, data.flags.c_contiguous, data.offset % 64) == (dtype, True, 0)
        assert np.array_equal(data, noise(shape, dtype).T)


def test_encodings_are_refused():
    assert "-e raw" in refusal(USAGE, "save -e gzip -o b.npy", small_volume())


def test_second_array_in_the_file_gets_a_warning():
    assert "ignored" in run("save", 2 * npy(np.zeros(3))).stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (npy(np.zeros(3, "complex64")), "complex"),
        (npy(np.zeros(3, [("shape", "u1")])), "structured"),
        (npy(np.array([{}])), "pickled"),
        (npy(np.array(["text"])), '"U4"'),
        (npy(np.zeros((3, 0))), "empty"),
        (npy(np.zeros(17 * [1])), "16 axes"),
        (npy(np.zeros(9))[:-1], "too short"),
        (npy(np.zeros(9))[:50], "ends within"),
        (b"\x93NUMPY\2\0\xff\xff\xff\x7f", "limit"),
        (
            with_header("{'descr': 'u1', 'fortran_order': False, 'shape': (999999, 999999)}"),
            "short",
        ),
        (with_header("{'descr': 'u1', 'shape': (6,)}"), "fortran_order"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_its_cause(content, cause):
    Path("a.npy").write_bytes(content)
    assert cause in refusal(FAILURE, "save -i a.npy -o out.npy")
    assert list(files_in()) == ["a.npy"]
