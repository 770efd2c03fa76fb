#pragma once

#include <bit>

#include "io/tiff/stack.h"

// What programs write in the first page's description to say how the pages make up an array. Each
// reader gives nothing for a description that is not of its kind.
namespace gput::io {

// By the first reader that applies, or else as plain slices.
Stack findStack(const PageList& list, const std::string& path);

std::optional<Stack> readImageJStack(const PageList& list);

// The other files of a set are looked for beside `path`.
std::optional<Stack> readOmeStack(const PageList& list, const std::string& path);

// The shape that Python's tifffile records.
std::optional<Stack> readShapedStack(const PageList& list);

// These take dimensions in the order S, X, Y, C, Z, T.
std::string formatImageJDescription(const Arrangement& arrangement);
std::string formatOmeDescription(const Arrangement& arrangement, SampleType type,
                                 std::endian byteOrder);

}  // namespace gput::io
