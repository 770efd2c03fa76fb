#include "io/block_file.h"

#include "io/data_stream.h"
#include "io/messages.h"
#include "io/reader.h"

namespace gput::io {
namespace {

Samples openBlock(const Location& location, const SampleBlock& block) {
  const std::string name = inputName(location.path);
  const auto stream = std::make_shared<DataStream>(
      block.dataFiles.empty() ? location.file : std::make_shared<InputFile>(block.dataFiles[0]),
      DataStream::Layout{block.widening, block.byteOrder, block.encoding, 0, block.offset,
                         block.widening.storedBytes(block.header.sampleCount()), block.hasFooter},
      name);
  stream->warnOfKnownSurplus();
  printWarnings(name, block.warnings);
  return {.stream = stream, .mapped = stream->map(), .dataFiles = block.dataFiles};
}

}  // namespace

ParsedFile parsedBlockFile(const Location& location, const SampleBlock& block) {
  return {{.header = block.header,
           .encoding = std::string(encodingName(block.encoding)),
           .isTransposed = block.isTransposed,
           .components = block.components},
          [=] {
            if (block.dataFiles.empty()) return openBlock(location, block);
            return inContext("data file " + excerpt(block.dataFiles[0]),
                             [&] { return openBlock(location, block); });
          }};
}

}  // namespace gput::io
