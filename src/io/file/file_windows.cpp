#include "io/file/file_windows.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <map>
#include <mutex>

#include "base/fatal_signals.h"
#include "base/host_limits.h"
#include "base/host_memory.h"
#include "io/messages.h"

namespace gput::io {
namespace {

struct Mapping {
  size_t size;
  std::shared_ptr<std::atomic_bool> lost;
};

// The handler may take the mutex, since whoever holds it touches no mapped page. Neither is ever
// destroyed, as a driver's thread may outlive main.
std::mutex& mappingsMutex = *new std::mutex;
std::map<std::byte*, Mapping>& mappings = *new std::map<std::byte*, Mapping>;

bool replaceWithZeros(void* address) {
  const std::scoped_lock lock(mappingsMutex);
  const auto next = mappings.upper_bound(static_cast<std::byte*>(address));
  if (next == mappings.begin()) return false;
  const auto& [start, mapping] = *std::prev(next);
  if (address >= start + mapping.size) return false;
  *mapping.lost = true;
  return mmap(start, mapping.size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
         MAP_FAILED;
}

// Takes ownership of mapped pages. Touching one that its file can no longer supply would raise
// SIGBUS; instead they all become zeros, and `lost` is set.
std::shared_ptr<void> guardMapping(void* pages, size_t size,
                                   std::shared_ptr<std::atomic_bool> lost) {
  rescueBusErrorsWith(replaceWithZeros);
  auto* const start = static_cast<std::byte*>(pages);
  const std::scoped_lock lock(mappingsMutex);
  mappings[start] = {size, std::move(lost)};
  return {pages, [start, size](void*) {
            {
              const std::scoped_lock lockAgain(mappingsMutex);
              mappings.erase(start);
            }
            munmap(start, size);
          }};
}

template <class Interface>
class Windows : public Interface {
 public:
  Windows(Descriptor file, int64_t start)
      : file_(std::move(file)), start_(start), openedSize_(size()) {}

  [[nodiscard]] SharedBytes map(int64_t offset, int64_t length) const override {
    if (length == 0) return {};
    const int64_t lead = (start_ + offset) % sysconf(_SC_PAGESIZE);
    const auto mapped = static_cast<size_t>(lead + length);
    // FUSE's direct_io allows no shared mapping.
    void* pages =
        mmap(nullptr, mapped, PROT_READ, MAP_PRIVATE, file_.number(), start_ + offset - lead);
    if (pages == MAP_FAILED && errno != ENOMEM) return readCopy(offset, length);
    if (pages == MAP_FAILED) {
      throw Error("cannot map it into memory; give a smaller --memory{}", limitsAdvice());
    }
    return {.bytes = {static_cast<const std::byte*>(pages) + lead, static_cast<size_t>(length)},
            .owner = guardMapping(pages, mapped, lost_)};
  }

  void read(int64_t offset, Bytes bytes) const override {
    while (!bytes.empty()) {
      const ssize_t count = pread(file_.number(), bytes.data(), bytes.size(), start_ + offset);
      if (count <= 0) {
        *lost_ = true;
        verify();
      }
      bytes = bytes.subspan(count);
      offset += count;
    }
  }

  void verify() const override {
    // The rest of a shortened file's last page reads as zeros, with no fault.
    if (*lost_ || size() < openedSize_) {
      throw Error("the file was cut short, or its disk failed, while it was being read");
    }
  }

  void prefetch(int64_t offset, int64_t length) const override {
    if (length > 0) posix_fadvise(file_.number(), start_ + offset, length, POSIX_FADV_WILLNEED);
  }

  [[nodiscard]] std::optional<MappedFile::Place> place() const override {
    // Standard input may be a file that this user cannot open.
    if (access(pathOfDescriptor(file_.number()).c_str(), R_OK) != 0) return std::nullopt;
    return MappedFile::Place{file_.number(), start_};
  }

 protected:
  [[nodiscard]] const Descriptor& file() const { return file_; }

 private:
  [[nodiscard]] int64_t size() const {
    struct stat status {};
    return fstat(file_.number(), &status) == 0 ? status.st_size : -1;
  }

  // For a file system that maps nothing.
  [[nodiscard]] SharedBytes readCopy(int64_t offset, int64_t length) const {
    const std::shared_ptr<std::byte> copy = allocateHost(length);
    read(offset, {copy.get(), static_cast<size_t>(length)});
    return {{copy.get(), static_cast<size_t>(length)}, copy};
  }

  Descriptor file_;
  int64_t start_;
  int64_t openedSize_;
  std::shared_ptr<std::atomic_bool> lost_ = std::make_shared<std::atomic_bool>();
};

class TemporaryFile : public Windows<SpillFile> {
 public:
  TemporaryFile() : Windows(Descriptor::temporary(), 0) {}

  void write(int64_t offset, ConstBytes bytes) override {
    try {
      file().seek(offset);
      file().write(bytes);
    } catch (const Error& error) {
      throw Error(
          "temporary file in {}: {}; set TMPDIR to a folder with room, or give more --memory",
          temporaryFolder(), error.what());
    }
  }
};

}  // namespace

std::shared_ptr<MappedFile> openWindows(Descriptor file, int64_t start) {
  return std::make_shared<Windows<MappedFile>>(std::move(file), start);
}

std::shared_ptr<SpillFile> openSpillFile() { return std::make_shared<TemporaryFile>(); }

}  // namespace gput::io
