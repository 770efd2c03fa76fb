#include "pipeline/file_claims.h"

#include <algorithm>

#include "core/error.h"
#include "io/reader.h"
#include "pipeline/frames.h"

namespace gput::pipeline {

FileClaims::FileClaims(const Request& request, const std::vector<Job>& jobs)
    : request_(request), jobs_(jobs), operands_(request.operandFiles()) {
  if (request.output.value_or("-") == "-" || jobs.empty()) return;
  for (const Job& job : jobs) {
    if (const std::optional<int64_t> frames = job.output.hasFrames() ? foreseeFrames(job) : 1) {
      addWriting(job, *frames);
    } else {
      unforeseen_.insert(job.index);
    }
  }
  // Headers take time to read, and while every output is new there is no data to lose.
  const bool readsHeaders = replacesAny_ || !unforeseen_.empty();
  const auto addArray = [&](const Job& job, const std::string& path) {
    const bool canLook = readsHeaders && !io::isReadOnce(path);
    addReading(readerOf(job, path), path,
               canLook ? io::dataFilesOf(path) : std::vector<std::string>());
  };
  for (const Job& job : jobs) {
    if (!job.input.empty()) addArray(job, job.input);
  }
  for (const std::string& operand : operands_) addArray(jobs.front(), operand);
  if (request.filesFrom) addReading(std::nullopt, *request.filesFrom, {});
}

void FileClaims::addOpened(const Job& job, const Chain& chain) {
  if (request_.output.value_or("-") == "-") return;
  for (const Link& link : chain.links()) {
    if (link.file && io::isReadOnce(link.file->path())) {
      addReading(readerOf(job, link.file->path()), link.file->path(), link.file->dataFiles());
    }
  }
  if (unforeseen_.erase(job.index) > 0) addWriting(job, countFrames(chain.result()));
}

void FileClaims::addReading(std::optional<size_t> job, const std::string& array,
                            const std::vector<std::string>& dataFiles) {
  const Reading reading{job, array, io::keysOfRead(array)};
  const auto add = [&](const std::vector<io::FileKey>& keys) {
    for (const io::FileKey& key : keys) {
      if (writings_.contains(key)) check(reading, writings_.at(key));
      // Only outputs that are not known yet need it later.
      if (!unforeseen_.empty()) readings_.emplace(key, reading);
    }
  };
  add(reading.header);
  for (const std::string& file : dataFiles) add(io::keysOfRead(file));
}

void FileClaims::addWriting(const Job& job, int64_t frames) {
  for (int64_t frame = 0; frame < frames; ++frame) {
    std::optional<io::Overwrite> header;
    for (const std::string& path :
         io::filesWritten(job.output.path(frame, frames), request_.writeOptions)) {
      const io::Overwrite overwrite = io::overwriteOf(path);
      if (!header) header = overwrite;
      replacesAny_ |= overwrite.exists;
      const Writing writing{job.index, path, *header, overwrite.truncates};
      const Writing& first = writings_.emplace(overwrite.key, writing).first->second;
      if (first.job != job.index) {
        throw UsageError(
            "{} and {} would both be written to {}; use {{stem}}, {{dir}} or {{index}} in -o",
            jobs_[first.job].input, job.input, path);
      }
      const auto [begin, end] = readings_.equal_range(overwrite.key);
      std::for_each(begin, end, [&](const auto& entry) { check(entry.second, writing); });
    }
  }
}

void FileClaims::check(const Reading& reading, const Writing& writing) const {
  // A header from a pipe is taken for the one that the output replaces, if there is one.
  std::error_code absent;
  const bool isPiped =
      std::filesystem::is_other(reading.array == "-" ? "/dev/stdin" : reading.array, absent);
  const bool replacesHeader = std::ranges::count(reading.header, writing.header.key) > 0 ||
                              (isPiped && writing.header.exists);
  if (reading.job == writing.job && replacesHeader && !writing.truncates) return;
  const std::string& input = jobs_[writing.job].input;
  const std::string array = io::inputName(reading.array);
  const bool isHeader = std::ranges::count(reading.header, io::overwriteOf(writing.path).key) > 0;
  throw UsageError("the output{} would replace {}, which {}; give another -o",
                   jobs_.size() > 1 ? " of " + input : "", isHeader ? array : writing.path,
                   isHeader ? "is also an input" : "holds the samples of " + array);
}

std::optional<size_t> FileClaims::readerOf(const Job& job, const std::string& path) const {
  if (jobs_.size() > 1 && operands_.contains(path)) return std::nullopt;
  return job.index;
}

std::optional<int64_t> FileClaims::foreseeFrames(const Job& job) const {
  if (io::isReadOnce(job.input) || std::ranges::any_of(operands_, io::isReadOnce)) {
    return std::nullopt;
  }
  try {
    Header array = job.input.empty() ? Header() : io::summarize(job.input).header;
    for (const Step* const step : request_.steps) {
      std::vector<Header> inputs;
      for (const std::string& operand : step->operands()) {
        inputs.push_back(operand == "-" ? array : io::summarize(operand).header);
      }
      array = step->build(inputs)->output;
    }
    return countFrames(array);
  } catch (const Error&) {
    // The job fails in its own turn.
    return std::nullopt;
  }
}

}  // namespace gput::pipeline
