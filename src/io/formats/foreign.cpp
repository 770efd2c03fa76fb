#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "io/formats/table.h"

namespace gput::io {
namespace {

constexpr std::string_view kBioFormats = "Bio-Formats' `bfconvert IN OUT.ome.tif` converts it";
constexpr std::string_view kForPictures = "ImageMagick's `convert IN OUT.png` converts it";

// Known by its magic, if it has any, or else by a suffix.
struct ForeignFormat {
  std::string_view name;
  std::string_view advice;
  Words suffixes;
  std::string_view magic;
  size_t offset = 0;
};

std::vector<ForeignFormat> foreignFormats() {
  return {
      {"HDF5",
       "convert it with h5py and numpy.save in Python, with `bfconvert` (Imaris) or `mnc2nii` "
       "(MINC)",
       {".h5", ".hdf5"},
       "\x89HDF"},
      {"a zip archive, such as a .npz or a zipped Zarr",
       "`unzip` takes out its files",
       {},
       "PK\3\4"},
      {"Zeiss CZI", kBioFormats, {}, "ZISRAWFILE"},
      {"Nikon ND2", kBioFormats, {".nd2"}, "\xda\xce\xbe\x0a"},
      {"Leica LIF", kBioFormats, {".lif"}},
      {"an Olympus file", kBioFormats, {".oib", ".oir", ".vsi"}},
      {"OME-XML",
       "name one of its TIFF files, or convert it with `bfconvert`",
       {".ome", ".ome.xml"}},
      {"MRC", "IMOD's `mrc2tif -s` converts it", {".mrc"}, "MAP ", 208},
      {"MINC or NetCDF", "`mnc2nii` converts MINC", {".mnc"}, "CDF\1"},
      {"Philips PAR/REC", "`dcm2niix -e y -o OUT FOLDER` converts it to NRRD", {".par"}},
      {"JPEG", kForPictures, {}, "\xff\xd8\xff"},
      {"GIF", kForPictures, {}, "GIF8"},
      {"BMP", kForPictures, {".bmp"}},
  };
}

[[noreturn]] void refuse(std::string_view name, std::string_view advice) {
  throw Error("this is {}, which gput does not read; {}", name, advice);
}

void refuseForeignFile(BufferedSource& input, const std::string& path) {
  constexpr size_t kFurthestMagic = 256;
  const std::string_view start = input.peekText(kFurthestMagic);
  const std::vector<ForeignFormat> known = foreignFormats();
  for (const ForeignFormat& format : known) {
    const std::string_view there = start.substr(std::min(format.offset, start.size()));
    if (!format.magic.empty() && there.starts_with(format.magic))
      refuse(format.name, format.advice);
  }
  const std::string name = lowercase(path);
  for (const ForeignFormat& format : known) {
    for (const std::string& suffix : format.suffixes) {
      if (name.ends_with(suffix)) refuse(format.name, format.advice);
    }
  }
}

[[noreturn]] void refuseFolder(const std::string& path) {
  const std::filesystem::path folder(path);
  std::error_code absent;
  if (std::filesystem::exists(folder / "attributes.json", absent))
    refuse("an N5 folder", "Fiji's N5 plugins save it as OME-Zarr");
  if (formatOfSuffix(path) != nullptr && formatOfSuffix(path)->isStore()) {
    throw Error(
        "it has no zarr.json, .zarray or .zattrs; it is unfinished, or was copied without its "
        "hidden files");
  }
  throw Error("this is a folder with no DICOM file in it; `gput join` stacks other slices");
}

}  // namespace

void refuseUnknownFormat(const Location& location) {
  if (!location.file) refuseFolder(location.path);
  const std::string_view start = location.file->peekText(4);
  if (start.empty() && location.path == "-") {
    throw Error(
        "it is empty; name a file with -i, or see whether the command before this one failed");
  }
  if (start.empty()) throw Error("the file is empty");
  const bool isGzip = start.starts_with("\x1f\x8b");
  refuseForeignFile(*location.file, location.path);
  throw Error(
      "not a NRRD, NIfTI, DICOM, MetaImage, MGH, TIFF, .npy, PNG, PGM, PPM or VTK file, nor a "
      "table of numbers{}",
      isGzip ? "; it is gzip, so unpack it, or name the .nhdr that describes it" : "");
}

}  // namespace gput::io
