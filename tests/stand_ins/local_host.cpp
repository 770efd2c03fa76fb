// Names this machine localhost. Slurm's daemons listen at the address of the machine's name, which
// may not be the loopback one, or may not resolve at all.
#include <cstddef>
#include <cstdio>

extern "C" int gethostname(char* name, size_t size) noexcept {
  return std::snprintf(name, size, "localhost") < 0 ? -1 : 0;
}
