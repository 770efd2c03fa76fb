#include "app/batch/collecting.h"

#include <filesystem>
#include <map>
#include <set>

#include "io/formats/table.h"

namespace gput::app {

std::vector<std::vector<Job>> groupByOutput(const std::vector<Job>& jobs) {
  std::vector<std::vector<Job>> groups;
  std::map<std::string, size_t> numbers;
  for (const Job& job : jobs) {
    const auto [entry, isNew] = numbers.try_emplace(job.output.path(), groups.size());
    if (isNew) groups.emplace_back();
    groups[entry->second].push_back(job);
  }
  for (std::vector<Job>& group : groups) {
    for (Job& job : group) job.sharesOutput = group.size() > 1;
  }
  return groups;
}

Words inputNames(const std::vector<Job>& jobs) {
  Words names;
  std::vector<std::filesystem::path> folders;
  std::set<std::filesystem::path> distinct;
  for (const Job& job : jobs) {
    const std::string input =
        job.input.empty() && !job.reads().empty() ? job.reads()[0] : job.input;
    names.push_back(input == "-" ? "" : io::stemOf(input));
    folders.push_back(std::filesystem::path(input).parent_path());
    distinct.insert(folders.back() / names.back());
  }
  for (bool grew = true; grew && std::set(names.begin(), names.end()).size() < distinct.size();) {
    grew = false;
    for (size_t i = 0; i < names.size(); ++i) {
      if (!folders[i].has_filename()) continue;
      names[i] = folders[i].filename() / names[i];
      folders[i] = folders[i].parent_path();
      grew = true;
    }
  }
  return names;
}

}  // namespace gput::app
