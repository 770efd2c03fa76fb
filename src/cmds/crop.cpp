#include "cmds/shared/extraction.h"
#include "cmds/shared/options.h"
#include "cmds/shared/position.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

void cropAxis(Axis& axis, Range kept) {
  const int64_t last = axis.centering == Centering::Node ? 1 : 0;
  if (kept.size() < axis.size) {
    const double start = axis.min;
    const double step = (axis.max - start) / static_cast<double>(axis.size - last);
    axis.min = start + step * static_cast<double>(kept.begin);
    axis.max = start + step * static_cast<double>(kept.end - last);
  }
  const std::string kind = axis.kind;
  axis.resize(kept.size());
  if (kept != Range{0, 3}) return;
  if (kind == "RGBA-color") axis.kind = "RGB-color";
  if (kind == "4-color") axis.kind = "3-color";
}

class Crop : public Command {
 public:
  Usage usage() override {
    return {
        "crop",
        "Cut out a box",
        {"As `unu crop`. Both corners are included, and the origin moves with the box. Of a "
         "raw file, only the part that is needed is read."},
        {required({"-min,--minimum", "POSITION...",
                   "The first position on each axis. M is the last one, and M-2 two before it.",
                   storeEach(low_, [](const std::string& word) { return Position(word, false); })}),
         required(
             {"-max,--maximum", "POSITION...",
              "The last position on each axis. m+9 is nine after -min.",
              storeEach(high_, [](const std::string& word) { return Position(word, true); })})},
        {{"Keep ten slices:", "gput crop -min 0 0 20 -max M M m+9 -i data/txs.nrrd -o part.nrrd"}}};
  }

  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    const Header& input = inputs[0];
    if (low_.size() != input.axes.size() || high_.size() != input.axes.size()) {
      throw Error("-min and -max need {} positions each, one for each axis of this {} array",
                  input.axes.size(), input.shapeText());
    }
    Header output = input;
    std::vector<Range> box;
    Words bounds;
    for (size_t axis = 0; axis < input.axes.size(); ++axis) {
      const int64_t first = low_[axis].on(input, axis);
      const int64_t last = high_[axis].on(input, axis, first);
      if (last < first) throw Error("on axis {}, -max {} is before -min {}", axis, last, first);
      box.push_back({first, last + 1});
      bounds.push_back(fmt::format("[{},{}]", first, last));
      output.shiftOrigin(axis, static_cast<double>(first));
      cropAxis(output.axes[axis], box.back());
    }
    output.recordOperation("crop", join(bounds, "x"));
    return makeExtraction(input, output, box);
  }

 private:
  std::vector<Position> low_;
  std::vector<Position> high_;
};

}  // namespace

std::unique_ptr<Command> makeCrop() { return std::make_unique<Crop>(); }

}  // namespace gput::cmds
