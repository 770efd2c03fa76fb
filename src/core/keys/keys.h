#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/affine_map.h"
#include "core/derivation.h"

// The key/values of other programs that depend on an array's axes or values.
namespace gput {

// Names, with N for a number.
using DroppedKeys = std::set<std::string>;

// Without the blanks round it.
std::optional<std::string> valueOfKey(const Header& header, std::string_view key);

// Whether the header says that its samples name things, and so cannot be averaged.
bool isLabelMap(const Header& header);

// Those of a 3D Slicer segmentation, by layer and label.
template <class Value>
using BySegment = std::map<std::pair<int64_t, long double>, Value>;

struct SegmentStyle {
  std::optional<std::string> name;
  std::optional<Vector3> colour;
};
BySegment<SegmentStyle> segmentStyles(const Header& header);

using SegmentNames = BySegment<std::string>;
SegmentNames segmentNames(const Header& header);

// Rewrites the key/values that `output` took from `input`, and removes those that it cannot.
DroppedKeys reviseKeys(const Header& input, const Derivation& derivation, Header& output);

// A Derivation cannot describe a turn, after which reviseKeys leaves each segment the whole grid.
// This narrows them again. `toOutput` takes positions on the spatial axes, and `reach` is in the
// input's.
void narrowSegments(const Header& input, const AffineMap& toOutput, double reach, Header& output);

}  // namespace gput
