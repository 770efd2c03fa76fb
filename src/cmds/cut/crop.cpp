#include <cmath>

#include "array/geometry/length.h"
#include "cmds/parsing/position.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/regions.h"

namespace gput::cmds {
namespace {

class Crop : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Cut out a box, or the bounding box of a mask";
    usage.keywords = "roi trim cut extract bbox";
    usage.text = {
        "Keeps the voxels from -min to -max, both included. The origin changes so that no voxel "
        "moves in the world. From an uncompressed file, only the part that is needed is read.",
        "--bounds-of crops to the bounding box of a mask's non-zero voxels, and keeps all "
        "channels. The mask must be on the array's grid, or have its sizes and no geometry."};
    usage.add(corners_.options(
        "The first index to keep on each axis. M is the axis's last index, and M-2 two before it.",
        "The last index to keep on each axis. Lower-case m is the index of -min, so m+9 is nine "
        "after it."));
    usage.addFile(FileKind::Labels, "--bounds-of",
                  "Instead of -min and -max: a mask's file, or - for the array itself.", "MASK");
    usage.add("--margin", "LENGTH",
              "Widen the bounding box on every side, as far as the array goes: 3 in voxels, or 2mm "
              "in world units, rounded up. Default: 0.",
              store(margin_, parseLength));
    usage.add(channelAxisOption(hints_));
    usage.add(
        teemOption(fileOption(FileKind::Array, "-b,--bounds",
                              "Instead of -min and -max: the two rows that `acrop -b` saves."),
                   {.movesSamples = true}));
    usage.example("Keep ten slices:",
                  "gput crop -min 0 0 20 -max M M m+9 -i data/txs.nrrd -o part.nrrd");
    usage.example("Keep what is bright, and 2 mm round it:",
                  "gput calc 'x > otsu(x)' -i data/txs.nrrd | gput crop --bounds-of /dev/stdin "
                  "--margin 2mm -i data/txs.nrrd -o part.nrrd");
    usage.example("Trim the zeros round a mask:",
                  "gput calc 'x > otsu(x)' -i data/txs.nrrd then crop --bounds-of - -o mask.nrrd");
    usage.input = MainInput::Shared;
  }

  void check() override {
    const bool hasMask = files.find("--bounds-of").has_value();
    if (hasMask && !corners_.isEmpty())
      throw UsageError("give --bounds-of or -min and -max, not both");
    if (!hasMask && !corners_.isGiven())
      throw UsageError("give both -min and -max, or --bounds-of");
    if (!hasMask && margin_) throw UsageError("--margin goes with --bounds-of");
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& header = job.input->header();
    const Array mask = job.array("--bounds-of");
    const auto cropTo = [&](const Box& box) {
      const Array placed =
          policies.ignoresMeaning ? job.input : ops::withStatedStarts(graph, job.input, box);
      return ops::crop(graph, placed, box, policies.guessesFields);
    };
    if (!mask) return cropTo(corners_.of(header, true));
    ops::noteGuessedChannels(graph, header, hints_);
    graph.retainOnly({&job.input, 1});
    Box box = ops::findBounds(graph, job.input, mask, hints_);
    for (const size_t axis : Axes(header, hints_).space) {
      const int64_t margin = marginAlong(header, axis);
      box[axis] = {box[axis].begin - margin, box[axis].end + margin};
    }
    return cropTo(box.within(Box::whole(header)));
  }

  [[nodiscard]] int64_t marginAlong(const Header& header, size_t axis) const {
    // In voxels. Other programs round their spacings to floats.
    constexpr double kSlack = 1e-4;
    const double samples = margin_ ? margin_->inSamples(header, axis) : 0;
    return std::llround(std::fmin(std::ceil(samples - kSlack), header.axes[axis].size));
  }

  Corners corners_;
  std::optional<Length> margin_;
  AxisHints hints_;
};

const Verb kCropVerb("crop", Group::Cut, create<Crop>, kEveryday);

}  // namespace
}  // namespace gput::cmds
