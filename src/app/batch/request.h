#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmds/command.h"
#include "io/writer.h"

namespace gput::app {

// One command of a chain.
struct Step {
  cmds::Command* command;

  // The arrays that it takes: files, patterns, or "-" for the one that comes down the chain.
  Words operands;

  // A file that lists more of them.
  std::optional<std::string> operandList;
};

// All that one command line asks for.
struct Request {
  std::vector<Step> steps;

  // Each is a job. Empty when the first step names all its own files.
  std::vector<std::string> inputs;
  std::optional<std::string> filesFrom;

  // A file, a pattern or "-". Unset when the last step only reports, on standard output.
  std::optional<std::string> output;

  // Its format is null only while it depends on the arrays.
  io::WriteOptions writeOptions{.format = nullptr};
  bool namesFormat = false;

  bool skipExisting = false;
  int64_t shard = 0;
  int64_t shardCount = 1;

  std::string device;
  std::optional<int64_t> memory;
  bool timing = false;
  bool isQuiet = false;
  bool isCalledUnu = false;

  [[nodiscard]] bool asUnu() const { return isCalledUnu; }

  [[nodiscard]] cmds::Command& lastCommand() const { return *steps.back().command; }
  [[nodiscard]] bool gathers() const { return lastCommand().role() == cmds::Role::Gather; }
  [[nodiscard]] bool readsSamples() const {
    return steps.size() > 1 || lastCommand().readsSamples();
  }
  [[nodiscard]] bool computes() const {
    return std::ranges::any_of(steps, [](const Step& step) { return step.command->computes(); });
  }
  [[nodiscard]] bool spansBatch() const {
    return std::ranges::any_of(steps, [](const Step& step) { return step.command->spansBatch(); });
  }
};

}  // namespace gput::app
