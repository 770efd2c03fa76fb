// Goes before Oclgrind and lets one thread at a time use its queues. OpenCL allows several, but
// Oclgrind keeps its commands in maps without a lock, and would now and then crash.

#include <dlfcn.h>

#include <cstdint>
#include <mutex>

namespace {

using Word = uintptr_t;

// Oclgrind calls some of these functions itself.
std::recursive_mutex turn;

template <class... Words>
Word callInTurn(const char* name, Words... arguments) {
  const std::lock_guard lock(turn);
  return reinterpret_cast<Word (*)(Words...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// Each function takes up to 13 integers and pointers, and ignores any more that it is passed.
#define SERIAL(name)                                                                           \
  extern "C" Word name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, \
                       Word j, Word k, Word l, Word m) {                                       \
    return callInTurn(#name, a, b, c, d, e, f, g, h, i, j, k, l, m);                           \
  }

SERIAL(clCreateBuffer)
SERIAL(clEnqueueCopyBuffer)
SERIAL(clEnqueueCopyBufferRect)
SERIAL(clEnqueueFillBuffer)
SERIAL(clEnqueueMapBuffer)
SERIAL(clEnqueueMarkerWithWaitList)
SERIAL(clEnqueueNDRangeKernel)
SERIAL(clEnqueueReadBuffer)
SERIAL(clEnqueueUnmapMemObject)
SERIAL(clEnqueueWriteBuffer)
SERIAL(clFinish)
SERIAL(clFlush)
SERIAL(clReleaseCommandQueue)
SERIAL(clReleaseEvent)
SERIAL(clReleaseKernel)
SERIAL(clReleaseMemObject)
SERIAL(clRetainCommandQueue)
SERIAL(clRetainEvent)
SERIAL(clRetainKernel)
SERIAL(clRetainMemObject)
SERIAL(clWaitForEvents)
