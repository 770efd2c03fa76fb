#include "io/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>

#include "io/messages.h"
#include "io/unfinished_files.h"

namespace gput::io {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPendingBytes = size_t{64} << 10;
constexpr mode_t kNewFileMode = 0666;

fs::path folderOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

// The regular file, present or not, at the end of any symbolic links. Empty for anything else,
// and for links such as /dev/stdout that stand for a file which is already open.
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

OutputFile::~OutputFile() {
  if (temporaryPath_.empty()) return;
  UnfinishedFiles unfinished;
  unlink(temporaryPath_.c_str());
  unfinished.forget(temporaryPath_);
}

template <class Create>
void OutputFile::takeTemporaryName(Create create) {
  std::random_device random;
  const std::string path =
      folderOf(target_) / fmt::format(".gput-{:08x}{:08x}", random(), random());
  UnfinishedFiles unfinished;
  if (!create(path.c_str())) throwSystemError("create");
  temporaryPath_ = path;
  unfinished.add(path);
}

void OutputFile::createBesideTarget() {
  struct stat older {};
  const bool replaces = stat(target_.c_str(), &older) == 0;
  if (replaces && access(target_.c_str(), W_OK) != 0) throwSystemError("replace");

  // A file without a name leaves no litter even after SIGKILL, but NFS has none.
  const mode_t mode = replaces ? S_IRUSR | S_IWUSR : kNewFileMode;
  file_ = Descriptor(open(folderOf(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (!file_.isOpen()) {
    if (errno == ENOENT) throw Error("the folder {} does not exist", folderOf(target_).string());
    takeTemporaryName([&](const char* path) {
      file_ = Descriptor(open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
      return file_.isOpen();
    });
  }
  if (replaces) {
    // Only root may give a file away, and some file systems have no owners or modes at all.
    std::ignore = fchown(file_.number(), geteuid() == 0 ? older.st_uid : geteuid(), older.st_gid);
    fchmod(file_.number(), older.st_mode & ACCESSPERMS);
  }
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

void OutputFile::complete() {
  writeThrough(pending_);
  if (!target_.empty() && temporaryPath_.empty()) {
    const std::string self = fmt::format("/proc/self/fd/{}", file_.number());
    takeTemporaryName([&](const char* path) {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  file_.close();
}

void OutputFile::commit(std::initializer_list<OutputFile*> files) {
  for (OutputFile* file : files) file->complete();
  UnfinishedFiles unfinished;
  for (OutputFile* file : files) {
    if (file->target_.empty()) continue;
    if (rename(file->temporaryPath_.c_str(), file->target_.c_str()) != 0) {
      throwSystemError("create");
    }
    unfinished.forget(std::exchange(file->temporaryPath_, ""));
  }
}

}  // namespace gput::io
