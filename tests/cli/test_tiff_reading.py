"""TIFF files, most of them written by tifffile, read as tifffile reads them."""

from pathlib import Path

import numpy as np
import pytest
import SimpleITK
import tifffile

from support.arrays import TYPES, decode, load, numbers
from support.compare import assert_close, assert_samples, files_in
from support.other_formats import assert_as_tifffile, units_of
from support.programs import FAILURE, IS_SANITIZED, apply, gput, output_of, refusal, report, run
from support.samples import blobs, noise

GREY = {"photometric": "minisblack", "metadata": None}


def read(path):
    result = run(f"save -i {path}")
    array = decode(output_of(result))
    assert_as_tifffile(array, path)
    assert result.stderr == ""
    return array


def read_all(paths):
    gput(f"save -i {' '.join(paths)} -o '{{stem}}.nrrd'")
    for path in paths:
        assert_as_tifffile(load(Path(path).with_suffix(".nrrd")), path)


def spacings_of(array):
    return numbers(array.fields.get("spacings", ""))


def overwrite_tags(path, **values):
    with tifffile.TiffFile(path, mode="r+") as tiff:
        for name, value in values.items():
            tiff.pages[0].tags[name].overwrite(value)


@pytest.mark.parametrize("file", [{}, {"byteorder": ">", "bigtiff": True}], ids=str)
@pytest.mark.parametrize("pieces", [{}, {"rowsperstrip": 7}, {"tile": (16, 32)}], ids=str)
@pytest.mark.parametrize("compression", [None, "zlib", "lzw", "packbits", "zstd", "lzma"])
def test_every_type_in_every_storage(compression, pieces, file):
    dtypes = [*TYPES, "float16"]
    for dtype in dtypes:
        data = noise((3, 37, 45), dtype)
        predictor = compression in ("lzw", "zstd") and data.itemsize < 8 and not file
        tifffile.imwrite(
            f"{dtype}.tif",
            data,
            compression=compression,
            predictor=predictor,
            **GREY,
            **pieces,
            **file,
        )
    read_all([f"{dtype}.tif" for dtype in dtypes])


@pytest.mark.parametrize(
    "pieces", [{}, {"compression": "lzw", "rowsperstrip": 5}, {"tile": (16, 16)}], ids=str
)
def test_samples_of_a_pixel_together_and_in_planes(pieces):
    paths = []
    for samples, photometric in [(2, "minisblack"), (3, "rgb"), (4, "rgb"), (5, "minisblack")]:
        for planes, shape in [("contig", (2, 21, 19, samples)), ("separate", (2, samples, 21, 19))]:
            paths.append(f"{samples}{planes}.tif")
            options = {"photometric": photometric, "planarconfig": planes, "metadata": None}
            tifffile.imwrite(paths[-1], noise(shape, "uint16"), **options, **pieces)
    read_all(paths)
    assert load("3separate.nrrd").fields["kinds"] == "domain domain RGB-color domain"


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("compression", ["zlib", "lzw"])
def test_predictors_in_pixels_of_several_samples(compression, byte_order):
    dtypes = ["uint8", "int16", "uint32", "float32", "float64"]
    for dtype in dtypes:
        options = {"compression": compression, "predictor": True, "byteorder": byte_order}
        tifffile.imwrite(f"{dtype}.tif", noise((21, 19, 3), dtype), photometric="rgb", **options)
    read_all([f"{dtype}.tif" for dtype in dtypes])


def test_planes_of_colour_make_a_png():
    data = noise((3, 21, 19), "uint8")
    tifffile.imwrite("a.tif", data, photometric="rgb", planarconfig="separate")
    gput("save -i a.tif -o a.png")
    assert_samples(load("a.png").data, data.transpose(0, 2, 1))


@pytest.mark.parametrize("options", [{}, {"tile": (16, 16)}, {"compression": "packbits"}], ids=str)
def test_single_bits(options):
    tifffile.imwrite("a.tif", noise((2, 21, 19), "uint8") > 99, **GREY, **options)
    read("a.tif")


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("bits", [2, 4, 10, 12, 14, 20])
def test_packed_samples(bits, byte_order):
    values = noise((5, 7), "uint32") >> (32 - bits)
    each_bit = values[..., None] >> np.arange(bits - 1, -1, -1) & 1
    packed = np.packbits(each_bit.reshape(5, -1).astype(bool), axis=1)
    tifffile.imwrite("a.tif", packed, byteorder=byte_order, **GREY)
    overwrite_tags("a.tif", ImageWidth=7, BitsPerSample=bits)
    assert_samples(apply("save -i a.tif").data, values.T.astype(np.min_scalar_type(2**bits - 1)))


