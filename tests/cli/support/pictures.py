"""Finding things in the pictures that gput draws. They are indexed [colour, x, y]."""

import functools

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from support.arrays import Nrrd


def where(picture, colour):
    return (picture == np.reshape(colour, (3, 1, 1))).all(axis=0)


def centre_of(mask):
    """In pixels from the picture's corner."""
    assert mask.any()
    return np.array(ndimage.center_of_mass(mask)) + 0.5


def boxes_of(mask):
    """A pair of slices round each connected part, in reading order."""
    boxes = ndimage.find_objects(ndimage.label(mask)[0])
    return sorted(boxes, key=lambda box: (box[1].start, box[0].start))


def _shape_of(image):
    """The ink, cropped and brought to one size, and its proportions."""
    ink = image.crop(image.point(lambda level: level > 99).getbbox())
    return np.array(ink.resize((96, 16)), float), ink.width / ink.height


@functools.cache
def _drawn(text):
    image = Image.new("L", (1200, 120))
    font = ImageFont.truetype("DejaVuSans.ttf", 72)
    ImageDraw.Draw(image).text((9, 9), text, 255, font)
    return _shape_of(image)


def read_text(ink, candidates):
    """The candidate that, as Pillow draws it, is most like this light ink on black."""
    assert ink.max() > 99
    found, aspect = _shape_of(Image.fromarray(np.ascontiguousarray(ink.T)))

    def unlikeness(text):
        drawn, own = _drawn(text)
        return abs(drawn - found).mean() + 20 * abs(np.log(own / aspect))

    return min(candidates, key=unlikeness)


def is_grey(picture):
    return (picture == picture[0]).all()


def segmentation(array, *segments):
    """With Slicer's keys for each (layer, label, name, colour)."""
    keys = {}
    for number, (layer, label, name, colour) in enumerate(segments):
        fields = {"ID": number, "Layer": layer, "LabelValue": label, "Name": name, "Color": colour}
        keys |= {f"Segment{number}_{key}": str(value) for key, value in fields.items()}
    return Nrrd(array.data, array.fields, keys)
