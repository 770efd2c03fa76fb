#pragma once

#include <vector>

#include "array/header.h"
#include "base/range.h"

namespace gput {

// An N-D bounding box of sample indices: a range on each axis, fastest axis first. A buffer for a
// box holds its samples contiguously in that order. Counts and offsets are in samples.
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

  // Returns the offset of the first sample of `inner` in this box's buffer.
  [[nodiscard]] int64_t offsetOf(const Box& inner) const;

  // Returns the length of the runs in which this box's samples are contiguous in `outer`'s buffer.
  [[nodiscard]] int64_t runIn(const Box& outer) const;

  // True if this box is a slab of `outer`: one contiguous run of its samples.
  [[nodiscard]] bool isSlabOf(const Box& outer) const { return runIn(outer) == count(); }

  // Returns the smallest slab of `outer` that contains this box.
  [[nodiscard]] Box slabIn(const Box& outer) const;
};

}  // namespace gput
