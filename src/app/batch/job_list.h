#pragma once

#include <string>
#include <vector>

#include "app/batch/file_name.h"
#include "app/batch/request.h"

namespace gput::app {

struct Job {
  size_t index;
  std::string input;  // empty when the first step names all its own files
  FileName output;

  // For each step: its files, or "-" for the incoming array.
  std::vector<Words> operands;

  // Those of all its steps, in order.
  std::vector<FileName> sideOutputs;

  // For each step: the files that it reads, but not as arrays.
  std::vector<Words> rawInputs;

  // Every array that it reads from a file, as often as it is named.
  [[nodiscard]] Words reads() const;
};

// Every job of the batch, in all shards.
std::vector<Job> listJobs(const Request& request);

// Whether the names of its outputs depend on its arrays.
bool writesSeries(const Request& request, const Job& job);

std::vector<Job> jobsOfShard(const std::vector<Job>& jobs, const Request& request);

}  // namespace gput::app
