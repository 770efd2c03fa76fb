#include "cmds/parsing/position.h"

#include "base/text.h"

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

int64_t Position::along(const Header& header, size_t axis, int64_t relativeTo) const {
  const int64_t last = header.axisAt(axis).size - 1;
  return offset_ + (base_ == 'M' ? last : 0) + (base_ == 'm' ? relativeTo : 0);
}

int64_t Position::on(const Header& header, size_t axis, int64_t relativeTo) const {
  const int64_t last = header.axisAt(axis).size - 1;
  const int64_t position = along(header, axis, relativeTo);
  if (position < 0 || position > last) {
    throw Error("position {} is outside axis {}, which runs from 0 to {}", text_, axis, last);
  }
  return position;
}

Options Corners::options(std::string lowHelp, std::string highHelp) {
  return {{"-min,--minimum", "POSITION...", std::move(lowHelp),
           storeEach(low_, [](const std::string& word) { return Position(word, false); })},
          {"-max,--maximum", "POSITION...", std::move(highHelp),
           storeEach(high_, [](const std::string& word) { return Position(word, true); })}};
}

Box Corners::of(const Header& header, bool mustBeInside) const {
  if (low_.size() != header.axes.size() || high_.size() != header.axes.size()) {
    throw Error("-min and -max need {} positions each, one for each axis of this {} array",
                header.axes.size(), header.shapeText());
  }
  const auto resolve = mustBeInside ? &Position::on : &Position::along;
  Box box;
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    const int64_t first = (low_[axis].*resolve)(header, axis, 0);
    const int64_t last = (high_[axis].*resolve)(header, axis, first);
    if (last < first) throw Error("on axis {}, -max {} is before -min {}", axis, last, first);
    box.axes.push_back({first, last + 1});
  }
  return box;
}

}  // namespace gput::cmds