@pytest.mark.parametrize("compression", ["jpeg", "webp", "lerc"])
def test_codecs_for_pictures(compression):
    data = (blobs((45, 50, 3)) / 12).astype("uint8")
    tifffile.imwrite("a.tif", data, photometric="rgb", compression=compression, tile=(32, 32))
    array = apply("save -i a.tif")
    assert_samples(array.data, tifffile.imread("a.tif").T, absolute=2)
    assert array.fields["kinds"] == "RGB-color domain domain"
    assert report("head a.tif")["files"][0]["encoding"] == compression


def test_large_stack_from_a_file_and_a_pipe_in_little_memory():
    data = noise((37, 300, 401), "uint16") // 64
    for options in ({"compression": "zlib", "rowsperstrip": 64}, {}):
        tifffile.imwrite("a.tif", data, **options)
        assert_samples(apply("copy --memory 300K -i a.tif").data, data.T)
        assert_samples(apply("save", Path("a.tif").read_bytes()).data, data.T)


@pytest.mark.parametrize(
    ("compression", "planes"),
    [
        ("zlib", "separate"),
        ("lzw", "contig"),
        ("packbits", "contig"),
        ("lerc", "contig"),
        ("jpeg", "contig"),
    ],
)
def test_strip_that_is_decoded_row_by_row_gives_the_same_samples(compression, planes):
    data = np.resize(np.repeat(noise(997, "uint8"), 50), (2, 2000, 1700, 3))
    data = np.moveaxis(data, 3, 1) if planes == "separate" else data
    options = {"photometric": "rgb", "planarconfig": planes, "rowsperstrip": 2000}
    tifffile.imwrite("a.tif", data, compression=compression, **options)
    array = apply("save -i a.tif --memory 16M")
    assert np.array_equal(array.data, apply("save -i a.tif").data)
    assert compression == "jpeg" or np.array_equal(array.data, data.T)


def test_huge_strip_is_not_held_whole():
    data = np.resize(noise(9973, "uint16"), (9000, 8000))
    tifffile.imwrite("a.tif", data, compression="zstd", rowsperstrip=9000)
    gput("save -i a.tif --memory 16M -o a.npy", under=["time", "-f", "%M", "-o", "peak.txt"])
    assert np.array_equal(np.load("a.npy", mmap_mode="r"), data)
    assert IS_SANITIZED or int(Path("peak.txt").read_text()) < 60_000


@pytest.mark.parametrize(
    ("shape", "axes", "kinds"),
    [
        ((1, 6, 7), None, "domain domain domain"),
        ((5, 6, 7, 1), None, "list domain domain domain"),
        ((2, 5, 6, 7), None, "domain domain domain list"),
        ((2, 5, 2, 6, 7), "TZCYX", "domain domain list domain time"),
        ((5, 6, 7, 2), "ZYXC", "list domain domain domain"),
    ],
)
@pytest.mark.parametrize("truncate", [False, True])
def test_shape_that_tifffile_records(shape, axes, kinds, truncate):
    data = noise(shape, "uint8")
    metadata = {"axes": axes} if axes else {}
    tifffile.imwrite("a.tif", data, photometric="minisblack", metadata=metadata, truncate=truncate)
    array = apply("save -i a.tif")
    assert_samples(array.data, data.T)
    assert array.fields["kinds"] == kinds


def test_pages_appended_one_by_one_are_a_stack():
    data = noise((4, 6, 7), "uint8")
    for page in data:
        tifffile.imwrite("a.tif", page, append=True)
    assert_samples(apply("save -i a.tif").data, data.T)


def test_thumbnails_and_pyramids_are_passed_over():
    data = noise((2, 32, 48), "uint8")
    with tifffile.TiffWriter("a.tif") as tiff:
        for page in data:
            tiff.write(page, subifds=1, **GREY)
            tiff.write(page[::2, ::2], subfiletype=1, **GREY)
            tiff.write(page[::8, ::8], subfiletype=1, **GREY)
    assert_samples(apply("save -i a.tif").data, data.T)


