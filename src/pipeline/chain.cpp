#include "pipeline/chain.h"

#include "core/error.h"

namespace gput::pipeline {

void Chain::start(std::shared_ptr<Input> file) { links_.push_back({.file = std::move(file)}); }

void Chain::append(Step& step) {
  const size_t incoming = links_.size() - 1;
  Link link{.step = &step};
  for (const std::string& operand : step.operands()) {
    if (operand != "-") start(std::make_shared<Input>(operand, allowance_));
    link.inputs.push_back(operand == "-" ? incoming : links_.size() - 1);
  }
  links_.push_back(std::move(link));
  rebuild(links_.size() - 1);
}

void Chain::rebuild(size_t index) {
  Link& link = links_[index];
  link.inputHeaders.clear();
  for (const size_t input : link.inputs) link.inputHeaders.push_back(links_[input].header());
  try {
    link.stage = link.step->build(link.inputHeaders);
    link.stage->output.checkSampleCount();
  } catch (const Error& error) {
    throw Error("{}: {}", links_.front().file->name(), error.what());
  }
}

}  // namespace gput::pipeline
