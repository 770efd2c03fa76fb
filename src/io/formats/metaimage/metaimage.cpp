#include "io/formats/metaimage/metaimage.h"

#include "io/formats/table.h"
#include "io/messages.h"
#include "io/reader.h"

namespace gput::io {
namespace {

ParsedFile parseMetaImage(const Location& location) {
  const MetaFields fields(*location.file);
  Words warnings = fields.warnings;
  const Header header = describeMetaImage(fields, warnings);
  const Storage storage = storageOfMetaImage(fields, location.path);
  return {{.header = header, .encoding = std::string(encodingName(storage.encoding))}, [=] {
            Samples samples = openStorage(location, header, storage);
            printWarnings(inputName(location.path), warnings);
            return samples;
          }};
}

Words dataFilesOfMetaImage(const Location& location) {
  return pathsOf(storageOfMetaImage(MetaFields(*location.file), location.path), location.path);
}

}  // namespace

Format metaImageFormat() {
  return {.name = "metaimage",
          .suffixes = {".mha", ".mhd"},
          .recognizes = startsLikeMetaImage,
          .parse = parseMetaImage,
          .encodings = {Encoding::Raw, Encoding::Gzip},
          .adapt = adaptToMetaImage,
          .encode = encodeMetaImage,
          .dataFilesRead = dataFilesOfMetaImage,
          .dataFilesWritten = dataFilesOfMhd};
}

}  // namespace gput::io
