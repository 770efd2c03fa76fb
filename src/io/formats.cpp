#include "io/formats.h"

#include "core/teem.h"
#include "core/text.h"
#include "io/nrrd/nrrd.h"
#include "io/png/png.h"
#include "io/teem/teem_formats.h"

namespace gput::io {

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
      pnmFormat(),
      vtkFormat(),
      epsFormat(),
      // After VTK, whose first line would pass for a comment.
      textFormat(),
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

}  // namespace gput::io
