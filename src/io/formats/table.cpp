#include "io/formats/table.h"

#include <algorithm>
#include <filesystem>

#include "array/teem_names.h"
#include "base/image_name.h"
#include "base/text.h"
#include "io/formats/gif/gif.h"
#include "io/formats/nifti/nifti.h"
#include "io/formats/npy/npy.h"
#include "io/formats/nrrd/nrrd.h"
#include "io/formats/png/png.h"
#include "io/formats/teem/teem_formats.h"
#include "io/formats/tiff/tiff.h"

namespace gput::io {

bool Format::reorders(const Header& header) const {
  if (axisOrder == nullptr) return false;
  std::vector<size_t> order = axisOrder(header);
  std::erase_if(order, [&](size_t axis) { return header.axes[axis].size == 1; });
  return !std::ranges::is_sorted(order);
}

const std::vector<Format>& formats() {
  static const std::vector<Format> table{
      {.name = "nrrd",
       .suffixes = {".nrrd", ".nhdr"},
       .recognizes = startsLikeNrrd,
       .openReader = openNrrdReader,
       .describe = describeNrrd,
       .openWriter = openNrrdWriter,
       .dataFilesRead = dataFilesOfNrrd,
       .dataFilesWritten = dataFilesBeside},
      {.name = "png",
       .suffixes = {".png"},
       .isPicture = true,
       .recognizes = startsLikePng,
       .openReader = openPngReader,
       .describe = describePng,
       .openWriter = openPngWriter,
       .holdsType = pngHoldsType,
       .objectToShape = objectToPngShape},
      niftiFormat(),
      // It is read as any TIFF is.
      {.name = kOmeTiffName,
       .suffixes = {".ome.tif", ".ome.tiff"},
       .openWriter = openTiffWriter,
       .objectToShape = objectToTiffShape<TiffOrder::Ome>,
       .axisOrder = tiffAxisOrder<TiffOrder::Ome>,
       .notes = tiffNotes},
      {.name = "tiff",
       .suffixes = {".tif", ".tiff"},
       .holdsSeveralImages = true,
       .recognizes = startsLikeTiff,
       .openReader = openTiffReader,
       .describe = describeTiff,
       .openWriter = openTiffWriter,
       .objectToShape = objectToTiffShape<TiffOrder::ImageJ>,
       .axisOrder = tiffAxisOrder<TiffOrder::ImageJ>,
       .notes = tiffNotes,
       .dataFilesRead = dataFilesOfTiff},
      npyFormat(),
      pnmFormat(),
      vtkFormat(),
      epsFormat(),
      // After VTK, whose first line would pass for a comment.
      textFormat(),
      gifFormat(),
  };
  return table;
}

std::vector<std::string> formatNames() {
  std::vector<std::string> names;
  for (const Format& format : formats()) names.push_back(format.name);
  return names;
}

const Format* parseFormat(std::string_view name) {
  return &formats()[parseChoice(
      "format", teem::find(teem::Names::Format, name).value_or(std::string(name)), formatNames())];
}

const Format* formatOfSuffix(std::string_view path) {
  const std::string name = lowercase(path);
  for (const Format& format : formats()) {
    for (const std::string& suffix : format.suffixes) {
      if (name.ends_with(suffix)) return &format;
    }
  }
  return nullptr;
}

std::string stemOf(const std::string& path) {
  const ImageName source(path);
  std::filesystem::path stem = std::filesystem::path(source.path).stem();
  const std::string name = lowercase(source.path);
  const Words doubleSuffixes{".nii.gz", ".hdr.gz", ".img.gz", ".ome.tif", ".ome.tiff", ".ome.btf"};
  const auto endsName = [&](const std::string& suffix) { return name.ends_with(suffix); };
  if (std::ranges::any_of(doubleSuffixes, endsName)) stem = stem.stem();
  return stem.string() + (source.image ? "_" + std::to_string(*source.image) : "");
}

}  // namespace gput::io
