#include "ops/register/pair.h"

#include "ops/pointwise/pointwise.h"
#include "ops/register/fill.h"
#include "ops/register/linear_stage.h"

namespace gput::ops {
namespace {

AffineMap linearFit(Graph& graph, FixedScan& fixed, PreparedScan& moving, bool stretches,
                    Start start) {
  if (fixed.unmasked) {
    try {
      const AffineMap rough = alignLinearly(graph, *fixed.unmasked, moving, false, start);
      // A small part has too many likenesses for a search of its own.
      const bool isSmall =
          fixed.compared.foreground.body.volume < fixed.unmasked->foreground.body.volume / 8;
      return isSmall ? refit(graph, fixed.compared, moving, stretches, rough).map
                     : alignLinearly(graph, fixed.compared, moving, stretches, start, rough);
    } catch (const NoFit&) {
      // What the mask hides may be the cause.
    }
  }
  return alignLinearly(graph, fixed.compared, moving, stretches, start);
}

// If the scan has fill, returns it with that missing. Only this scan has an edge there.
std::optional<PreparedScan> unfilled(Graph& graph, PreparedScan& scan, const PreparedScan& other,
                                     const AffineMap& toOther) try {
  const std::optional<PlacedVolume> rest = withoutFill(graph, scan, other, toOther);
  if (!rest) return std::nullopt;
  return PreparedScan(graph, *rest, "");
} catch (const NoFit&) {
  // Its faces are all that it has, as for the mask of a box.
  return std::nullopt;
}

// If the scan is blank where the other has much to show, as round a brain without its skull,
// returns it with its background missing. Its outline would be fitted to the other's, or push that
// away.
std::optional<PreparedScan> cutOut(Graph& graph, PreparedScan& scan, const PreparedScan& other,
                                   const AffineMap& fromOther) try {
  if (scan.foreground.body.shareLacking(other.foreground.body, fromOther) < 0.15)
    return std::nullopt;
  const auto [whole, grid] = scan.pyramid.sharpLevel(scan.pyramid.grid());
  const Expression value(whole);
  const Expression contrast(OP_ABS, {Expression(OP_SUBTRACT, {value, scan.foreground.background})});
  const Expression isSeen(OP_ABOVE, {contrast, scan.foreground.noise + Foreground::kBlank});
  const Expression kept(OP_CHOOSE, {isSeen, value, kUnset});
  return PreparedScan(graph, {addPointwise(graph, {whole, kept, {SampleType::Float}}), grid}, "");
} catch (const NoFit&) {
  // Its outline is all that it has, as for a mask.
  return std::nullopt;
}

// An affine fit may blow up a part that was cut out of the other scan, until its outline meets the
// whole's. Returns the map at which the part's inside surely fits instead, if there is one.
std::optional<AffineMap> deflated(Graph& graph, PreparedScan& fixed, PreparedScan& moving,
                                  Start start, const AffineMap& linear) try {
  const bool isFixedPart = fixed.foreground.body.volume < moving.foreground.body.volume;
  PreparedScan& part = isFixedPart ? fixed : moving;
  PreparedScan& whole = isFixedPart ? moving : fixed;
  const double growth = determinantOf(isFixedPart ? linear : linear.inverse());
  if (growth < 1.05 || part.foreground.noise > 0) return std::nullopt;
  const AffineMap rigid = alignLinearly(graph, part, whole, false, start);
  std::optional<PreparedScan> inside = cutOut(graph, part, whole, rigid.inverse());
  if (!inside) return std::nullopt;
  const auto [map, isSure] = refit(graph, *inside, whole, true, rigid);
  if (!isSure) return std::nullopt;
  return isFixedPart ? map : map.inverse();
} catch (const NoFit&) {
  // The scans do differ in size.
  return std::nullopt;
}

}  // namespace

Alignment alignPair(Graph& graph, FixedScan& fixed, PreparedScan& input, Model model, Start start,
                    const std::function<int64_t(size_t)>& progressAt) {
  AffineMap linear = linearFit(graph, fixed, input, model != Model::Rigid, start);
  graph.setProgress(Range{progressAt(0), progressAt(0)});
  if (model == Model::Rigid) return {linear};

  std::optional<PreparedScan> restOfFixed = unfilled(graph, fixed.compared, input, linear);
  std::optional<PreparedScan> restOfInput =
      unfilled(graph, input, fixed.compared, linear.inverse());
  PreparedScan& whole = restOfFixed ? *restOfFixed : fixed.compared;
  PreparedScan& moving = restOfInput ? *restOfInput : input;
  if (restOfFixed || restOfInput) linear = refit(graph, whole, moving, true, linear).map;
  linear = deflated(graph, whole, moving, start, linear).value_or(linear);

  std::optional<PreparedScan> cutFixed = cutOut(graph, whole, moving, linear.inverse());
  std::optional<PreparedScan> cutMoving = cutOut(graph, moving, whole, linear);
  PreparedScan& fixedPart = cutFixed ? *cutFixed : whole;
  PreparedScan& movingPart = cutMoving ? *cutMoving : moving;
  const double radius =
      std::min(length(whole.foreground.body.spread), length(moving.foreground.body.spread));
  if (cutFixed || cutMoving) {
    // Without an outline, scans of other contrasts may have too little to hold them.
    const AffineMap inner = refit(graph, fixedPart, movingPart, true, linear).map;
    if (distanceBetween(inner, linear, whole.foreground.body.centre, radius) < radius / 20)
      linear = inner;
  }
  if (model == Model::Affine) return {linear};

  const std::vector<PlacedGrid> levels =
      deformationLevels(whole.pyramid.grid(), moving.pyramid.grid());
  NodeField field{};
  for (size_t i = 0; i < levels.size(); ++i) {
    // Only fine levels can tell an outline from what lies just beyond it, as a brain's from the
    // scalp.
    const bool isFine = i + 1 == levels.size() || levels[i].finestSpacing() < radius / 24;
    field = deformed(graph, field, (isFine ? whole : fixedPart).pyramid,
                     (isFine ? moving : movingPart).pyramid, linear, levels, i);
    graph.setProgress(Range{progressAt(i), progressAt(i + 1)});
    graph.persist(field.array);
  }
  return {linear, field};
}

}  // namespace gput::ops
