// Preloaded, it refuses to map data from a file, as some file systems do: shared, like FUSE with
// direct_io, or at all when REFUSED_MAPPINGS is "all".

#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

void* mmap(void* start, size_t size, int protection, int flags, int file, off_t offset) noexcept {
  if (file >= 0 && protection == PROT_READ) {
    const char* const refused = std::getenv("REFUSED_MAPPINGS");
    if ((flags & MAP_SHARED) != 0 || (refused != nullptr && std::strcmp(refused, "all") == 0)) {
      errno = ENODEV;
      return MAP_FAILED;
    }
  }
  return mmap64(start, size, protection, flags, file, offset);
}
