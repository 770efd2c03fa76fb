#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

namespace gput::io {

// Identifies a file however its path is spelled or mounted. It is the device, inode and time of an
// existing file, or the device and inode of a folder with a name below that folder.
using FileKey = std::tuple<uint64_t, uint64_t, std::string>;

// Returns the keys of the name and the file that reading a path uses. "-" is standard input.
std::vector<FileKey> keysOfRead(const std::string& path);

// What writing to a path would change. Other hard links to a replaced file keep their contents.
struct Overwrite {
  FileKey key;
  bool exists = false;

  // True if the old contents are lost when writing starts, not when the new file is complete.
  bool truncates = false;
};
Overwrite overwriteOf(const std::string& path);

// Follows symbolic links to a regular file, which need not exist. Returns an empty path for
// anything else, and for links such as /dev/stdout that stand for a file which is already open.
std::filesystem::path replaceableTarget(std::filesystem::path path);

// Returns the absolute path with symbolic links followed, and no slash at its end. The file need
// not exist.
std::filesystem::path resolvedPath(const std::filesystem::path& name);

std::filesystem::path folderOf(const std::filesystem::path& path);

// True for a file mounted by a container's `-v file:file`. Always false before Linux 5.8.
bool isMountPoint(const std::filesystem::path& path);

// True for standard input, a pipe or a device, which cannot be read a second time.
bool isReadOnce(const std::string& path);

}  // namespace gput::io
