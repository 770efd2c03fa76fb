#include "figure/overlay/value_overlay.h"

#include "base/error.h"
#include "figure/colour/distribution.h"
#include "figure/colour/labels.h"
#include "figure/compose/blending.h"
#include "figure/overlay/edges.h"
#include "figure/overlay/value_scale.h"
#include "ops/pointwise/pointwise.h"
#include "ops/render/projector.h"

namespace gput::figure {
namespace {

using ops::Expression;

// Shares of the end of the colour map, as docs/pictures.md states. With no threshold, a lightbox
// spans the values from the first on, and they are solid in 3-D from the second. Other slices pass
// through a map's peak, or a scan's bright part.
constexpr double kVisibleShare = 0.1;
constexpr double kSolidShare = 0.4;
constexpr double kPeakShare = 0.75;
constexpr double kBrightShare = 0.5;

class ValueOverlay : public Overlay {
 public:
  ValueOverlay(Graph& graph, Scene scene, Placement placement, const OverlayParams& params,
               const OverlayParams::Input& input, int64_t number)
      : Overlay(std::move(scene), std::move(placement)),
        scale_(graph, this->scene().array(), params, input, number),
        values_(scale_.withoutInfinities(graph, this->scene().array())),
        isOutline_(params.isOutline) {
    if (scale_.isBlank()) {
      graph.note(values_->name +
                 (input.threshold ? " reaches the threshold nowhere" : " is 0 everywhere"));
    }
    if (drawsEdges()) window_ = findWindow(graph, values_, {}, false);
  }

  std::vector<Array> region(Graph& graph) const override {
    if (drawsEdges()) return {};
    const double share = scale_.isThresholded() ? 0 : kVisibleShare;
    return {asMask(graph, values_, scale_.isShown(Expression(values_), share))};
  }

  std::optional<Vector3> focus(Graph& graph) const override {
    if (drawsEdges()) return std::nullopt;
    const Expression isPeak =
        scale_.isShown(Expression(values_), scale_.isLikeAScan() ? kBrightShare : kPeakShare);
    return centreOfLargestPart(graph, std::array{asMask(graph, values_, isPeak)});
  }

  // The voxels that are drawn get the border that a label would, so that each keeps its size. The
  // others must not dim them, so the weights are renormalised. A contour needs the values beyond
  // it.
  Array drawOnSlice(Graph& graph, Array picture, const Panel& pixels,
                    int64_t width) const override {
    if (drawsEdges()) return drawEdges(graph, picture, pixels, width);
    const auto [panel, rim] = isOutline_ ? forLines(pixels, width) : std::pair(pixels, width);
    const auto sliced = [&, &panel = panel](Array voxels, ops::Sampler sampler) {
      return placement().slice(graph, voxels, panel, sampler, 0);
    };
    const Expression value(values_);
    const Expression isPresent =
        isOutline_ || !scale_.isThresholded() ? scale_.isPresent(value) : scale_.isShown(value);
    const Array sum =
        sliced(asFloats(graph, values_, {OP_CHOOSE, {isPresent, value, 0.0}}), ops::Sampler::Tent);
    const Array presence = asFloats(graph, values_, isPresent);
    const Expression weight(sliced(presence, ops::Sampler::Tent));
    const Expression isInside(sliced(presence, ops::Sampler::Contour));
    const Expression mean(OP_DIVIDE, {Expression(sum), weight});
    return paint(graph, picture, asFloats(graph, sum, {OP_CHOOSE, {isInside, mean, kUnset}}), rim);
  }

  // Each pixel takes the value of the greatest magnitude on its ray.
  Array drawOnMip(Graph& graph, Array picture, const ops::RayParams& rays,
                  int64_t rim) const override {
    if (drawsEdges()) return picture;
    Array extreme = ops::projectRays(graph, values_, {rays, ops::Measure::Max, kUnset});
    if (scale_.hasNegatives()) {
      const Expression most(extreme);
      const Expression least(ops::projectRays(graph, values_, {rays, ops::Measure::Min, kUnset}));
      const Expression isLower(OP_BELOW, {most, {OP_NEGATE, {least}}});
      extreme = asFloats(graph, extreme, {OP_CHOOSE, {isLower, least, most}});
    }
    return paint(graph, picture, extreme, rim);
  }