@pytest.mark.parametrize(
    ("resolution", "unit", "expected"),
    [((2500, 2000), "CENTIMETER", [0.0004, 0.0005]), ((72, 72), "INCH", []), ((1, 1), "NONE", [])],
)
def test_resolution_of_a_plain_file(resolution, unit, expected):
    tifffile.imwrite("a.tif", noise((6, 7), "uint8"), resolution=resolution, resolutionunit=unit)
    array = read("a.tif")
    assert (list(spacings_of(array)), units_of(array)) == (expected, ["cm"] * len(expected))


def test_pixel_size_from_simpleitk_is_in_millimetres():
    image = SimpleITK.GetImageFromArray(noise((6, 7), "uint8"))
    image.SetSpacing([0.5, 0.25])
    SimpleITK.WriteImage(image, "a.tif")
    array = read("a.tif")
    assert (list(spacings_of(array)), units_of(array)) == ([0.5, 0.25], ["mm", "mm"])


def test_stack_with_no_distance_between_slices_renders_with_cubic_voxels():
    data = blobs((14, 18, 21)).astype("uint16")
    tifffile.imwrite("a.tif", data, resolution=(2**14, 2**14), resolutionunit="CENTIMETER")
    tifffile.imwrite("plain.tif", data)
    assert_close(
        *(apply(f"mip -s 20 20 -i {name}").data for name in ("a.tif", "plain.tif")), absolute=0.1
    )


@pytest.mark.parametrize(
    "options", [{}, {"truncate": True, "byteorder": ">"}, {"compression": "zlib"}], ids=str
)
@pytest.mark.parametrize("axes", ["ZYX", "CYX", "TYX", "TZCYX", "ZYXS", "ZCYXS"])
def test_imagej_hyperstacks(axes, options):
    sizes = {"T": 2, "Z": 5, "C": 3, "Y": 6, "X": 7, "S": 3}
    data = noise([sizes[letter] for letter in axes], "uint8" if "S" in axes else "uint16")
    metadata = {"axes": axes, "spacing": 1.5, "unit": "\\u00B5m", "finterval": 0.25}
    tifffile.imwrite(
        "a.tif", data, imagej=True, resolution=(1 / 0.3, 2), metadata=metadata, **options
    )
    array = read("a.tif")
    scales = {"X": (0.3, "um"), "Y": (0.5, "um"), "Z": (1.5, "um"), "T": (0.25, "s")}
    steps, units = zip(*(scales.get(letter, (np.nan, "")) for letter in axes[::-1]), strict=True)
    assert_close(spacings_of(array), steps)
    assert units_of(array) == list(units)


def with_imagej_lines(lines, data=None, **options):
    data = noise((4, 6, 7), "uint16") if data is None else data
    description = "\n".join(["ImageJ=1.54f", *lines.split(), ""])
    tifffile.imwrite("a.tif", data, description=description, **GREY, **options)
    return data


def test_imagej_units_origin_and_step_of_one():
    with_imagej_lines(
        "images=4 unit=nm zunit=micron xorigin=3", resolution=(0.02, 0.02), resolutionunit=1
    )
    array = apply("save -i a.tif")
    assert (list(spacings_of(array)), units_of(array)) == ([50, 50, 1000], ["nm"] * 3)
    assert numbers(array.fields["axis mins"])[0] == -150


def test_imagej_signed_shorts_and_other_calibrations():
    data = with_imagej_lines("images=4 slices=4 cf=0 c0=-32768.0 c1=1.0")
    assert_samples(apply("save -i a.tif").data, (data.T.astype(int) - 32768).astype("int16"))
    with_imagej_lines("images=4 slices=4 cf=0 c0=-1024 c1=2")
    assert_samples(apply("save -i a.tif").data, 2 * data.T.astype("float32") - 1024)


def test_imagej_description_of_fewer_planes_cuts_nothing_short():
    data = with_imagej_lines("images=2 channels=2")
    result = run("save -i a.tif")
    assert_samples(decode(result.stdout).data, data.T)
    assert "does not fit" in result.stderr


@pytest.mark.parametrize("options", [{}, {"compression": "zlib"}], ids=str)
@pytest.mark.parametrize(("count", "cause"), [(900, "900 planes"), (10**12, "limit")])
def test_imagej_description_of_more_planes_is_refused(count, cause, options):
    with_imagej_lines(f"images={count} slices={count}", noise((6, 7), "uint16"), **options)
    assert cause in refusal(FAILURE, "save -i a.tif")


