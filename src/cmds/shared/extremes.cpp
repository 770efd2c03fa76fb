#include "cmds/shared/extremes.h"

namespace gput::cmds {

void Extremes::add(gpu::Device& device, std::span<const Header> headers, Slabs inputs) {
  const SampleType type = headers[0].type;
  const gpu::Grid grid = sharedGrid(device, inputs[0]);
  const int64_t count = 3 * grid.items[0];
  const gpu::Buffer found = device.allocate(count * sizeOf(type));
  device.launch(gpu::Program{"extremes"}.type("IN", type).gpuLanes(8), "extremes", grid,
                {inputs[0].buffer, inputs[0].count(), found});
  visitType(type, [&]<class Sample>(Sample) {
    partials_.add<Sample>(device, found, count, [this](const std::vector<Sample>& values) {
      for (size_t i = 0; i < values.size(); i += 3) {
        if (values[i] <= values[i + 1]) include(values[i], values[i + 1]);
        foundNonFinite |= values[i + 2] != 0;
      }
    });
  });
}

void Extremes::endPass() {
  partials_.flush();
  done_ = true;
}

void Extremes::include(long double low, long double high) {
  // Adding 0 turns -0 into 0, so the order of the partials cannot show.
  least = std::min(least, low + 0);
  greatest = std::max(greatest, high + 0);
}

}  // namespace gput::cmds
