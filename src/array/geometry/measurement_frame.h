#pragma once

#include "array/geometry/affine_map.h"
#include "array/geometry/geometry.h"

// The frame in which the components of vectors, tensors and diffusion gradients are given.
namespace gput {

// The header's own, in its space. Where it states none, that is the space's axes.
AffineMap measurementFrameOf(const Header& header);
void setMeasurementFrame(Header& header, const AffineMap& frame);

// Takes components to LPS. With no orientation they lie along the array's axes, and stay so.
AffineMap componentsToLps(const Header& header);

// The unit vectors along the grid's axes, in LPS, made square if they are sheared.
AffineMap voxelFrameOf(const Geometry& grid);

// Vectors and gradients keep their numbers, so their frame must turn with the volume. `toOutput`
// takes directions from the input's space to the output's.
void turnMeasurementFrame(const Header& input, const AffineMap& toOutput, Header& output);

}  // namespace gput
