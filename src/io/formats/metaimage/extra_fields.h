#pragma once

#include "array/description.h"

// Fields beyond the format's own, which ITK keeps as metadata. They hold the array's key/values,
// and what MetaImage cannot say of its axes:
//
//   gput_axisN_kind, _label, _unit   of an axis that is not space; the channels are axis 0
//   gput_axisN_spacing = none        the 1 in ElementSpacing stands for an unknown spacing
//   gput_axisN_centering             of an axis with a stated start and no direction
//   gput_space = none                Offset and TransformMatrix give no orientation
//   gput_measurement_frame           three columns, in LPS
//   gput_escaped_N                   pieces of "key=value&...", percent-encoded, for the key/values
//                                    that would not read back from a line of their own
namespace gput::io {

inline constexpr const char* kMetaSpaceKey = "gput_space";
inline constexpr const char* kMetaFrameKey = "gput_measurement_frame";

std::string metaAxisKey(size_t axis, std::string_view property);

// True for the keys above, which a reader uses up and a writer makes afresh.
bool isMetaLayoutKey(const Field& entry);

// Returns fields that any version of ITK can read, and that unescapeMetaFields turns back.
std::vector<Field> escapeMetaFields(const std::vector<Field>& keyValues);

// Of a repeated key, the last value counts.
std::vector<Field> unescapeMetaFields(const std::vector<Field>& fields);

}  // namespace gput::io