  Array solid(Graph& graph) const override {
    if (drawsEdges()) return nullptr;
    std::vector<Tint> tints = scale_.tints();
    for (Tint& tint : std::span(tints).subspan(1)) tint.opacity = 1;
    const Expression isSolid =
        scale_.isShown(Expression(values_), scale_.isThresholded() ? 0 : kSolidShare);
    return lookUpTints(graph, scale_.entriesOf(graph, values_, isSolid), tints);
  }

  OverlayKey key(Graph&, std::span<const Panel>, bool, const KeyStyle& style) const override {
    if (scale_.isBlank()) return {};
    if (!isOutline_) return {scale_.drawBar(style)};
    if (!drawsEdges()) return {.entries = scale_.contours()};
    return style.title.empty() ? OverlayKey{}
                               : OverlayKey{.entries = {{"edges", scale_.outlineColour(false)}}};
  }

 private:
  static Array asFloats(Graph& graph, Array model, Expression value) {
    return ops::addPointwise(graph,
                             {model, std::move(value), {SampleType::Float, ops::Overflow::Clamps}});
  }

  static Array asMask(Graph& graph, Array model, Expression value) {
    return ops::addPointwise(graph,
                             {model, std::move(value), {SampleType::UChar, ops::Overflow::Never}});
  }

  [[nodiscard]] bool drawsEdges() const { return isOutline_ && !scale_.isThresholded(); }

  // `plane` has a value for each pixel of the picture.
  Array paint(Graph& graph, Array picture, Array plane, int64_t rim) const {
    const Expression value(plane);
    // Rounding in the interpolation must not punch holes in a plateau that is just at the
    // threshold.
    const Expression isShown = scale_.isShown(value, 0, 1e-5);
    if (!isOutline_)
      return tinted(graph, picture, scale_.entriesOf(graph, plane, isShown), scale_.tints());
    const Expression isNegative(OP_BELOW, {value, scale_.hasNegatives() ? 0 : -HUGE_VAL});
    const Array sides =
        asMask(graph, plane, {OP_CHOOSE, {isShown, {OP_ADD, {isNegative, 1.0}}, 0.0}});
    return tinted(graph, picture, rimOf(graph, sides, rim),
                  {{kBlack, 0}, {scale_.outlineColour(false), 1}, {scale_.outlineColour(true), 1}});
  }

  Array drawEdges(Graph& graph, Array picture, const Panel& panel, int64_t rim) const {
    const auto [right, down] = directionsOf(panel.plane);
    const double voxel = std::sqrt(placement().stepAlong(right) * placement().stepAlong(down));
    const Array edges = findEdges(graph, placement().sliceValues(graph, values_, window_, panel),
                                  voxel / panel.pixelSize, std::max<int64_t>(1, rim - 1));
    return tinted(graph, picture, edges, {{kBlack, 0}, {scale_.outlineColour(false), 1}});
  }

  ValueScale scale_;
  Array values_;
  bool isOutline_;
  ops::ValueRange window_;  // only for edges
};

}  // namespace

std::unique_ptr<Overlay> makeValueOverlay(Graph& graph, Scene scene, Placement placement,
                                          const OverlayParams& params,
                                          const OverlayParams::Input& input, int64_t number) {
  if (scene.channelCount() > 1) {
    throw Error("an overlay of values has one channel, not {}; take one with `slice`",
                scene.channelCount());
  }
  return std::make_unique<ValueOverlay>(graph, std::move(scene), std::move(placement), params,
                                        input, number);
}

}  // namespace gput::figure
