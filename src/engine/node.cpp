#include "engine/node.h"

#include "array/tiling.h"

namespace gput {

Parts Node::parts(const Box& outputBox, PartSize) const {
  return {1, [this, outputBox](int64_t) {
            Part part;
            for (Box& box : needs(outputBox))
              part.needs.push_back({part.needs.size(), std::move(box)});
            return part;
          }};
}

Sweep::Sweep(const Header& input, size_t inputCount)
    : whole_(Box::whole(input)), inputCount_(inputCount) {
  output = makeHeader(SampleType::UChar, {1});
}

Parts Sweep::parts(const Box&, PartSize size) const {
  return slabsOf(whole_, size.preferred, 0, inputCount_);
}

Parts slabsOf(const Box& box, int64_t samples, size_t wholeAxes, size_t inputCount) {
  const Tiling slabs = Tiling::slabs(box, samples, wholeAxes);
  return {slabs.count(), [slabs, inputCount](int64_t number) {
            Part part{.share = slabs.tile(number)};
            for (size_t input = 0; input < inputCount; ++input) {
              part.needs.push_back({input, part.share});
            }
            return part;
          }};
}

}  // namespace gput
