#include "pipeline/job_list.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "core/words.h"

namespace gput::pipeline {
namespace {

namespace fs = std::filesystem;

// Stated in docs/formats.md.
constexpr size_t kLongestListedName = 4096;
constexpr size_t kMostListedNames = 10'000'000;

void appendName(std::string_view line, std::vector<std::string>& inputs) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (trimmed(line).empty()) return;
  if (inputs.size() >= kMostListedNames) {
    throw Error("the list is over the limit of {} names", kMostListedNames);
  }
  // Spaces round a name are stray, unless a file has them too.
  std::error_code absent;
  inputs.emplace_back(trimmed(line) != line && fs::exists(line, absent) ? line : trimmed(line));
}

void appendListed(const std::string& listPath, std::vector<std::string>& inputs) {
  std::ifstream list(listPath == "-" ? "/dev/stdin" : listPath);
  std::string line;
  for (char letter = 0; list.get(letter);) {
    if (letter == '\0') throw Error("not a list of one file a line in UTF-8; is it UTF-16?");
    if (letter == '\n' || letter == '\r') {
      appendName(std::exchange(line, ""), inputs);
    } else if ((line += letter).size() > kLongestListedName) {
      throw Error("a line is over the limit of {} bytes; give one file a line", kLongestListedName);
    }
  }
  if (!list.eof()) throw Error("cannot read the list: {}", std::strerror(errno));
  appendName(line, inputs);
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
    inContext(*request.filesFrom, [&] { appendListed(*request.filesFrom, inputs); });
  } else if (inputs.empty()) {
    inputs.emplace_back();
  }
  std::vector<Job> jobs;
  jobs.reserve(inputs.size());
  for (const std::string& input : inputs) {
    jobs.push_back(
        {jobs.size(), input, OutputName(request.output.value_or(""), input, jobs.size())});
  }
  if (request.output == "-" && jobs.size() > 1) {
    throw UsageError("{} inputs need a pattern for their results, as -o 'out/{{stem}}.nrrd'",
                     jobs.size());
  }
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
