#include "figure/compose/view.h"
#include "base/error.h"
#include "cmds/parsing/colour_options.h"

namespace gput::cmds {
namespace {

constexpr size_t kMostPanels = 8;

// Not View, which is the side that a camera looks from.
class ViewCommand : public Command {
 public:
  Usage usage() override {
    const Words kinds{"axial", "coronal", "sagittal", "mip", "render"};
    const auto parseKind = [kinds](const std::string& word) {
      return static_cast<figure::PanelKind>(parseChoice("plane", word, kinds));
    };
    Usage usage{
        "view",
        "Show anatomical slices side by side, with an overlay",
        {"Cuts along the patient's planes at one scale, however the volume is stored or tilted, "
         "and "
         "gives 8-bit RGB. The patient's left is on the right, and a sagittal slice faces left.",
         "Side letters appear if the file states its orientation, and a scale bar if it states a "
         "spacing. A file with no orientation is taken as LPS. A label map is drawn in its labels' "
         "colours, unless a map or a window is given."},
        {{"--planes", "PLANE...",
          "Up to 8 of axial, coronal, sagittal, and mip or render, which look from where `render` "
          "does. "
          "Default: the first three.",
          storeEach(request_.panels, parseKind), kinds},
         {"-at", "X Y Z",
          "The point to cut through, in the file's space. Default: the overlay's centre, else the "
          "volume's.",
          storeFinite(request_.at)},
         {"--overlay", "FILE",
          "A label map or mask to draw on the slices, or probabilities from a half up. It may be "
          "on another grid.",
          storeText(overlay_)},
         {"--outline", "", "Draw only the labels' edges.", raise(request_.isOutline)},
         {"-s,--size", "HEIGHT", "In pixels, from 32 to 4096. Default: 512.",
          storeInteger(request_.height, 32, 4096)},
         {"--bare", "", "Leave out the letters, the scale bar and the legend.",
          raise(request_.isBare)}},
        {{"A segmentation on its scan:",
          "gput view -i data/ct.nrrd --overlay data/organs.seg.nrrd --window soft -o figure.png"},
         {"One slice through a point, beside a rendering:",
          "gput view -i data/ct.nrrd --planes axial render -at 0 0 20 --window lung -o "
          "lungs.png"}}};
    std::ranges::move(colours_.options(), std::back_inserter(usage.options));
    return usage;
  }

  void check() override {
    colours_.check();
    if (request_.isOutline && !overlay_) throw UsageError("--outline needs an --overlay");
    if (overlay_ && !request_.panels.empty() &&
        std::ranges::none_of(request_.panels, figure::isSlice)) {
      throw UsageError("--overlay is drawn on slices, and --planes has none");
    }
    if (request_.panels.size() > kMostPanels) {
      throw UsageError("--planes takes up to {} planes", kMostPanels);
    }
  }

  [[nodiscard]] Words operands() const override {
    return colours_.operands(overlay_ ? Words{*overlay_} : Words());
  }

  [[nodiscard]] PaletteUse paletteUse(size_t operand) const override {
    return overlay_ && operand == 1 ? PaletteUse::Labels : PaletteUse::Colours;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    request_.colouring = colours_.colouring(graph, inputs);
    return figure::view(graph, inputs[0], overlay_ ? inputs[1] : nullptr, request_);
  }

 private:
  figure::ViewParams request_;
  ColourOptions colours_;
  std::optional<std::string> overlay_;
};

}  // namespace

std::unique_ptr<Command> makeView() { return std::make_unique<ViewCommand>(); }

}  // namespace gput::cmds
