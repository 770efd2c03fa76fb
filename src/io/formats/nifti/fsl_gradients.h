#pragma once

#include "io/format.h"

// The .bval and .bvec beside a NIfTI. FSL gives directions along the voxel axes, with the first
// reversed where those are right-handed.
namespace gput::io {

// Adds the gradients to the header. Throws Error for damaged files, and warns if their count does
// not match the array's.
void readFslGradients(const std::string& path, Header& header, Words& warnings);

// Writes the .bval and .bvec, if the array has gradients. Throws Error if they would replace
// those of another NIfTI, or if older ones would pass for the gradients of an array that has none.
void writeFslGradients(Destination& to, const Header& header);

}  // namespace gput::io
