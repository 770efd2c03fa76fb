"""The watershed's rule as its manual states it, by two plain searches with a heap."""

import heapq
import math

import numpy as np


def _neighbours(voxel, shape):
    for axis, size in enumerate(shape):
        for place in (voxel[axis] - 1, voxel[axis] + 1):
            if 0 <= place < size:
                yield axis, (*voxel[:axis], place, *voxel[axis + 1 :])


def _search(starts, shape, extend):
    """The least cost of each voxel. `extend` gives the cost of a further step, or None."""
    costs, heap = {}, sorted(starts)
    while heap:
        cost, voxel = heapq.heappop(heap)
        if voxel in costs:
            continue
        costs[voxel] = cost
        for axis, other in _neighbours(voxel, shape):
            if other not in costs and (further := extend(cost, voxel, other, axis)) is not None:
                heapq.heappush(heap, (further, other))
    return costs


def watershed(heights, seeds, mask=None, spacings=(1, 1, 1)):
    shape = heights.shape
    inside = ~np.isnan(heights) & (True if mask is None else np.nan_to_num(mask) != 0)
    height = {tuple(voxel): heights[tuple(voxel)].item() for voxel in np.argwhere(inside).tolist()}
    label = {voxel: seeds[voxel].item() for voxel in height if seeds[voxel] != 0}
    steps = [round(8 * spacing / min(spacings)) for spacing in spacings]

    def rise(level, _, to, _axis):
        return max(level, height[to]) if to in height and to not in label else None

    levels = _search([(height[voxel], voxel) for voxel in label], shape, rise)
    lowest = {
        voxel: min(levels.get(other, math.inf) for _, other in _neighbours(voxel, shape))
        for voxel in levels.keys() - label.keys()
    }

    def flow(way, source, to, axis):
        return (way[0] + steps[axis], way[1]) if lowest.get(to) == levels[source] else None

    result = np.zeros_like(seeds)
    ways = _search([((0, own), voxel) for voxel, own in label.items()], shape, flow)
    for voxel, (_, winner) in ways.items():
        result[voxel] = winner
    return result
