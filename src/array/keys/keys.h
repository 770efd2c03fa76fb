#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "array/derivation.h"
#include "array/geometry/affine_map.h"

// The key/values of other programs that depend on an array's axes or values.
namespace gput {

// Names, with N for a number.
using DroppedKeys = std::set<std::string>;

// Without the blanks round it.
std::optional<std::string> valueOfKey(const Header& header, std::string_view key);

void setKey(Header& header, const std::string& key, std::string value);
void eraseKey(Header& header, std::string_view key);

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

// Declares a label map with these segments.
void setSegments(Header& header, const BySegment<SegmentStyle>& styles);

// Removes all that declares a mask or a label map, and its table of segments.
void forgetLabels(Header& header);

// For a label map that takes in the labels of another on its grid: adds the segments that it lacks.
// Returns what to tell the user if the two give one label different names, and then adds none.
std::optional<std::string> mergeSegments(Header& header, const Header& other);

// The same for an array that is a part of `joined`, where its layers may begin at `firstLayer`.
// Otherwise it may lie anywhere, and its extents are left out, which stands for the whole grid.
std::optional<std::string> joinSegments(const Header& input, std::optional<int64_t> firstLayer,
                                        Header& joined);

// Slicer clips a whole layer to the extent of its first segment, so each gets that of its layer.
void uniteExtents(Header& header);

// Gives `joined` the diffusion gradients of all the inputs, each of which has `volumes[i]`. Returns
// whether it could.
bool joinGradients(std::span<const Header* const> inputs, std::span<const int64_t> volumes,
                   Header& joined);

// Rewrites the key/values that `output` took from `input`, and removes those that it cannot.
DroppedKeys reviseKeys(const Header& input, const Derivation& derivation, Header& output);

// A Derivation cannot describe a turn, after which reviseKeys leaves each segment the whole grid.
// This narrows them again. `toOutput` takes positions on the spatial axes, and `reach` is in the
// input's.
void narrowSegments(const Header& input, const AffineMap& toOutput, double reach, Header& output);

}  // namespace gput
