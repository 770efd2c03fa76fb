#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/batch/request.h"
#include "cmds/command.h"

namespace gput::app {

// The options that belong to the whole command line, whichever command of a chain they follow.
class CommonOptions {
 public:
  std::vector<cmds::Option> optionsFor(cmds::Role role, bool gathersInputs = false);
  std::vector<cmds::Option> optionsFor(const cmds::Command& command) {
    return optionsFor(command.role(), command.gathersInputs());
  }

  // After each command of the chain is parsed. The command must outlive the request.
  void addStep(cmds::Command& command, bool isLast);

  // Throws UsageError when the options do not go together.
  Request makeRequest();

 private:
  std::vector<cmds::Option> outputOptions(cmds::Role role);
  void chooseInputs();
  void chooseOutput();

  Request request_;
  Step gathered_{};
  bool inputJustGiven_ = false;
};

}  // namespace gput::app
