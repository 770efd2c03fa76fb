#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmds/command.h"
#include "pipeline/request.h"

namespace gput::cli {

// The options that belong to the whole command line, whichever command of a chain they follow.
class CommonOptions {
 public:
  std::vector<cmds::Option> optionsFor(cmds::Role role);

  // After each command of the chain is parsed.
  void checkPlace(bool isFirst, bool isLast);

  // Throws UsageError when the options do not go together.
  pipeline::Request makeRequest(const std::vector<std::unique_ptr<cmds::Command>>& chain);

 private:
  void chooseInputs(const cmds::Command& first);
  void chooseOutput(const cmds::Command& last);

  pipeline::Request request_;
  std::optional<io::Format> format_;
  bool inputJustGiven_ = false;
};

}  // namespace gput::cli
