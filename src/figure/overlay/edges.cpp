#include "figure/overlay/edges.h"

#include <numbers>

#include "figure/colour/labels.h"
#include "ops/convolve/filter.h"
#include "ops/pointwise/pointwise.h"

namespace gput::figure {
namespace {

// Stated in docs/pictures.md: the least step that is an edge, as a share of the window.
constexpr double kLeastStep = 0.15;

// A Gaussian, or its first or second derivative, for distances in units of sigma.
std::vector<double> gaussianTaps(double sigma, int order) {
  const auto reach = static_cast<int>(std::ceil(4 * sigma));
  std::vector<double> taps;
  for (int i = -reach; i <= reach; ++i) {
    const double x = i / sigma;
    const double bell = std::exp(-x * x / 2) / (sigma * std::sqrt(2 * std::numbers::pi));
    taps.push_back(bell * std::array{1.0, -x, x * x - 1}[order]);
  }
  return taps;
}

}  // namespace

// As in Canny's detector, an edge is where the gradient is strong, and greatest along its
// direction.
Array findEdges(Graph& graph, Array image, double voxelSize, int64_t width) {
  using ops::Expression;
  const auto product = [](Expression a, Expression b) {
    return Expression(OP_MULTIPLY, {std::move(a), std::move(b)});
  };
  const auto pointwise = [&](Expression value, SampleType type) {
    return ops::addPointwise(graph, {image, std::move(value), {type, ops::Overflow::Never}});
  };
  const Array windowed = pointwise({OP_CLAMP, {0.0, Expression(image), 1.0}}, SampleType::Float);
  const double sigma = std::clamp(0.8 * voxelSize, 1.5, 24.0);
  const auto derivative = [&](int xOrder, int yOrder) {
    std::vector<ops::AxisFilter> filters;
    for (const Axis& axis : image->header().axes) {
      const int order = filters.empty() ? xOrder : yOrder;
      filters.emplace_back(axis.size,
                           filters.size() < 2 ? gaussianTaps(sigma, order) : std::vector{1.0});
    }
    return Expression(ops::filter(graph, windowed, filters, {}, SampleType::Float));
  };
  const Expression x = derivative(1, 0);
  const Expression y = derivative(0, 1);
  const Expression curvature(OP_ADD_3, {product(product(x, x), derivative(2, 0)),
                                        product(product(x, y), product(2.0, derivative(1, 1))),
                                        product(product(y, y), derivative(0, 2))});
  const Array isBrightSide = pointwise({OP_BELOW, {curvature, 0.0}}, SampleType::UChar);
  const Expression isStrong(OP_ABOVE, {{OP_ADD, {product(x, x), product(y, y)}},
                                       kLeastStep * kLeastStep / (2 * std::numbers::pi)});
  return pointwise({OP_BOTH, {Expression(rimOf(graph, isBrightSide, width)), isStrong}},
                   SampleType::UChar);
}

}  // namespace gput::figure
