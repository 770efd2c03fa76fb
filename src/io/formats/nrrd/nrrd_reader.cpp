#include "io/formats/nrrd/header_format.h"
#include "io/formats/nrrd/nrrd.h"
#include "io/formats/nrrd/storage.h"

namespace gput::io {

ParsedFile parseNrrd(const Location& location) {
  HeaderText text = readHeaderText(*location.file);
  const Header header = parseDescription(text.lines, parseShape(text.lines));
  const Storage storage = parseStorage(text, header);
  return {{.header = header,
           .encoding = std::string(encodingName(storage.encoding)),
           .text = std::move(text.text)},
          [=] { return openStorage(location, header, storage); }};
}

Words dataFilesOfNrrd(const Location& location) {
  const HeaderText text = readHeaderText(*location.file);
  return pathsOf(parseStorage(text, parseShape(text.lines)), location.path);
}

}  // namespace gput::io
