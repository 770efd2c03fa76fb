#include "array/values/value_kind.h"
#include "cmds/parsing/colour_options.h"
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
        "added. NaN is black.",
        "A volume or a series gives a series of pictures, which share one range."};
    usage.add(colours_.options());
    usage.add("--labels", "",
              "Draw each label in its colour from a .seg.nrrd, or else in a distinct one. This is "
              "the default for a label map, which is recognised by its header or its values.",
              setTrue(holdsLabels_));
    usage.add("--bar", "", "Draw a colour bar, or the labels' legend, on the right.",
              setTrue(hasKey_));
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
    if (holdsLabels_) files.arrays[0].kind = FileKind::Labels;
  }

  Array build(Graph& graph, JobIo& job) override {
    const figure::ColourParams colouring = colours_.colouring(graph, job);
    if (holdsLabels_ && !colouring.isDefault()) {
      throw UsageError("--labels has its own colours, and takes no map, window or channels");
    }
    Array input = job.input;
    if (!holdsLabels_ && colouring.isDefault()) {
      input = ops::recogniseLabels(graph, figure::asShown(graph, input, colouring),
                                   "--map gray or a --window");
    }
    if (holdsLabels_ || (colouring.isDefault() && isLabelMap(input->header()))) {
      return figure::colourLabels(graph, input, colouring.hints, hasKey_);
    }
    return figure::colourValues(graph, input, colouring, hasKey_);
  }

  ColourOptions colours_;
  bool holdsLabels_ = false;
  bool hasKey_ = false;
};

const Verb kColorVerb("color", Group::Figures, create<Color>);

}  // namespace
}  // namespace gput::cmds
