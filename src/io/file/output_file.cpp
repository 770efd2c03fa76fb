#include "io/file/output_file.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "io/file/file_identity.h"
#include "io/messages.h"

namespace gput::io {
namespace {

constexpr size_t kPendingBytes = size_t{64} << 10;
constexpr mode_t kNewFileMode = 0666;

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

void OutputFile::takeName(bool withGaps) {
  if (target_.empty()) return;
  inContext(target_.string(), [&] {
    if (isBesideTarget_) {
      if (withGaps) dateAsHavingGaps(hidden_.path());
      if (hidden_.renameTo(target_)) return;
      if (errno != EBUSY) throwSystemError("create");
    }
    copyIntoTarget();
    if (withGaps) dateAsHavingGaps(target_);
  });
}

bool OutputFile::isPipe(const std::string& path) {
  struct stat status {};
  if (path == "-" ? fstat(STDOUT_FILENO, &status) != 0 : stat(path.c_str(), &status) != 0)
    return false;
  return S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
}

}  // namespace gput::io
