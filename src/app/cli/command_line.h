#pragma once

#include "app/batch/request.h"

namespace gput::app {

// The words of each command. Throws UsageError.
std::vector<Words> splitAtThen(const Words& words);

// A chain, parsed and checked.
class CommandLine {
 public:
  // Throws UsageError.
  CommandLine(const Words& words, bool asUnu);

  [[nodiscard]] const Request& request() const { return request_; }

 private:
  std::vector<std::unique_ptr<cmds::Command>> commands_;
  Request request_;
};

}  // namespace gput::app
