#include "figure/compose/view.h"
#include "cmds/parsing/colour_options.h"

namespace gput::cmds {
namespace {

constexpr size_t kMostPanels = 8;

// Not View, which is the side that a camera looks from.
class ViewCommand : public ArrayCommand {
  void describe(Usage& usage) override {
    const Words kinds{"axial", "coronal", "sagittal", "mip", "render"};
    const auto parseKind = [kinds](const std::string& word) {
      return static_cast<figure::PanelKind>(parseChoice("plane", word, kinds));
    };
    usage.summary = "Draw anatomical slices side by side, with an overlay";
    usage.keywords = "show display overlay ortho figure screenshot plot";
    usage.text = {
        "Draws axial, coronal and sagittal slices at one scale, however the volume is stored or "
        "tilted, in 8-bit RGB. It uses the radiological convention: the patient's left is on the "
        "right, and a sagittal slice faces left.",
        "Letters mark the patient's sides if the file states its orientation, and a scale bar "
        "appears if it states a spacing. A file with no orientation is taken as LPS. A label map "
        "is drawn in its labels' colours, unless --map or a window is given."};
    usage.add("--planes", "PLANE...",
              "Up to 8 panels: axial, coronal or sagittal for a slice, and mip or render for a 3-D "
              "view from the default camera of `render`. Default: axial coronal sagittal.",
              storeEach(params_.panels, parseKind), kinds);
    usage.add("-at", "X Y Z",
              "The point that the slices pass through, in the file's world coordinates. Default: "
              "the overlay's centre, else the volume's.",
              storeFinite(params_.at));
    usage.addFile(FileKind::Labels, "--overlay",
                  "A label map or mask to draw on the slices. A probability map is drawn "
                  "where it is 0.5 or more. It may be on another grid.");
    usage.add("--outline", "", "Draw only the labels' edges.", setTrue(params_.isOutline));
    usage.add("-s,--size", "HEIGHT", "The picture's height, from 32 to 4096 pixels. Default: 512.",
              storeInteger(params_.height, 32, 4096));
    usage.add("--bare", "", "Leave out the letters, the scale bar and the legend.",
              setTrue(params_.isBare));
    usage.add(colours_.options());
    usage.example(
        "A segmentation on its scan:",
        "gput view -i data/ct.nrrd --overlay data/organs.seg.nrrd --window soft -o figure.png");
    usage.example(
        "One slice through a point, beside a rendering:",
        "gput view -i data/ct.nrrd --planes axial render -at 0 0 20 --window lung -o lungs.png");
  }

  void check() override {
    colours_.check(files);
    const bool hasOverlay = files.find("--overlay").has_value();
    if (params_.isOutline && !hasOverlay) throw UsageError("--outline needs an --overlay");
    if (hasOverlay && !params_.panels.empty() &&
        std::ranges::none_of(params_.panels, figure::isSlice)) {
      throw UsageError("--overlay is drawn on slices, and --planes has none");
    }
    if (params_.panels.size() > kMostPanels) {
      throw UsageError("--planes takes up to {} planes", kMostPanels);
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    params_.colouring = colours_.colouring(graph, job);
    return figure::view(graph, job.input, job.array("--overlay"), params_);
  }

  figure::ViewParams params_;
  ColourOptions colours_;
};

const Verb kViewVerb("view", Group::Figures, create<ViewCommand>, kEveryday);

}  // namespace
}  // namespace gput::cmds
