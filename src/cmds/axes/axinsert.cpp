#include "array/teem_names.h"
#include "base/error.h"
#include "cmds/parsing/header_text.h"
#include "cmds/parsing/options.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

ops::Edges parseFilling(const std::string& word) {
  const Words parts = split(word, ':');
  const Words names(ops::kBoundaryNames.begin(), ops::kBoundaryNames.end() - 1);
  const auto boundary = static_cast<ops::Boundary>(parseChoice("boundary", parts[0], names));
  if (parts.size() != (boundary == ops::Boundary::Pad ? 2 : 1)) {
    throw UsageError("pad takes a value, as pad:0, and the others take none");
  }
  return {boundary, parts.size() == 2 ? parseNumber(parts[1]) : 0};
}

class AxInsert : public Command {
 public:
  Usage usage() override {
    return {
        "axinsert",
        "Add an axis",
        {"As `unu axinsert`. It starts no device, unless -s is over 1."},
        {axisOption(place_, "The number that the new axis gets."),
         {"-l,--label", "TEXT", "Its label.", storeText(axis_.label)},
         {"-k,--kind", "KIND", "Its kind. Default: stub, unless -s is over 1.",
          store(kind_, parseKind)},
         extentOption(axis_, "Its extent."),
         {"-c,--center",
          "CENTERING",
          "cell or node.",
          store(axis_.centering, parseCentering),
          {"cell", "node"}},
         {"-s,--size", "N", "Its size. Default: 1.", store(axis_.size, parseSize)},
         {"-b,--boundary", "BOUNDARY",
          "What fills it: bleed repeats the samples, and pad:V is that value. Default: bleed.",
          store(edges_, parseFilling)}},
        {{"Turn grey into RGB:",
          "gput mip -i data/txs.nrrd then quantize then axinsert -a 0 -s 3 -k rgb -o grey.png"}}};
  }

  [[nodiscard]] bool computes() const override { return axis_.size > 1; }

  Outcome build(Graph& graph, Arrays inputs) override {
    Array array = ops::insertAxis(graph, inputs[0], place_, {.kind = "stub"});
    if (axis_.size > 1) {
      Box box = Box::whole(array->header());
      box[place_].end = axis_.size;
      array = ops::pad(graph, array, box,
                       setting.asUnu ? edges_ : edges_.roundedTo(array->header().type));
    }
    Header output = array->header();
    const std::string kind = kind_.value_or(output.axes[place_].kind);
    (output.axes[place_] = axis_).kind = kind;
    teem::checkConsistency(output);
    return ops::withHeader(graph, array, std::move(output));
  }

 private:
  size_t place_ = 0;
  Axis axis_;
  std::optional<std::string> kind_;
  ops::Edges edges_;
};

}  // namespace

std::unique_ptr<Command> makeAxInsert() { return std::make_unique<AxInsert>(); }

}  // namespace gput::cmds
