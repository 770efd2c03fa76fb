#include "app/batch/job_list.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/error.h"
#include "core/text.h"
#include "core/words.h"

namespace gput::app {
namespace {

namespace fs = std::filesystem;

// Stated in docs/formats.md.
constexpr size_t kLongestListedName = 4096;
constexpr size_t kMostListedNames = 10'000'000;

void appendName(std::string_view line, std::vector<std::string>& inputs) {
  line = withoutByteOrderMark(line);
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

Words withListed(Words names, const std::optional<std::string>& list) {
  if (list) inContext(*list, [&] { appendListed(*list, names); });
  return names;
}

// A file that has the braces in its name is taken as it is.
std::string operandOf(const Job& job, const std::string& pattern) {
  std::error_code absent;
  if (pattern.find('{') == std::string::npos || fs::exists(pattern, absent)) return pattern;
  const FileName name(pattern, job.input, job.index);
  if (name.hasFrames()) throw UsageError("{}: {{frame}} belongs in -o", pattern);
  return name.path() == "-" ? "./-" : name.path();
}

}  // namespace

Words Job::reads() const {
  Words files;
  for (const Words& ofStep : operands)
    std::ranges::remove_copy(ofStep, std::back_inserter(files), "-");
  if (!input.empty()) files.push_back(input);
  return files;
}

std::vector<Job> listJobs(const Request& request) {
  Words inputs = withListed(request.inputs, request.filesFrom);
  if (inputs.empty() && !request.filesFrom) inputs.emplace_back();
  std::vector<Words> operands;
  for (const Step& step : request.steps) {
    const Words& own = operands.emplace_back(withListed(step.operands, step.operandList));
    if (own.empty() && step.operandList)
      throw Error("{}: the list names no file", *step.operandList);
    if (std::ranges::count(own, "-") > std::ranges::count(step.operands, "-")) {
      throw Error("{}: a list cannot name -; give that with -i", step.operandList.value_or(""));
    }
  }
  std::vector<Job> jobs;
  jobs.reserve(inputs.size());
  for (const std::string& input : inputs) {
    Job& job = jobs.emplace_back(Job{
        jobs.size(), input, FileName(request.output.value_or(""), input, jobs.size()), operands});
    for (Words& ofStep : job.operands) {
      for (std::string& operand : ofStep) operand = operandOf(job, operand);
    }
    for (const Step& step : request.steps) {
      for (const std::string& pattern : step.command->sideOutputs()) {
        job.sideOutputs.emplace_back(pattern, input, job.index);
      }
      for (std::string& name : job.rawInputs.emplace_back(step.command->rawInputs())) {
        if (!step.command->isTeems()) name = operandOf(job, name);
      }
    }
  }
  if (request.output == "-" && jobs.size() > 1 && !request.gathers()) {
    throw UsageError("{} inputs need a pattern for their results, as -o 'out/{{stem}}.nrrd'",
                     jobs.size());
  }
  return jobs;
}

bool writesSeries(const Request& request, const Job& job) {
  return job.output.hasFrames() || request.lastCommand().role() == cmds::Role::Split;
}

std::vector<Job> pendingJobs(const std::vector<Job>& jobs, const Request& request) {
  std::vector<Job> pending;
  for (int64_t index = request.shard; index < std::ssize(jobs); index += request.shardCount) {
    const FileName& output = jobs[index].output;
    std::error_code absent;
    const bool done = request.skipExisting && !writesSeries(request, jobs[index]) &&
                      fs::is_regular_file(output.path(), absent);
    if (!done) pending.push_back(jobs[index]);
  }
  return pending;
}

}  // namespace gput::app
