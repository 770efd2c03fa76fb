#pragma once

#include "app/batch/request.h"

namespace gput::app {

// Declares the options that all commands share, such as -i, -o and --memory, and collects them
// and the commands of a chain into a Request.
class CommonOptions {
 public:
  explicit CommonOptions(const io::Policies& policies = {}) {
    request_.writeOptions.policies = policies;
  }

  // Returns the common options that apply to a command, less any names that the command uses.
  cmds::Options optionsFor(cmds::Command& command, const cmds::Usage& usage);

  // Returns an operand that takes the inputs without -i, for a command that has none of its own.
  cmds::Option inputOperand();

  // Returns the files given after -o, and forgets them: the command writes them itself.
  Words takeOutputs() { return std::exchange(outputs_, {}); }

  // Tells the command of -o, if that names its documents, or a .csv or .json for its report. Call
  // it before the command's check(). Throws UsageError for a file that the command cannot write.
  void announceOutput(cmds::Command& command);

  [[nodiscard]] bool hasOutput() const { return !outputs_.empty(); }
  [[nodiscard]] bool hasSteps() const { return !request_.steps.empty(); }

  // Call this after parsing each command, and makeRequest() after the last. Both throw UsageError
  // if the options do not go together.
  void addStep(std::unique_ptr<cmds::Command> command, const cmds::Usage& usage);
  Request makeRequest();

 private:
  cmds::Options declare(cmds::Command& command, const cmds::Usage& usage);
  cmds::Options outputOptions(cmds::OutputUse use);
  cmds::Options tableOptions();
  cmds::Options documentOptions();
  void placeMainInput(Words& operands);
  void chooseInputs();
  void chooseOutput();

  Request request_;
  Words outputs_;

  // The values of -i and, for MainInput::List, of --files-from, for the command being parsed.
  Words inputs_;
  std::optional<std::string> inputList_;
};

}  // namespace gput::app
