#pragma once

#include "io/file/input_file.h"
#include "io/formats/nrrd/header_lines.h"
#include "io/reader.h"
#include "io/writer.h"

// NRRD's row in the table of formats.
namespace gput::io {

std::unique_ptr<Reader> openNrrdReader(std::unique_ptr<InputFile> file, const std::string& path);
Description describeNrrd(InputFile& input, const std::string& path);
std::vector<std::string> dataFilesOfNrrd(InputFile& input, const std::string& path);
std::unique_ptr<Writer> openNrrdWriter(const std::string& path, const Header& header,
                                       const WriteOptions& options);
std::vector<std::string> dataFilesBeside(const std::string& path, const WriteOptions& options);

}  // namespace gput::io