def test_imagej_count_of_images_outranks_dimensions_that_fall_short():
    data = with_imagej_lines("images=4 channels=2")
    assert_samples(apply("save -i a.tif").data, data.T)


def test_several_arrays_with_one_directory_each_are_refused():
    for _ in range(3):
        tifffile.imwrite("a.tif", noise((2, 6, 7), "uint8"), truncate=True, append=True)
    assert "several arrays" in refusal(FAILURE, "save -i a.tif")


def test_imagej_description_from_bio_formats_states_no_distance_between_slices():
    with_imagej_lines("images=4 slices=4", resolution=(2500, 2500), resolutionunit="CENTIMETER")
    assert_close(spacings_of(read("a.tif")), [0.0004, 0.0004, np.nan])


def test_full_pictures_in_subdirectories_are_refused():
    with tifffile.TiffWriter("a.tif") as tiff:
        tiff.write(noise((6, 7), "uint8"), subifds=1, **GREY)
        tiff.write(noise((6, 7), "uint8"), **GREY)
    assert "SubIFDs" in refusal(FAILURE, "save -i a.tif")


def test_metamorph_stack_has_one_directory():
    data = noise((3, 6, 7), "uint16")
    tifffile.imwrite("a.tif", data[0], extratags=[(33629, 5, 3, [1] * 6)], **GREY)
    Path("a.tif").write_bytes(Path("a.tif").read_bytes() + data[1:].tobytes())
    assert_samples(apply("save -i a.tif").data, data.T)


@pytest.mark.parametrize(
    ("dtype", "options", "tags", "cause"),
    [
        ("complex64", {}, {}, "complex"),
        ("uint8", {"volumetric": True, "tile": (2, 16, 16)}, {}, "ImageDepth"),
        ("uint8", {"extratags": [(34412, 1, 8, bytes(8))]}, {}, "Zeiss LSM"),
        ("uint8", {"compression": "jpeg2000"}, {}, "compression 34712"),
        ("int16", {}, {"BitsPerSample": 12}, "12-bit signed"),
        ("uint8", {}, {"ImageWidth": 60000}, "truncated"),
        ("uint8", {"compression": "lzw"}, {"ImageWidth": 2**31}, "limit"),
        ("uint8", {"compression": "lzw"}, {"ImageLength": 10**6}, "never written"),
    ],
)
def test_refusal_names_its_cause(dtype, options, tags, cause):
    shape = (2, 16, 16) if "volumetric" in options else (16, 16)
    tifffile.imwrite("a.tif", np.ones(shape, dtype), **GREY, **options)
    if tags:
        overwrite_tags("a.tif", **tags)
    assert cause in refusal(FAILURE, "save -i a.tif")


@pytest.mark.parametrize("second", [np.zeros((6, 8), "uint8"), np.zeros((6, 7), "uint16")])
def test_mixed_pages_make_no_stack(second):
    for page in (np.zeros((6, 7), "uint8"), second):
        tifffile.imwrite("a.tif", page, append=True)
    assert "2 images" in refusal(FAILURE, "save -i a.tif")


def damage(path, is_spared):
    """Overwrites the start of each strip or tile, except where is_spared(page, chunk)."""
    content = bytearray(Path(path).read_bytes())
    with tifffile.TiffFile(path) as tiff:
        for number, page in enumerate(tiff.pages):
            for chunk, start in enumerate(page.dataoffsets):
                if not is_spared(number, chunk):
                    content[start : start + 20] = b"\xff" * 20
    Path(path).write_bytes(content)


