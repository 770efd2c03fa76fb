#include "ops/segment/morphology.h"

#include <cfloat>

#include "base/error.h"
#include "ops/rearrange/rearrange.h"
#include "ops/segment/bit_mask.h"
#include "ops/segment/label_search.h"
#include "ops/segment/volumes.h"

namespace gput::ops {
namespace {

using enum BallOperation;

// Throws Error when the radius is not 0, and yet reaches no neighbour.
NearestQuery ballOf(const Length& radius, const Geometry& grid) {
  const std::vector<Axis>& axes = grid.header.axes;
  NearestQuery ball{.spacings = std::vector<double>(axes.size(), 1),
                    .farthest = std::min<double>(radius.amount * radius.amount, FLT_MAX),
                    .type = SampleType::UChar};
  if (!radius.unit.empty()) {
    checkUnsheared(grid);
    ball.farthest = (1 + kSpacingLeeway) * (1 + kSpacingLeeway);
  }
  double mostVoxels = kUnset;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].size == 1) continue;
    const double voxels = radius.inSamples(grid.header, i);
    mostVoxels = std::fmax(mostVoxels, voxels);
    // In radii.
    if (!radius.unit.empty()) ball.spacings[i] = std::clamp(1 / voxels, 1e-12, 2.0);
  }
  if (radius.amount > 0 && mostVoxels * (radius.unit.empty() ? 1 : 1 + kSpacingLeeway) < 1) {
    throw Error(
        "a radius of {}{} is less than a voxel, and would change nothing; give -r {:g}{} or more",
        radius.amount, radius.unit, radius.amount / mostVoxels, radius.unit);
  }
  if (axes.size() == 1) ball.spacings.insert(ball.spacings.begin(), 1);
  return ball;
}

// With room for what closing grows past the edges, and then takes back.
Box withMargin(const Header& shape, const NearestQuery& ball) {
  constexpr double kMostGrowth = 8;
  constexpr double kAlwaysAffordable = 0x1p31;
  Box box = Box::whole(shape);
  auto samples = static_cast<double>(box.axes.back().size());
  const double most = std::max(kAlwaysAffordable, kMostGrowth * static_cast<double>(box.count()));
  for (size_t axis = 0; axis < ball.spacings.size(); ++axis) {
    const int64_t size = box[axis].size();
    const double margin = size > 1 ? ball.reachAlong(axis) : 0;
    samples *= static_cast<double>(size) + 2 * margin;
    if (samples > most || margin > static_cast<double>(kLongestMaskAxis)) {
      throw Error("the ball is too large to close an array of this size; give a smaller -r");
    }
    box[axis] = {-static_cast<int64_t>(margin), size + static_cast<int64_t>(margin)};
  }
  return box;
}

// The steps of which the operations are made, on volumes of one shape.
struct Stages {
  Graph& graph;
  const Header& shape;
  NearestQuery ball;

  [[nodiscard]] NearestQuery giving(int32_t gives) const {
    NearestQuery query = ball;
    query.gives = gives;
    return query;
  }

  // What a step has to find: to erode is to dilate the background.
  static MaskTest soughtBy(bool dilates) {
    return dilates ? nonZeroSamples() : inverseOf(nonZeroSamples());
  }

  [[nodiscard]] Array fromBits(Array sought, bool dilates) const {
    return findNearest(graph, sought, shape, giving(dilates ? GIVES_WITHIN : GIVES_BEYOND));
  }

  [[nodiscard]] Array fromMask(Array mask, bool dilates) const {
    return fromBits(packMask(graph, mask, soughtBy(dilates)), dilates);
  }

  // Set where the whole ball has one label.
  [[nodiscard]] Array coresOf(Array labels) const {
    return findOtherLabel(graph, labels, giving(GIVES_BEYOND));
  }

  [[nodiscard]] Array fromLabels(Array labels, BallOperation operation) const {
    if (operation == Erode || operation == Open) {
      const Array cores = coresOf(labels);
      return chooseLabels(graph, operation == Open ? fromMask(cores, true) : cores, labels,
                          nullptr);
    }
    const Array reached = fromBits(packMask(graph, labels, labelledSamples()), true);
    const Array grown = spreadLabels(graph, labels, reached, ball);
    return operation == Close ? chooseLabels(graph, coresOf(grown), grown, labels) : grown;
  }
};

}  // namespace

Array applyBall(Graph& graph, Array input, BallOperation operation, const Length& radius,
                const AxisHints& hints) {
  Header header = input->header();
  const std::vector<size_t> axes = spatialAxesOf(graph, header, hints);
  const NearestQuery ball = ballOf(radius, Geometry(header, axes));
  const Volumes volumes(graph, input, axes);
  const Box whole = Box::whole(volumes.shape());
  Box room = operation == Close ? withMargin(volumes.shape(), ball) : whole;
  const Array objects =
      room == whole ? volumes.array() : pad(graph, volumes.array(), room, {Boundary::Pad, 0});

  const Stages stages{graph, objects->header(), ball};
  const bool dilatesFirst = operation == Dilate || operation == Close;
  const bool hasTwoSteps = operation == Open || operation == Close;
  const Array sought = packUnlessLabels(graph, input, objects, Stages::soughtBy(dilatesFirst));
  Array result = sought != nullptr ? stages.fromBits(sought, dilatesFirst)
                                   : stages.fromLabels(objects, operation);
  if (sought != nullptr && hasTwoSteps) result = stages.fromMask(result, !dilatesFirst);
  if (room != whole) {
    for (size_t axis = 0; axis < room.axes.size(); ++axis)
      room[axis] = whole[axis] - room[axis].begin;
    result = crop(graph, result, room);
  }

  const std::string size = fmt::format("{}{}", radius.amount, radius.unit);
  header.recordOperation(dilatesFirst ? "dilate" : "erode", size);
  if (hasTwoSteps) header.recordOperation(dilatesFirst ? "erode" : "dilate", size);
  if (sought != nullptr) return volumes.restore(result, header.content, {.makes = ValueKind::Mask});
  std::vector<double> reaches(axes.size());
  for (size_t i = 0; i < axes.size() && operation == Dilate; ++i) {
    reaches[i] = ball.reachAlong(ball.spacings.size() - axes.size() + i);
  }
  return volumes.restore(result, header.content, keepingLabels(header, axes, reaches));
}

}  // namespace gput::ops
