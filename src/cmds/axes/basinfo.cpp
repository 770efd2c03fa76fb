#include "array/teem_names.h"
#include "cmds/parsing/header_text.h"
#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class BasInfo : public HeaderCommand {
  void describe(Usage& usage) override {
    usage.summary = "Set the space, origin or content field of the header";
    usage.keywords = "space";
    usage.text = {
        "Changes only the header. -spc only renames the coordinate system: directions and origin "
        "are not converted."};
    usage.add("-spc,--space", "SPACE",
              "The world coordinate system: a name such as RAS or LPS, or a number of dimensions.",
              [this](const Words& words) { parseSpace(words[0]); }, {"RAS", "LAS", "LPS"});
    usage.add("-orig,--origin", "VECTOR", "The world position of the first voxel, as '(0,0,-40)'.",
              store(origin_, parseVector));
    usage.add("-c,--content", "TEXT", "Free text that says what the array holds.",
              storeText(content_));
    usage.example("Say what a volume is:",
                  "gput basinfo -c 'test scan' -i data/txs.nrrd -o named.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    Header output = job.input->header();
    if (dimension_ > 0) changeSpace(output);
    if (origin_) checkInSpace(output.origin = *origin_, output);
    if (!content_.empty()) output.content = content_;
    teem::checkConsistency(output);
    return ops::withHeader(graph, job.input, std::move(output));
  }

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

const Verb kBasinfoVerb("basinfo", Group::Axes, create<BasInfo>);

}  // namespace
}  // namespace gput::cmds
