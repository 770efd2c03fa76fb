#include "app/batch/job_list.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "base/image_name.h"
#include "base/text.h"
#include "base/words.h"

namespace gput::app {
namespace {

namespace fs = std::filesystem;

// Stated in docs/formats.md.
constexpr size_t kLongestListedName = 4096;
constexpr size_t kMostListedNames = 10'000'000;

// With or without a #N after it.
bool namesFile(std::string_view name) {
  std::error_code absent;
  const ImageName source{std::string(name)};
  return fs::exists(source.path, absent);
}

// A # begins a comment at the start of a line, as a word by itself, or after a file's name and a
// blank. The line of a file that has such a name stays whole.
std::string_view withoutComment(std::string_view line) {
  if (line.find('#') == std::string_view::npos || namesFile(line) || namesFile(trimmed(line))) {
    return line;
  }
  std::optional<std::string_view> likeliest;
  for (size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
    if (at > 0 && !isBlank(line[at - 1])) continue;
    const std::string_view name = trimmed(line.substr(0, at));
    std::error_code absent;
    if (namesFile(name) && !fs::is_directory(name, absent)) return name;
    const bool standsAlone = at + 1 == line.size() || isBlank(line[at + 1]);
    if (!likeliest && (name.empty() || standsAlone)) likeliest = name;
  }
  return likeliest.value_or(line);
}

void appendName(std::string_view line, std::vector<std::string>& inputs) {
  line = withoutComment(withoutByteOrderMark(line));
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

// Where names differ only in a whole number, and are sorted as text, as a shell gives them (s1 s10
// s2), sorts them by that number.
void sortByNumber(Words& names) {
  constexpr std::string_view kDigits = "0123456789";
  if (names.size() < 2) return;
  const std::string model = names[0];
  size_t start = model.size();
  for (const std::string& name : names) {
    start = std::min<size_t>(start, std::ranges::mismatch(model, name).in1 - model.begin());
  }
  start = model.substr(0, start).find_last_not_of(kDigits) + 1;
  const std::string prefix = model.substr(0, start);
  const std::string suffix =
      model.substr(std::min(model.size(), model.find_first_not_of(kDigits, start)));
  // The digits of a fraction are in order as text.
  if (matchesPattern(prefix, "*[0-9].")) return;
  const auto digitsOf = [&](const std::string& name) {
    return name.substr(start, name.find_first_not_of(kDigits, start) - start);
  };
  const auto numberOf = [&](const std::string& name) { return toInteger(digitsOf(name)); };
  const auto fits = [&](const std::string& name) {
    return numberOf(name) && name == prefix + digitsOf(name) + suffix;
  };
  // Whether s1 comes before or after s10 depends on the locale, and on what follows the number.
  const auto isSortedWith = [&](char end) {
    return std::ranges::is_sorted(names, {},
                                  [&](const std::string& name) { return digitsOf(name) + end; });
  };
  if (!std::ranges::all_of(names, fits) || std::ranges::is_sorted(names, {}, numberOf) ||
      !(isSortedWith(' ') || isSortedWith('~'))) {
    return;
  }
  std::ranges::stable_sort(names, {}, numberOf);
  printNote(fmt::format("the files are taken in the order of their numbers, from {} to {}",
                        names.front(), names.back()));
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

bool Job::hasSideFrames() const {
  return std::ranges::any_of(sideOutputs, &FileName::hasFrames, &SideFile::name);
}

std::optional<std::vector<SideFile>> Job::sideFiles(const FrameCounts& counts) const {
  std::vector<SideFile> files;
  for (size_t i = 0; i < sideOutputs.size(); ++i) {
    const SideFile& side = sideOutputs[i];
    const int64_t count = !side.name.hasFrames() ? 1 : i < counts.size() ? counts[i] : 0;
    if (count == 0) return std::nullopt;
    for (int64_t frame = 0; frame < count; ++frame)
      files.emplace_back(side).name = side.name.ofFrame(frame, count);
  }
  return files;
}

std::vector<Job> listJobs(const Request& request) {
  Words inputs = withListed(request.inputs, request.filesFrom);
  if (inputs.empty() && !request.filesFrom) inputs.emplace_back();
  std::vector<Words> operands;
  for (const ChainStep& step : request.steps) {
    Words& own = operands.emplace_back(withListed(step.operands, step.operandList));
    if (step.hasInputList && !request.policies().keepsFileOrder) sortByNumber(own);
    if (own.empty() && step.operandList)
      throw Error("{}: the list names no file", *step.operandList);
    if (std::ranges::count(own, "-") > std::ranges::count(step.operands, "-")) {
      throw Error("{}: a list cannot name -; give that with -i", step.operandList.value_or(""));
    }
  }
  std::vector<Job> jobs;
  jobs.reserve(inputs.size());
  for (const std::string& input : inputs) {
    const FileName output(request.output.value_or(request.table.value_or("")), input, jobs.size(),
                          request.exports());
    Job& job = jobs.emplace_back(Job{jobs.size(), input, output, operands});
    for (Words& ofStep : job.operands) {
      for (std::string& operand : ofStep) operand = operandOf(job, operand);
    }
    for (const ChainStep& step : request.steps) {
      for (const cmds::NamedFile& file : step.command->files.outputs) {
        const FileName name(file.name, input, job.index);
        if (name.hasFrames() && !file.takesFrames)
          throw UsageError("{}: {{frame}} belongs in -o", file.name);
        job.sideOutputs.push_back({name, file.kind == cmds::FileKind::TextOutput});
      }
      for (std::string& name : job.rawInputs.emplace_back(step.command->files.rawInputs)) {
        name = operandOf(job, name);
      }
    }
  }
  if (request.output == "-" && jobs.size() > 1 && request.collector() == nullptr) {
    throw UsageError("{} inputs need a pattern for their results, as -o 'out/{{stem}}.nrrd'",
                     jobs.size());
  }
  return jobs;
}

bool writesSeries(const Request& request, const Job& job) {
  return job.output.hasFrames() || request.lastCommand().outputUse == cmds::OutputUse::Prefix;
}

std::vector<Job> jobsOfShard(const std::vector<Job>& jobs, const Request& request) {
  std::vector<Job> own;
  for (int64_t index = request.shard; index < std::ssize(jobs); index += request.shardCount) {
    own.push_back(jobs[index]);
  }
  return own;
}

}  // namespace gput::app
