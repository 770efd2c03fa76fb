#include "io/file/mapping_guard.h"

#include <sys/mman.h>

#include <map>
#include <mutex>

#include "base/fatal_signals.h"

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

}  // namespace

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

}  // namespace gput::io
