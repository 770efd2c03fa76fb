#include "io/file/output_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fatal_signals.h"
#include "io/file/file_identity.h"
#include "io/messages.h"

namespace gput::io {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(const std::string& path, Check check)
    : name_(path), target_(resolvedPath(path)), check_(check) {
  const fs::path parent = folderOf(target_);
  std::error_code absent;
  if (!fs::is_directory(parent, absent))
    throw Error("the folder {} does not exist", parent.string());
  checkTarget();
  // What a killed run has left may be as large as the store.
  removeAbandonedFiles(parent);
  lock_.create(parent, DEFFILEMODE);
  scratch_ = lock_.path() + ".folder";
  UnfinishedFiles unfinished;
  unfinished.add(scratch_);
  makeFolder(scratch_);
  makeFolder(contents());
}

// After a replacement, this removes the older folder.
OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
  UnfinishedFiles().forget(scratch_);
}

void OutputFolder::makeFolder(const fs::path& path) const {
  if (mkdir(path.c_str(), ACCESSPERMS) != 0) throwSystemError("create");
  copyAccess(target_, Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
}

void OutputFolder::checkTarget() const {
  if (isMountPoint(target_))
    throw Error("a mount point cannot be replaced; name a store inside it");
  check_(target_);
  if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) throwSystemError("replace");
}

void OutputFolder::takeName(bool withGaps) {
  inContext(name_, [&] {
    checkTarget();
    const fs::path own = contents();
    if (withGaps) dateAsHavingGaps(own);
    if (rename(own.c_str(), target_.c_str()) == 0) return;
    if (errno != ENOTEMPTY && errno != EEXIST) throwSystemError("create");
    if (renameat2(AT_FDCWD, own.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
    // NFS and Lustre cannot exchange two names.
    const fs::path older = scratch_ / "older";
    if (rename(target_.c_str(), older.c_str()) != 0) throwSystemError("replace");
    if (rename(own.c_str(), target_.c_str()) == 0) return;
    const int cause = errno;
    rename(older.c_str(), target_.c_str());
    errno = cause;
    throwSystemError("replace");
  });
}

}  // namespace gput::io
