#include "io/file/hidden_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <map>
#include <mutex>
#include <random>

#include "base/fatal_signals.h"
#include "base/folder.h"
#include "io/messages.h"

namespace gput::io {
namespace {

namespace fs = std::filesystem;

// Each lock takes a descriptor. The first few files have their own, which costs least. Later ones
// share a keeper in each folder, and beyond that they have a name that is never taken for
// abandoned.
constexpr int kMostOwnLocks = 8;
constexpr int kMostLocks = 24;
std::atomic<int> lockCount = 0;

constexpr std::string_view kUnlockedPrefix = ".gput-";

bool hasMountOption(const fs::path& folder, const std::string& option) {
  struct stat status {};
  if (stat(folder.c_str(), &status) != 0) return false;
  const std::string device = fmt::format("{}:{}", major(status.st_dev), minor(status.st_dev));
  std::ifstream mounts("/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const Words fields = split(line, ' ');
    if (fields.size() > 2 && fields[2] == device) {
      return std::ranges::count(split(fields.back(), ','), option) > 0;
    }
  }
  return false;
}

// Whether every host that can reach the folder sees a lock there.
bool sharesLocks(const fs::path& folder) {
  constexpr uint32_t kLustre = 0x0bd00bd0;
  constexpr uint32_t kGpfs = 0x47504653;
  constexpr uint32_t kCeph = 0x00c36400;
  constexpr uint32_t kZfs = 0x2fc12fc1;
  constexpr auto kSharing =
      std::to_array<uint32_t>({EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, TMPFS_MAGIC,
                               OVERLAYFS_SUPER_MAGIC, kZfs, kGpfs, kCeph});
  struct statfs system {};
  if (statfs(folder.c_str(), &system) != 0) return false;
  const auto type = static_cast<uint32_t>(system.f_type);
  if (type == NFS_SUPER_MAGIC) return hasMountOption(folder, "local_lock=none");
  if (type == kLustre) return hasMountOption(folder, "flock");
  return std::ranges::count(kSharing, type) > 0;
}

// A name says who can see its lock: all hosts, or only this one until it next starts.
std::string lockedPrefix(const fs::path& folder) {
  if (sharesLocks(folder)) return ".gput-all-";
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return boot.empty() ? "" : fmt::format(".gput-{}-", boot);
}

std::string randomName(std::string_view prefix) {
  std::random_device random;
  return fmt::format("{}{:08x}{:08x}", prefix, random(), random());
}

bool takeLock(const Descriptor& file, int16_t type) {
  struct flock whole {};
  whole.l_type = type;
  return fcntl(file.number(), F_OFD_SETLK, &whole) == 0;
}

}  // namespace

HiddenFile::~HiddenFile() {
  if (lock_.isOpen()) --lockCount;
  if (path_.empty()) return;
  UnfinishedFiles unfinished;
  if (!isRenamed_) unlink(path_.c_str());
  unfinished.forget(path_);
}

// It cannot be locked before it exists, so it begins under a name that promises no lock.
Descriptor HiddenFile::create(const fs::path& folder, mode_t mode) {
  Descriptor file;
  {
    const std::string first = folder / randomName(kUnlockedPrefix);
    UnfinishedFiles unfinished;
    file = Descriptor(open(first.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    if (!file.isOpen()) throwSystemError("create");
    unfinished.add(path_ = first);
  }
  const std::string claimed = claim(folder, file);
  UnfinishedFiles unfinished;
  if (rename(path_.c_str(), claimed.c_str()) != 0) throwSystemError("create");
  unfinished.forget(std::exchange(path_, claimed));
  unfinished.add(path_);
  return file;
}

void HiddenFile::link(const fs::path& folder, const Descriptor& nameless) {
  const std::string claimed = claim(folder, nameless);
  const std::string self = pathOfDescriptor(nameless.number());
  UnfinishedFiles unfinished;
  if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, claimed.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    throwSystemError("create");
  }
  unfinished.add(path_ = claimed);
}

bool HiddenFile::renameTo(const fs::path& target) {
  isRenamed_ = rename(path_.c_str(), target.c_str()) == 0;
  return isRenamed_;
}

std::shared_ptr<HiddenFile> HiddenFile::keeperOf(const fs::path& folder) {
  static std::mutex mutex;
  static std::map<fs::path, std::weak_ptr<HiddenFile>> keepers;
  const std::scoped_lock lock(mutex);
  std::erase_if(keepers, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<HiddenFile> keeper = keepers[folder].lock();
  if (keeper || lockCount >= kMostLocks) return keeper;
  keepers[folder] = keeper = std::make_shared<HiddenFile>();
  keeper->isKeeper_ = true;
  keeper->create(folder, DEFFILEMODE);
  return keeper;
}

std::string HiddenFile::claim(const fs::path& folder, const Descriptor& file) {
  if (isKeeper_ || lockCount < kMostOwnLocks) {
    const std::string prefix = lockedPrefix(folder);
    if (!prefix.empty() && takeLock(file, F_WRLCK)) {
      lock_ = Descriptor::duplicate(file.number());
      ++lockCount;
      return folder / randomName(prefix);
    }
  } else {
    keeper_ = keeperOf(folder);
    if (keeper_) return randomName(keeper_->path_ + '.');
  }
  return folder / randomName(kUnlockedPrefix);
}

void removeAbandonedFiles(const fs::path& folder) {
  const std::string prefix = lockedPrefix(folder);
  if (prefix.empty()) return;
  std::map<fs::path, std::vector<fs::path>> byLock;
  for (const fs::path& entry : entriesOf(folder)) {
    const std::string name = entry.filename();
    if (name.starts_with(prefix))
      byLock[folder / name.substr(0, name.find('.', 1))].push_back(entry);
  }
  for (auto& [locked, files] : byLock) {
    const Descriptor file(open(locked.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!file.isOpen() || !takeLock(file, F_RDLCK)) continue;
    // A keeper goes last, in case this run is killed too.
    std::ranges::sort(files, std::greater());
    std::error_code ignored;
    for (const fs::path& abandoned : files) fs::remove_all(abandoned, ignored);
  }
}

}  // namespace gput::io
