#include "base/error.h"
#include "cmds/parsing/position.h"
#include "cmds/parsing/spatial_options.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Pad : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "pad",
        "Add samples round the edges",
        {"As `unu pad`. The corners are positions in the input, at or beyond its own, and "
         "the origin moves so that no sample changes its place in the world. --size takes the "
         "place of both corners."},
        corners_.options("The first position on each axis: 0 or less.",
                         "The last position on each axis: M, the input's last, or M+2, two "
                         "after it. m+9 is nine after -min."),
        {{"Add a border of zeros to each slice:",
          "gput pad -min -8 -8 0 -max M+8 M+8 M -b pad -i data/txs.nrrd -o wider.nrrd"},
         {"Pad or crop to a cube:", "gput pad --size 256 256 256 -i data/txs.nrrd -o cube.nrrd"}}};
    for (Option& corner : usage.options) corner.required = false;
    usage.options.push_back(
        {"--size", "SIZE...",
         "Pad or crop about the centre to this size: one for all spatial axes, or one for each, "
         "with = to leave it alone. An odd sample is added or taken at the end.",
         storeEachOrNone(sizes_, parseSize)});
    const Words boundaries(ops::kBoundaryNames.begin(), ops::kBoundaryNames.end() - 1);
    const auto parseBoundary = [=](const std::string& word) {
      return static_cast<ops::Boundary>(parseChoice("boundary", word, boundaries));
    };
    usage.options.push_back(
        {"-b,--boundary", "BOUNDARY",
         "What to add: bleed repeats the edge, wrap the other side, mirror a reflection, "
         "pad the value of -v. Default: bleed, or pad with --size.",
         store(boundary_, parseBoundary), boundaries});
    usage.options.insert(usage.options.end(),
                         {edgeOptions(edges_).back(), channelAxisOption(hints_)});
    return usage;
  }

  void check() override {
    if (sizes_.empty() ? !corners_.isGiven() : !corners_.isEmpty()) {
      throw UsageError("give either -min and -max, or --size");
    }
    edges_.boundary =
        boundary_.value_or(sizes_.empty() ? ops::Boundary::Bleed : ops::Boundary::Pad);
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    if (sizes_.size() == 1) ops::noteGuessedChannels(graph, input, hints_);
    return ops::pad(graph, inputs[0], sizes_.empty() ? byCorners(input) : bySizes(input),
                    setting.asUnu ? edges_ : edges_.roundedTo(input.type));
  }

 private:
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

}  // namespace

std::unique_ptr<Command> makePad() { return std::make_unique<Pad>(); }

}  // namespace gput::cmds
