#include "io/formats/table.h"

#include <algorithm>
#include <filesystem>

#include "array/teem_names.h"
#include "base/folder.h"
#include "base/image_name.h"
#include "base/text.h"

namespace gput::io {

namespace {

// For a.ome.zarr/labels/b, returns "a_labels_b". Any other file in that folder is no part of it.
std::optional<std::string> stemInStore(const std::string& path) {
  if (isRegularFile(path)) return std::nullopt;
  std::optional<std::string> stem;
  for (const std::filesystem::path& part : std::filesystem::path(path).lexically_normal()) {
    if (lowercase(part.extension().string()) == ".zarr") {
      const bool isOme = lowercase(part.stem().extension().string()) == ".ome";
      stem = isOme ? part.stem().stem() : part.stem();
    } else if (stem && !part.empty()) {
      *stem += "_" + part.string();
    }
  }
  return stem;
}

}  // namespace

const std::vector<Format>& formats() {
  // Zarr comes before DICOM, which takes any folder.
  // DICOM comes before TIFF, since its preamble may be a TIFF's header.
  // Text comes after VTK and MetaImage, whose first lines could pass for a comment.
  static const std::vector<Format> table{
      nrrdFormat(),      pngFormat(),   omeZarrFormat(), olderOmeZarrFormat(),
      dicomFormat(),     niftiFormat(), omeTiffFormat(), tiffFormat(),
      npyFormat(),       mghFormat(),   pnmFormat(),     vtkFormat(),
      metaImageFormat(), epsFormat(),   textFormat(),    gifFormat()};
  return table;
}

const Format* defaultFormat() { return formats().data(); }

Words formatNames() {
  Words names;
  for (const Format& format : formats()) {
    if (format.isWritten()) names.push_back(format.name);
  }
  return names;
}

const Format* parseFormat(std::string_view name) {
  const Words names = formatNames();
  const size_t chosen = parseChoice(
      "format", teem::find(teem::Names::Format, name).value_or(std::string(name)), names);
  return &*std::ranges::find(formats(), names[chosen], &Format::name);
}

const Format* formatOfSuffix(std::string_view path) {
  // A shell completes a folder's name with a slash.
  if (path.ends_with(".zarr/")) path.remove_suffix(1);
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
  // A folder has no suffix, though a UID gives it many dots.
  if (std::error_code absent; std::filesystem::is_directory(source.path, absent))
    stem = (std::filesystem::absolute(source.path, absent) / "")
               .lexically_normal()
               .parent_path()
               .filename();
  return stemInStore(source.path).value_or(stem.string()) +
         (source.image ? "_" + std::to_string(*source.image) : "");
}

}  // namespace gput::io
