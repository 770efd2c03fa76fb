#pragma once

#include <filesystem>
#include <vector>

namespace gput {

// Follows symbolic links. It never throws: a path that cannot be examined gives false.
inline bool isRegularFile(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent);
}

// The folder of the running program, with links resolved. Empty if /proc is not mounted.
inline std::filesystem::path programFolder() {
  std::error_code absent;
  return std::filesystem::read_symlink("/proc/self/exe", absent).parent_path();
}

// Lists a folder. It never throws: after an error it returns the entries that it has found so far.
inline std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure); !failure && entry != end(entry);
       entry.increment(failure)) {
    entries.push_back(entry->path());
  }
  return entries;
}

}  // namespace gput
