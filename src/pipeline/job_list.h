#pragma once

#include <string>
#include <vector>

#include "pipeline/request.h"

namespace gput::pipeline {

// The -o pattern with one input filled in. Only {frame} is left open.
class OutputName {
 public:
  OutputName() = default;
  OutputName(std::string_view pattern, const std::string& input, size_t index);

  [[nodiscard]] bool isPattern() const { return isPattern_; }
  [[nodiscard]] bool hasFrames() const { return parts_.size() > 1; }

  // Frame numbers start at 0, and are padded with zeros to the width of the last.
  [[nodiscard]] std::string path(int64_t frame = 0, int64_t frames = 1) const;

 private:
  std::vector<std::string> parts_{""};
  bool isPattern_ = false;
};

struct Job {
  size_t index;
  std::string input;  // empty when the first step names all its own files
  OutputName output;
};

// Every job of the batch, in all shards.
std::vector<Job> listJobs(const Request& request);

// Those of this shard, without the ones that --skip-existing finds done.
std::vector<Job> pendingJobs(const std::vector<Job>& jobs, const Request& request);

}  // namespace gput::pipeline
