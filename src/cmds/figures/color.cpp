#include "array/values/value_kind.h"
#include "base/error.h"
#include "cmds/parsing/colour_options.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

class Color : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "color",
        "Colour a picture by a map, its channels or its labels",
        {"Gives 8-bit RGB with square pixels. A slice with an orientation is turned as a "
         "radiologist sees it. Each channel has its own range and colour, and they add up. NaN is "
         "black.",
         "A volume or a series gives a series of pictures, which share one range."},
        colours_.options(),
        {{"A projection, with its scale:",
          "gput mip -i data/txs.nrrd then color --map magma --bar -o magma.png"},
         {"A slice of a CT:",
          "gput slice -a 1 -p 58 -i data/ct.nrrd then color --window soft -o "
          "coronal.png"},
         {"Labels, with a legend:",
          "gput slice -a 1 -p 58 -i data/organs.seg.nrrd then color --labels --bar -o "
          "organs.png"}}};
    usage.options.insert(
        usage.options.end(),
        {{"--labels", "",
          "Give each label its colour in a .seg.nrrd, or else a distinct one. The default for a "
          "label map, whether its header says so or its samples show it.",
          raise(holdsLabels_)},
         {"--bar", "", "Draw the scale, or the labels' legend, on the right.", raise(hasKey_)}});
    return usage;
  }

  void check() override { colours_.check(); }

  [[nodiscard]] Words operands() const override { return colours_.operands(); }

  [[nodiscard]] PaletteUse paletteUse(size_t) const override {
    return holdsLabels_ ? PaletteUse::Labels : PaletteUse::Colours;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const figure::ColourParams colouring = colours_.colouring(graph, inputs);
    if (holdsLabels_ && !colouring.isDefault()) {
      throw UsageError("--labels has its own colours, and takes no map, window or channels");
    }
    Array input = inputs[0];
    if (!holdsLabels_ && colouring.isDefault()) {
      input = ops::recogniseLabels(graph, figure::asShown(graph, input, colouring),
                                   "--map gray or a --window");
    }
    if (holdsLabels_ || (colouring.isDefault() && isLabelMap(input->header()))) {
      return figure::colourLabels(graph, input, colouring.hints, hasKey_);
    }
    return figure::colourValues(graph, input, colouring, hasKey_);
  }

 private:
  ColourOptions colours_;
  bool holdsLabels_ = false;
  bool hasKey_ = false;
};

}  // namespace

std::unique_ptr<Command> makeColor() { return std::make_unique<Color>(); }

}  // namespace gput::cmds
