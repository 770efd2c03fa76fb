#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/bytes.h"

namespace gput {

// Part of an open file. Windows are mapped one at a time, so that resident memory stays small.
// Offsets count from the first sample.
class MappedFile {
 public:
  struct Place {
    int descriptor;
    int64_t start;
  };

  virtual ~MappedFile() = default;

  // Pages are read as they are touched.
  [[nodiscard]] virtual SharedBytes map(int64_t offset, int64_t length) const = 0;

  virtual void read(int64_t offset, std::span<std::byte> bytes) const = 0;

  // Throws Error when the file has shrunk or failed, so that some bytes were not its own.
  virtual void verify() const = 0;

  // Asks the system to start reading these bytes, and returns at once.
  virtual void prefetch(int64_t offset, int64_t length) const = 0;

  // Where a child process can read the samples, if it can.
  [[nodiscard]] virtual std::optional<Place> place() const { return std::nullopt; }
};

// A nameless temporary file, for data that must wait and does not fit in memory.
class SpillFile : public MappedFile {
 public:
  virtual void write(int64_t offset, std::span<const std::byte> bytes) = 0;
};

}  // namespace gput
