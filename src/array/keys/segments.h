#pragma once

#include "array/keys/revision.h"

// The key/values of a 3D Slicer segmentation. Segments are numbered from 0 without a gap, and each
// has a label value in one layer (a volume of a 4-D file).
namespace gput::keys {

// One segment's values, by the part of the key after its number, such as "_Name".
using Segment = std::map<std::string, std::string>;
using Segments = std::map<int64_t, Segment>;

Segments segmentsOf(const Header& header);

// Replaces the header's segments, and renumbers them from 0.
void writeSegments(Header& header, const Segments& segments);

// Returns the value of `key` as an integer, or `otherwise` if it is missing or not an integer.
int64_t integerIn(const Segment& segment, const std::string& key, int64_t otherwise);
int64_t layerOf(const Segments::value_type& segment);

}  // namespace gput::keys
