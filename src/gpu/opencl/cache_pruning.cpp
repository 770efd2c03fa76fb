#include "gpu/opencl/cache_pruning.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <chrono>
#include <map>

#include "base/folder.h"

namespace gput::gpu {
namespace {

using std::filesystem::file_time_type;
using std::filesystem::path;

bool isNamed(const path& file, const char* pattern) {
  return fnmatch(pattern, file.filename().c_str(), FNM_EXTMATCH) == 0;
}

bool isOlderThanAnHour(const path& file) {
  std::error_code absent;
  const file_time_type written = last_write_time(file, absent);
  return !absent && written < file_time_type::clock::now() - std::chrono::hours(1);
}

bool startsWithDigest(const path& file) {
  return file.filename().string().find_first_not_of("0123456789abcdef") == 16;
}

}  // namespace

void markAsUsed(const path& entry) {
  if (isOlderThanAnHour(entry)) utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
}

void pruneCache(const path& folder, uintmax_t room) {
  std::error_code ignored;
  std::multimap<file_time_type, path, std::greater<>> newestFirst;
  for (const path& file : entriesOf(folder)) {
    if (startsWithDigest(file) && isNamed(file, "+([0-9a-f]).bin")) {
      newestFirst.emplace(last_write_time(file, ignored), file);
    } else if (startsWithDigest(file) && isNamed(file, "+([0-9a-f]).bin.+([0-9a-f])")) {
      if (isOlderThanAnHour(file)) remove(file, ignored);
    }
  }
  uintmax_t kept = room;
  for (const auto& [time, entry] : newestFirst) {
    std::error_code gone;
    const uintmax_t size = file_size(entry, gone);
    if (gone) continue;
    if (kept + size <= kCacheBytes) {
      kept += size;
    } else {
      remove(entry, ignored);
    }
  }
}

}  // namespace gput::gpu
