#pragma once

#include <memory>
#include <string>

#include "io/input_file.h"
#include "io/reader.h"
#include "io/writer.h"

// The two formats. Their errors lack the file's name, which reader.cpp and writer.cpp add.
namespace gput::io {

std::unique_ptr<Reader> openNrrdReader(std::unique_ptr<InputFile> file, const std::string& path);
FileSummary summarizeNrrd(BufferedSource& input);
std::vector<std::string> dataFilesOfNrrd(BufferedSource& input, const std::string& path);
std::unique_ptr<Writer> openNrrdWriter(const std::string& path, const Header& header,
                                       const WriteOptions& options);

// Empty unless `path` names a detached header.
std::string dataFileBeside(const std::string& path, Encoding encoding);

std::unique_ptr<Reader> openPngReader(std::unique_ptr<InputFile> file, const std::string& path);
FileSummary summarizePng(BufferedSource& input, const std::string& path);
std::unique_ptr<Writer> openPngWriter(const std::string& path, const Header& header,
                                      const WriteOptions& options);

}  // namespace gput::io
