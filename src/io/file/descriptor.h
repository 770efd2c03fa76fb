#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "io/bytes.h"

namespace gput::io {

std::string temporaryFolder();

// Returns the /proc path by which a process that has the descriptor can open its file again.
std::string pathOfDescriptor(int number);

// Owns a file descriptor. Failures throw Error, without the file's name.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  static Descriptor duplicate(int number);

  // Creates a file under TMPDIR that has no name, and so vanishes when it is closed.
  static Descriptor temporary();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool isOpen() const { return number_ >= 0; }

  // Returns 0 only at the end of the file.
  [[nodiscard]] size_t readSome(Bytes bytes) const;
  void write(ConstBytes bytes) const;
  void seek(int64_t position) const;

  // Gives a pipe a larger buffer, so that the processes at its ends take fewer turns.
  void widenPipe() const;

  // Throws Error on failure, since a network file system may report a failed write only now.
  void close();

 private:
  int number_;
};

}  // namespace gput::io
