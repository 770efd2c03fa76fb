#pragma once

#include "engine/node.h"
#include "kernels/render/mip.h"
#include "kernels/render/volume.h"

namespace gput::ops {

// Whether the rays run along one axis of the volume, and the picture's sides along the others, as
// in a named view of an upright volume.
bool areAligned(const Rays& rays);

// Whether each of such rays has a sample in the volume.
bool allMeet(const Rays& rays, const Volume& volume);

// Raises the tallies from `talliesAt` on to the tent-weighted samples of such rays in a slab. The
// volume has one channel, and two samples or more on each axis.
void castAlignedRays(gpu::Device& device, const gpu::Buffer& slab, SampleType type,
                     const Volume& volume, const Rays& rays, const gpu::Buffer& tallies,
                     int32_t talliesAt);

}  // namespace gput::ops
