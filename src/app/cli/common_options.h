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
  explicit CommonOptions(bool asUnu = false) { request_.isCalledUnu = asUnu; }

  std::vector<cmds::Option> optionsFor(cmds::Role role, bool gathersInputs = false);

  // Without the names that the command has a use of its own for.
  std::vector<cmds::Option> optionsFor(cmds::Command& command);

  // After each command of the chain is parsed. The command must outlive the request.
  void addStep(cmds::Command& command, bool isLast);

  // Throws UsageError when the options do not go together.
  Request makeRequest();

 private:
  std::vector<cmds::Option> outputOptions(cmds::Role role);
  void placeMainInput(Words& operands);
  void chooseInputs();
  void chooseOutput();

  Request request_;
  Step gathered_{};
  Words inputsJustGiven_;
};

}  // namespace gput::app
