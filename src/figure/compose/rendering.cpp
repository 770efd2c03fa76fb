#include "figure/compose/rendering.h"

#include "base/error.h"
#include "figure/colour/colouring.h"
#include "figure/compose/blending.h"
#include "figure/overlay/label_overlay.h"
#include "ops/convolve/filter.h"
#include "ops/pointwise/appearance.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"
#include "ops/render/compositor.h"

namespace gput::figure {
namespace {

using ops::TransferFunction;

// Beyond this, a stepped edge is too fine to see.
constexpr int64_t kLargestSmoothedSide = 2048;

// The opacities of a scan that holds overlays, and of the skin of such a CT.
constexpr double kFaintScan = 0.3;
constexpr double kFaintSkin = 0.25;
constexpr Colour kGlass{0.8, 0.8, 0.8};

// A surface has hard edges, so each pixel takes four rays.
Array castRays(Graph& graph, Array volume, ops::RayParams rays, const TransferFunction& transfer,
               const std::optional<Colour>& background) {
  const std::array<int64_t, 2> size = rays.camera.size;
  rays.hints.channelAxis = transfer.isTinted ? 0 : AxisHints::kNone;
  if (transfer.surface && std::ranges::max(size) <= kLargestSmoothedSide) {
    rays.camera.size = {2 * size[0], 2 * size[1]};
  }
  const Array picture = ops::compositeRays(graph, volume, rays, transfer, background);
  return resized(graph, picture, 1, size, "box", SampleType::UChar);
}

// Blurring takes away the voxels' steps. A floor keeps thin parts, which it would take away too.
// With `keepsSpecks` the floor rises for lone voxels, so that they keep about their size.
Array smoothed(Graph& graph, Array colours, bool keepsSpecks) {
  std::vector<ops::AxisFilter> filters;
  for (const Axis& axis : colours->header().axes) {
    const bool isSpatial = !filters.empty() && filters.size() <= 3;
    filters.emplace_back(axis.size,
                         isSpatial ? std::vector{0.05, 0.25, 0.4, 0.25, 0.05} : std::vector{1.0});
  }
  const Array blurred = ops::filter(graph, colours, filters, {}, SampleType::UChar);
  const auto times = [](Array array, double factor) {
    return ops::Expression(OP_MULTIPLY, {ops::Expression(array), factor});
  };
  ops::Expression floor = times(colours, 0.45);
  if (keepsSpecks)
    floor = {OP_MAXIMUM, {floor, {OP_SUBTRACT, {times(colours, 1.05), times(blurred, 2)}}}};
  return ops::addPointwise(graph, {blurred,
                                   {OP_MAXIMUM, {ops::Expression(blurred), floor}},
                                   {SampleType::UChar, ops::Overflow::Never}});
}

// Maps the indices of a grid with these sizes to those of a scan that fills the same box.
AffineMap toIndicesOfScan(const Vector3& sizes, const Placement& scan) {
  AffineMap toScan;
  for (size_t i = 0; i < 3; ++i) {
    toScan.columns[i][i] = scan.grid().sizes()[i] / sizes[i];
    toScan.shift[i] = (toScan.columns[i][i] - 1) / 2;
  }
  return toScan;
}

// The scan's sizes, multiplied until no overlay has finer voxels, whose small parts would be lost.
Vector3 sizesForOverlays(const Placement& scan, const Overlays& overlays) {
  // Stated in docs/pictures.md.
  constexpr double kMostVoxels = 1 << 26;
  Vector3 factors{1, 1, 1};
  for (const auto& overlay : overlays) {
    if (overlay->scene().dimension() < 3) continue;
    const AffineMap toOverlay = scan.toIndicesOf(overlay->placement());
    for (size_t i = 0; i < 3; ++i) {
      factors[i] =
          std::max(factors[i], std::min(64.0, std::ceil(length(toOverlay.columns[i]) - 0.01)));
    }
  }
  while (true) {
    Vector3 sizes = scan.grid().sizes();
    for (size_t i = 0; i < 3; ++i) sizes[i] *= factors[i];
    double& greatest = *std::ranges::max_element(factors);
    if (greatest == 1 || sizes[0] * sizes[1] * sizes[2] <= kMostVoxels) return sizes;
    --greatest;
  }
}

// The body's outer surface, in RGBA. It comes from a coarse copy, in which the thin shell of a
// table has faded away.
Array drawSkin(Graph& graph, const Scene& scan, double level, ops::RayParams rays) {
  constexpr double kCoarseSize = 48;
  const Placement placement(scan);
  const Geometry& grid = placement.grid();
  Vector3 extents = grid.sizes();
  for (size_t i = 0; i < 3; ++i) extents[i] *= length(grid.toLps.columns[i]);
  Vector3 sizes = grid.sizes();
  for (size_t i = 0; i < 3; ++i) {
    sizes[i] = std::min(sizes[i], std::ceil(kCoarseSize * extents[i] / std::ranges::max(extents)));
  }
  Array coarse = scan.array();
  for (const size_t first : {0, 1}) {
    coarse =
        resized(graph, coarse, first, {std::llround(sizes[first]), std::llround(sizes[first + 1])},
                "tent", SampleType::Float);
  }
  rays.sharedView = {scan.space(), toIndicesOfScan(sizes, placement)};
  return castRays(graph, coarse, rays, {.surface = level, .colours = {{0, kGlass}}, .relief = 200},
                  std::nullopt);
}

// The colours that a transfer function gives, over the values for which its opacity or colour
// changes.
Ramp rampOf(const TransferFunction& transfer) {
  const auto& colours = transfer.colours;
  ops::ValueRange range{transfer.surface.value_or(0), transfer.surface.value_or(0)};
  if (!transfer.surface) range = {transfer.opacity[0].first, transfer.opacity.back().first};
  if (colours.size() == 1) return {range, evenMap({colours[0].second, colours[0].second})};
  if (!transfer.surface)
    range = {std::min(range.low, colours[0].first), std::max(range.high, colours.back().first)};
  std::vector<Colour> steps(256);
  for (size_t i = 0; i < steps.size(); ++i) {
    const double value = std::lerp(range.low, range.high, static_cast<double>(i) / 255);
    steps[i] = ColourMap{colours}.at(std::clamp(value, colours[0].first, colours.back().first));
  }
  return {range, evenMap(steps)};
}

}  // namespace

Renderer::Renderer(Graph& graph, const Scene* scan, const Overlays& overlays, RenderParams params)
    : graph_(graph), scan_(scan), params_(std::move(params)) {
  gatherSolids(overlays);
  if (scan == nullptr) return;
  const std::vector<Colour> colours = channelColours(*scan, params_.channels);
  if (colours.size() > 1 && !params_.transfer.colours.empty()) {
    throw Error(
        "--colors is for one channel, and this has {}; give --channels, or take one with `slice`",
        colours.size());
  }
  const bool hasOwnColours = colours.size() > 1 || !params_.channels.empty() ||
                             std::ranges::min(colours[0]) < std::ranges::max(colours[0]);
  TransferParams wanted = params_.transfer;
  if (solids_ && !hasOwnColours && wanted.isDefault()) {
    const Distribution values(graph, scan->array());
    if (values.water()) skin_ = values.skinLevel();
    wanted.colours = {{0, kGlass}};
  }
  for (const Array& channel : scan->channels(graph)) {
    const Colour& colour = colours[transfers_.size()];
    transfers_.push_back(chooseTransfer(graph, channel, wanted,
                                        hasOwnColours ? std::optional(colour) : std::nullopt));
  }
}

// Surfaces hide each other only within one volume, so several overlays meet in the scan's box.
void Renderer::gatherSolids(const Overlays& overlays) {
  AffineMap toScan;
  for (const auto& overlay : overlays) {
    Array solid = overlay->scene().dimension() == 3 ? overlay->solid(graph_) : nullptr;
    if (solid == nullptr) continue;
    if (overlays.size() > 1) {
      const Placement scan(*scan_);
      const Vector3 sizes = sizesForOverlays(scan, overlays);
      toScan = toIndicesOfScan(sizes, scan);
      solid = overlay->placement().onGridIn(scan, sizes, toScan, graph_, solid);
      if (solids_) solid = layOver(graph_, solids_, solid);
    } else if (scan_ != nullptr) {
      toScan = overlay->placement().toIndicesOf(Placement(*scan_));
    }
    solids_ = solid;
  }
  if (solids_ == nullptr) return;
  if (scan_ != nullptr) {
    // An empty border closes the surfaces that the volume's edge cuts.
    constexpr int64_t kBorder = 2;
    Box box = Box::whole(solids_->header());
    for (const size_t axis : {1, 2, 3}) box[axis] = {-kBorder, box[axis].end + kBorder};
    solids_ = ops::pad(graph_, solids_, box, {ops::Boundary::Pad});
    sharedView_ = {scan_->space(), toScan * AffineMap::translation({-kBorder, -kBorder, -kBorder})};
  }
  solids_ = smoothed(graph_, solids_, scan_ != nullptr);
}

Array Renderer::draw(const ops::CameraParams& camera, const Colour& background) const {
  ops::RayParams rays = params_.rays;
  rays.camera = camera;
  if (solids_ == nullptr) return drawScan(rays, background);
  const TransferFunction surface{.surface = 100, .isTinted = true};
  if (scan_ == nullptr) return castRays(graph_, solids_, rays, surface, background);
  const Array faint = drawFaintScan(rays, background);
  rays.sharedView = sharedView_;
  return layOver(graph_, faint, castRays(graph_, solids_, rays, surface, std::nullopt));
}

std::vector<Canvas> Renderer::bars(const KeyStyle& style) const {
  std::vector<Ramp> ramps;
  for (const TransferFunction& transfer : transfers_) {
    ramps.push_back(rampOf(transfer));
    if (scan_->channelStyles().size() > 1)
      ramps.back().name = scan_->channelStyles()[ramps.size() - 1].name();
  }
  return drawBars(ramps, style);
}

Array Renderer::drawChannels(const ops::RayParams& rays,
                             const std::optional<Colour>& background) const {
  std::vector<Array> pictures = scan_->channels(graph_);
  for (size_t i = 0; i < pictures.size(); ++i) {
    pictures[i] = castRays(graph_, pictures[i], rays, transfers_[i], background);
  }
  return addLight(graph_, pictures);
}

// A background behind each of several channels would be added up too.
Array Renderer::drawScan(const ops::RayParams& rays, const Colour& background) const {
  if (transfers_.size() == 1 || background == kBlack) return drawChannels(rays, background);
  const Array sum = drawChannels(rays, std::nullopt);
  return layOver(graph_, plainLike(graph_, sum, background), sum);
}

Array Renderer::drawFaintScan(const ops::RayParams& rays, const Colour& background) const {
  const Array sum = drawChannels(rays, std::nullopt);
  Array picture = plainLike(graph_, sum, background);
  if (skin_) picture = layOver(graph_, picture, drawSkin(graph_, *scan_, *skin_, rays), kFaintSkin);
  return layOver(graph_, picture, sum, kFaintScan);
}

Array render(Graph& graph, Array input, bool holdsLabels, const OverlayParams& overlayParams,
             const RenderParams& params, const PageStyle& style) {
  const AxisHints& hints = params.rays.hints;
  ops::volumeAxes(input->header(), hints, "render");
  std::optional<Scene> scan;
  Overlays overlays;
  if (holdsLabels) {
    const Labels labels(graph, input, hints);
    overlays.push_back(makeLabelOverlay(labels, Placement(labels.scene()), {.isAlone = true}));
  } else {
    if (params.channels.empty()) input = ops::convertToRgb(graph, input);
    scan.emplace(graph, input, hints, params.channels.size());
    if (!overlayParams.inputs.empty())
      overlays = makeOverlays(graph, overlayParams, *scan, Placement(*scan));
  }
  for (const auto& overlay : overlays) {
    if (overlay->scene().dimension() < 3)
      throw Error("the overlay is one slice, so it has no surface to render");
  }
  const Renderer renderer(graph, scan ? &*scan : nullptr, overlays, params);
  const SinglePicture figure(params.rays.camera.size, false, style);
  std::vector<Canvas> keys;
  if (style.hasBar) {
    keys = overlays.empty() ? renderer.bars(figure.keyStyle())
                            : keysOf(graph, overlays, {}, true, figure.keyStyle());
  }
  return figure.compose(graph, keys, [&](std::array<int64_t, 2> size) {
    ops::CameraParams camera = params.rays.camera;
    camera.size = size;
    return renderer.draw(camera, style.background);
  });
}

}  // namespace gput::figure
