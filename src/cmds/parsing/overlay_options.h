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
  Option outlineOption();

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
  [[nodiscard]] bool asksForValues() const {
    return params_.threshold || params_.top || map_.isGiven();
  }

  figure::OverlayParams params_;
  MapOption map_{"--overlay-map"};
  LabelOptions labels_;
  bool hasOverlay_ = false;
};

}  // namespace gput::cmds
