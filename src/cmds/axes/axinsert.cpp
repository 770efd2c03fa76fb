#include "array/teem_names.h"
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

class AxInsert : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Add an axis";
    usage.keywords = "unsqueeze newaxis";
    usage.text = {
        "Inserts an axis of size 1, which changes only the header. With -s, the array is repeated "
        "or padded along the new axis."};
    usage.add(axisOption(place_, "The number that the new axis gets."));
    usage.add("-l,--label", "TEXT", "The new axis's label.", storeText(axis_.label));
    usage.add("-k,--kind", "KIND",
              "What it holds, such as time, list or rgb. Default: stub (NRRD's kind for a "
              "placeholder axis) for size 1, else none.",
              store(kind_, parseKind));
    usage.add(extentOption(axis_, "The coordinates of its two ends."));
    usage.add("-c,--center", "CENTERING",
              "Whether a sample fills a cell or lies on a grid node: cell or node.",
              store(axis_.centering, parseCentering), {"cell", "node"});
    usage.add("-s,--size", "N", "Its size. Default: 1.", store(axis_.size, parseSize));
    usage.add("-b,--boundary", "BOUNDARY",
              "What fills the positions after the first: bleed repeats the array, and pad:V is the "
              "value V. Default: bleed.",
              store(edges_, parseFilling));
    usage.example(
        "Turn grey into RGB:",
        "gput mip -i data/txs.nrrd then quantize then axinsert -a 0 -s 3 -k rgb -o grey.png");
  }

  void check() override { runsKernels = axis_.size > 1; }

  Array build(Graph& graph, JobIo& job) override {
    Array array = ops::insertAxis(graph, job.input, place_, {.kind = "stub"});
    if (axis_.size > 1) {
      Box box = Box::whole(array->header());
      box[place_].end = axis_.size;
      array = ops::pad(graph, array, box,
                       policies.castsTruncate ? edges_ : edges_.roundedTo(array->header().type));
    }
    Header output = array->header();
    const std::string kind = kind_.value_or(output.axes[place_].kind);
    (output.axes[place_] = axis_).kind = kind;
    teem::checkConsistency(output);
    return ops::withHeader(graph, array, std::move(output));
  }

  size_t place_ = 0;
  Axis axis_;
  std::optional<std::string> kind_;
  ops::Edges edges_;
};

const Verb kAxinsertVerb("axinsert", Group::Axes, create<AxInsert>);

}  // namespace
}  // namespace gput::cmds
