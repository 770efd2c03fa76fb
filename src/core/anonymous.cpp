#include "core/anonymous.h"

#include "core/axes.h"
#include "core/geometry.h"
#include "core/value_kind.h"

namespace gput {

Header anonymous(Header header) {
  const ValueKind kind = valueKindOf(header);
  header.content.clear();
  header.comments.clear();
  header.sampleUnits.clear();
  std::erase_if(header.keyValues, [](const auto& entry) {
    return entry.first != kFormCodeKey || entry.second.size() != 1;
  });
  if (kind == ValueKind::Mask || kind == ValueKind::Labels) markValues(header, kind);
  for (Axis& axis : header.axes) {
    if (axis.label != kChannelLabel && axis.label != kTimeLabel) axis.label.clear();
  }
  return header;
}

}  // namespace gput
