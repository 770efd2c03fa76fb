#include "figure/compose/view.h"
#include "cmds/parsing/overlay_options.h"
#include "cmds/parsing/page_options.h"
#include "figure/compose/level_choice.h"

namespace gput::cmds {
namespace {

// Stated in docs/pictures.md.
constexpr size_t kMostPanels = 8;
constexpr int64_t kMostSlices = 256;

// Not View, which is the side that a camera looks from.
class ViewCommand : public ArrayCommand {
  void describe(Usage& usage) override {
    const Words kinds{"axial", "coronal", "sagittal", "mip", "render"};
    const auto parseKind = [kinds](const std::string& word) {
      return static_cast<figure::PanelKind>(parseChoice("plane", word, kinds));
    };
    usage.summary = "Draw anatomical slices or a lightbox, with overlays";
    usage.keywords = "show display overlay ortho figure screenshot plot lightbox mosaic fusion";
    usage.text = {
        "Draws axial, coronal and sagittal slices at one scale, however the volume is stored or "
        "tilted, in 8-bit RGB. It uses the radiological convention: the patient's left is on the "
        "right, and a sagittal slice faces left.",
        "Letters mark the patient's sides if the file states its orientation, and a scale bar "
        "appears if it states a spacing. A file with no orientation is taken as LPS. A label map "
        "is drawn in its labels' colours, unless --map or a window is given."};
    usage.add(batchOperand());
    usage.add("--planes", "PLANE...",
              "Up to 8 panels: axial, coronal or sagittal for a slice, and mip or render for a 3-D "
              "view from the default camera of `render`. Default: axial coronal sagittal, or axial "
              "with --slices.",
              storeEach(params_.panels, parseKind), kinds);
    usage.add(
        "--at", "X Y Z",
        "The point that the slices pass through, in the file's world coordinates. Default: "
        "the centre of an overlay's labels or the peak of its values, else the volume's centre.",
        storeFinite(params_.at));
    usage.add("--slices", "N",
              "Draw a lightbox: N slices of each plane, each with its position. They are spread "
              "through the overlays, or else through the body.",
              storeInteger(params_.slices, 1, kMostSlices));
    usage.add("--columns", "C",
              "The number of panels in a row. Default: up to three panels make one row, more make "
              "two, and a lightbox has about the shape of a screen.",
              storeInteger(params_.columns, 1, kMostSlices));
    usage.add(overlays_.options(
        "Files to draw over the scan, which must be named before them or with -i. Each may be on "
        "any grid. A label map or mask is outlined and tinted, as is a probability map from 0.5 "
        "up. Other values, such as a t map or PET, get a colour map and a bar."));
    usage.add(overlays_.sliceOptions());
    usage.add(page_.options("512 for one row of panels, and more for several", {32, 4097},
                            "Draw a colour bar for the scan too, and keys even with --bare."));
    usage.add("--bare", "",
              "Leave out all text: the letters, the positions, the scale bar and the keys.",
              setTrue(params_.isBare));
    usage.add(colours_.options());
    usage.example(
        "A segmentation on its scan:",
        "gput view -i data/ct.nrrd --overlay data/organs.seg.nrrd --window soft -o figure.png");
    usage.example("Slices and named organs in 3-D, two by two, on white:",
                  "gput view data/ct.nrrd --overlay data/organs.seg.nrrd --planes axial coronal "
                  "sagittal render --background white -o organs.png");
    usage.example("A lightbox:",
                  "gput view data/ct.nrrd --slices 12 --window lung -o lightbox.png");
    usage.example(
        "One slice through a point, beside a rendering:",
        "gput view -i data/ct.nrrd --planes axial render -at 0 0 20 --window lung -o lungs.png");
  }

  void check() override {
    colours_.check(files);
    overlays_.check(files);
    if (params_.slices && params_.at) {
      throw UsageError(
          "--slices places the slices itself, so it cannot go with -at; `crop` narrows them down");
    }
    if (params_.slices && !params_.panels.empty() &&
        std::ranges::none_of(params_.panels, figure::isSlice)) {
      throw UsageError("--slices needs an axial, coronal or sagittal plane among --planes");
    }
    if (params_.panels.size() > kMostPanels) {
      throw UsageError("--planes takes up to {} planes", kMostPanels);
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    figure::ViewParams params = params_;
    params.colouring = colours_.colouring(graph, job);
    params.page = page_.style();
    figure::chooseLevels(graph, job.arrays, job.arraysOf("--overlay"), params);
    job.input = job.arrays[0];
    params.readsOnlySlices = figure::isLargeStore(job.input);
    figure::FramePicker frames = page_.picker(job);
    Array input =
        frames.pick(graph, job.input, params.colouring.hints, params.colouring.channels.size());
    if (overlays_.namesInput()) {
      if (!params.colouring.isDefault()) {
        throw UsageError(
            "labels have their own colours, so with no --overlay, --names, --show and --hide take "
            "no map, window or channels");
      }
      input = overlays_.labels().apply(graph, job, input);
    }
    params.overlays = overlays_.overlays(graph, job, frames);
    return page_.drawn(graph, job, frames, [&](const figure::PageStyle& style) {
      params.page = style;
      return figure::view(graph, input, params);
    });
  }

  figure::ViewParams params_;
  ColourOptions colours_;
  OverlayOptions overlays_;
  PageOptions page_;
};

const Verb kViewVerb("view", Group::Figures, create<ViewCommand>, kEveryday);

}  // namespace
}  // namespace gput::cmds
