#include "ops/segment/picking.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"
#include "ops/reduce/extremes.h"
#include "ops/segment/label_search.h"
#include "ops/segment/volumes.h"

namespace gput::ops {
namespace {

// The voxel nearest to the point, in every channel and frame.
Box voxelAt(const Header& header, const std::vector<size_t>& axes,
            const std::vector<double>& point) {
  const Geometry grid(header, axes);
  grid.checkInvertible();
  const size_t dimension = grid.isOriented() ? grid.header.spaceDimension : axes.size();
  if (point.size() < dimension && (grid.isOriented() || grid.sizes()[2] > 1)) {
    throw Error("its world has {} coordinates, and --at has {}", dimension, point.size());
  }
  const Vector3 index = grid.toLps.inverse().ofPoint(grid.fromSpace.ofPoint(firstThree(point)));
  Box box = Box::whole(header);
  for (size_t i = 0; i < std::min(axes.size(), point.size()); ++i) {
    const double nearest = std::floor(index[i] + 0.5);
    if (!(nearest >= 0 && nearest < grid.sizes()[i])) {
      const Vector3 centre = grid.toSpace.ofPoint(0.5 * (grid.sizes() - Vector3{1, 1, 1}));
      throw Error("the point {} is outside the array, whose centre is at {:g} in its {}",
                  fmt::join(point, " "), fmt::join(std::span(centre).first(point.size()), " "),
                  grid.namesSides() ? grid.header.space + " space" : "world");
    }
    box[axes[i]] = Range{0, 1} + static_cast<int64_t>(nearest);
  }
  return box;
}

}  // namespace

Array keepComponentAt(Graph& graph, Array input, LabelParams params,
                      const std::vector<double>& point) {
  Header header = input->header();
  const std::vector<size_t> axes = spatialAxesOf(graph, header, params.hints);
  const Box voxel = voxelAt(header, axes, point);
  const bool keepsLabels = params.objects == Objects::EachLabel;
  if (keepsLabels) {
    params.objects = Objects::Labelled;
    graph.retain(input);
  }
  const Volumes numbers(graph, graph.persist(labelComponents(graph, input, params)), axes);
  Box picked = Box::whole(numbers.shape());
  for (size_t i = 0; i < axes.size(); ++i) {
    picked[picked.axes.size() - 1 - axes.size() + i] = voxel[axes[i]];
  }
  const Array chosen = graph.persist(crop(graph, numbers.array(), picked));
  if (findExtremes(graph, chosen).greatest == 0) {
    throw Error("there is no object at {}{}", fmt::join(point, " "),
                params.leastSize.amount > 0 ? " that is as large as --min-size" : "");
  }
  const Expression own(numbers.array());
  const Expression there(pad(graph, chosen, Box::whole(numbers.shape()), {Boundary::Bleed}));
  const Array kept = addPointwise(graph, {numbers.array(),
                                          {OP_BOTH, {own, {OP_EQUAL, {own, there}}}},
                                          {keepsLabels ? SampleType::UChar : SampleType::UInt}});
  header.recordOperation("label");
  const Volumes given(graph, input, axes);
  if (!keepsLabels) return given.restore(kept, header.content, {.makes = ValueKind::Labels});
  return given.restore(chooseLabels(graph, kept, given.array(), nullptr), header.content,
                       keepingLabels(header));
}

}  // namespace gput::ops
