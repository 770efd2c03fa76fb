#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/writer.h"
#include "pipeline/stage.h"

namespace gput::pipeline {

// All that one command line asks for.
struct Request {
  std::vector<Step*> steps;

  // Added to the chain when a PNG cannot hold its result.
  Step* quantizer = nullptr;

  // Added for {frame} when the pictures of a series are interleaved.
  Step* frameOrder = nullptr;

  // Each is a job. Empty when the first step names all its own files.
  std::vector<std::string> inputs;
  std::optional<std::string> filesFrom;

  // A file, a pattern or "-". Unset when the last step only reports.
  std::optional<std::string> output;
  io::WriteOptions writeOptions;

  bool skipExisting = false;
  int64_t shard = 0;
  int64_t shardCount = 1;

  std::string device;
  std::optional<int64_t> memory;
  bool timing = false;

  // The files that the steps name, which every job reads.
  [[nodiscard]] std::set<std::string> operandFiles() const {
    std::set<std::string> files;
    for (const Step* const step : steps) {
      for (const std::string& operand : step->operands()) files.insert(operand);
    }
    files.erase("-");
    return files;
  }
};

}  // namespace gput::pipeline
