"""OME-TIFF, in one file or in a set."""

from pathlib import Path

import numpy as np
import pytest
import tifffile

from support.arrays import decode, numbers
from support.compare import assert_close, assert_samples
from support.other_formats import assert_as_tifffile, units_of
from support.programs import FAILURE, USAGE, apply, gput, refusal, run
from support.samples import noise

SLICES = noise((3, 6, 7), "uint8")


def ome(body, uuid=None):
    own = "" if uuid is None else f' UUID="urn:uuid:{uuid}"'
    return f'<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"{own}>{body}</OME>'


def image(entries, depth=3, width=7):
    sizes = f'SizeX="{width}" SizeY="6" SizeZ="{depth}" SizeC="1" SizeT="1"'
    return f'<Image><Pixels DimensionOrder="XYZCT" Type="uint8" {sizes}>{entries}</Pixels></Image>'


def entry_in_file(number, z=0):
    uuid = f'<UUID FileName="z{number}.ome.tif">urn:uuid:{number}</UUID>'
    return f'<TiffData FirstZ="{z}">{uuid}</TiffData>'


def write(path, data, description):
    tifffile.imwrite(path, data, description=description, photometric="minisblack", metadata=None)


def write_set(home):
    """One file for each slice. `home` has the XML, or is None when all do."""
    body = image("".join(entry_in_file(z, z) for z in range(3)))
    for z, page in enumerate(SLICES):
        name = f"z{z}.ome.tif"
        pointer = f'<BinaryOnly MetadataFile="{home}"/>'
        write(name, page, ome(body if home in (None, name) else pointer, z))
    Path("set.companion.ome").write_text(ome(body))


@pytest.mark.parametrize("axes", ["ZYX", "TZCYX", "TCZYX", "CTZYX", "ZYXS", "CZSYX"])
def test_orders_of_dimensions_with_their_sizes(axes):
    sizes = {"T": 2, "Z": 5, "C": 4, "Y": 6, "X": 7, "S": 3}
    metadata = {"axes": axes, "PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5, "TimeIncrement": 30}
    metadata |= {"PhysicalSizeZ": 1500, "PhysicalSizeZUnit": "nm", "PhysicalSizeYUnit": "µm"}
    data = noise([sizes[letter] for letter in axes], "uint16")
    photometric = "rgb" if "S" in axes else "minisblack"
    tifffile.imwrite("a.ome.tif", data, photometric=photometric, metadata=metadata)
    array = apply("save -i a.ome.tif")
    assert_as_tifffile(array, "a.ome.tif")
    scales = {"X": (0.25, "um"), "Y": (0.5, "um"), "Z": (1.5, "um"), "T": (30, "s")}
    steps, units = zip(*(scales.get(letter, (np.nan, "")) for letter in axes[::-1]), strict=True)
    assert_close(numbers(array.fields["spacings"]), steps)
    assert units_of(array) == list(units)


@pytest.mark.parametrize(
    ("entries", "order"),
    [
        ("", [0, 1, 2]),
        ("<TiffData/>", [0, 1, 2]),
        ('<TiffData IFD="2"/><TiffData IFD="0" FirstZ="1" PlaneCount="2"/>', [2, 0, 1]),
        (
            '<TiffData><UUID FileName="before renaming.ome.tif">urn:uuid:1</UUID></TiffData>',
            [0, 1, 2],
        ),
    ],
)
@pytest.mark.parametrize("uuid", [None, 1])
def test_planes_are_where_the_xml_puts_them(entries, order, uuid):
    text = ome(image(entries), uuid)
    prefixed = text.replace("<", "<ome:").replace("<ome:/", "</ome:").replace("xmlns", "xmlns:ome")
    for description in (text, prefixed):
        write("a.tif", SLICES, description)
        assert_samples(apply("save -i a.tif").data, SLICES[order].T)


@pytest.mark.parametrize("home", [None, "z0.ome.tif", "set.companion.ome"])
def test_any_file_of_a_set_gives_all_of_it(home):
    write_set(home)
    Path("elsewhere").mkdir()
    for z in range(3):
        assert_samples(apply(f"save -i ../z{z}.ome.tif", cwd="elsewhere").data, SLICES.T)
    assert "z2.ome.tif" in refusal(USAGE, "save -i z1.ome.tif -o z2.ome.tif")
    Path("z2.ome.tif").unlink()
    assert "z2.ome.tif" in refusal(FAILURE, "save -i z1.ome.tif")
    assert "name one of its TIFF files" in refusal(FAILURE, "save -i set.companion.ome")


def test_position_in_a_file_of_its_own_is_read_alone():
    body = "".join(image(entry_in_file(position)) for position in range(2))
    write("z1.ome.tif", SLICES, ome(body, 1))
    assert_samples(apply("save -i z1.ome.tif").data, SLICES.T)


def test_pyramid_gives_its_full_level():
    with tifffile.TiffWriter("a.ome.tif") as tiff:
        tiff.write(
            data := noise((2, 64, 48), "uint8"), subifds=1, tile=(16, 16), metadata={"axes": "CYX"}
        )
        tiff.write(data[:, ::2, ::2], subfiletype=1, tile=(16, 16))
    assert_samples(apply("save -i a.ome.tif").data, data.T)


@pytest.mark.parametrize("stale", [image("<TiffData/>", depth=2), image("<TiffData/>", width=70)])
def test_description_that_is_out_of_date_cuts_nothing_short(stale):
    write("a.tif", SLICES, ome(stale))
    result = run("save -i a.tif")
    assert_samples(decode(result.stdout).data, SLICES.T)
    assert "does not fit" in result.stderr


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        (ome(image("<TiffData/>", depth=5)), "2 of them are in no file"),
        (ome(image("<TiffData/>", depth=10**9)), "limit"),
        (ome(image('<TiffData IFD="0"/>', 1) + image('<TiffData IFD="1"/>', 1)), "2 images"),
        (ome(image("<TiffData/>"))[:-20], "damaged"),
        (ome('<BinaryOnly MetadataFile="../set.ome"/>'), "one folder"),
    ],
    ids=lambda text: text[-12:],
)
def test_refusal_names_its_cause(description, cause):
    write("a.tif", SLICES, description)
    assert cause in refusal(FAILURE, "save -i a.tif")


def test_stem_drops_a_double_suffix():
    write("a.b.OME.tiff", SLICES, ome(image("")))
    gput("save -i a.b.OME.tiff -o 'out/{stem}.nii.gz'")
    gput("save -i out/a.b.nii.gz -o '{stem}.npy'")
    assert_samples(np.load("a.b.npy"), SLICES)
