// The position of the current work item, for each thread of the built-in device. OpenCL C has no
// thread-local storage, so this is C. Clang inlines it into each program, so the calls cost
// nothing.

#include <stddef.h>

static _Thread_local size_t ids[3], sizes[3];

size_t get_global_id(unsigned dimension) { return ids[dimension]; }
size_t get_global_size(unsigned dimension) { return sizes[dimension]; }

void enterWorkItem(const long* gridSizes, long number) {
  for (int i = 0; i < 3; number /= gridSizes[i++]) {
    sizes[i] = gridSizes[i];
    ids[i] = number % gridSizes[i];
  }
}

void enterNextWorkItem(void) {
  if (++ids[0] < sizes[0]) return;
  ids[0] = 0;
  if (++ids[1] < sizes[1]) return;
  ids[1] = 0;
  ++ids[2];
}
