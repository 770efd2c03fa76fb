#include "app/batch/earlier_runs.h"

#include <map>

#include "base/folder.h"
#include "io/file/file_identity.h"
#include "io/file/hidden_file.h"
#include "io/file/pending_output.h"
#include "io/whole_file.h"

namespace gput::app {

std::vector<Job> EarlierRuns::pending(std::vector<Job> jobs) {
  if (request_.skipExisting && request_.table) return pendingTables(std::move(jobs));
  if (!request_.skipExisting || !request_.output) return jobs;
  // The jobs of a sheet share one output, and must all run if any does.
  std::map<std::string, bool> verdicts;
  std::erase_if(jobs, [&](const Job& job) {
    if (writesSeries(request_, job) || job.hasSideFrames()) return false;
    const auto [verdict, isNew] = verdicts.try_emplace(job.output.path());
    if (isNew) verdict->second = haveDone(job, {verdict->first});
    return verdict->second;
  });
  return jobs;
}

// A table that other inputs may share could be from a shorter list, so it is always written again.
std::vector<Job> EarlierRuns::pendingTables(std::vector<Job> jobs) {
  const bool namesStem = request_.table.value_or("").find("{stem}") != std::string::npos;
  std::map<std::string, size_t> writers;
  for (const Job& job : jobs) ++writers[job.output.path()];
  std::erase_if(jobs, [&](const Job& job) {
    const std::string path = job.output.path();
    return haveDone(job, {}, {path}) && namesStem && writers[path] == 1 && !io::hasGaps(path);
  });
  return jobs;
}

bool EarlierRuns::haveDoneSeries(const Job& job, const OutputFiles& files,
                                 const FrameCounts& counts) {
  if (!request_.skipExisting || !writesSeries(request_, job)) return false;
  Words paths;
  for (int64_t file = files.count(); file-- > 0;) paths.push_back(files.path(file));
  return haveDone(job, paths, {}, counts);
}

bool EarlierRuns::haveDoneDocuments(const Job& job, const Words& paths, const FrameCounts& counts) {
  return request_.skipExisting && !paths.empty() && haveDone(job, paths, {}, counts);
}

bool EarlierRuns::haveDoneSideFrames(const Job& job, const FrameCounts& counts) {
  return request_.skipExisting && request_.output && job.hasSideFrames() &&
         !writesSeries(request_, job) && haveDone(job, {job.output.path()}, {}, counts);
}

bool EarlierRuns::haveDone(const Job& job, Words paths, Words texts, const FrameCounts& counts) {
  const std::optional<std::vector<SideFile>> sides = job.sideFiles(counts);
  if (!sides) return false;
  if (request_.exports()) texts = std::exchange(paths, {});
  for (const SideFile& side : *sides) (side.isText ? texts : paths).push_back(side.name.path());
  std::erase(paths, "-");
  std::erase(texts, "-");
  const auto clearFolderOf = [&](const std::string& path) {
    const std::filesystem::path folder = io::folderOf(io::replaceableTarget(path));
    if (cleared_.insert(folder).second) io::removeAbandonedFiles(folder);
  };
  std::ranges::for_each(paths, clearFolderOf);
  std::ranges::for_each(texts, clearFolderOf);
  // A comparison's result is its verdict, which no file holds.
  return request_.lastCommand().outputUse != cmds::OutputUse::Optional && request_.output != "-" &&
         std::ranges::all_of(paths, io::isWholeFile) && std::ranges::all_of(texts, isRegularFile);
}

}  // namespace gput::app
