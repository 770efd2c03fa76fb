#include "figure/compose/view.h"

#include <fmt/ranges.h>

#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "figure/compose/blending.h"
#include "figure/compose/lightbox.h"
#include "figure/compose/rendering.h"
#include "figure/overlay/label_overlay.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/reshape.h"
#include "ops/segment/recognition.h"

namespace gput::figure {
namespace {

// The camera that sees what a slice on this panel would, at the same scale.
ops::CameraParams cameraFor(const Panel& panel, double elevation = 0) {
  ops::CameraParams camera{
      .size = panel.size,
      .view = panel.plane == Plane::Axial ? ops::View::Inferior : ops::View::Anterior,
      .elevation = elevation};
  for (size_t axis = 0; axis < 2; ++axis) {
    const double half = panel.pixelSize * static_cast<double>(panel.size[axis]) / 2;
    camera.window[axis] = {-half, half};
  }
  return camera;
}

class Figure {
 public:
  // A label map is drawn as an overlay on the background, and `scene` then only places it.
  Figure(Graph& graph, const Scene& scene, const Labels* labels, const ViewParams& params)
      : graph_(graph),
        params_(params),
        scene_(scene),
        placement_(scene_),
        hasScan_(labels == nullptr),
        kinds_(params.panels) {
    const std::optional<Plane> only = placement_.onlyPlane();
    if (kinds_.empty() && only) kinds_ = {static_cast<PanelKind>(*only)};
    if (kinds_.empty() && params.slices) kinds_ = {PanelKind::Axial};
    if (kinds_.empty()) kinds_ = {PanelKind::Axial, PanelKind::Coronal, PanelKind::Sagittal};
    if (only && std::ranges::count(kinds_, static_cast<PanelKind>(*only)) < std::ssize(kinds_)) {
      throw Error("this {} array is one slice, so it has no other --planes",
                  scene.array()->header().shapeText());
    }
    overlays_ = makeOverlays(graph, params.overlays, scene_, placement_);
    const auto holdsLabels = [](const auto& input) { return input.kind != OverlayKind::Values; };
    if (std::ranges::count(kinds_, PanelKind::Mip) == std::ssize(kinds_) &&
        std::ranges::any_of(params.overlays.inputs, holdsLabels)) {
      throw UsageError("labels are drawn on slices and in `render`, and --planes has only mip");
    }
    if (!hasScan_) overlays_.push_back(makeLabelOverlay(*labels, placement_, {.isAlone = true}));
  }

  Array draw() {
    params_.slices ? planLightbox() : planSlicesThroughOverlays();
    PanelGrid grid = layOut(std::nullopt);
    if (hasScan_ && std::ranges::any_of(kinds_, isSlice)) {
      ramps_ = chooseRamps(graph_, scene_, scene_.channels(graph_), sliceColouring(grid));
    }
    if (has(PanelKind::Render)) {
      renderer_.emplace(graph_, hasScan_ ? &scene_ : nullptr, overlays_,
                        RenderParams{.channels = params_.colouring.channels});
    }
    const std::vector<Canvas> keys = drawKeys(grid);
    if (params_.page.width) grid = layOut(widthBeside(keys, params_.page, 16));

    Page page(graph_, grid.size(), params_.page.background);
    for (size_t i = 0; i < plans_.size(); ++i) {
      page.place(drawPanel(grid, i), grid.areas()[i].x.begin, grid.areas()[i].y.begin);
    }
    grid.annotate(page);
    if (!grid.hasText() && !params_.page.caption.empty())
      graph_.note("this shows " + params_.page.caption);
    page.addKeys(keys);
    return asFigure(graph_, describe(page.compose(), grid.panels()[0].pixelSize));
  }

 private:
  [[nodiscard]] bool has(PanelKind kind) const { return std::ranges::count(kinds_, kind) > 0; }

  // Plans a panel of each kind, or several for a slice if `positionsOf` gives several.
  void plan(const std::function<std::vector<double>(Plane)>& positionsOf) {
    plans_.clear();
    for (const PanelKind kind : kinds_) {
      if (!isSlice(kind)) {
        plans_.push_back(planIn3d(kind));
      } else {
        const auto plane = static_cast<Plane>(kind);
        for (const double position : positionsOf(plane)) {
          plans_.push_back({kind, plane, placement_.centre()});
          plans_.back().centre[normalOf(plane)] = position;
        }
      }
    }
  }

