#pragma once

#include <algorithm>

#include "cmds/command.h"
#include "io/writer.h"

namespace gput::app {

// One command of a chain, as in `filter ... then mip ...`.
struct ChainStep {
  std::shared_ptr<cmds::Command> command;

  // The arrays to read: files, patterns, or "-" for the main input or previous result.
  Words operands;

  // True if they were listed after -i, as for `join`. `operandList` is a file that lists more.
  bool hasInputList = false;
  std::optional<std::string> operandList;
};

// A whole command line, parsed and checked.
struct Request {
  Words words;  // as they were typed
  std::vector<ChainStep> steps;

  // The main inputs, one for each job. Empty if the first step names all its own files.
  Words inputs;
  std::optional<std::string> filesFrom;

  // A file, a pattern or "-". Unset if the last step only makes a report.
  std::optional<std::string> output;

  // The file or pattern of -o, in place of `output`, if it takes the report as a .csv or .json.
  std::optional<std::string> table;

  // Its format is null only if that depends on the arrays, as for `dice`.
  io::WriteOptions writeOptions{.format = nullptr};
  bool namesFormat = false;  // true if -f was given

  bool skipExisting = false;
  int64_t shard = 0;  // K and N of --shard
  int64_t shardCount = 1;

  std::string device;             // empty to choose automatically
  std::optional<int64_t> memory;  // in bytes
  bool timing = false;
  bool isQuiet = false;

  [[nodiscard]] cmds::Command& lastCommand() const { return *steps.back().command; }
  [[nodiscard]] const cmds::Policies& policies() const { return lastCommand().policies; }

  // Returns the last command if it combines many jobs into one result, or else null.
  [[nodiscard]] cmds::CollectCommand* collector() const {
    return lastCommand().as<cmds::CollectCommand>();
  }

  // True if -o names documents, such as meshes, and no array.
  [[nodiscard]] bool exports() const {
    return lastCommand().outputUse == cmds::OutputUse::Documents;
  }

  // True if jobs with the same name for -o write one file together.
  [[nodiscard]] bool sharesOutputs() const { return table || collector() != nullptr; }

  [[nodiscard]] bool readsSamples() const { return steps.size() > 1 || lastCommand().readsSamples; }
  [[nodiscard]] bool computes() const {
    return std::ranges::any_of(steps,
                               [](const ChainStep& step) { return step.command->runsKernels; });
  }
  [[nodiscard]] bool spansBatch() const {
    return std::ranges::any_of(steps,
                               [](const ChainStep& step) { return step.command->spansBatch; });
  }
};

}  // namespace gput::app
