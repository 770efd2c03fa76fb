#pragma once

#include "array/geometry/affine_map.h"
#include "array/geometry/geometry.h"

// NRRD's measurement frame: the coordinate frame of vectors, tensors and diffusion gradients.
namespace gput {

// Returns the transform from that frame to the header's space; the identity if none is stated.
AffineMap measurementFrameOf(const Header& header);
void setMeasurementFrame(Header& header, const AffineMap& frame);

// Returns the transform from that frame to LPS; the identity for an array with no orientation.
AffineMap componentsToLps(const Header& header);

// Returns the grid's direction cosines in LPS, made orthogonal if the grid is sheared.
AffineMap voxelFrameOf(const Geometry& grid);

// Rotates the frame with a resliced volume, so that its vectors and gradients can keep their
// numbers. `toOutput` takes directions from the input's space to the output's.
void turnMeasurementFrame(const Header& input, const AffineMap& toOutput, Header& output);

}  // namespace gput
