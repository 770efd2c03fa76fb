#pragma once

#include "array/keys/revision.h"

// 3D Slicer's segmentations. Segments are numbered from 0 without a gap, and each has a value in a
// layer. On loading, Slicer clips a layer to its first segment's extent.
namespace gput::keys {

// What follows the number in each key, and its value.
using Segment = std::map<std::string, std::string>;
using Segments = std::map<int64_t, Segment>;

Segments segmentsOf(const Header& header);

// In place of those that it has. They are numbered anew.
void writeSegments(Header& header, const Segments& segments);

int64_t integerIn(const Segment& segment, const std::string& key, int64_t otherwise);
int64_t layerOf(const Segments::value_type& segment);

}  // namespace gput::keys
