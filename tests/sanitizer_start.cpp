// Linked into the sanitized gput, which the tests start thousands of times. A third of a short
// run's page faults are in the sanitizer's hash tables, so the zeroed data is given huge pages.

#include <sys/mman.h>

#include <cstdint>

// The linker defines these at the two ends of the zeroed data.
extern "C" char edata, end;

// AddressSanitizer calls this before it touches its tables.
// NOLINTNEXTLINE(readability-identifier-naming,clang-diagnostic-reserved-identifier)
extern "C" const char* __asan_default_options() {
  constexpr uintptr_t kPage = 1 << 16;
  char* const start = &edata + -reinterpret_cast<uintptr_t>(&edata) % kPage;
  madvise(start, &end - start, MADV_HUGEPAGE);
  return "";
}
