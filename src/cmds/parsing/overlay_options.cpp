#include "cmds/parsing/overlay_options.h"

#include "array/geometry/geometry.h"
#include "array/values/value_kind.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {

using figure::OverlayKind;

namespace {

// The masks of a time-lapse are often saved as a plain stack. With the scan's sizes, and nothing to
// say otherwise, they get its axes.
Array withAxesOfSeries(Graph& graph, Array overlay, Array scan) {
  Header header = overlay->header();
  const Header& model = scan->header();
  const Axes own(header);
  if (Box::whole(header) != Box::whole(model) || own.declaresOthers ||
      Geometry(header).isOriented() || Geometry(model).isOriented() || Axes(model).series.empty()) {
    return overlay;
  }
  header.axes = model.axes;
  return ops::withHeader(graph, overlay, std::move(header));
}

}  // namespace

Options OverlayOptions::options(std::string help) {
  return Options{fileOption(FileKind::Labels, "--overlay", std::move(help), "FILE..."),
                 {"--threshold", "V...",
                  "Draw an overlay of values only where it is V or more, or -V or less: one V for "
                  "each such overlay, or one for all. It makes a probability map an overlay of "
                  "values. Default: none, and the overlay fades out toward zero.",
                  storeEach(thresholds_, parseFinite)},
                 map_.option("The colour map of the first overlay of values, named as for `color`. "
                             "Default: red to yellow, and blue to cyan for negative values."),
                 {"--overlay-max", "V...",
                  "The value at the end of each colour map, to give several figures one scale. "
                  "Default: the overlay's peak, unless that lies far above the rest of a scan; a "
                  "tip on the bar then shows that values go on.",
                  storeEach(tops_, parseFinite)}} +
         labels_.options();
}

Options OverlayOptions::sliceOptions() {
  return {{"--overlay-opacity", "A",
           "How much the overlays hide the scan on a slice, from 0 to 1. Default: 0.3 for "
           "labels, and 1 for values above a threshold.",
           store(params_.opacity, parseOpacity)},
          {"--outline", "",
           "Draw only lines: the borders of labels, the contour of values at --threshold, or else "
           "the edges of a second scan, to check a registration.",
           setTrue(params_.isOutline)}};
}

void OverlayOptions::check(CommandFiles& files) {
  map_.check(files);
  hasOverlay_ = files.find("--overlay").has_value();
  if (!hasOverlay_ && (asksForValues() || params_.opacity || params_.isOutline)) {
    throw UsageError("{} needs an --overlay", params_.isOutline ? "--outline"
                                              : !thresholds_.empty()
                                                  ? "--threshold"
                                                  : "each option that begins with --overlay-");
  }
  for (size_t i = 0;
       !tops_.empty() && !thresholds_.empty() && i < std::max(tops_.size(), thresholds_.size());
       ++i) {
    if (tops_[i % tops_.size()] <= thresholds_[i % thresholds_.size()]) {
      throw UsageError("--overlay-max must be above --threshold");
    }
  }
  if (namesInput()) files.arrays[0].kind = FileKind::Labels;
}

void OverlayOptions::shareOutLimits(figure::OverlayParams& params) const {
  const auto count = static_cast<size_t>(
      std::ranges::count(params.inputs, OverlayKind::Values, &figure::OverlayParams::Input::kind));
  for (const auto& [name, given] :
       {std::pair{"--threshold", thresholds_.size()}, {"--overlay-max", tops_.size()}}) {
    if (given > 1 && given != count) {
      throw Error("{} has {} values, and the overlays of values number {}", name, given, count);
    }
  }
  size_t number = 0;
  for (figure::OverlayParams::Input& input : params.inputs) {
    if (input.kind != OverlayKind::Values) continue;
    if (!thresholds_.empty()) input.threshold = thresholds_[number % thresholds_.size()];
    if (!tops_.empty()) input.top = tops_[number % tops_.size()];
    ++number;
  }
}

figure::OverlayParams OverlayOptions::overlays(Graph& graph, const JobIo& job,
                                               figure::FramePicker& frames) const {
  figure::OverlayParams params = params_;
  params.map = map_.read(graph, job);
  auto& inputs = params.inputs;
  const AxisHints hints{Axes(job.input->header()).space.size()};
  for (const Array& file : job.arraysOf("--overlay")) {
    const Array array =
        frames.pick(graph, withAxesOfSeries(graph, file, job.input), hints, 0, "overlay");
    OverlayKind kind =
        inContext("the overlay", [&] { return figure::classifyOverlay(graph, array, hints); });
    if (kind == OverlayKind::Probabilities && asksForValues()) kind = OverlayKind::Values;
    inputs.push_back({array, kind});
  }
  const auto count = [&](OverlayKind kind) {
    return std::ranges::count(inputs, kind, &figure::OverlayParams::Input::kind);
  };

  // An option for values or for labels overrules a guess that leaves it nothing to apply to.
  if (asksForValues() && count(OverlayKind::Values) == 0) {
    const auto first = std::ranges::find_if(
        inputs, [](const auto& input) { return !isMaskOrLabels(input.array->header()); });
    if (first == inputs.end()) {
      throw Error(
          "--threshold, --overlay-map and --overlay-max are for values, and the overlay is a mask "
          "or a label map; --show chooses among labels");
    }
    first->kind = OverlayKind::Values;
  }
  shareOutLimits(params);
  if (!labels_.isGiven() || inputs.empty()) return params;
  if (count(OverlayKind::Values) == std::ssize(inputs)) {
    if (asksForValues())
      throw Error("--names, --show and --hide are for labels, and no overlay has any");
    inputs[0].kind = OverlayKind::Labels;
  }
  // Beside a label map, the 1 of a mask is not the table's label 1.
  const bool hasLabelMap = count(OverlayKind::Labels) > 0;
  for (auto& [array, kind, threshold, top] : inputs) {
    if (hasLabelMap ? kind == OverlayKind::Labels : kind != OverlayKind::Values) {
      array = labels_.apply(graph, job, array);
    }
  }
  return params;
}

}  // namespace gput::cmds
