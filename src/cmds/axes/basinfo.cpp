#include "array/teem_names.h"
#include "base/error.h"
#include "cmds/parsing/header_text.h"
#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class BasInfo : public HeaderCommand {
 public:
  Usage usage() override {
    return {
        "basinfo",
        "Set the space, origin or content",
        {"As `unu basinfo`. A new space only renames the old one: no direction is turned. It "
         "starts no device."},
        {{"-spc,--space",
          "SPACE",
          "A name such as RAS or LPS, or a number of dimensions.",
          [this](const Words& words) { parseSpace(words[0]); },
          {"RAS", "LAS", "LPS"}},
         {"-orig,--origin", "VECTOR", "Where the first sample lies, as '(0,0,-40)'.",
          store(origin_, parseVector)},
         {"-c,--content", "TEXT", "What the array holds.", storeText(content_)}},
        {{"Say what a volume is:", "gput basinfo -c 'test scan' -i data/txs.nrrd -o named.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    Header output = inputs[0]->header();
    if (dimension_ > 0) changeSpace(output);
    if (origin_) checkInSpace(output.origin = *origin_, output);
    if (!content_.empty()) output.content = content_;
    teem::checkConsistency(output);
    return ops::withHeader(graph, inputs[0], std::move(output));
  }

 private:
  void parseSpace(const std::string& word) {
    space_ = teem::findSpace(word).value_or("");
    if (space_.empty() && !toInteger(word))
      throwUnknown("space", word, {"RAS", "LAS", "LPS", "scanner-xyz"});
    dimension_ = space_.empty() ? parseInteger(word, 1, teem::kMaxSpaceDimension)
                                : teem::dimensionOfSpace(space_);
  }

  // As in unu, vectors lose their last components in a smaller space.
  void changeSpace(Header& header) const {
    header.space = space_;
    header.spaceDimension = dimension_;
    const auto fit = [&](std::vector<double>& vector) {
      vector.resize(std::min(vector.size(), dimension_));
      checkInSpace(vector, header);
    };
    if (!origin_) fit(header.origin);
    for (Axis& axis : header.axes) fit(axis.direction);
    header.measurementFrame.resize(std::min(header.measurementFrame.size(), dimension_));
    std::ranges::for_each(header.measurementFrame, fit);
    if (!header.spaceUnits.empty()) header.spaceUnits.resize(dimension_);
  }

  std::string space_;
  size_t dimension_ = 0;
  std::optional<std::vector<double>> origin_;
  std::string content_;
};

}  // namespace

std::unique_ptr<Command> makeBasInfo() { return std::make_unique<BasInfo>(); }

}  // namespace gput::cmds