@pytest.mark.parametrize("compression", ["zlib", "lzw", "zstd"])
def test_damaged_strip_of_a_small_file_fails_even_a_job_on_another_page(compression):
    tifffile.imwrite("a.tif", noise((5, 60, 70), "uint8") // 9, compression=compression)
    damage("a.tif", lambda page, _: page != 4)
    assert "page 5" in refusal(FAILURE, "slice -a 2 -p 0 -i a.tif -o out.png")


@pytest.mark.parametrize(
    ("axis", "pieces", "is_spared"),
    [
        (2, {}, lambda page, _: page == 20),
        (1, {"rowsperstrip": 8}, lambda _, strip: strip == 2),
        (0, {"tile": (64, 16)}, lambda _, tile: tile % 20 == 1),
    ],
    ids=["z", "y", "x"],
)
def test_slice_decodes_only_its_own_chunks(axis, pieces, is_spared):
    data = noise((30, 250, 320), "uint16") // 64
    tifffile.imwrite("a.tif", data, compression="zstd", **pieces)
    damage("a.tif", is_spared)
    expected = data.T.take(20, axis)
    line = f"slice -a {axis} -p 20"
    assert_samples(apply(f"{line} -i a.tif").data, expected)
    assert_samples(apply(line, Path("a.tif").read_bytes()).data, expected)
    refused = refusal(FAILURE, f"slice -a {axis} -p 0 -i a.tif -o out.nrrd")
    assert "a.tif: page 1: the compressed data is damaged" in refused


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        ("uint8", {"compression": "lzw", "rowsperstrip": 7, "planarconfig": "contig"}),
        ("uint16", {"compression": "lzma", "tile": (16, 32), "planarconfig": "contig"}),
        ("float16", {"compression": "zlib", "tile": (32, 16), "planarconfig": "separate"}),
        ("int16", {"byteorder": ">", "planarconfig": "separate"}),
    ],
    ids=str,
)
def test_chunks_are_read_in_any_order_and_in_part(dtype, options):
    is_planar = options["planarconfig"] == "separate"
    data = noise((6, 3, 50, 70) if is_planar else (6, 50, 70, 3), dtype)
    tifffile.imwrite("a.tif", data, photometric="rgb", **options)
    whole = data.T.astype("float32") if dtype == "float16" else data.T
    for line, expected in [
        ("flip -a 3", whole[..., ::-1]),
        ("permute -p 3 2 1 0", whole.T),
        ("crop -min 1 17 1 1 -max M M-9 M 4", whole[1:, 17:-9, 1:, 1:5]),
    ]:
        assert_samples(apply(f"{line} -i a.tif --memory 512K").data, expected)


def test_pages_may_differ_in_their_chunks():
    data = noise((4, 100, 90), "uint16")
    kinds = [{"rowsperstrip": 7}, {"tile": (16, 32)}, {"rowsperstrip": 30}, {"tile": (48, 16)}]
    for page, pieces in zip(data, kinds, strict=True):
        tifffile.imwrite("a.tif", page, compression="zlib", append=True, **pieces, **GREY)
    assert_samples(apply("flip -a 1 -i a.tif --memory 1M").data, data.T[:, ::-1])


def test_batch_of_chunked_files_reads_ahead_whatever_its_jobs_need():
    data = noise((5, 12, 60, 70), "uint16")
    for number, stack in enumerate(data):
        tifffile.imwrite(f"{number}.tif", stack, compression="zlib")
    names = " ".join(f"{number}.tif" for number in range(5))
    for line, expected in [("copy", data), ("slice -a 2 -p 7", data[:, 7])]:
        gput(f"{line} -i {names} --memory 1M -o '{{stem}}.npy'")
        assert np.array_equal([np.load(f"{number}.npy") for number in range(5)], expected)


@pytest.mark.parametrize(
    "options", [GREY, GREY | {"compression": "lzw"}, {"imagej": True}, {"ome": True}], ids=str
)
def test_file_cut_anywhere_is_read_whole_or_refused(options):
    data = noise((2, 6, 7), "uint8")
    tifffile.imwrite("a.tif", data, **options)
    content = Path("a.tif").read_bytes()
    for length in range(len(content)):
        Path(f"{length}.tif").write_bytes(content[:length])
    listing = "\n".join(f"{length}.tif" for length in range(len(content))).encode()
    assert run("save --files-from - -o 'out/{stem}.nrrd'", listing).returncode == FAILURE
    # Only padding can be cut off.
    assert set(files_in("out").values()) <= {gput("save -i a.tif")}


def test_loop_of_directories_is_refused():
    tifffile.imwrite("a.tif", noise((6, 7), "uint8"), **GREY)
    with tifffile.TiffFile("a.tif") as tiff:
        place = tiff.pages.next_page_offset
    content = Path("a.tif").read_bytes()
    Path("a.tif").write_bytes(content[:place] + content[4:8] + content[place + 4 :])
    assert "damaged" in refusal(FAILURE, "save -i a.tif")
