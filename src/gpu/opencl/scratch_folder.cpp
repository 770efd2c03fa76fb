#include "gpu/opencl/scratch_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <utility>

#include "base/environment.h"
#include "base/fatal_signals.h"
#include "base/folder.h"
#include "base/range.h"
#include "gpu/opencl/binary_cache.h"

namespace gput::gpu {
namespace {

namespace fs = std::filesystem;

// PoCL aborts on a full disk.
constexpr uintmax_t kLeastRoom = 16 * kMiB;

// The prefix has the host's name, since locks may not reach other machines that share the folder.
std::string scratchPrefix() {
  utsname machine{};
  uname(&machine);
  return fmt::format("gput-run-{}-{}-", geteuid(), machine.nodename);
}

int openFolder(const fs::path& folder) {
  return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void removeAbandoned(const fs::path& parent) {
  const std::string prefix = scratchPrefix();
  for (const fs::path& folder : entriesOf(parent)) {
    if (!folder.filename().string().starts_with(prefix)) continue;
    const int lock = openFolder(folder);
    struct stat status {};
    if (fstat(lock, &status) == 0 && status.st_uid == geteuid() &&
        flock(lock, LOCK_EX | LOCK_NB) == 0) {
      std::error_code ignored;
      fs::remove_all(folder, ignored);
    }
    close(lock);
  }
}

// A noexec mount or a security policy may forbid it.
bool canRunCodeFrom(const fs::path& folder) {
  const int file = open((folder / "trial").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, S_IRWXU);
  void* const page = mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
  close(file);
  return page != MAP_FAILED && munmap(page, 1) == 0;
}

}  // namespace

ScratchFolder::ScratchFolder() {
  // Memory comes before disks, since PoCL syncs each file that it unpacks.
  for (const std::string& parent :
       {environment("POCL_CACHE_DIR").value_or(""), std::string("/dev/shm"),
        environment("TMPDIR").value_or(""), std::string("/tmp"), cacheFolder().string(),
        std::string("/var/tmp")}) {
    std::error_code unusable;
    if (fs::space(parent, unusable).available < kLeastRoom || unusable) continue;
    removeAbandoned(parent);
    if (create(fs::absolute(parent, unusable)) && canRunCodeFrom(path_)) return;
    discard();
  }
}

ScratchFolder::~ScratchFolder() { discard(); }

bool ScratchFolder::create(const fs::path& parent) {
  // Until it is locked, another process may take it for abandoned.
  for (;; discard()) {
    std::string name = parent / (scratchPrefix() + "XXXXXX");
    UnfinishedFiles unfinished;
    if (mkdtemp(name.data()) == nullptr) return false;
    unfinished.add(path_ = name);
    lock_ = openFolder(path_);
    const bool isTaken = flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!isTaken && access(path_.c_str(), F_OK) == 0) return true;
  }
}

void ScratchFolder::discard() {
  if (path_.empty()) return;
  // Removing it takes descriptors, which may be scarce.
  close(std::exchange(lock_, -1));
  std::error_code ignored;
  if (!fs::remove(path_, ignored)) fs::remove_all(path_, ignored);
  UnfinishedFiles().forget(std::exchange(path_, {}));
}

}  // namespace gput::gpu
