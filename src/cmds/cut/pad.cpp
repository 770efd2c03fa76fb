#include "cmds/parsing/position.h"
#include "cmds/parsing/spatial_options.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class Pad : public ArrayCommand {
  void describe(Usage& usage) override {
    const Words boundaries(ops::kBoundaryNames.begin(), ops::kBoundaryNames.end() - 1);
    const auto parseBoundary = [=](const std::string& word) {
      return static_cast<ops::Boundary>(parseChoice("boundary", word, boundaries));
    };
    usage.summary = "Add voxels round the edges";
    usage.keywords = "border extend expand";
    usage.text = {
        "Extends the array from -min to -max, which are indices of the input at or beyond its "
        "edges, or to --size. The origin changes so that no voxel moves in the world."};
    usage.add(
        corners_.options("The first index on each axis: 0 or less.",
                         "The last index on each axis: M is the input's last, and M+2 two "
                         "after it. Lower-case m is the index of -min, so m+9 is nine after it."));
    usage.add("--size", "SIZE...",
              "Pad or crop about the centre to this size: one for all spatial axes, or one for "
              "each, with = to leave an axis alone. If the difference is odd, the extra voxel is "
              "added or removed at the high end.",
              storeEachOrNone(sizes_, parseSize));
    usage.add("-b,--boundary", "BOUNDARY",
              "What to add: bleed repeats the edge voxel, wrap continues from the other side, "
              "mirror reflects, and pad is the value of -v. Default: bleed, or pad with --size.",
              store(boundary_, parseBoundary), boundaries);
    usage.add(edgeOptions(edges_).back());
    usage.add(channelAxisOption(hints_));
    usage.example("Add a border of zeros to each slice:",
                  "gput pad -min -8 -8 0 -max M+8 M+8 M -b pad -i data/txs.nrrd -o wider.nrrd");
    usage.example("Pad or crop to a cube:",
                  "gput pad --size 256 256 256 -i data/txs.nrrd -o cube.nrrd");
  }

  void check() override {
    if (sizes_.empty() ? !corners_.isGiven() : !corners_.isEmpty()) {
      throw UsageError("give either -min and -max, or --size");
    }
    edges_.boundary =
        boundary_.value_or(sizes_.empty() ? ops::Boundary::Bleed : ops::Boundary::Pad);
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& input = job.input->header();
    if (sizes_.size() == 1) ops::noteGuessedChannels(graph, input, hints_);
    const Box box = sizes_.empty() ? byCorners(input) : bySizes(input);
    const Array placed =
        policies.ignoresMeaning ? job.input : ops::withStatedStarts(graph, job.input, box);
    return ops::pad(graph, placed, box,
                    policies.castsTruncate ? edges_ : edges_.roundedTo(input.type));
  }

  [[nodiscard]] Box byCorners(const Header& input) const {
    Box box = corners_.of(input, false);
    for (size_t axis = 0; axis < box.axes.size(); ++axis) {
      if (box[axis].contains({0, input.axes[axis].size})) continue;
      throw Error("{} to {} leaves out part of axis {}, which runs from 0 to {}; `crop` cuts",
                  box[axis].begin, box[axis].end - 1, axis, input.axes[axis].size - 1);
    }
    return box;
  }

  [[nodiscard]] Box bySizes(const Header& input) const {
    Box box = Box::whole(input);
    const auto sizes = onEachAxis("--size", sizes_, input, hints_);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      const int64_t size = sizes[axis].value_or(box[axis].size());
      box[axis] = Range{0, size} + (box[axis].size() - size) / 2;
    }
    return box;
  }

  Corners corners_;
  std::vector<std::optional<int64_t>> sizes_;
  std::optional<ops::Boundary> boundary_;
  ops::Edges edges_;
  AxisHints hints_;
};

const Verb kPadVerb("pad", Group::Cut, create<Pad>);

}  // namespace
}  // namespace gput::cmds
