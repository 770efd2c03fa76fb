#include "io/file/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "io/file/file_windows.h"
#include "io/messages.h"

namespace gput::io {

InputFile::InputFile(const std::string& path)
    : InputFile(path == "-" ? Descriptor::duplicate(STDIN_FILENO)
                            : Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC))) {}

InputFile::InputFile(Descriptor file) : file_(std::move(file)) {
  struct stat status {};
  if (!file_.isOpen() || fstat(file_.number(), &status) != 0) throwSystemError("open");
  if (S_ISDIR(status.st_mode)) throw Error("this is a folder, not a file");
  if (S_ISFIFO(status.st_mode)) file_.widenPipe();
  if (S_ISREG(status.st_mode)) {
    size_ = status.st_size;
    fetched_ = lseek(file_.number(), 0, SEEK_CUR);
  }
}

std::optional<int64_t> InputFile::remaining() const {
  if (!size_) return std::nullopt;
  return std::max<int64_t>(0, *size_ - position());
}

std::shared_ptr<MappedFile> InputFile::mapRest(int64_t skipped) const {
  return openWindows(Descriptor::duplicate(file_.number()), position() + skipped);
}

int64_t InputFile::skip(int64_t count) {
  const std::optional<int64_t> left = remaining();
  if (!left || count <= static_cast<int64_t>(bufferedCount())) return ByteSource::skip(count);
  count = std::min(count, *left);
  fetched_ = position() + count;
  consume(bufferedCount());
  file_.seek(fetched_);
  return count;
}

size_t InputFile::fetch(Bytes bytes) {
  const size_t count = file_.readSome(bytes);
  fetched_ += static_cast<int64_t>(count);
  return count;
}

int64_t InputFile::position() const { return fetched_ - static_cast<int64_t>(bufferedCount()); }

}  // namespace gput::io
