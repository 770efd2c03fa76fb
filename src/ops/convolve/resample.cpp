#include "ops/convolve/resample.h"

#include <cmath>

#include "base/error.h"

namespace gput::ops {
namespace {

// In samples. Other programs round their spacings to floats, which must not settle a tie.
constexpr double kSlack = 1e-4;

}  // namespace

Array resample(Graph& graph, Array input, const ResampleParams& params) {
  const Header& header = input->header();
  const Curve& curve = params.curve;
  Header output = header;
  output.type = params.type;
  output.recordOperation("resample");
  // Floats are summed as doubles here, to stay within 1 in their last place.
  const bool isNarrow = sizeOf(header.type) <= 2 && sizeOf(output.type) <= 2;
  ConvolveParams convolving{{}, params.edges, isNarrow ? SampleType::Float : SampleType::Double};
  convolving.sumsAxisByAxis = params.sumsAxisByAxis && isFloating(output.type);
  for (const std::optional<Sampling>& sampling : params.axes) {
    const size_t axis = convolving.axes.size();
    if (!sampling) {
      convolving.axes.emplace_back(header.axes[axis].size);
      continue;
    }
    describeSampling(output, axis, *sampling, params.spacings[axis]);
    double scale = curve.scale().inSamples(header, axis);
    // A width in world units stays what it is when the axis shrinks.
    if (!curve.scale().unit.empty()) scale *= std::min(1.0, sampling->ratio());
    convolving.axes.emplace_back(curve, scale, *sampling, params.normalises);
  }
  return convolve(graph, input, std::move(output), std::move(convolving), params.nonFinite);
}

int64_t roundedSize(double size, size_t axis) {
  if (!(size >= 0.5 && size <= kMaxSamples))
    throw Error("axis {} would have {:g} samples", axis, std::floor(size + 0.5));
  return std::llround(std::floor(size + 0.5));
}

Sampling samplingAt(const Length& spacing, const Header& header, size_t axis, bool cells) {
  const double step = spacing.inUnitOf(header, axis) / spacingOf(header, axis);
  const int64_t size = header.axes[axis].size;
  cells |= size == 1;
  const int64_t intervals = roundedSize(
      std::max(1.0, static_cast<double>(cells ? size : size - 1) / step + kSlack), axis);
  const double centre = static_cast<double>(size - 1) / 2;
  const double half = static_cast<double>(intervals) * step / 2;
  return {size, cells ? intervals : intervals + 1, cells, centre - half, centre + half, kSlack};
}

void describeSampling(Header& header, size_t index, const Sampling& sampling,
                      const std::optional<Length>& spacing) {
  header.shiftOrigin(index, sampling.position(0));
  Axis& axis = header.axes[index];
  const Axis before = axis;
  const Sampling whole = Sampling::whole(sampling.size, sampling.outputSize, sampling.cells);
  if (sampling.low != whole.low || sampling.high != whole.high) {
    const auto inWorld = [&](double samples) {
      return samples / (whole.high - whole.low) * (axis.max - axis.min);
    };
    const double trimmed = inWorld(sampling.low - whole.low);
    axis.max += inWorld(sampling.high - whole.high);
    axis.min += trimmed;
  }
  axis.size = sampling.outputSize;
  axis.spacing /= sampling.ratio();
  for (double& component : axis.direction) component /= sampling.ratio();
  axis.thickness = kUnset;
  axis.centering = sampling.cells ? Centering::Cell : Centering::Node;
  if (axis.kind != "domain" && axis.kind != "space" && axis.kind != "time") axis.kind.clear();
  if (!spacing) return;
  // Scaling by the ratio would be off in the last place.
  const double step = spacing->inUnitOf(header, index);
  if (!std::isnan(axis.spacing)) axis.spacing = std::copysign(step, before.spacing);
  for (size_t i = 0; i < axis.direction.size(); ++i) {
    axis.direction[i] = before.direction[i] / before.worldStep() * step;
  }
}

}  // namespace gput::ops
