#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/bytes.h"

namespace gput::io {

// Part of an open file. Windows are mapped one at a time, so that resident memory stays small.
class MappedFile {
 public:
  virtual ~MappedFile() = default;

  // `offset` counts from the first sample. Pages are read as they are touched.
  [[nodiscard]] virtual SharedBytes map(int64_t offset, int64_t length) const = 0;

  // Throws Error when the file has shrunk or failed, so that some bytes were not its own.
  virtual void verify() const = 0;

  // Asks the system to start reading these bytes, and returns at once.
  virtual void prefetch(int64_t offset, int64_t length) const = 0;
};

// A nameless temporary file under TMPDIR, for data that is needed twice and does not fit in memory.
class Spool : public MappedFile {
 public:
  virtual void append(std::span<const std::byte> bytes) = 0;
};

std::shared_ptr<Spool> openSpool();

}  // namespace gput::io
