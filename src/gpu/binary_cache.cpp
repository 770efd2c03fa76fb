#include "gpu/binary_cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "core/environment.h"

namespace gput::gpu {
namespace {

namespace fs = std::filesystem;

fs::path fromEnvironment(const char* variable, const fs::path& below) {
  const std::optional<std::string> value = environment(variable);
  return value ? *value / below : fs::path();
}

bool makeWritable(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK) == 0;
}

// Cached binaries are run, so a folder that someone else made under that name will not do.
fs::path privateTemporaryFolder() {
  const std::string name = fmt::format("gput-cache-{}", geteuid());
  fs::path folder = fromEnvironment("TMPDIR", name);
  if (folder.empty()) folder = "/tmp/" + name;
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(folder.c_str(), &status) == 0 && status.st_mode == (S_IFDIR | S_IRWXU) &&
      status.st_uid == geteuid()) {
    return folder;
  }
  std::string unique = folder.string() + "-XXXXXX";
  return mkdtemp(unique.data()) != nullptr ? unique : "/nonexistent";
}

fs::path findCacheFolder() {
  for (const fs::path& folder :
       {fromEnvironment("GPUT_CACHE_DIR", ""), fromEnvironment("XDG_CACHE_HOME", "gput"),
        fromEnvironment("HOME", ".cache/gput")}) {
    if (!folder.empty() && makeWritable(folder) && makeWritable(folder / "pocl")) return folder;
  }
  return privateTemporaryFolder();
}

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

fs::path entryPath(std::string_view key) { return cacheFolder() / (digest(key) + ".bin"); }

std::string checksumLine(std::string_view key, std::string_view binary) {
  return digest(key) + digest(binary) + '\n';
}

}  // namespace

const fs::path& cacheFolder() {
  static const fs::path folder = findCacheFolder();
  return folder;
}

Binary loadBinary(std::string_view key) {
  std::ostringstream file;
  file << std::ifstream(entryPath(key), std::ios::binary).rdbuf();
  const std::string_view entry = file.view();
  const std::string_view binary = entry.substr(entry.find('\n') + 1);
  if (!entry.starts_with(checksumLine(key, binary))) return {};
  return {binary.begin(), binary.end()};
}

BuildLock::BuildLock(std::string_view key)
    : file_(open(entryPath(key).replace_extension("lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC,
                 DEFFILEMODE)) {
  flock(file_, LOCK_EX);
}

BuildLock::~BuildLock() { close(file_); }

void storeBinary(std::string_view key, const Binary& binary) {
  const std::string bytes(binary.begin(), binary.end());
  const fs::path draft = fmt::format("{}.{:08x}", entryPath(key).string(), std::random_device()());
  std::ofstream file(draft, std::ios::binary);
  file << checksumLine(key, bytes) << bytes;
  file.close();
  std::error_code ignored;
  if (file) fs::rename(draft, entryPath(key), ignored);
  fs::remove(draft, ignored);
}

}  // namespace gput::gpu
