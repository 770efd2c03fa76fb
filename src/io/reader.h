#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "array/description.h"
#include "base/mapped_file.h"
#include "io/images.h"

namespace gput::io {

// The samples of one file. Errors and warnings name the file. It may be used from any one
// thread at a time.
class Reader {
 public:
  virtual ~Reader() = default;

  [[nodiscard]] virtual const Header& header() const = 0;

  // Set when the samples lie in one regular file just as they do in memory. Whoever maps them
  // need call neither read nor finish.
  [[nodiscard]] virtual std::shared_ptr<MappedFile> mappable() const = 0;

  // As in Description.
  [[nodiscard]] virtual bool isTransposed() const { return false; }
  [[nodiscard]] virtual std::optional<ComponentMap> components() const { return std::nullopt; }
  [[nodiscard]] virtual PictureTurn turn() const { return {}; }

  // The paths of any detached data.
  [[nodiscard]] virtual std::vector<std::string> dataFiles() const { return {}; }

  // Before the first read: how much it may hold to decode ahead on several threads.
  virtual void allowMemory(int64_t /*bytes*/) {}

  // Fills `samples` with the next whole samples, in the host's byte order.
  virtual void read(std::span<std::byte> samples) = 0;

  // After the last sample: verifies checksums and warns of surplus data.
  virtual void finish() = 0;
};

// Reads the header, and refuses at once a file too short for it. "-" is standard input, and
// FILE#N is one image of a file.
std::unique_ptr<Reader> openReader(const std::string& path, const ReadChoice& choice = {});

// Reads the header alone: detached data need not exist.
Description describeFile(const std::string& path, const ReadChoice& choice = {});

// For an array that is in no file.
Description describeArray(const Header& header);

// As Reader::dataFiles, from the header alone. Empty when that cannot be read.
std::vector<std::string> dataFilesOf(const std::string& path);

// The path as messages show it: "standard input" for "-".
std::string inputName(const std::string& path);

}  // namespace gput::io