  // From the front, the organs of a short scan would hide each other, so it is seen from above.
  [[nodiscard]] PanelPlan planIn3d(PanelKind kind) const {
    // Stated in docs/pictures.md.
    constexpr double kMostShortness = 0.6;
    constexpr double kElevation = 35;
    if (scene_.space().isFlatStack()) return {kind, Plane::Axial, placement_.centre()};
    const bool isShort =
        placement_.extentAlong({0, 0, 1}) < kMostShortness * placement_.extentAlong({0, 1, 0});
    const bool isTilted = kind == PanelKind::Render && hasScan_ && !overlays_.empty() && isShort;
    return {kind, Plane::Coronal, placement_.centre(), isTilted ? kElevation : 0};
  }

  void planThrough(const Vector3& point) {
    plan([&](Plane plane) { return std::vector{point[normalOf(plane)]}; });
  }

  // The first overlay that has a point of interest places the slices, unless -at does.
  void planSlicesThroughOverlays() {
    if (params_.at) {
      const Vector3 point = placement_.pointOfSpace(*params_.at);
      if (placement_.contains(point)) return planThrough(point);
      throw Error("-at {:g} is outside the volume; `head` shows where that lies",
                  fmt::join(*params_.at, " "));
    }
    planThrough(placement_.snapped(placement_.centre()));
    if (std::ranges::none_of(kinds_, isSlice)) return;
    for (const auto& overlay : overlays_) {
      const std::optional<Vector3> focus = overlay->focus(graph_);
      if (!focus) continue;
      const auto showsAt = [&](const std::optional<Vector3>& point) {
        const bool isInside = point && placement_.contains(*point);
        if (isInside) planThrough(placement_.snapped(*point));
        if (overlay->region(graph_).empty()) return isInside;
        return overlay->showsOn(graph_, slicesOf(layOut(std::nullopt)));
      };
      // The centre of scattered lesions may lie between them.
      if (showsAt(focus) || showsAt(overlay->centreOfLargestPart(graph_))) return;
      graph_.note(
          "the overlay lies outside these slices; check that it belongs to the scan, or give -at");
    }
  }

  void planLightbox() {
    std::optional<Bounds> bounds;
    for (const auto& overlay : overlays_) {
      if (const std::optional<Bounds> own = overlay->bounds(graph_))
        bounds = own->hull(bounds.value_or(*own));
    }
    if (!bounds && hasScan_) bounds = boundsOfBody();
    const int64_t count = params_.slices.value_or(1);
    plan([&](Plane plane) {
      std::vector<double> positions =
          lightboxPositions(placement_, plane, bounds.value_or(placement_.bounds()), count);
      if (std::ssize(positions) < count) {
        graph_.note(
            fmt::format("the volume has only {} of the {} slices", positions.size(), count));
      }
      return positions;
    });
  }

  [[nodiscard]] std::optional<Bounds> boundsOfBody() const {
    std::optional<Bounds> all;
    for (const Array& channel : scene_.channels(graph_)) {
      const Array volume = firstOfSeries(graph_, channel, scene_.dimension());
      const auto own =
          placement_.boundsAbove(graph_, volume, Distribution(graph_, volume).skinLevel());
      if (own) all = own->hull(all.value_or(*own));
    }
    return all;
  }

  [[nodiscard]] PanelGrid layOut(std::optional<int64_t> width) const {
    PageStyle page = params_.page;
    if (width) page.width = width;
    GridStyle style{params_.columns, params_.slices.has_value(), params_.isBare};
    // A short lightbox of several planes gives each a row.
    if (!style.columns && kinds_.size() > 1 && params_.slices && *params_.slices <= 10)
      style.columns = params_.slices;
    return {placement_, plans_, style, page};
  }

  [[nodiscard]] std::vector<Panel> slicesOf(const PanelGrid& grid) const {
    std::vector<Panel> slices;
    for (size_t i = 0; i < plans_.size(); ++i) {
      if (isSlice(plans_[i].kind)) slices.push_back(grid.panels()[i]);
    }
    return slices;
  }

