#include "io/file/output_file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <vector>

#include "base/fatal_signals.h"
#include "io/file/file_identity.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// Gives a new file the owner, mode and access lists of the one that it replaces. Where it cannot,
// access becomes narrower, never wider.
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

constexpr size_t kPendingBytes = size_t{64} << 10;
constexpr mode_t kNewFileMode = 0666;

// 2 January 1980, which FAT and ZIP can hold too.
constexpr timespec kTimeOfGaps{.tv_sec = 315'619'200};

void dateAsHavingGaps(const std::string& path) {
  const std::array times{kTimeOfGaps, kTimeOfGaps};
  if (utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) throwSystemError("set the date");
}

}  // namespace

OutputFile::OutputFile(const std::string& path) {
  if (path != "-") target_ = replaceableTarget(path);
  if (!target_.empty()) {
    createBesideTarget();
    return;
  }
  file_ = path == "-" ? Descriptor::duplicate(STDOUT_FILENO)
                      : Descriptor(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOCTTY));
  if (!file_.isOpen()) throwSystemError("create");
  file_.widenPipe();
}

void OutputFile::createBesideTarget() {
  const bool replaces = access(target_.c_str(), F_OK) == 0;
  if (replaces && access(target_.c_str(), W_OK) != 0) throwSystemError("replace");
  if (replaces && isMountPoint(target_) && access(folderOf(target_).c_str(), W_OK) != 0) {
    file_ = Descriptor::temporary();
    isBesideTarget_ = false;
    return;
  }

  // A file without a name leaves no litter even after SIGKILL, but NFS has none.
  const mode_t mode = replaces ? S_IRUSR | S_IWUSR : kNewFileMode;
  file_ = Descriptor(open(folderOf(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (!file_.isOpen()) {
    if (errno == ENOENT) throw Error("the folder {} does not exist", folderOf(target_).string());
    file_ = hidden_.create(folderOf(target_), mode);
  }
  if (replaces) copyAccess(target_, file_);
}

void OutputFile::write(ConstBytes bytes) {
  if (pending_.size() + bytes.size() > kPendingBytes) {
    writeThrough(pending_);
    pending_.clear();
  }
  if (bytes.size() > kPendingBytes) return writeThrough(bytes);
  pending_.insert(pending_.end(), bytes.begin(), bytes.end());
}

void OutputFile::writeThrough(ConstBytes bytes) {
  if (bytes.empty()) return;
  // ext4 flushes a file that is renamed over another, unless its blocks were allocated first.
  // Any failure that matters shows again in the write.
  if (!target_.empty()) fallocate(file_.number(), FALLOC_FL_KEEP_SIZE, size_, std::ssize(bytes));
  file_.write(bytes);
  size_ += std::ssize(bytes);
}

void OutputFile::rewriteStart(ConstBytes bytes) {
  writeThrough(std::exchange(pending_, {}));
  file_.seek(0);
  file_.write(bytes);
}

void OutputFile::complete() {
  writeThrough(std::exchange(pending_, {}));
  if (!target_.empty() && hidden_.path().empty() && isBesideTarget_) {
    hidden_.link(folderOf(target_), file_);
  }
  if (isBesideTarget_) file_.close();
}

// Nothing can be renamed over a mount point.
void OutputFile::copyIntoTarget() {
  if (isBesideTarget_) file_ = Descriptor(open(hidden_.path().c_str(), O_RDONLY | O_CLOEXEC));
  Descriptor target(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file_.isOpen() || !target.isOpen()) throwSystemError("replace");
  // A full disk then leaves the older contents whole.
  if (fallocate(target.number(), FALLOC_FL_KEEP_SIZE, 0, size_) != 0 && errno != EOPNOTSUPP) {
    throwSystemError("replace");
  }
  for (off_t at = 0; at < size_;) {
    if (sendfile(target.number(), file_.number(), &at, size_ - at) <= 0) throwSystemError("write");
  }
  if (ftruncate(target.number(), size_) != 0) throwSystemError("write");
  target.close();
}

void OutputFile::publish(std::span<const std::shared_ptr<OutputFile>> files, bool withGaps) {
  const UnfinishedFiles uninterrupted;
  for (const auto& file : files) {
    if (file->target_.empty()) continue;
    inContext(file->target_.string(), [&] {
      if (file->isBesideTarget_) {
        if (withGaps) dateAsHavingGaps(file->hidden_.path());
        if (file->hidden_.renameTo(file->target_)) return;
        if (errno != EBUSY) throwSystemError("create");
      }
      file->copyIntoTarget();
      if (withGaps) dateAsHavingGaps(file->target_);
    });
  }
}

bool OutputFile::hasGaps(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && status.st_mtim.tv_sec == kTimeOfGaps.tv_sec;
}

bool OutputFile::isPipe(const std::string& path) {
  struct stat status {};
  if (path == "-" ? fstat(STDOUT_FILENO, &status) != 0 : stat(path.c_str(), &status) != 0)
    return false;
  return S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
}

}  // namespace gput::io
