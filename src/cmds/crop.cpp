#include <cmath>

#include "array/geometry/length.h"
#include "base/error.h"
#include "cmds/parsing/position.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/rearrange.h"
#include "ops/reduce/regions.h"
#include "unu/teem_command.h"

namespace gput::cmds {
namespace {

class Crop : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "crop",
        "Cut out a box",
        {"As `unu crop`. Both corners are included, and the origin moves with the box. Of a "
         "raw file, only the part that is needed is read.",
         "--bounds-of takes the least box that holds a mask's non-zero samples, with all channels. "
         "The mask lies on the array's grid, or has its sizes and no geometry."},
        corners_.options(
            "The first position on each axis. M is the last one, and M-2 two before it.",
            "The last position on each axis. m+9 is nine after -min."),
        {{"Keep ten slices:", "gput crop -min 0 0 20 -max M M m+9 -i data/txs.nrrd -o part.nrrd"},
         {"Keep what is bright, and 2 mm round it:",
          "gput calc 'x > otsu(x)' -i data/txs.nrrd | gput crop --bounds-of /dev/stdin --margin "
          "2mm -i data/txs.nrrd -o part.nrrd"},
         {"Trim the zeros round a mask:",
          "gput calc 'x > otsu(x)' -i data/txs.nrrd then crop --bounds-of - -o mask.nrrd"}}};
    for (Option& corner : usage.options) corner.required = false;
    usage.options.insert(
        usage.options.end(),
        {{"--bounds-of", "MASK", "In place of -min and -max: a file, or - for the array itself.",
          storeText(mask_)},
         {"--margin", "LENGTH",
          "Widen those bounds on every side, as far as the array goes: 3 in voxels, or 2mm in "
          "world units, rounded up. Default: 0.",
          store(margin_, parseLength)},
         channelAxisOption(hints_)});
    usage.options.push_back(teemOption(
        teemInput("-b,--bounds", "In place of -min and -max: the two rows that `acrop -b` saves."),
        true));
    return usage;
  }

  void check() override {
    if (mask_ && !corners_.isEmpty())
      throw UsageError("give --bounds-of or -min and -max, not both");
    if (!mask_ && !corners_.isGiven()) throw UsageError("give both -min and -max, or --bounds-of");
    if (!mask_ && margin_) throw UsageError("--margin goes with --bounds-of");
  }

  [[nodiscard]] Words operands() const override {
    return mask_ && mask_ != "-" ? Words{"-", *mask_} : Words{"-"};
  }

  [[nodiscard]] PaletteUse paletteUse(size_t operand) const override {
    return mask_ && operand + 1 == operands().size() ? PaletteUse::Labels : PaletteUse::Colours;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& header = inputs[0]->header();
    if (!mask_) return ops::crop(graph, inputs[0], corners_.of(header, true), setting.asUnu);
    ops::noteGuessedChannels(graph, header, hints_);
    graph.retainOnly(inputs.first(1));
    Box box = ops::findBounds(graph, inputs[0], inputs.back(), hints_);
    for (const size_t axis : Axes(header, hints_).space) {
      const int64_t margin = marginAlong(header, axis);
      box[axis] = {box[axis].begin - margin, box[axis].end + margin};
    }
    return ops::crop(graph, inputs[0], box.within(Box::whole(header)));
  }

 private:
  [[nodiscard]] int64_t marginAlong(const Header& header, size_t axis) const {
    // Of a voxel. Other programs round their spacings to floats.
    constexpr double kSlack = 1e-4;
    const double samples = margin_ ? margin_->inSamples(header, axis) : 0;
    return std::llround(std::fmin(std::ceil(samples - kSlack), header.axes[axis].size));
  }

  Corners corners_;
  std::optional<std::string> mask_;
  std::optional<Length> margin_;
  AxisHints hints_;
};

}  // namespace

std::unique_ptr<Command> makeCrop() { return std::make_unique<Crop>(); }

}  // namespace gput::cmds