  // In the whole range of a CT, organs have no contrast. Under an overlay it gets the usual window
  // for the tissue that the labels hold, or else for soft tissue.
  [[nodiscard]] ColourParams sliceColouring(const PanelGrid& grid) const {
    ColourParams colouring = params_.colouring;
    if (overlays_.empty() || !colouring.lows.empty() || !colouring.highs.empty() ||
        scene_.channelCount() > 1) {
      return colouring;
    }
    const std::optional<double> water = Distribution(graph_, scene_.array()).water();
    if (!water) return colouring;
    const double tissue = medianUnderOverlay(grid).value_or(*water) - *water;
    const char* const name = tissue < -400 ? "lung" : (tissue > 200 ? "bone" : "soft");
    graph_.note(
        fmt::format("this looks like a CT, so it has the {} window; --window gives another", name));
    colouring.lows = {{namedWindow(name).low + *water, false}};
    colouring.highs = {{namedWindow(name).high + *water, false}};
    return colouring;
  }

  // Of the scan, from a coarse grid of points on each slice.
  [[nodiscard]] std::optional<double> medianUnderOverlay(const PanelGrid& grid) const {
    const Overlay& overlay = *overlays_[0];
    const std::vector<Array> layers = overlay.region(graph_);
    std::vector<double> values;
    for (Panel panel : slicesOf(grid)) {
      const int64_t coarseness = ceilDiv(std::ranges::max(panel.size), 128);
      panel.pixelSize *= static_cast<double>(coarseness);
      for (int64_t& size : panel.size) size = ceilDiv(size, coarseness);
      const auto sampled = [&](const Placement& placement, Array volume) {
        return ops::collect(
            graph_,
            firstOfSeries(graph_, placement.slice(graph_, volume, panel, ops::Sampler::Nearest, 0),
                          2));
      };
      for (const Array& layer : layers) {
        const std::vector<double> scan = sampled(placement_, scene_.array());
        const std::vector<double> inside = sampled(overlay.placement(), layer);
        for (size_t i = 0; i < scan.size(); ++i) {
          if (inside[i] != 0 && std::isfinite(scan[i])) values.push_back(scan[i]);
        }
      }
    }
    if (values.empty()) return std::nullopt;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
  }

  [[nodiscard]] std::vector<Canvas> drawKeys(const PanelGrid& grid) {
    const bool hasBar = params_.page.hasBar;
    if (params_.isBare && !hasBar) return {};
    const KeyStyle style{grid.size()[1], grid.textSize(), params_.page.background};
    const bool showsWhole = has(PanelKind::Render) || (!hasScan_ && has(PanelKind::Mip));
    std::vector<Canvas> keys = keysOf(graph_, overlays_, slicesOf(grid), showsWhole, style);
    if (!hasScan_) return keys;
    if (!hasBar) {
      if (std::optional<Canvas> names = channelLegend(style)) keys.push_back(std::move(*names));
      return keys;
    }
    // One bar must be true of all panels, so projections then share the window of the slices.
    if (ramps_.empty() && has(PanelKind::Mip)) {
      const auto first = std::ranges::find(plans_, PanelKind::Mip, &PanelPlan::kind);
      ramps_ = chooseRamps(graph_, scene_, project(grid.panels()[first - plans_.begin()]),
                           params_.colouring);
    }
    std::ranges::move(
        ramps_.empty() && renderer_ ? renderer_->bars(style) : drawBars(ramps_, style),
        std::back_inserter(keys));
    return keys;
  }

  // Where the file names several channels. Those that are hidden are left out.
  [[nodiscard]] std::optional<Canvas> channelLegend(const KeyStyle& style) const {
    const std::vector<Channel>& channels = scene_.channelStyles();
    if (channels.size() < 2) return std::nullopt;
    const std::vector<Colour> colours = channelColours(scene_, params_.colouring.channels);
    std::vector<LegendEntry> entries;
    for (size_t i = 0; i < channels.size(); ++i) {
      if (channels[i].name().empty() || colours[i] == kBlack) continue;
      entries.push_back({channels[i].name(), colours[i]});
    }
    if (entries.empty()) return std::nullopt;
    return drawLegend(entries, style);
  }

