"""What tifffile, Pillow and SimpleITK find in a TIFF, to compare a copy with its original."""

import itertools
from pathlib import Path

import numpy as np
import SimpleITK
import tifffile
from PIL import Image, ImageSequence

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
MICRONS = {"um": 1, "µm": 1, "micron": 1, "\\u00B5m": 1, "mm": 1e3, "cm": 1e4, "inch": 25400}

# Older schemas had it as the default, which means no colour.
NO_OME_COLOUR = -(2**31)


def fixture(name):
    [path] = FIXTURES.glob(f"*/{name}")
    return path


def pillow_pixels(path, mode="RGB"):
    with Image.open(path) as image:
        return np.asarray(image.convert(mode))


def ome_image(path):
    with tifffile.TiffFile(path) as tiff:
        return tifffile.xml2dict(tiff.ome_metadata)["OME"]["Image"]


def ome_channels(path):
    channels = ome_image(path)["Pixels"]["Channel"]
    return channels if isinstance(channels, list) else [channels]


def _samples(series):
    """With colours last, and plain pages as slices."""
    data, axes = series.asarray(), series.axes.replace("Q", "Z").replace("I", "Z")
    if series.keyframe.samplesperpixel > 1:
        colours = axes.index("S" if "S" in axes else "C")
        data, axes = np.moveaxis(data, colours, -1), axes.replace(axes[colours], "") + "S"
    return axes, data.dtype.name, data.shape, data.tobytes()


def _ome_facts(path):
    image = ome_image(path)
    facts = {key: value for key, value in image["Pixels"].items() if "Physical" in key}
    facts["interval"] = [image["Pixels"].get(f"TimeIncrement{end}") for end in ("", "Unit")]
    facts["name"] = image.get("Name", "Image0")
    styles = [(each.get("Name"), each.get("Color", NO_OME_COLOUR)) for each in ome_channels(path)]
    # A channel with a Modulo axis may have one element, or one for each position of that.
    facts["channels"] = [style for style, _ in itertools.groupby(styles)]
    return facts


def _imagej_facts(tiff):
    metadata = tiff.imagej_metadata or {}
    facts = {key: metadata.get(key) for key in ("finterval", "tunit", "Labels")}
    facts["LUTs"] = np.asarray(metadata.get("LUTs", [])).tolist()
    if scale := MICRONS.get(metadata.get("unit")):
        steps = [*(1 / np.array(tiff.pages[0].resolution)), metadata.get("spacing", 1)]
        facts["microns"] = [f"{scale * step:.6g}" for step in steps]
    return facts


def tifffile_facts(path):
    with tifffile.TiffFile(path) as tiff:
        page = tiff.series[0].keyframe
        return {
            "samples": _samples(tiff.series[0]),
            "photometric": page.photometric,
            "colormap": page.colormap is not None and page.colormap.tolist(),
            **(_ome_facts(path) if tiff.is_ome else _imagej_facts(tiff)),
        }


def pillow_facts(path):
    """None if it cannot read the file."""
    try:
        with Image.open(path) as image:
            pages = ImageSequence.Iterator(image)
            return [
                page.convert("RGB" if page.mode == "P" else page.mode).tobytes() for page in pages
            ]
    except (OSError, SyntaxError):
        return None


def simpleitk_facts(path):
    """None if it cannot read the file."""
    try:
        image = SimpleITK.ReadImage(path)
    except RuntimeError:
        return None
    samples = SimpleITK.GetArrayViewFromImage(image)
    # It adds an opaque alpha to the colours of a tiled file.
    if image.GetNumberOfComponentsPerPixel() == 4 and (samples[..., 3] == 255).all():
        samples = samples[..., :3]
    spacing = np.round(image.GetSpacing(), 7).tolist()
    return image.GetSize(), spacing, image.GetPixelID(), samples.tobytes()


def assert_same_tiff(copy, original):
    found, expected = tifffile_facts(copy), tifffile_facts(original)
    assert [key for key in {*found, *expected} if found.get(key) != expected.get(key)] == []
    pages = pillow_facts(original)
    has_same_pages = pages is None or pillow_facts(copy) == pages
    assert has_same_pages
    if before := simpleitk_facts(original):
        after = simpleitk_facts(copy)
        # gput also puts OME's pixel size in the tags, where alone SimpleITK looks for it.
        if "PhysicalSizeX" in expected and set(before[1]) == {1}:
            after = (after[0], before[1], *after[2:])
        assert after[:3] == before[:3]
        has_same_samples = after[3] == before[3]
        assert has_same_samples
