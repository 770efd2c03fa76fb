#include "array/box.h"

namespace gput {

Box Box::whole(const Header& header) {
  Box box;
  for (const Axis& axis : header.axes) box.axes.push_back({0, axis.size});
  return box;
}

int64_t Box::stride(size_t axis) const {
  int64_t samples = 1;
  for (size_t faster = 0; faster < axis; ++faster) samples *= axes[faster].size();
  return samples;
}

bool Box::contains(const Box& other) const {
  return std::ranges::equal(axes, other.axes, &Range::contains);
}

Box Box::within(const Box& bounds) const {
  Box shared = *this;
  std::ranges::transform(axes, bounds.axes, shared.axes.begin(), &Range::within);
  return shared;
}

int64_t Box::offsetOf(const Box& inner) const {
  int64_t offset = 0;
  for (size_t axis = axes.size(); axis-- > 0;) {
    offset = offset * axes[axis].size() + inner[axis].begin - axes[axis].begin;
  }
  return offset;
}

int64_t Box::runIn(const Box& outer) const {
  const size_t firstCut = std::ranges::mismatch(axes, outer.axes).in1 - axes.begin();
  return stride(std::min(firstCut + 1, axes.size()));
}

Box Box::slabIn(const Box& outer) const {
  size_t slowest = axes.size() - 1;
  while (slowest > 0 && axes[slowest].size() == 1) --slowest;
  Box slab = *this;
  std::copy_n(outer.axes.begin(), slowest, slab.axes.begin());
  return slab;
}

}  // namespace gput
