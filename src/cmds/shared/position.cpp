#include "cmds/shared/position.h"

#include "core/error.h"
#include "core/text.h"

namespace gput::cmds {

Position::Position(const std::string& text, bool allowsRelative) : text_(text) {
  std::string_view number = text;
  if (text.starts_with('M') || (allowsRelative && text.starts_with('m'))) {
    base_ = text[0];
    number = text.size() == 1 ? "0" : number.substr(1);
  }
  const std::optional<int64_t> offset = toInteger(number);
  if (!offset || *offset > kMaxSamples || *offset < -kMaxSamples) {
    throw UsageError("\"{}\" is not a position such as 7, M or M-2", text);
  }
  offset_ = *offset;
}

int64_t Position::on(const Header& header, size_t axis, int64_t relativeTo) const {
  const int64_t last = header.axisAt(axis).size - 1;
  const int64_t position = offset_ + (base_ == 'M' ? last : 0) + (base_ == 'm' ? relativeTo : 0);
  if (position < 0 || position > last) {
    throw Error("position {} is outside axis {}, which runs from 0 to {}", text_, axis, last);
  }
  return position;
}

}  // namespace gput::cmds
