#include "cmds/shared/comparison.h"

#include "cmds/shared/axis_roles.h"

namespace gput::cmds {
namespace {

// As kernels/diff.cl declares it.
struct Finding {
  double largestGap;
  int32_t at;
  int32_t differing;
};

gpu::Program programFor(std::span<const Header> headers) {
  return gpu::Program{"diff"}
      .type("A", headers[0].type)
      .type("B", headers[1].type)
      .type("WORK", SampleType::Double)
      .define("SAME_TYPE", headers[0].type == headers[1].type);
}

}  // namespace

void Differences::add(gpu::Device& device, std::span<const Header> headers, Slabs inputs) {
  const gpu::Grid grid = sharedGrid(device, inputs[0]);
  const gpu::Buffer found = device.allocate(grid.items[0] * int64_t{sizeof(Finding)});
  device.launch(programFor(headers), "compare", grid,
                {inputs[0].buffer, inputs[1].buffer, inputs[0].count(), tolerance_.absolute,
                 tolerance_.relative, found});
  const auto merge = [this, start = inputs[0].range.begin](const std::vector<Finding>& findings) {
    for (const auto& [gap, at, differing] : findings) {
      count += differing;
      if (gap > largestGap || (gap == largestGap && start + at < firstLargest)) {
        largestGap = gap;
        firstLargest = start + at;
      }
    }
  };
  partials_.add<Finding>(device, found, grid.items[0], merge);
}

void Differences::endPass() {
  partials_.flush();
  done_ = true;
}

DifferencePicture::DifferencePicture(std::span<const Header> inputs, Tolerance tolerance)
    : headers(inputs.begin(), inputs.end()), tolerance_(tolerance) {
  if (inputs[0].shapeText() == inputs[1].shapeText())
    survey = std::make_shared<Differences>(tolerance);
  const std::vector<size_t> spatial = AxisRoles().spatialAxes(inputs[0]);
  output = makeHeader(SampleType::UChar, {1, 1});
  for (size_t i = 0; i < std::min<size_t>(2, spatial.size()); ++i) {
    output.axes[i].size = inputs[0].axes[spatial[i]].size;
    strides_[i] = inputs[0].stride(spatial[i]);
  }
  grain = output.sampleCount();
}

Range DifferencePicture::needs(size_t, Range) const {
  return {0, survey ? headers[0].sampleCount() : 0};
}

void DifferencePicture::start(gpu::Device& device, const Slab& made) {
  device.copy(device.filled(made.count(), survey ? 0 : ~0U), {0, made.count()}, made.buffer, 0);
}

void DifferencePicture::add(gpu::Device& device, Slabs inputs, Range piece, const Slab& made) {
  device.launch(programFor(headers), "markDifferences", gpu::Samples{piece.size()},
                {inputs[0].buffer, inputs[1].buffer, inputs[0].count(), tolerance_.absolute,
                 tolerance_.relative, made.buffer, piece.begin, strides_[0], output.axes[0].size,
                 strides_[1], output.axes[1].size});
}

}  // namespace gput::cmds
