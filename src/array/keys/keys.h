#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "array/derivation.h"
#include "array/geometry/affine_map.h"

// Access to a header's key/values, and upkeep of those that depend on the array's axes or values.
namespace gput {

// The names of keys that an operation had to remove, for a note. N stands for a number in them.
using DroppedKeys = std::set<std::string>;

// Returns the key's value without outer white space, or nullopt if the header lacks the key.
std::optional<std::string> valueOfKey(const Header& header, std::string_view key);

void setKey(Header& header, const std::string& key, std::string value);
void eraseKey(Header& header, std::string_view key);

// A map over the segments of a 3D Slicer segmentation, by layer and label value.
template <class Value>
using BySegment = std::map<std::pair<int64_t, long double>, Value>;

struct SegmentStyle {
  std::optional<std::string> name;
  std::optional<Vector3> colour;
};
BySegment<SegmentStyle> segmentStyles(const Header& header);

using SegmentNames = BySegment<std::string>;
SegmentNames segmentNames(const Header& header);

// True if some segment lies in a layer other than the first.
bool hasLayeredSegments(const Header& header);

// Marks the array as a label map with these segments, in place of any that it had.
void setSegments(Header& header, const BySegment<SegmentStyle>& styles);

// Removes the table of segments, and every key that marks the array as a mask or a label map.
void forgetLabels(Header& header);

// Adds to a label map the segments that only `other`, on the same grid, has. If the two name one
// label differently, it adds none and returns a message for the user.
std::optional<std::string> mergeSegments(Header& header, const Header& other);

// The same for one input of a join. `firstLayer` is where its layers start if the join is along the
// layer axis. If it is nullopt, the segments lose their extents, which means the whole grid.
std::optional<std::string> joinSegments(const Header& input, std::optional<int64_t> firstLayer,
                                        Header& joined);

// Gives each segment its whole layer's bounding box, since Slicer clips a layer to the first one.
void uniteExtents(Header& header);

// Gives `joined` the gradients of all inputs, of `volumes[i]` volumes each, or returns false.
bool joinGradients(std::span<const Header* const> inputs, std::span<const int64_t> volumes,
                   Header& joined);

// Updates the key/values that `output` copied from `input`. Drops those that cannot be updated.
DroppedKeys reviseKeys(const Header& input, const Derivation& derivation, Header& output);

// Recomputes the segments' bounding boxes after a rotation, which a Derivation cannot describe.
// `toOutput` maps voxel indices, and `reach` is the interpolation's radius in input voxels.
void narrowSegments(const Header& input, const AffineMap& toOutput, double reach, Header& output);

}  // namespace gput
