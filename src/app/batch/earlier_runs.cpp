#include "app/batch/earlier_runs.h"

#include <map>

#include "io/file/file_identity.h"
#include "io/file/hidden_file.h"
#include "io/whole_file.h"

namespace gput::app {

std::vector<Job> EarlierRuns::pending(std::vector<Job> jobs) {
  if (!request_.skipExisting || !request_.output) return jobs;
  // The jobs of a sheet share one output, and must all run if any does.
  std::map<std::string, bool> verdicts;
  std::erase_if(jobs, [&](const Job& job) {
    if (writesSeries(request_, job)) return false;
    const auto [verdict, isNew] = verdicts.try_emplace(job.output.path());
    if (isNew) verdict->second = haveDone(job, {verdict->first});
    return verdict->second;
  });
  return jobs;
}

bool EarlierRuns::haveDoneSeries(const Job& job, const OutputFiles& files) {
  if (!request_.skipExisting || !writesSeries(request_, job)) return false;
  Words paths;
  for (int64_t file = files.count(); file-- > 0;) paths.push_back(files.path(file));
  return haveDone(job, paths);
}

bool EarlierRuns::haveDone(const Job& job, const Words& outputs) {
  Words paths = outputs;
  for (const FileName& side : job.sideOutputs) paths.push_back(side.path());
  std::erase(paths, "-");
  for (const std::string& path : paths) {
    const std::filesystem::path folder = io::folderOf(io::replaceableTarget(path));
    if (cleared_.insert(folder).second) io::removeAbandonedFiles(folder);
  }
  // A comparison's result is its verdict, which no file holds.
  return request_.lastCommand().role() != cmds::Role::Compare && request_.output != "-" &&
         std::ranges::all_of(paths, io::isWholeFile);
}

}  // namespace gput::app
