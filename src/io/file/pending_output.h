#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/file/descriptor.h"

namespace gput::io {

// A file or folder that has a hidden name until it is published.
class PendingOutput {
 public:
  PendingOutput() = default;
  PendingOutput(const PendingOutput&) = delete;
  PendingOutput& operator=(const PendingOutput&) = delete;
  virtual ~PendingOutput() = default;

  // Renames it to its target. Errors name that.
  virtual void takeName(bool withGaps) = 0;
};

using PendingOutputs = std::vector<std::shared_ptr<PendingOutput>>;

// Gives complete outputs their names in order, with no signal between the renames. If `withGaps`,
// parts of the result failed, and they are dated 1980 so that neither a rerun nor make treats them
// as up to date. hasGaps tests for that date.
void publish(const PendingOutputs& outputs, bool withGaps = false);
bool hasGaps(const std::string& path);
void dateAsHavingGaps(const std::string& path);

// Gives a new file the owner, mode and access lists of the one that it replaces. Where it cannot,
// access becomes narrower, never wider.
void copyAccess(const std::filesystem::path& older, const Descriptor& newer);

}  // namespace gput::io
