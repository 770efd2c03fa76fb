#include "pipeline/job_list.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include "core/error.h"
#include "core/text.h"

namespace gput::pipeline {
namespace {

namespace fs = std::filesystem;

void appendListed(const std::string& listPath, std::vector<std::string>& inputs) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::ifstream list(listPath == "-" ? "/dev/stdin" : listPath);
  for (std::string line; std::getline(list, line);) {
    if (line.find('\0') != std::string::npos) {
      throw Error("{}: not a list of one file a line in UTF-8; is it UTF-16?", listPath);
    }
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    for (std::string& name : split(line, '\r')) {
      if (name.find_first_not_of(" \t") != std::string::npos) inputs.push_back(std::move(name));
    }
  }
  if (!list.eof()) throw Error("{}: cannot read the list: {}", listPath, std::strerror(errno));
}

fs::path identity(const std::string& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), failure);
  return failure ? fs::path(path) : resolved;
}

void refuseCollisions(const std::vector<Job>& jobs, const io::WriteOptions& options) {
  if (jobs.front().output.path() == "-") {
    throw UsageError("{} inputs need a pattern for their results, as -o 'out/{{stem}}.nrrd'",
                     jobs.size());
  }
  std::map<fs::path, const Job*> readers;
  std::map<fs::path, const Job*> writers;
  for (const Job& job : jobs) readers[identity(job.input)] = &job;
  for (const Job& job : jobs) {
    for (const std::string& path : io::filesWritten(job.output.path(), options)) {
      const fs::path file = identity(path);
      if (const auto [earlier, isNew] = writers.emplace(file, &job); !isNew) {
        throw UsageError(
            "{} and {} would both be written to {}; use {{stem}}, {{dir}} or {{index}} in -o",
            earlier->second->input, job.input, path);
      }
      if (const auto reader = readers.find(file);
          reader != readers.end() && reader->second != &job) {
        throw UsageError("the output of {} would replace {}, which is also an input", job.input,
                         reader->second->input);
      }
    }
  }
}

}  // namespace

OutputName::OutputName(std::string_view pattern, const std::string& input, size_t index) {
  const fs::path path(input);
  const std::map<std::string_view, std::string> fields{
      {"{stem}", path.stem()},
      {"{dir}", path.has_parent_path() ? path.parent_path() : "."},
      {"{index}", std::to_string(index)},
      {"{frame}", ""}};
  while (!pattern.empty()) {
    const auto field = fields.find(pattern.substr(0, pattern.find('}') + 1));
    if (field == fields.end()) {
      parts_.back() += pattern.front();
      pattern.remove_prefix(1);
      continue;
    }
    if (field->first == "{stem}" && (input.empty() || input == "-")) {
      throw UsageError("{{stem}} in -o needs a file given with -i");
    }
    if (field->first == "{frame}") parts_.emplace_back();
    parts_.back() += field->second;
    pattern.remove_prefix(field->first.size());
    isPattern_ = true;
  }
}

std::string OutputName::path(int64_t frame, int64_t frames) const {
  return join(parts_, fmt::format("{:0{}}", frame, std::to_string(frames - 1).size()));
}

std::vector<Job> listJobs(const Request& request) {
  std::vector<std::string> inputs = request.inputs;
  if (request.filesFrom) {
    appendListed(*request.filesFrom, inputs);
  } else if (inputs.empty()) {
    inputs.emplace_back();
  }
  std::vector<Job> jobs;
  jobs.reserve(inputs.size());
  for (const std::string& input : inputs) {
    jobs.push_back({input, OutputName(request.output.value_or(""), input, jobs.size())});
  }
  if (request.output && jobs.size() > 1) refuseCollisions(jobs, request.writeOptions);
  return jobs;
}

std::vector<Job> pendingJobs(const std::vector<Job>& jobs, const Request& request) {
  std::vector<Job> pending;
  for (int64_t index = request.shard; index < std::ssize(jobs); index += request.shardCount) {
    const OutputName& output = jobs[index].output;
    std::error_code absent;
    const bool done =
        request.skipExisting && !output.hasFrames() && fs::is_regular_file(output.path(), absent);
    if (!done) pending.push_back(jobs[index]);
  }
  return pending;
}

}  // namespace gput::pipeline
