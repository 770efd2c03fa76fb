#include "gpu/opencl/binary_cache.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <mutex>
#include <random>
#include <sstream>

#include "base/environment.h"
#include "base/error.h"
#include "base/fatal_signals.h"
#include "base/folder.h"

namespace gput::gpu {
namespace {

namespace fs = std::filesystem;

// Stated in docs/devices.md.
constexpr uintmax_t kCacheBytes = uintmax_t{256} << 20;

fs::path fromEnvironment(const char* variable, const fs::path& below) {
  const std::optional<std::string> value = environment(variable);
  return value ? *value / below : fs::path();
}

bool makeWritable(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

// Cached binaries are run, so a folder that someone else made under that name will not do.
fs::path privateTemporaryFolder() {
  fs::path folder =
      fs::path(environment("TMPDIR").value_or("/tmp")) / fmt::format("gput-cache-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  const bool isOurs = lstat(folder.c_str(), &status) == 0 &&
                      status.st_mode == (S_IFDIR | S_IRWXU) && status.st_uid == geteuid();
  return isOurs ? folder : fs::path();
}

fs::path findCacheFolder() {
  // Services are given a home such as /nonexistent, which is meant to stay so.
  std::error_code absent;
  const bool hasHome = fs::is_directory(fromEnvironment("HOME", ""), absent);
  for (const fs::path& folder :
       {fromEnvironment("GPUT_CACHE_DIR", ""), fromEnvironment("XDG_CACHE_HOME", "gput"),
        hasHome ? fromEnvironment("HOME", ".cache/gput") : fs::path()}) {
    if (!folder.empty() && makeWritable(folder)) return folder;
  }
  return privateTemporaryFolder();
}

fs::path& writtenFolder() {
  static fs::path folder = findCacheFolder();
  return folder;
}

fs::path systemFolder() { return environment("GPUT_SYSTEM_CACHE_DIR").value_or("/var/cache/gput"); }

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

std::string entryName(std::string_view key) { return digest(key) + ".bin"; }

std::string checksumLine(std::string_view key, std::string_view binary) {
  return digest(key) + digest(binary) + '\n';
}

Binary readEntry(const fs::path& path, std::string_view key) {
  // This also fails for whatever is not a regular file.
  std::error_code unusable;
  if (fs::file_size(path, unusable) > kCacheBytes) return {};
  std::ostringstream file;
  file << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string_view entry = file.view();
  const std::string_view binary = entry.substr(entry.find('\n') + 1);
  if (!entry.starts_with(checksumLine(key, binary))) return {};
  return {binary.begin(), binary.end()};
}

// Writes to a temporary name and renames it. Returns the cause of any failure.
std::error_code writeEntry(const fs::path& entry, const std::string& content) {
  const fs::path draft = fmt::format("{}.{:08x}", entry.string(), std::random_device()());
  UnfinishedFiles().add(draft);
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  std::error_code failure(errno, std::generic_category());
  std::error_code ignored;
  if (fs::is_directory(entry, ignored)) fs::remove(entry, ignored);
  if (file) fs::rename(draft, entry, failure);
  fs::remove(draft, ignored);
  UnfinishedFiles().forget(draft);
  return failure;
}

bool isOlderThanAnHour(const fs::path& file) {
  std::error_code absent;
  const fs::file_time_type written = last_write_time(file, absent);
  return !absent && written < fs::file_time_type::clock::now() - std::chrono::hours(1);
}

// Deletes the least recently used entries until `room` more bytes fit, and the temporary files of
// killed processes. The folder may be the user's own, so other files stay.
void pruneCache(const fs::path& folder, uintmax_t room) {
  std::error_code ignored;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newestFirst;
  for (const fs::path& file : entriesOf(folder)) {
    const std::string name = file.filename();
    if (name.find_first_not_of("0123456789abcdef") != digest("").size()) continue;
    if (fnmatch("+([0-9a-f]).bin", name.c_str(), FNM_EXTMATCH) == 0) {
      newestFirst.emplace(last_write_time(file, ignored), file);
    } else if (fnmatch("+([0-9a-f]).bin.+([0-9a-f])", name.c_str(), FNM_EXTMATCH) == 0) {
      if (isOlderThanAnHour(file)) remove(file, ignored);
    }
  }
  for (uintmax_t kept = room; const auto& [time, entry] : newestFirst) {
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

void warnOfNoCache(const std::string& cause) {
  static std::once_flag once;
  std::call_once(once, [&] {
    printWarning(fmt::format(
        "compiled kernels cannot be kept, so each run is slow; set GPUT_CACHE_DIR ({})", cause));
  });
}

}  // namespace

const fs::path& cacheFolder() { return writtenFolder(); }

void useOnlySystemCache() {
  umask(S_IWGRP | S_IWOTH);
  if (!makeWritable(systemFolder())) {
    throw Error("{} cannot be written; run as root, or leave out --system",
                systemFolder().string());
  }
  writtenFolder() = systemFolder();
}

Binary loadBinary(std::string_view key) {
  Binary binary = readEntry(systemFolder() / entryName(key), key);
  if (!binary.empty() || cacheFolder().empty()) return binary;
  const fs::path path = cacheFolder() / entryName(key);
  binary = readEntry(path, key);
  if (binary.empty()) return binary;
  // The time of modification marks it as recently used.
  if (isOlderThanAnHour(path)) utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  UnfinishedFiles().addSuspect(path);
  return binary;
}

void storeBinary(std::string_view key, const Binary& binary) {
  if (cacheFolder().empty()) return warnOfNoCache("no folder for them is writable");
  pruneCache(cacheFolder(), binary.size());
  const std::string bytes(binary.begin(), binary.end());
  if (const auto failure =
          writeEntry(cacheFolder() / entryName(key), checksumLine(key, bytes) + bytes)) {
    warnOfNoCache(fmt::format("{}: {}", cacheFolder().string(), failure.message()));
  }
}

}  // namespace gput::gpu
