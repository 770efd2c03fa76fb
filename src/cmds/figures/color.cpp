#include "array/values/value_kind.h"
#include "cmds/parsing/colour_options.h"
#include "cmds/parsing/label_options.h"
#include "cmds/parsing/page_options.h"
#include "figure/compose/picture.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

class Color : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Colour a picture by a colour map, its channels or its labels";
    usage.keywords = "colour colormap colorize composite rgb";
    usage.text = {
        "The result is 8-bit RGB with square pixels. A slice with an orientation is shown in the "
        "radiological convention. Each channel gets its own range and colour, and the channels are "
        "added. NaN shows the background.",
        "A volume or a series gives a series of pictures, which share one range."};
    usage.add(batchOperand());
    usage.add(colours_.options());
    usage.add("--labels", "",
              "Draw each label in its colour from a .seg.nrrd, or else in a distinct one. This is "
              "the default for a label map, which is recognised by its header or its values.",
              setTrue(holdsLabels_));
    usage.add(labels_.options());
    usage.add(page_.options("a pixel for each voxel", {1, figure::kLongestSide + 1},
                            "Draw a colour bar, or the labels' legend, on the right."));
    usage.example("A projection, with its scale:",
                  "gput mip -i data/txs.nrrd then color --map magma --bar -o magma.png");
    usage.example("A slice of a CT:",
                  "gput slice -a 1 -p 58 -i data/ct.nrrd then color --window soft -o coronal.png");
    usage.example(
        "Labels, with a legend:",
        "gput slice -a 1 -p 58 -i data/organs.seg.nrrd then color --labels --bar -o organs.png");
  }

  void check() override {
    colours_.check(files);
    holdsLabels_ |= labels_.isGiven();
    if (holdsLabels_) files.arrays[0].kind = FileKind::Labels;
  }

  Array build(Graph& graph, JobIo& job) override {
    const figure::ColourParams colouring = colours_.colouring(graph, job);
    if (holdsLabels_ && !colouring.isDefault()) {
      throw UsageError(
          "labels have their own colours, so --labels, --names, --show and --hide take no map, "
          "window or channels");
    }
    figure::FramePicker frames = page_.picker(job);
    Array input = frames.pick(graph, job.input, colouring.hints, colouring.channels.size());
    input = labels_.apply(graph, job, input);
    if (!holdsLabels_ && colouring.isDefault()) {
      input = ops::recogniseLabels(graph, figure::asShown(graph, input, colouring),
                                   "--map gray or a --window");
    }
    const bool drawsLabels = holdsLabels_ || (colouring.isDefault() && isLabelMap(input->header()));
    return page_.drawn(graph, job, frames, [&](const figure::PageStyle& style) {
      return drawsLabels ? figure::colourLabels(graph, input, colouring.hints, style)
                         : figure::colourValues(graph, input, colouring, style);
    });
  }

  ColourOptions colours_;
  LabelOptions labels_;
  PageOptions page_;
  bool holdsLabels_ = false;
};

const Verb kColorVerb("color", Group::Figures, create<Color>);

}  // namespace
}  // namespace gput::cmds
