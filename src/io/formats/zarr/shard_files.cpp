#include "io/formats/zarr/shard_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <utility>

#include "base/fatal_signals.h"
#include "io/formats/zarr/strided.h"
#include "io/messages.h"

namespace gput::io::zarr {
namespace {

namespace fs = std::filesystem;

// No file or folder may appear while a signal's handler removes the store, hence UnfinishedFiles.
Descriptor openToAppend(const fs::path& path) {
  const UnfinishedFiles uninterrupted;
  Descriptor file(open(path.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, DEFFILEMODE));
  if (!file.isOpen()) throwSystemError("create a file");
  return file;
}

// It never makes `root` itself, which another task may have published.
void moveBelow(const fs::path& root, const fs::path& relative, const fs::path& file) {
  const UnfinishedFiles uninterrupted;
  if (rename(file.c_str(), (root / relative).c_str()) == 0) return;
  fs::path folder = root;
  for (const fs::path& part : relative.parent_path()) {
    if (mkdir((folder /= part).c_str(), ACCESSPERMS) != 0 && errno != EEXIST)
      throwSystemError("create a folder");
  }
  if (rename(file.c_str(), (root / relative).c_str()) != 0) throwSystemError("create a file");
}

}  // namespace

ShardFiles::ShardFiles(StoreFolders folders, std::string name, ArrayMetadata array)
    : folders_(std::move(folders)), name_(std::move(name)), array_(std::move(array)) {}

void ShardFiles::add(const Box& chunk, ConstBytes encoded) {
  const std::vector<int64_t> corner = cornerOf(chunk);
  const std::string key = array_.keyOf(corner);
  Shard& shard = unfinished_[key];
  if (shard.missing == 0) {
    shard.missing = 1;
    for (size_t axis = 0; axis < corner.size(); ++axis) {
      const int64_t side = array_.fileSizes[axis];
      const int64_t rest = array_.header.axes[axis].size - corner[axis] / side * side;
      shard.missing *= ceilDiv(std::min(side, rest), array_.chunkSizes[axis]);
    }
    if (!array_.shardings.empty()) shard.index.resize(array_.shardings[0].chunkCount());
  }
  if (!encoded.empty()) {
    if (!shard.index.empty())
      shard.index[array_.shardings[0].entryOf(corner)] = Range{0, std::ssize(encoded)} + shard.size;
    append(shard, encoded);
  }
  if (--shard.missing > 0) return;
  if (shard.size > 0) {
    if (!shard.index.empty()) append(shard, formatShardIndex(shard.index));
    shard.file.close();
    --opened_;
    moveBelow(folders_.root, finished_.emplace_back(fs::path(name_) / key), shard.scratch);
  }
  unfinished_.erase(key);
}

void ShardFiles::append(Shard& shard, ConstBytes bytes) {
  constexpr int kMostOpen = 16;
  if (shard.scratch.empty())
    shard.scratch = folders_.scratch / fmt::format("{}-{}", name_, begun_++);
  if (!shard.file.isOpen()) {
    for (auto next = unfinished_.begin(); opened_ == kMostOpen; ++next) {
      if (!next->second.file.isOpen()) continue;
      next->second.file.close();
      --opened_;
    }
    shard.file = openToAppend(shard.scratch);
    ++opened_;
  }
  shard.file.write(bytes);
  shard.size += std::ssize(bytes);
}

void writeStoreFile(const StoreFolders& folders, const fs::path& relative, std::string_view text) {
  const fs::path scratch = folders.scratch / "text";
  Descriptor file = openToAppend(scratch);
  file.write(bytesOf(text));
  file.close();
  moveBelow(folders.root, relative, scratch);
}

}  // namespace gput::io::zarr
