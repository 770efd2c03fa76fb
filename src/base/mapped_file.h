#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "base/bytes.h"

namespace gput {

// Random access to the raw samples in an open file. Offsets are in bytes from the first sample.
// Callers map one range at a time, so that resident memory stays small.
class MappedFile {
 public:
  struct Place {
    int descriptor;
    int64_t start;  // byte offset of the first sample in the file
  };

  virtual ~MappedFile() = default;

  // Memory-maps a range, which stays valid while the result lives. Pages are read when touched.
  [[nodiscard]] virtual SharedBytes map(int64_t offset, int64_t length) const = 0;

  virtual void read(int64_t offset, std::span<std::byte> bytes) const = 0;

  // Throws Error if the file shrank or a read failed, so that mapped bytes may have been wrong.
  virtual void verify() const = 0;

  // Asks the system to start reading these bytes, and returns at once.
  virtual void prefetch(int64_t offset, int64_t length) const = 0;

  // Returns where a child process can read the samples, or nullopt if it cannot.
  [[nodiscard]] virtual std::optional<Place> place() const { return std::nullopt; }
};

// An unnamed temporary file, for intermediate results that do not fit in memory.
class SpillFile : public MappedFile {
 public:
  virtual void write(int64_t offset, std::span<const std::byte> bytes) = 0;
};

using SpillOpener = std::function<std::shared_ptr<SpillFile>()>;

}  // namespace gput
