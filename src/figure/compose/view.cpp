#include "figure/compose/view.h"

#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "figure/compose/blending.h"
#include "figure/compose/level_choice.h"
#include "figure/compose/rendering.h"
#include "figure/compose/slice_choice.h"
#include "figure/overlay/ct_window.h"
#include "figure/overlay/label_overlay.h"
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
  Figure(Graph& graph, const Scene& scene, const Labels* labels, ViewParams params)
      : graph_(graph),
        params_(std::move(params)),
        scene_(scene),
        placement_(scene_),
        hasScan_(labels == nullptr) {
    const std::vector<PanelKind>& kinds = params_.panels = panelKindsOf(placement_, params_);
    const std::optional<Plane> only = placement_.onlyPlane();
    if (only && std::ranges::count(kinds, static_cast<PanelKind>(*only)) < std::ssize(kinds)) {
      throw Error("this {} array is one slice, so it has no other --planes",
                  scene.array()->header().shapeText());
    }
    overlays_ = makeOverlays(graph, params_.overlays, scene_, placement_);
    const auto holdsLabels = [](const auto& input) { return input.kind != OverlayKind::Values; };
    if (std::ranges::count(kinds, PanelKind::Mip) == std::ssize(kinds) &&
        std::ranges::any_of(params_.overlays.inputs, holdsLabels)) {
      throw UsageError("labels are drawn on slices and in `render`, and --planes has only mip");
    }
    if (!hasScan_) overlays_.push_back(makeLabelOverlay(*labels, placement_, {.isAlone = true}));
  }

  Array draw() {
    plans_ = planPanels(graph_, hasScan_ ? &scene_ : nullptr, placement_, overlays_, params_);
    PanelGrid grid = layOutPanels(placement_, plans_, params_);
    if (hasScan_ && std::ranges::any_of(params_.panels, isSlice)) {
      chooseSliceRamps(grid.slices());
    }
    if (has(PanelKind::Render)) {
      renderer_.emplace(graph_, hasScan_ ? &scene_ : nullptr, overlays_,
                        RenderParams{.channels = params_.colouring.channels});
    }
    const std::vector<Canvas> keys = drawKeys(grid);
    if (params_.page.width)
      grid = layOutPanels(placement_, plans_, params_, widthBeside(keys, params_.page, 16));

    Page page(graph_, grid.size(), params_.page.background);
    for (size_t i = 0; i < plans_.size(); ++i) {
      // One pass over several slices would read the whole box round them.
      const Array panel = drawPanel(grid, i);
      page.place(params_.readsOnlySlices ? graph_.persist(panel) : panel, grid.areas()[i].x.begin,
                 grid.areas()[i].y.begin);
    }
    grid.annotate(page);
    if (!grid.hasText() && !params_.page.caption.empty())
      graph_.note("this shows " + params_.page.caption);
    page.addKeys(keys);
    return asFigure(graph_, describe(page.compose(), grid.panels()[0].pixelSize));
  }

 private:
  [[nodiscard]] bool has(PanelKind kind) const {
    return std::ranges::count(params_.panels, kind) > 0;
  }

  void chooseSliceRamps(const std::vector<Panel>& slices) {
    std::vector<Array> surveyed = scene_.channels(graph_);
    for (Array& channel : surveyed) {
      if (params_.readsOnlySlices) channel = sampleSlices(graph_, placement_, channel, slices);
    }
    ColourParams colouring = params_.colouring;
    if (!overlays_.empty())
      colouring =
          withCtWindow(graph_, colouring, scene_, surveyed[0], placement_, *overlays_[0], slices);
    ramps_ = chooseRamps(graph_, scene_, surveyed, colouring);
  }

  [[nodiscard]] std::vector<Canvas> drawKeys(const PanelGrid& grid) {
    const bool hasBar = params_.page.hasBar;
    if (params_.isBare && !hasBar) return {};
    const KeyStyle style{grid.size()[1], grid.textSize(), params_.page.background};
    const bool showsWhole = has(PanelKind::Render) || (!hasScan_ && has(PanelKind::Mip));
    std::vector<Canvas> keys = keysOf(graph_, overlays_, grid.slices(), showsWhole, style);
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
      } else if (overlay->scene().dimension() == 3) {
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
  ViewParams params_;  // with its default panels filled in
  const Scene& scene_;
  Placement placement_;
  bool hasScan_;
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
    if (!params.readsOnlySlices || ops::recogniseFromPatches(graph, input) == ValueKind::Labels)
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
