#include "base/lazy_library.h"

#include <dlfcn.h>

#include <cstring>
#include <mutex>

#include "base/error.h"
#include "base/host_limits.h"

namespace gput {

void LazyLibrary::load() {
  if (isLoaded) return;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (isLoaded) return;
  const auto check = [&](void* found) {
    if (found != nullptr) return found;
    const std::string cause = dlerror();
    throw Error("install {}, which gput needs for {}{}\n{}", soname, purpose, limitsAdvice(),
                cause);
  };
  // The global scope, as for a linked library, lets LD_PRELOAD put in tools such as Oclgrind.
  check(dlopen(soname, RTLD_LAZY | RTLD_GLOBAL));
  void** slot = slots;
  for (const char* name = functionNames; *name != '\0'; name += std::strlen(name) + 1) {
    *slot++ = check(dlsym(RTLD_DEFAULT, name));
  }
  isLoaded = true;
}

}  // namespace gput
