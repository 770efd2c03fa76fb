"""Zarr stores, through zarr-python and tensorstore. Their arrays have the slowest axis first."""

import json
from pathlib import Path

import numpy as np
import tensorstore
import zarr

from support.arrays import numbers
from support.compare import assert_samples


def by_tensorstore(path, **spec):
    driver = spec.pop("driver", None) or ("zarr3" if Path(path, "zarr.json").exists() else "zarr")
    store = {"driver": "file", "path": str(Path(path).resolve())}
    context = tensorstore.Context({"file_io_sync": False})
    return tensorstore.open({"driver": driver, "kvstore": store} | spec, context=context).result()


def attributes_of(path):
    attributes = dict(zarr.open_group(path, mode="r").attrs)
    return attributes.get("ome", attributes)


def levels_of(path):
    """For each level: its folder, and the scale and translation of each axis by its name."""
    image = attributes_of(path)["multiscales"][0]
    names = [axis["name"] for axis in image["axes"]]
    for dataset in image["datasets"]:
        scale, shift = np.ones(len(names)), np.zeros(len(names))
        for owner in (dataset, image):
            for step in owner.get("coordinateTransformations", []):
                factor = np.array(step.get("scale", 1))
                scale, shift = scale * factor, shift * factor + step.get("translation", 0)
        yield (
            Path(path, dataset["path"]),
            dict(zip(names, zip(scale, shift, strict=True), strict=True)),
        )


def samples_of(path):
    return zarr.open_array(path, mode="r")[...]


def write_image(path, levels, names, *, version=3, paths=None, transforms=None, axes=None, **more):
    """`transforms` has a scale and a translation for each level. `more` goes into the attributes,
    but for `common`, the transformations of the whole image."""
    group = zarr.open_group(path, mode="w", zarr_format=version)
    paths = paths or [str(number) for number in range(len(levels))]
    transforms = transforms or [([1] * len(names), [0] * len(names))] * len(levels)
    types = {"c": "channel", "t": "time"}
    image = {
        "axes": axes or [{"name": name, "type": types.get(name, "space")} for name in names],
        "datasets": [],
        "coordinateTransformations": more.pop("common", []),
    }
    for name, data, (scale, shift) in zip(paths, levels, transforms, strict=True):
        group.create_array(name, data=data, chunks=tuple(min(size, 32) for size in data.shape))
        steps = [{"type": "scale", "scale": scale}, {"type": "translation", "translation": shift}]
        image["datasets"].append({"path": name, "coordinateTransformations": steps})
    attributes = {"multiscales": [image]} | more
    group.attrs.update({"ome": attributes | {"version": "0.5"}} if version == 3 else attributes)


def edit_json(path, change):
    content = json.loads(Path(path).read_text())
    change(content)
    Path(path).write_text(json.dumps(content))


def grid_of(array):
    """The scale and the first voxel's centre on x, y and z, from a NRRD's header."""
    if "space directions" in array.fields:
        origin = numbers(array.fields["space origin"])
        steps = numbers(array.fields["space directions"]).reshape(-1, len(origin)).sum(axis=0)
        return dict(zip("xyz", zip(steps, origin, strict=True), strict=False))
    count = array.fields["kinds"].split().count("domain")
    steps, edges = (numbers(array.fields[name])[:count] for name in ("spacings", "axis mins"))
    return dict(zip("xyz", zip(steps, edges + steps / 2, strict=True), strict=False))


def assert_level(array, folder, stated):
    assert_samples(array.data.T.squeeze(), samples_of(folder).squeeze())
    grid = grid_of(array)
    assert len(grid) >= 2
    for name, found in grid.items():
        np.testing.assert_allclose(found, stated[name], rtol=1e-12, atol=1e-12)
