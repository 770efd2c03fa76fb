#pragma once

#include "io/file/input_file.h"
#include "io/reader.h"
#include "io/writer.h"

// PNG's row in the table of formats.
namespace gput::io {

bool startsLikePng(BufferedSource& input);
std::unique_ptr<Reader> openPngReader(std::unique_ptr<InputFile> file, const std::string& path);
Description describePng(InputFile& input, const std::string& path);
std::unique_ptr<Writer> openPngWriter(const std::string& path, const Header& header,
                                      const WriteOptions& options);

bool pngHoldsType(SampleType type);
std::string objectToPngShape(const Header& header);

}  // namespace gput::io
