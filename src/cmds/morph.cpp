#include "base/error.h"
#include "cmds/parsing/options.h"
#include "ops/segment/components.h"
#include "ops/segment/morphology.h"

namespace gput::cmds {
namespace {

class Morph : public Command {
 public:
  Usage usage() override {
    return {
        "morph",
        "Dilate, erode, open, close or fill a mask or a label map",
        {"Takes the non-zero samples as a mask, and gives a uchar of 0 or 1. NaN counts as zero. "
         "The ball holds the voxels whose centres lie within the radius, and a large one costs "
         "about as much as a small one. The array's edge erodes nothing.",
         "`open` erodes and then dilates, which removes specks and thin bridges. `close` does the "
         "reverse, which seals cracks. `fill` sets the zeros that no path through their faces "
         "joins to the array's edge. Each channel, and each volume of a series, is taken by "
         "itself.",
         "The labels of a label map keep their numbers, type and names. They grow only into the "
         "background, where the nearest wins and then the least, and they erode from each other. "
         "`close` takes no voxel from a label, and `fill` gives a hole the nearest. Here a large "
         "ball takes longer."},
        {required(choiceOption("", "OPERATION", "dilate, erode, open, close or fill.", operation_,
                               {"dilate", "erode", "open", "close", "fill"})),
         {"-r,--radius", "LENGTH", "Of the ball: in voxels, or in world units as 2mm.",
          store(radius_, parseLength)},
         channelAxisOption(hints_)},
        {{"Remove specks from a mask:",
          "gput calc 'x > 1500' -i data/txs.nrrd then morph open -r 1 -o clean.nrrd"},
         {"Seal it and fill its holes:",
          "gput calc 'x > 1500' -i data/txs.nrrd then morph close -r 3mm then morph fill -o "
          "solid.nrrd"}}};
  }

  void check() override {
    if (operation_ == Operation::Fill && radius_) throw UsageError("fill takes no radius");
    if (operation_ != Operation::Fill && !radius_) throw UsageError("give the radius with -r");
  }

  [[nodiscard]] PaletteUse paletteUse(size_t) const override { return PaletteUse::Labels; }

  Outcome build(Graph& graph, Arrays inputs) override {
    graph.retainOnly({});
    if (!radius_) return ops::fillHoles(graph, inputs[0], hints_);
    return ops::applyBall(graph, inputs[0], static_cast<ops::BallOperation>(operation_), *radius_,
                          hints_);
  }

 private:
  // Those of BallOperation, and one more.
  enum class Operation { Dilate, Erode, Open, Close, Fill };

  Operation operation_{};
  std::optional<Length> radius_;
  AxisHints hints_;
};

}  // namespace

std::unique_ptr<Command> makeMorph() { return std::make_unique<Morph>(); }

}  // namespace gput::cmds
