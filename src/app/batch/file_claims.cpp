#include "app/batch/file_claims.h"

#include <algorithm>

#include "base/error.h"
#include "base/image_name.h"
#include "io/reader.h"

namespace gput::app {

namespace {

[[noreturn]] void refuseSharedOutput(const Job& first, const Job& second, const std::string& path) {
  throw UsageError(
      "{} and {} would both be written to {}; use {{stem}}, {{dir}} or {{index}} in that name",
      first.input, second.input, path);
}

}  // namespace

FileClaims::FileClaims(const Request& request, const std::vector<Job>& jobs)
    : request_(request), jobs_(jobs) {
  const bool namesOutput = request.table || request.output.value_or("-") != "-";
  if (jobs.empty() || (!namesOutput && jobs[0].sideOutputs.empty())) return;
  std::map<std::string, std::optional<size_t>> readers;
  std::set<std::string> rawInputs;
  for (const Job& job : jobs) {
    for (const Words& ofStep : job.rawInputs) rawInputs.insert(ofStep.begin(), ofStep.end());
    for (const SideFile& side : job.sideOutputs) {
      // Two series of one name begin with the same file.
      side.name.hasFrames() ? claimPath(job, side.name.path()) : addWriting(job, side);
      if (!side.isText) formatFor(side.name.path(), nullptr, request);
    }
    if (job.hasSideFrames()) unforeseenSides_.insert(job.index);
    if (!writesSeries(request, job)) {
      if (namesOutput)
        addWriting(job, job.output.path(), request.writeOptions,
                   request.table || request.exports());
    } else if (const std::optional<OutputFiles> outputs = foreseeSeries(job)) {
      addWriting(job, *outputs);
    } else {
      unforeseen_.insert(job.index);
    }
    for (const std::string& path : job.reads()) {
      std::optional<size_t>& reader = readers.emplace(path, job.index).first->second;
      if (reader != job.index) reader.reset();
    }
  }
  // Headers take time to read, and while every output is new there is no data to lose.
  const bool readsHeaders = replacesAny_ || awaitsOutputs();
  for (const auto& [path, reader] : readers) {
    addReading(reader, path,
               readsHeaders && !io::isReadOnce(path) ? io::dataFilesOf(path) : Words());
    if (io::isReadOnce(path)) pipeReaders_[path] = reader;
  }
  if (request.filesFrom) addReading(std::nullopt, *request.filesFrom, {});
  for (const ChainStep& step : request.steps) {
    if (step.operandList) addReading(std::nullopt, *step.operandList, {});
  }
  for (const std::string& path : rawInputs) addReading(std::nullopt, path, {});
}

void FileClaims::addPipes(const Chain& chain) {
  for (const auto& file : chain.files()) {
    if (const auto pipe = pipeReaders_.find(file->path()); pipe != pipeReaders_.end()) {
      addReading(pipe->second, file->path(), file->dataFiles());
    }
  }
}

void FileClaims::addOpened(const Job& job, const Chain& chain, const OutputFiles& outputs) {
  addPipes(chain);
  if (unforeseen_.erase(job.index) > 0) addWriting(job, outputs);
}

void FileClaims::addDocuments(const Job& job, const Chain& chain, const Words& paths) {
  addPipes(chain);
  if (unforeseen_.erase(job.index) == 0) return;
  for (const std::string& path : paths) addWriting(job, path, {.format = nullptr}, true);
}

void FileClaims::addSideFrames(const Job& job, const Chain& chain) {
  if (!unforeseenSides_.contains(job.index) || !job.sideFiles(chain.frameCounts())) return;
  addPipes(chain);
  unforeseenSides_.erase(job.index);
  for (size_t i = 0; i < job.sideOutputs.size(); ++i) {
    const SideFile& side = job.sideOutputs[i];
    const int64_t count = side.name.hasFrames() ? chain.frameCounts()[i] : 0;
    for (int64_t frame = 0; frame < count; ++frame) {
      claimPath(job, side.name.path(frame, count));
      addWriting(job, {side.name.ofFrame(frame, count), side.isText});
    }
  }
}

// A file's key changes once a job has written it or its folder, but its path does not.
void FileClaims::claimPath(const Job& job, const std::string& path) {
  const size_t first = seriesPaths_.emplace(io::resolvedPath(path), job.index).first->second;
  if (first != job.index) refuseSharedOutput(jobs_[first], job, path);
}

void FileClaims::addReading(std::optional<size_t> job, const std::string& array,
                            const std::vector<std::string>& dataFiles) {
  const Reading reading{job, array, io::keysOfRead(array)};
  const auto add = [&](const std::vector<io::FileKey>& keys) {
    for (const io::FileKey& key : keys) {
      if (writings_.contains(key)) check(reading, writings_.at(key));
      // Only outputs that are not known yet need it later.
      if (awaitsOutputs()) readings_.emplace(key, reading);
    }
  };
  add(reading.header);
  for (const std::string& file : dataFiles) add(io::keysOfRead(file));
}

void FileClaims::addWriting(const Job& job, const OutputFiles& outputs) {
  for (int64_t file = 0; file < outputs.count(); ++file)
    addWriting(job, outputs.path(file), outputs.options());
}

void FileClaims::addWriting(const Job& job, const SideFile& side) {
  const std::string path = side.name.path();
  addWriting(job, path, {.format = side.isText ? nullptr : formatFor(path, nullptr, request_)},
             true);
}

void FileClaims::addWriting(const Job& job, const std::string& array,
                            const io::WriteOptions& options, bool destroys) {
  std::optional<io::Overwrite> header;
  for (const std::string& path : io::filesWritten(array, options)) {
    if (writesSeries(request_, job)) claimPath(job, path);
    const io::Overwrite overwrite = io::overwriteOf(path);
    if (!header) header = overwrite;
    replacesAny_ |= overwrite.exists;
    const Writing writing{job.index, path, *header, overwrite.truncates || destroys};
    const auto [claim, isNew] = writings_.emplace(overwrite.key, writing);
    const Writing& first = claim->second;
    if (!isNew && first.job == job.index && !job.sideOutputs.empty() &&
        !path.starts_with("/dev/")) {
      throw UsageError("two outputs would both be written to {}", path);
    }
    const bool isShared = request_.sharesOutputs() && array == job.output.path() &&
                          array == jobs_[first.job].output.path();
    if (first.job != job.index && !isShared) refuseSharedOutput(jobs_[first.job], job, path);
    const auto [begin, end] = readings_.equal_range(overwrite.key);
    std::for_each(begin, end, [&](const auto& entry) { check(entry.second, writing); });
  }
}

void FileClaims::check(const Reading& reading, const Writing& writing) const {
  // A header from a pipe is taken for the one that the output replaces, if there is one.
  std::error_code absent;
  const bool isPiped =
      std::filesystem::is_other(reading.array == "-" ? "/dev/stdin" : reading.array, absent);
  const bool replacesHeader = std::ranges::count(reading.header, writing.header.key) > 0 ||
                              (isPiped && writing.header.exists);
  // A job that reads one image of a file would destroy the others.
  const bool isOwn = reading.job == writing.job && request_.collector() == nullptr &&
                     !ImageName(reading.array).image;
  if (isOwn && replacesHeader && !writing.destroys && !io::hasReadOnlyFormat(reading.array)) return;
  const std::string& input = jobs_[writing.job].input;
  const std::string array = io::inputName(reading.array);
  const bool isHeader = std::ranges::count(reading.header, io::overwriteOf(writing.path).key) > 0;
  throw UsageError("the output{} would replace {}, which {}; give another -o",
                   jobs_.size() > 1 && !request_.sharesOutputs() ? " of " + input : "",
                   isHeader ? array : writing.path,
                   isHeader ? "is also an input" : "holds the samples of " + array);
}

std::optional<OutputFiles> FileClaims::foreseeSeries(const Job& job) {
  if (std::ranges::any_of(job.reads(), io::isReadOnce)) return std::nullopt;
  try {
    const InputOpener headers(request_);
    Chain chain(request_, job, headers, job.input.empty() ? nullptr : headers.open(job.input));
    Graph graph;
    return OutputFiles(graph, chain.build(graph, request_.steps.size()).output, request_, job);
  } catch (const SamplesNeeded&) {
    // The rest is checked in its own turn, but two series of one name begin with the same file.
    claimPath(job, job.output.path());
    return std::nullopt;
  } catch (const Error&) {
    // The job fails in its own turn.
    return std::nullopt;
  }
}

}  // namespace gput::app
