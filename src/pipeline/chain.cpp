#include "pipeline/chain.h"

#include "core/error.h"
#include "core/text.h"

namespace gput::pipeline {

void Chain::start(std::shared_ptr<Input> file) { links_.push_back({.file = std::move(file)}); }

void Chain::append(Step& step) {
  const size_t incoming = links_.size() - 1;
  Link link{.step = &step};
  for (const std::string& operand : step.operands()) {
    if (operand != "-") start(opener_.open(operand));
    link.inputs.push_back(operand == "-" ? incoming : links_.size() - 1);
  }
  links_.push_back(std::move(link));
  rebuild(links_.size() - 1);
}

void Chain::rebuild(size_t index) {
  Link& link = links_[index];
  link.inputHeaders.clear();
  for (const size_t input : link.inputs) link.inputHeaders.push_back(links_[input].header());
  std::vector<std::string> names;
  for (const size_t input : link.inputs) names.push_back(sourceName(input));
  inContext(join(names, " and "), [&] {
    link.stage = link.step->build(link.inputHeaders);
    link.stage->output.checkSampleCount();
  });
  Stage& stage = *link.stage;
  link.droppedKeys =
      reviseKeys(link.inputHeaders[stage.derivation.input], stage.derivation, stage.output);
}

const std::string& Chain::sourceName(size_t index) const {
  while (!links_[index].file) index = links_[index].inputs.front();
  return links_[index].file->name();
}

}  // namespace gput::pipeline
