#include "io/file/file_identity.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include "base/image_name.h"

namespace gput::io {
namespace {

namespace fs = std::filesystem;

// The time is included because another process may replace files, whose inodes are then reused.
FileKey keyOfFile(const struct stat& status) {
  return {status.st_dev, status.st_ino,
          fmt::format("/{}.{}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec)};
}

// The name is taken relative to the nearest folder that exists.
FileKey keyOfName(const fs::path& path) {
  const fs::path whole = resolvedPath(path);
  fs::path folder = whole;
  struct stat status {};
  while (folder.has_relative_path()) {
    folder = folder.parent_path();
    if (stat(folder.c_str(), &status) == 0) break;
  }
  return {status.st_dev, status.st_ino, whole.lexically_relative(folder)};
}

}  // namespace

std::vector<FileKey> keysOfRead(const std::string& path) {
  const std::string file = ImageName(path).path;
  const std::string name = file == "-" ? "/dev/stdin" : file;
  std::vector<FileKey> keys{keyOfName(name)};
  struct stat status {};
  if (stat(name.c_str(), &status) == 0) keys.push_back(keyOfFile(status));
  return keys;
}

Overwrite overwriteOf(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return {keyOfName(path), S_ISDIR(status.st_mode)};
  const bool truncates = replaceableTarget(path).empty();
  const bool sparesOtherLinks = status.st_nlink > 1 && !truncates && !isMountPoint(path);
  return {sparesOtherLinks ? keyOfName(path) : keyOfFile(status), true, truncates};
}

fs::path replaceableTarget(fs::path path) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found) return {};
  while (fs::is_symlink(path, error)) {
    if (fs::canonical(folderOf(path), error).string().starts_with("/proc/")) return {};
    path = folderOf(path) / fs::read_symlink(path, error);
  }
  return path;
}

fs::path resolvedPath(const fs::path& name) {
  const fs::path path = name.has_filename() ? name : name.parent_path();
  const fs::path target = replaceableTarget(path);
  std::error_code failure;
  const fs::path whole = fs::absolute(target.empty() ? path : target, failure);
  const fs::path canonical = fs::weakly_canonical(whole, failure);
  return failure ? whole : canonical;
}

fs::path folderOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

bool isMountPoint(const fs::path& path) {
  struct statx status {};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

bool isReadOnce(const std::string& path) {
  std::error_code absent;
  const std::string file = ImageName(path).path;
  return file == "-" || fs::is_other(file, absent);
}

}  // namespace gput::io
