#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "array/description.h"
#include "base/text.h"

namespace gput::io {

class BufferedSource;
class InputFile;
class Reader;
class Writer;
struct WriteOptions;

// One row of the table of formats. Errors lack the file's name, which reader.cpp and writer.cpp
// add.
struct Format {
  std::string name;
  std::vector<std::string> suffixes;

  // Set when a file is one picture: WxH, or CxWxH with C from 2 to 4.
  bool isPicture = false;

  // Set when it may go to a terminal.
  bool isText = false;

  // Set when its reader picks the image of FILE#N. In any other, a file is image 0.
  bool holdsSeveralImages = false;

  // Null for a format that is only written.
  bool (*recognizes)(BufferedSource& input);
  std::unique_ptr<Reader> (*openReader)(std::unique_ptr<InputFile> file, const std::string& path);
  Description (*describe)(InputFile& input, const std::string& path);
  std::unique_ptr<Writer> (*openWriter)(const std::string& path, const Header& header,
                                        const WriteOptions& options);

  bool (*holdsType)(SampleType type) = [](SampleType) { return true; };

  // Empty when it holds an array of this shape. Otherwise why not, and what to do.
  std::string (*objectToShape)(const Header& header) = [](const Header&) { return std::string(); };

  // For a format with fixed places for channels and series: the array's axes as the file has them.
  std::vector<size_t> (*axisOrder)(const Header& header) = nullptr;

  // For a format with its own order or frame for vectors and tensors: what makes them so.
  std::optional<ComponentMap> (*componentMap)(const Header& header) = [](const Header&) {
    return std::optional<ComponentMap>();
  };

  // What the user should know of such a file, such as the geometry that it cannot hold.
  Words (*notes)(const Header& header) = [](const Header&) { return Words(); };

  // For a format whose samples may lie in other files: those it reads, and those it would write.
  std::vector<std::string> (*dataFilesRead)(InputFile& input, const std::string& path) = nullptr;
  std::vector<std::string> (*dataFilesWritten)(const std::string& path,
                                               const WriteOptions& options) = nullptr;

  // Whether axisOrder changes the order of the samples.
  [[nodiscard]] bool reorders(const Header& header) const;

  [[nodiscard]] bool holds(const Header& header) const {
    return holdsType(header.type) && objectToShape(header).empty();
  }
};

// NRRD is the first.
const std::vector<Format>& formats();

std::vector<std::string> formatNames();

// Throws UsageError.
const Format* parseFormat(std::string_view name);

// In any letter case. Null when none has it.
const Format* formatOfSuffix(std::string_view path);

// A file's name without its folder and its suffix, which may be a double one such as .nii.gz.
std::string stemOf(const std::string& path);

}  // namespace gput::io
