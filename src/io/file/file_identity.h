#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

namespace gput::io {

// A file, or a name below a folder, however a path to it is spelled or mounted: a device, an inode,
// and the file's time or that name.
using FileKey = std::tuple<uint64_t, uint64_t, std::string>;

// What reading a path depends on. "-" is standard input.
std::vector<FileKey> keysOfRead(const std::string& path);

// What writing to a path changes. Other hard links to a file that is replaced are not.
struct Overwrite {
  FileKey key;
  bool exists = false;

  // The older contents are lost at the start, not once the new are complete.
  bool truncates = false;
};
Overwrite overwriteOf(const std::string& path);

// The regular file, present or not, at the end of any symbolic links. Empty for anything else,
// and for links such as /dev/stdout that stand for a file which is already open.
std::filesystem::path replaceableTarget(std::filesystem::path path);

std::filesystem::path folderOf(const std::filesystem::path& path);

// As a container's `-v file:file` makes. Before Linux 5.8 the answer is always no.
bool isMountPoint(const std::filesystem::path& path);

// Whether what is read from it cannot be read again.
bool isReadOnce(const std::string& path);

}  // namespace gput::io
