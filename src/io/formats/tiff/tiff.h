#pragma once

#include "io/file/input_file.h"
#include "io/formats/tiff/places.h"
#include "io/reader.h"
#include "io/writer.h"

// TIFF's rows in the table of formats.
namespace gput::io {

inline constexpr const char* kOmeTiffName = "ome-tiff";

bool startsLikeTiff(BufferedSource& input);
std::unique_ptr<Reader> openTiffReader(std::unique_ptr<InputFile> file, const std::string& path);
Description describeTiff(InputFile& input, const std::string& path);
Words dataFilesOfTiff(InputFile& input, const std::string& path);

std::unique_ptr<Writer> openTiffWriter(const std::string& path, const Header& header,
                                       const WriteOptions& options);

template <TiffOrder Order>
std::string objectToTiffShape(const Header& header) {
  return TiffPlaces(header, Order).objection;
}

template <TiffOrder Order>
std::vector<size_t> tiffAxisOrder(const Header& header) {
  return TiffPlaces(header, Order).axisOrder;
}

Words tiffNotes(const Header& header);

}  // namespace gput::io