  Array drawPanel(const PanelGrid& grid, size_t number) {
    const Panel& panel = grid.panels()[number];
    const PanelKind kind = plans_[number].kind;
    if (kind == PanelKind::Render && renderer_)
      return renderer_->draw(cameraFor(panel, plans_[number].elevation), params_.page.background);
    const int64_t rim = 1 + grid.rowHeight() / (params_.overlays.isOutline ? 500 : 1000);
    Array picture = drawScan(panel, kind);
    for (const auto& overlay : overlays_) {
      if (isSlice(kind)) {
        picture = overlay->drawOnSlice(graph_, picture, panel, rim);
      } else {
        const ops::SharedView shared{scene_.space(), overlay->placement().toIndicesOf(placement_)};
        picture =
            overlay->drawOnMip(graph_, picture, {cameraFor(panel), {}, kNoChannels, shared}, rim);
      }
    }
    return picture;
  }

  Array drawScan(const Panel& panel, PanelKind kind) {
    const Colour& background = params_.page.background;
    if (!hasScan_) {
      const Canvas empty(panel.size[0], panel.size[1], background);
      return empty.asArray(graph_, scene_.array()->name);
    }
    if (kind == PanelKind::Mip) {
      // A projection is brighter than a slice, so it finds windows of its own unless there is a
      // bar.
      const std::vector<Array> channels = project(panel);
      return applyRamps(
          graph_, channels,
          params_.page.hasBar ? ramps_ : chooseRamps(graph_, scene_, channels, params_.colouring),
          background);
    }
    std::vector<Array> channels = scene_.channels(graph_);
    std::vector<Ramp> ramps = ramps_;
    for (size_t i = 0; i < channels.size(); ++i) {
      const ops::ValueRange range = std::exchange(ramps[i].range, {0, 1});
      channels[i] =
          placement_.sliceValues(graph_, channels[i], range, panel, params_.slices.has_value());
    }
    return applyRamps(graph_, channels, ramps, background);
  }

  std::vector<Array> project(const Panel& panel) {
    std::vector<Array> channels = scene_.channels(graph_);
    for (Array& channel : channels) {
      channel =
          ops::projectRays(graph_, channel, {{.camera = cameraFor(panel), .hints = kNoChannels}});
      graph_.retain(channel);
    }
    return channels;
  }

  Array describe(Array picture, double pixelSize) {
    Header described{.axes = picture->header().axes};
    described.axes[0].kind = "RGB-color";
    for (const size_t axis : {1, 2}) {
      described.axes[axis] = {
          .size = described.axes[axis].size, .centering = Centering::Cell, .kind = "domain"};
      if (!placement_.statesSpacing()) continue;
      described.axes[axis].spacing = pixelSize;
      described.axes[axis].unit = placement_.grid().unit;
    }
    return ops::withHeader(graph_, picture, std::move(described));
  }

  Graph& graph_;
  const ViewParams& params_;
  const Scene& scene_;
  Placement placement_;
  bool hasScan_;
  std::vector<PanelKind> kinds_;
  Overlays overlays_;

  std::vector<PanelPlan> plans_;
  std::vector<Ramp> ramps_;  // of the slices
  std::optional<Renderer> renderer_;
};

}  // namespace

Array view(Graph& graph, Array input, const ViewParams& params) {
  const ColourParams& colouring = params.colouring;
  if (params.overlays.inputs.empty() && colouring.isDefault()) {
    if (!paletteOf(input->header()).empty() &&
        ops::recogniseValues(graph, input) != ValueKind::Labels) {
      input = asShown(graph, input, colouring);
    }
    input = ops::recogniseLabels(graph, input, "--map gray or a --window");
    if (isLabelMap(input->header())) {
      const Labels labels(graph, input, colouring.hints);
      return Figure(graph, labels.scene(), &labels, params).draw();
    }
  }
  const Scene scene(graph, asShown(graph, input, colouring), colouring.hints,
                    colouring.channels.size());
  return Figure(graph, scene, nullptr, params).draw();
}

}  // namespace gput::figure
