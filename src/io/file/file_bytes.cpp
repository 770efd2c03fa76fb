#include "io/file/file_bytes.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "io/file/file_windows.h"
#include "io/messages.h"

namespace gput::io {
namespace {

class RestOfFile : public BufferedSource {
 public:
  RestOfFile(FileBytes bytes, int64_t offset) : bytes_(std::move(bytes)), offset_(offset) {}

 private:
  size_t fetch(Bytes bytes) override {
    const size_t count = bytes_.readSome(offset_, bytes);
    offset_ += static_cast<int64_t>(count);
    return count;
  }

  FileBytes bytes_;
  int64_t offset_;
};

}  // namespace

FileBytes FileBytes::of(InputFile& input) {
  if (const std::optional<int64_t> size = input.remaining()) return {input.mapRest(), *size};
  return copyOf(input);
}

FileBytes FileBytes::copyOf(ByteSource& input) {
  const std::shared_ptr<SpillFile> copy = openSpillFile();
  Scratch buffer;
  const Bytes room = buffer.reserve(BufferedSource::kCapacity);
  int64_t size = 0;
  while (const size_t count = input.readSome(room)) {
    copy->write(size, room.first(count));
    size += static_cast<int64_t>(count);
  }
  return {copy, size};
}

FileBytes FileBytes::at(const std::string& path) {
  // Opening a FIFO must not wait for a writer.
  Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!descriptor.isOpen() || fstat(descriptor.number(), &status) != 0) throwSystemError("open");
  if (!S_ISREG(status.st_mode)) throw Error("it is not a regular file");
  return {openWindows(std::move(descriptor), 0), status.st_size};
}

size_t FileBytes::readSome(int64_t offset, Bytes bytes) const {
  bytes = bytes.first(std::clamp<int64_t>(size - offset, 0, std::ssize(bytes)));
  file->read(offset, bytes);
  return bytes.size();
}

std::unique_ptr<BufferedSource> FileBytes::streamFrom(int64_t offset) const {
  return std::make_unique<RestOfFile>(*this, offset);
}

}  // namespace gput::io
