#pragma once

#include <bit>

#include "io/formats/tiff/stack.h"

// What programs write in the first page's description to say how the pages make up an array. Each
// reader returns nothing for a description that is not of its kind.
namespace gput::io {

// Uses the first of the readers below that applies, or else takes the pages as plain slices.
Stacks findStacks(const PageList& list, const std::string& path);

std::optional<Stack> readImageJStack(const PageList& list);

// The other files of a set are looked for beside `path`.
std::optional<Stacks> readOmeStacks(const PageList& list, const std::string& path);

// Reads the JSON shape that Python's tifffile writes.
std::optional<Stacks> readShapedStacks(const PageList& list);

// Returns ImageJ's description. The dimensions must be in the order S, X, Y, C, Z, T.
std::string formatImageJDescription(const Arrangement& arrangement, SampleType type);

// Returns the OME-XML. C, Z and T may be in any order, each after any Modulo axis that it holds.
std::string formatOmeDescription(const Arrangement& arrangement, SampleType type,
                                 std::endian byteOrder);

}  // namespace gput::io
