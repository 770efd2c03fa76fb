#pragma once

#include "engine/node.h"
#include "kernels/render/mip.h"
#include "kernels/render/volume.h"

namespace gput::ops {

// True if the rays run along one axis of the volume and the image's sides along the other two, as
// in a named view of an upright volume. A faster kernel then applies.
bool areAligned(const Rays& rays);

// For such rays: true if every ray has a sample inside the volume.
bool allRaysHit(const Rays& rays, const Volume& volume);

// Casts such rays through a slab, raising each pixel of `totals`, from `totalsAt` on, to its
// ray's largest trilinear sample. The volume has one channel, and at least two voxels on each axis.
void castAlignedRays(gpu::Device& device, const gpu::Buffer& slab, SampleType type,
                     const Volume& volume, const Rays& rays, const gpu::Buffer& totals,
                     int32_t totalsAt);

}  // namespace gput::ops
