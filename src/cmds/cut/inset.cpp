#include "ops/rearrange/inset.h"
#include "array/keys/keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "cmds/parsing/position.h"
#include "ops/rearrange/alignment.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

// A mask is none once it holds other values.
Array withSegmentsOf(Graph& graph, Array input, const Header& patch) {
  Header header = input->header();
  if (!isMaskOrLabels(header)) return input;
  if (!isMaskOrLabels(patch) && !isLabelMap(header)) forgetLabels(header);
  if (const auto conflict = mergeSegments(header, patch)) throw Error("{}", *conflict);
  return ops::withHeader(graph, input, std::move(header));
}

class Inset : public Command {
 public:
  Usage usage() override {
    return {
        "inset",
        "Replace a box by another array",
        {"As `unu inset`. The patch has the array's type and number of axes. If it is stored in "
         "another orientation, it is turned to the array's first."},
        {required(
             {"-min,--minimum", "POSITION...",
              "Where the patch begins on each axis. M is the last position, and M-2 two before it.",
              storeEach(corner_, [](const std::string& word) { return Position(word, false); })}),
         required({"-s,--subset", "FILE",
                   "The patch. With -, that is the incoming array, and -i names the other.",
                   storeText(patch_)})},
        {{"Blur one corner of a volume:",
          "gput crop -min 0 0 0 -max 40 40 M -i data/txs.nrrd then filter -k gauss:3 then inset -s "
          "- -min 0 0 0 -i data/txs.nrrd -o blurred.nrrd"}}};
  }

  [[nodiscard]] Words operands() const override { return {std::string(kMainInput), patch_}; }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& input = inputs[0]->header();
    if (corner_.size() != input.axes.size()) {
      throw Error("-min needs {} positions, one for each axis of this {} array", input.axes.size(),
                  input.shapeText());
    }
    std::vector<int64_t> corner;
    corner.reserve(corner_.size());
    for (const Position& position : corner_) corner.push_back(position.on(input, corner.size()));
    if (setting.asUnu) return ops::inset(graph, inputs[0], inputs[1], corner);
    const Array patch = ops::alignTo(graph, inputs[1], inputs[0]).array;
    return ops::inset(graph, withSegmentsOf(graph, inputs[0], patch->header()), patch, corner);
  }

 private:
  std::vector<Position> corner_;
  std::string patch_;
};

}  // namespace

std::unique_ptr<Command> makeInset() { return std::make_unique<Inset>(); }

}  // namespace gput::cmds
