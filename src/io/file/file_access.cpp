#include "io/file/file_access.h"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <vector>

namespace gput::io {

void copyAccess(const std::filesystem::path& older, const Descriptor& newer) {
  struct stat status {};
  if (stat(older.c_str(), &status) != 0) return;
  // Only root may give a file away, and some file systems have no owners or modes at all.
  const bool keepsGroup =
      fchown(newer.number(), geteuid() == 0 ? status.st_uid : geteuid(), status.st_gid) == 0;
  mode_t mode = status.st_mode & ACCESSPERMS;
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
