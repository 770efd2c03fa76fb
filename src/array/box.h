#pragma once

#include <vector>

#include "array/header.h"
#include "base/range.h"

namespace gput {

// A range of positions on each axis, fastest first. In memory its samples lie in that order, with
// no gaps.
struct Box {
  std::vector<Range> axes;

  static Box whole(const Header& header);

  Range& operator[](size_t axis) { return axes[axis]; }
  const Range& operator[](size_t axis) const { return axes[axis]; }
  bool operator==(const Box&) const = default;

  [[nodiscard]] int64_t count() const { return stride(axes.size()); }
  [[nodiscard]] int64_t stride(size_t axis) const;
  [[nodiscard]] bool contains(const Box& other) const;
  [[nodiscard]] Box within(const Box& bounds) const;

  // Where the first sample of `inner` lies among this box's.
  [[nodiscard]] int64_t offsetOf(const Box& inner) const;

  // How many samples at a time follow each other in `outer` as they do here.
  [[nodiscard]] int64_t runIn(const Box& outer) const;

  // A slab is a box that is one such run.
  [[nodiscard]] bool isSlabOf(const Box& outer) const { return runIn(outer) == count(); }

  // The least slab of `outer` that holds this box.
  [[nodiscard]] Box slabIn(const Box& outer) const;
};

}  // namespace gput
