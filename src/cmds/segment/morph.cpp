#include "cmds/parsing/options.h"
#include "ops/rearrange/sparse_slices.h"
#include "ops/segment/components.h"
#include "ops/segment/morphology.h"

namespace gput::cmds {
namespace {

class Morph : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Dilate, erode, open, close or fill a mask or a label map";
    usage.keywords = "mask dilate erode open close fill morphology";
    usage.text = {
        "Treats the non-zero voxels as a mask, and gives a uchar of 0 or 1. NaN counts as zero. "
        "The structuring element is a ball of the voxels whose centres lie within the radius; a "
        "large one takes about as long as a small one. The array's edge does not erode the mask.",
        "`open` erodes and then dilates, which removes specks and thin bridges. `close` does the "
        "reverse, which seals cracks. `fill` fills holes: background that is not connected, "
        "through faces, to the array's edge. Each channel, and each volume of a series, is "
        "processed separately.",
        "In a label map, labels keep their numbers, type and names. They grow only into the "
        "background, where the nearest label wins, and the lowest in a tie. They also erode where "
        "they touch each other. `close` never changes a labelled voxel, and `fill` gives a hole "
        "the nearest label. For a label map, a larger radius takes longer."};
    usage.require(choiceOption("", "OPERATION", "dilate, erode, open, close or fill.", operation_,
                               {"dilate", "erode", "open", "close", "fill"}));
    usage.add("-r,--radius", "LENGTH", "The ball's radius: in voxels, or in world units as 2mm.",
              store(radius_, parseLength));
    usage.add(channelAxisOption(hints_));
    usage.example("Remove specks from a mask:",
                  "gput calc 'x > 1500' -i data/txs.nrrd then morph open -r 1 -o clean.nrrd");
    usage.example("Seal it and fill its holes:",
                  "gput calc 'x > 1500' -i data/txs.nrrd then morph close -r 3mm then morph fill "
                  "-o solid.nrrd");
  }

  void check() override {
    files.arrays[0].kind = FileKind::Labels;
    if (operation_ == Operation::Fill && radius_) throw UsageError("fill takes no radius");
    if (operation_ != Operation::Fill && !radius_) throw UsageError("give the radius with -r");
  }

  Array build(Graph& graph, JobIo& job) override {
    if (radius_) ops::refuseCutSegmentation(graph, job.input);
    graph.retainOnly({});
    if (!radius_) return ops::fillHoles(graph, job.input, hints_);
    return ops::applyBall(graph, job.input, static_cast<ops::BallOperation>(operation_), *radius_,
                          hints_);
  }

  // Those of BallOperation, and one more.
  enum class Operation { Dilate, Erode, Open, Close, Fill };

  Operation operation_{};
  std::optional<Length> radius_;
  AxisHints hints_;
};

const Verb kMorphVerb("morph", Group::Segment, create<Morph>);

}  // namespace
}  // namespace gput::cmds
