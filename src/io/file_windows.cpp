#include "io/file_windows.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/messages.h"

namespace gput::io {
namespace {

template <class Interface>
class Windows : public Interface {
 public:
  Windows(Descriptor file, int64_t start) : file_(std::move(file)), start_(start) {}

  [[nodiscard]] SharedBytes map(int64_t offset, int64_t length) const override {
    if (length == 0) return {};
    const int64_t lead = (start_ + offset) % sysconf(_SC_PAGESIZE);
    const auto size = static_cast<size_t>(lead + length);
    void* pages =
        mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.number(), start_ + offset - lead);
    if (pages == MAP_FAILED) throwSystemError("map the input into memory (try a smaller --memory)");
    return {.bytes = {static_cast<const std::byte*>(pages) + lead, static_cast<size_t>(length)},
            .owner = std::shared_ptr<void>(pages, [size](void* first) { munmap(first, size); })};
  }

  void prefetch(int64_t offset, int64_t length) const override {
    if (length > 0) posix_fadvise(file_.number(), start_ + offset, length, POSIX_FADV_WILLNEED);
  }

 protected:
  [[nodiscard]] const Descriptor& file() const { return file_; }

 private:
  Descriptor file_;
  int64_t start_;
};

class TemporarySpool : public Windows<Spool> {
 public:
  TemporarySpool() : Windows(Descriptor::temporary(), 0) {}

  void append(ConstBytes bytes) override {
    inContext("temporary file under TMPDIR", [&] { file().write(bytes); });
  }
};

}  // namespace

std::shared_ptr<MappedFile> openWindows(Descriptor file, int64_t start) {
  return std::make_shared<Windows<MappedFile>>(std::move(file), start);
}

std::shared_ptr<Spool> openSpool() { return std::make_shared<TemporarySpool>(); }

}  // namespace gput::io
