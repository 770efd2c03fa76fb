#include "io/file/pending_output.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>

#include "base/fatal_signals.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// 2 January 1980, which FAT and ZIP can hold too.
constexpr timespec kTimeOfGaps{.tv_sec = 315'619'200};

}  // namespace

void publish(const PendingOutputs& outputs, bool withGaps) {
  const UnfinishedFiles uninterrupted;
  for (const auto& output : outputs) output->takeName(withGaps);
}

bool hasGaps(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && status.st_mtim.tv_sec == kTimeOfGaps.tv_sec;
}

void dateAsHavingGaps(const std::string& path) {
  const std::array times{kTimeOfGaps, kTimeOfGaps};
  if (utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) throwSystemError("set the date");
}

void copyAccess(const std::filesystem::path& older, const Descriptor& newer) {
  struct stat status {};
  if (stat(older.c_str(), &status) != 0) return;
  // Only root may give a file away, and some file systems have no owners or modes at all.
  const bool keepsGroup =
      fchown(newer.number(), geteuid() == 0 ? status.st_uid : geteuid(), status.st_gid) == 0;
  mode_t mode = status.st_mode & (ACCESSPERMS | (S_ISDIR(status.st_mode) ? S_ISGID : 0));
  const mode_t withGroupAsOthers = mode & (~S_IRWXG | (mode & S_IRWXO) << 3);
  if (!keepsGroup) mode = withGroupAsOthers;

  // The folder's default list is not the older file's.
  constexpr const char* kAccessList = "system.posix_acl_access";
  fremovexattr(newer.number(), kAccessList);
  std::vector<char> value(XATTR_SIZE_MAX);
  const auto copy = [&](const char* name) {
    const ssize_t size = getxattr(older.c_str(), name, value.data(), value.size());
    return size < 0 || fsetxattr(newer.number(), name, value.data(), size, 0) == 0;
  };
  // With a list, the mode's bits for the group are the most that anyone on it may do.
  if (!copy(kAccessList)) mode = withGroupAsOthers;
  fchmod(newer.number(), mode);
  // A change of mode would rewrite NFS's list.
  if (keepsGroup) copy("system.nfs4_acl");
  copy("security.selinux");
}

}  // namespace gput::io
