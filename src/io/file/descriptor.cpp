#include "io/file/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>

#include "base/environment.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// A pipe inherited from another program may be non-blocking.
void waitOrThrow(int number, short event, std::string_view action) {
  if (errno != EINTR && errno != EAGAIN) throwSystemError(action);
  pollfd request{.fd = number, .events = event};
  poll(&request, 1, -1);
}

}  // namespace

std::string temporaryFolder() { return environment("TMPDIR").value_or("/tmp"); }

std::string pathOfDescriptor(int number) { return fmt::format("/proc/self/fd/{}", number); }

Descriptor::~Descriptor() {
  if (isOpen()) ::close(number_);
}

Descriptor Descriptor::duplicate(int number) {
  Descriptor copy(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!copy.isOpen()) throwSystemError("open");
  return copy;
}

Descriptor Descriptor::temporary() {
  const std::string folder = temporaryFolder();
  const std::string action = fmt::format("create a temporary file in {} (set TMPDIR)", folder);
  std::string path = folder + "/gput-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file.isOpen()) throwSystemError(action);
  unlink(path.c_str());
  return file;
}

size_t Descriptor::readSome(Bytes bytes) const {
  for (;;) {
    const ssize_t count = ::read(number_, bytes.data(), bytes.size());
    if (count >= 0) return static_cast<size_t>(count);
    waitOrThrow(number_, POLLIN, "read");
  }
}

void Descriptor::write(ConstBytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(number_, bytes.data(), bytes.size());
    if (count < 0) {
      waitOrThrow(number_, POLLOUT, "write");
    } else {
      bytes = bytes.subspan(static_cast<size_t>(count));
    }
  }
}

void Descriptor::seek(int64_t position) const {
  if (lseek(number_, position, SEEK_SET) < 0) throwSystemError("seek");
}

void Descriptor::widenPipe() const {
  constexpr int kMostWithoutPrivilege = 1 << 20;
  fcntl(number_, F_SETPIPE_SZ, kMostWithoutPrivilege);
}

void Descriptor::close() {
  if (::close(std::exchange(number_, -1)) != 0 && errno != EINTR) throwSystemError("write");
}

}  // namespace gput::io
