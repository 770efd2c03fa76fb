"""Pictures look as they do in Pillow, while their measured values and their classes stay."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

from support.arrays import Nrrd
from support.compare import assert_samples
from support.pictures import is_grey, where
from support.programs import FAILURE, apply, gput, refusal, report, stats
from support.samples import noise
from support.tiff_facts import assert_same_tiff, fixture, pillow_pixels

CLASSES = fixture("59-classes.png")
PICTURE = fixture("59-picture.png")
WHITE_AT_ZERO = ["miniswhite.tif", "59-white-is-zero.tif"]


def indices_of(path):
    with Image.open(path) as image:
        assert image.mode == "P"
        return np.asarray(image)


def save_with_palette(path, indices, palette, **options):
    image = Image.fromarray(indices)
    image.putpalette(palette.ravel().tolist())
    image.save(path, **options)


@pytest.mark.parametrize("name", [*WHITE_AT_ZERO, "palette.tif", "cmyk.tif"])
def test_picture_looks_as_in_pillow_and_its_values_stay(name):
    path = fixture(name)
    for suffix in ("png", "gif"):
        gput(f"copy -i {path} -o a.{suffix}")
        assert_samples(pillow_pixels(f"a.{suffix}"), pillow_pixels(path))
    window = "-min 0 -max 255" if name in WHITE_AT_ZERO else ""
    assert_samples(apply(f"color {window} -i {path}").data, pillow_pixels(path).T)
    array = apply(f"copy -i {path}")
    assert_samples(array.data, tifffile.imread(path).T)
    gput("copy -o a.tif", array)
    assert_same_tiff("a.tif", path)


def test_white_at_zero_in_one_bit_and_in_sixteen():
    bits, words = noise((6, 7), "uint8") > 99, noise((6, 7), "uint16")
    tifffile.imwrite("a.tif", bits, photometric="miniswhite")
    gput("copy -i a.tif -o a.png")
    assert_samples(pillow_pixels("a.png"), pillow_pixels("a.tif"))
    assert_samples(apply("copy -i a.png").data, bits.T.astype("uint8"))
    tifffile.imwrite("a.tif", words, photometric="miniswhite")
    assert_samples(apply("copy", gput("copy -i a.tif -f png")).data, 65535 - words.T)


def test_any_inks_and_any_ycbcr_give_pillows_colours():
    inks = noise((6, 7, 4), "uint8")
    tifffile.imwrite("a.tif", inks, photometric="separated")
    gput("copy -i a.tif -o a.png")
    assert_samples(pillow_pixels("a.png"), pillow_pixels("a.tif"))
    # Pillow reads YCbCr only through libtiff, which it uses for compressed files.
    tifffile.imwrite("a.tif", inks[..., :3], photometric="ycbcr", compression="zlib")
    gput("copy -i a.tif -o a.png")
    assert_samples(pillow_pixels("a.png"), pillow_pixels("a.tif"), absolute=1)
    path = fixture("ycbcr.tif")
    expected = np.asarray(Image.fromarray(tifffile.imread(path), "YCbCr").convert("RGB"))
    assert_samples(apply(f"color -i {path}").data, expected.T, absolute=1)
    gput(f"copy -i {path} -o b.tif")
    assert_same_tiff("b.tif", path)


def test_premultiplied_alpha_and_cielab():
    data = noise((6, 7, 4), "uint8") // 2
    data[..., 3] += 128
    tifffile.imwrite("a.tif", data, photometric="rgb", extrasamples=["assocalpha"])
    for suffix in ("png", "tif"):
        gput(f"copy -i a.tif -o b.{suffix}")
        assert_samples(
            pillow_pixels(f"b.{suffix}", "RGBA"), pillow_pixels("a.tif", "RGBA"), absolute=1
        )
    tifffile.imwrite("a.tif", data[..., :3], photometric="cielab")
    assert "CIELAB" in refusal(FAILURE, "color -i a.tif")


def test_every_orientation_is_applied():
    data = noise((6, 7, 3), "uint8")
    # The side of the picture at which the first row lies, and that of the first column.
    turned = data.transpose(1, 0, 2)
    upright = [data, data[:, ::-1], data[::-1, ::-1], data[::-1]]
    upright += [turned, turned[:, ::-1], turned[::-1, ::-1], turned[::-1]]
    names = [f"{code}.tif" for code in range(1, 9)]
    for code, name in enumerate(names, 1):
        options = {"resolution": (1000, 500), "resolutionunit": "CENTIMETER", "compression": "zlib"}
        tifffile.imwrite(name, data, extratags=[(274, 3, 1, code)], **options)
    gput(f"copy -i {' '.join(names)} -o '{{stem}}.png'")
    for code, expected in enumerate(upright, 1):
        assert_samples(pillow_pixels(f"{code}.png"), expected)
    [entry] = report("head 6.tif")["files"]
    assert (entry["sizes"], entry["fields"]["spacings"]) == ([3, 6, 7], "nan 0.002 0.001")
    joined = apply(f"join -a 3 -incr -i {' '.join(names[4:] + names[4:5])}").data
    assert_samples(joined[..., 3], upright[7].T)
    gput(f"copy -i {fixture('orientation4.tif')} -o a.tif")
    assert_samples(pillow_pixels("a.tif"), pillow_pixels(fixture("orientation4.tif")))


@pytest.mark.parametrize("command", ["color", "view --bare", "sheet --bare"])
def test_grey_with_alpha_is_grey(command):
    with Image.open(fixture("grey_alpha.png")) as image:
        image.save("a.tif")
    for path in (fixture("grey_alpha.png"), "a.tif"):
        picture = apply(f"{command} -i {path}").data
        assert is_grey(picture)
        assert picture.max() == 255


def test_classes_of_a_palette_are_measured():
    labels, values = indices_of(CLASSES), np.asarray(Image.open(PICTURE))
    expected = [(n, (labels == n).sum(), values[labels == n].mean()) for n in (1, 2, 3)]
    for line, stdin in [
        (f"-i {PICTURE} --labels {CLASSES}", b""),
        (f"--labels - --values {PICTURE}", CLASSES.read_bytes()),
    ]:
        assert [(r["label"], r["count"], r["mean"]) for r in stats(line, stdin)] == expected
    [row] = stats(f"-i {PICTURE} --mask {CLASSES}")
    assert row["count"] == (labels > 0).sum()


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_every_command_that_asks_for_labels_gets_the_indices(suffix):
    labels = indices_of(CLASSES)
    # The background is not black, and two classes have one colour.
    palette = np.array([[255, 255, 255], [200, 0, 0], [0, 0, 200], [200, 0, 0]])
    save_with_palette(mask := f"mask.{suffix}", labels, palette)
    Nrrd(labels.T, {}, {"gput_values": "labels"}).save("plain.nrrd")
    for line in [
        "label -i {}",
        "label --each -i {}",
        "morph dilate -r 1 -i {}",
        "dist -inv -i {}",
        "crop --bounds-of - -i {}",
        f"crop --bounds-of {{}} -i {PICTURE}",
    ]:
        assert_samples(apply(line.format(mask)).data, apply(line.format("plain.nrrd")).data)
    facts = report(f"diff --labels {mask} plain.nrrd --data-only")
    assert [(each["label"], each["dice"]) for each in facts["labels"]] == [(1, 1), (2, 1), (3, 1)]
    assert np.array_equal(where(apply(f"color --labels -i {mask}").data, palette[2]), labels.T == 2)
    assert where(apply(f"view -i {PICTURE} --overlay {mask}").data, palette[2]).any()


def test_classes_survive_a_copy_and_a_resampling():
    for path in (CLASSES, fixture("labels_palette.png")):
        labels = indices_of(path)
        for suffix in ("png", "tif"):
            gput(f"copy -i {path} -o a.{suffix}")
            assert_samples(indices_of(f"a.{suffix}"), labels)
            assert_samples(pillow_pixels(f"a.{suffix}"), pillow_pixels(path))
    for sizes in ("x2 x2", "= x2 x2"):
        gput(f"resample -s {sizes} -i {CLASSES} -o a.png")
        assert_samples(indices_of("a.png"), indices_of(CLASSES).repeat(2, 0).repeat(2, 1))
        assert_samples(pillow_pixels("a.png")[::2, ::2], pillow_pixels(CLASSES))
    gput(f"morph dilate -r 1 -i {CLASSES} -o a.png")
    assert np.array_equal(indices_of("a.png") > 0, ndimage.binary_dilation(indices_of(CLASSES)))


def test_photograph_with_a_palette_is_still_its_colours():
    save_with_palette("a.png", noise((30, 40), "uint8"), noise((256, 3), "uint8"), transparency=7)
    Image.open("a.png").convert("RGBA").save("rgb.png")
    for line in ("copy", "resample -s = x2 x2", "filter -k gauss:1"):
        assert_samples(apply(f"{line} -i a.png").data, apply(f"{line} -i rgb.png").data)
    for suffix in ("png", "tif"):
        gput(f"copy -i a.png -o b.{suffix}")
        assert_samples(pillow_pixels(f"b.{suffix}", "RGBA"), pillow_pixels("a.png", "RGBA"))
        assert_samples(apply(f"copy -i b.{suffix}").data, apply("copy -i rgb.png").data)


def test_resampling_a_tiff_with_a_palette_blends_no_indices():
    save_with_palette("a.tif", noise((30, 40), "uint8"), noise((256, 3), "uint8"))
    gput("resample -s x2 x2 -i a.tif -o a.png")
    assert_samples(pillow_pixels("a.png"), pillow_pixels("a.tif").repeat(2, 0).repeat(2, 1))


def test_colours_are_refused_as_labels():
    gput(f"flip -a 1 -i {CLASSES} -o rgb.png")
    assert "label --each" in refusal(FAILURE, f"stats -i {PICTURE} --labels rgb.png")


def test_lut_of_intensities_is_drawn_and_changes_no_value():
    data = noise((6, 7), "uint8")
    lut = np.stack([np.arange(256), np.arange(256) ** 2 // 255, np.zeros(256, int)])
    tifffile.imwrite("a.tif", data, imagej=True, colormap=(lut * 256).astype("uint16"))
    assert_samples(apply("color -min 0 -max 255 -i a.tif").data, pillow_pixels("a.tif").T)
    assert is_grey(apply("color --map gray -i a.tif").data)
    gput("copy -i a.tif -o a.png")
    assert_samples(pillow_pixels("a.png"), pillow_pixels("a.tif"))
    assert_samples(apply("copy -i a.png").data, data.T)
    gput("calc 'x > 99' -i a.tif -o mask.tif")
    assert Image.open("mask.tif").mode == "L"


def test_lut_of_sixteen_bits_is_where_imagej_has_it():
    lut = np.stack([np.zeros(256), np.arange(256) * 256, np.zeros(256)]).astype("uint16")
    tifffile.imwrite("a.tif", noise((6, 7), "uint16"), imagej=True, colormap=lut)
    assert apply("color -i a.tif").data.max(axis=(1, 2)).tolist() == [0, 255, 0]
    gput("copy -i a.tif -o b.tif")
    assert_same_tiff("b.tif", "a.tif")


@pytest.mark.parametrize("name", ["cmyk.tif", "palette.tif"])
def test_sepia_tones_the_colours(name):
    Image.fromarray(pillow_pixels(fixture(name))).save("rgb.png")
    assert_samples(apply(f"sepia -i {fixture(name)}").data, apply("sepia -i rgb.png").data)


@pytest.mark.parametrize("last", ["256 256 256", "0 0 -1", "0 70000 0"])
def test_colour_table_off_its_scale_is_refused_with_the_line(last):
    Path("map.txt").write_text(f"0 0 0\n128 128 128\n{last}\n")
    assert "map.txt: line 3 " in refusal(FAILURE, f"color --map map.txt -i {PICTURE}")
