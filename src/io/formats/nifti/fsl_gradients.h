#pragma once

#include <memory>

#include "io/writer.h"

// The .bval and .bvec beside a NIfTI. FSL gives directions along the voxel axes, with the first
// reversed where those are right-handed.
namespace gput::io {

// Throws Error for files that are damaged. Those of some other array only get a warning.
void readFslGradients(const std::string& path, Header& header, Words& warnings);

// Adds the two files to those of `writer`. Throws Error where they belong to another NIfTI,
// or where older ones would pass for those of an array that has none.
std::unique_ptr<Writer> withFslGradients(std::unique_ptr<Writer> writer, const std::string& path,
                                         const Header& header);

}  // namespace gput::io
