#include <set>

#include "cmds/shared/extraction.h"
#include "cmds/shared/options.h"
#include "cmds/shared/position.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

class Slice : public Command {
 public:
  Usage usage() override {
    return {"slice",
            "Take one position of an axis",
            {"As `unu slice`. The axis is dropped, and the origin moves to the slice. Of a raw "
             "file, only the part that is needed is read."},
            {required({"-a,--axis", "AXIS...", "The axis, or several; the fastest is 0.",
                       storeEach(axes_,
                                 [](const std::string& word) {
                                   return parseInteger(word, 0, kMaxAxes - 1);
                                 })}),
             required({"-p,--position", "POSITION...",
                       "One for each axis. M is the last, and M-2 two before it.",
                       storeEach(positions_,
                                 [](const std::string& word) { return Position(word, false); })})},
            {{"Look at slice 30:", "gput slice -a 2 -p 30 -i data/txs.nrrd -o slice.png"}}};
  }

  void check() override {
    if (axes_.size() != positions_.size()) throw UsageError("-a and -p need as many values each");
    if (std::set(axes_.begin(), axes_.end()).size() < axes_.size()) {
      throw UsageError("-a names an axis twice");
    }
  }

  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    const Header& input = inputs[0];
    std::vector<Range> box;
    for (const Axis& axis : input.axes) box.push_back({0, axis.size});
    for (size_t i = 0; i < axes_.size(); ++i) {
      const int64_t position = positions_[i].on(input, axes_[i]);
      box[axes_[i]] = {position, position + 1};
    }
    Header output = input;
    for (const size_t axis : std::set<size_t, std::greater<>>(axes_.begin(), axes_.end())) {
      output.shiftOrigin(axis, static_cast<double>(box[axis].begin));
      output.dropAxis(axis);
      output.recordOperation("slice", fmt::format("{},{}", axis, box[axis].begin));
    }
    std::unique_ptr<Stage> stage = makeExtraction(input, output, box);
    for (const size_t axis : axes_) stage->derivation.dropAxis(axis, box[axis].begin);
    return stage;
  }

 private:
  std::vector<size_t> axes_;
  std::vector<Position> positions_;
};

}  // namespace

std::unique_ptr<Command> makeSlice() { return std::make_unique<Slice>(); }

}  // namespace gput::cmds
