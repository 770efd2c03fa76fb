#pragma once

#include "cmds/parsing/colour_options.h"
#include "cmds/parsing/label_options.h"
#include "figure/compose/frame.h"
#include "figure/overlay/overlay.h"

namespace gput::cmds {

// --overlay and the options that say how to draw it, with --names, --show and --hide.
class OverlayOptions {
 public:
  // `help` is that of --overlay.
  Options options(std::string help);

  // --overlay-opacity and --outline, which apply only to slices.
  Options sliceOptions();

  // Adds any file of --overlay-map to `files`. Throws UsageError if an option lacks its overlay.
  void check(CommandFiles& files);

  // True if --names, --show or --hide has no overlay to apply to, so that the input holds the
  // labels.
  [[nodiscard]] bool namesInput() const { return labels_.isGiven() && !hasOverlay_; }
  [[nodiscard]] const LabelOptions& labels() const { return labels_; }

  // Returns one job's overlays, each with its frame picked, its kind decided and its labels named.
  [[nodiscard]] figure::OverlayParams overlays(Graph& graph, const JobIo& job,
                                               figure::FramePicker& frames) const;

 private:
  void shareOutLimits(figure::OverlayParams& params) const;
  [[nodiscard]] bool asksForValues() const {
    return !thresholds_.empty() || !tops_.empty() || map_.isGiven();
  }

  figure::OverlayParams params_;
  std::vector<double> thresholds_, tops_;
  MapOption map_{"--overlay-map"};
  LabelOptions labels_;
  bool hasOverlay_ = false;
};

}  // namespace gput::cmds
