#include "io/formats/teem/teem_file.h"

#include "base/error.h"
#include "io/formats/nrrd/header_format.h"
#include "io/formats/nrrd/nrrd.h"

namespace gput::io {

void TeemFile::write(ConstBytes bytes) const {
  try {
    file_.write(bytes);
  } catch (const Error& error) {
    throw Error("temporary file in {}: {}; set TMPDIR to a folder with room", temporaryFolder(),
                error.what());
  }
}

void TeemFile::writeHeader(Header header, std::optional<MappedFile::Place> samples) const {
  header.sampleUnits.clear();
  // Teem knows the name, but panics when asked for its size.
  for (Axis& axis : header.axes) {
    if (axis.kind == "3-gradient") axis.kind = "3-vector";
  }
  const char* const order = std::endian::native == std::endian::big ? "big" : "little";
  std::string text = formatHeader(std::move(header), {{"endian", order}, {"encoding", "raw"}});
  if (samples) {
    text += fmt::format("byte skip: {}\ndata file: {}\n", samples->start,
                        pathOfDescriptor(samples->descriptor));
  }
  write(bytesOf(text + '\n'));
}

std::string TeemFile::text() const { return rewound()->readText(); }

ParsedFile TeemFile::parse() const {
  return inContext("Teem's result", [&] { return parseNrrd({path(), rewound()}); });
}

std::unique_ptr<Reader> TeemFile::readArray() const {
  ParsedFile parsed = parse();
  return inContext("Teem's result",
                   [&] { return std::make_unique<Reader>(std::move(parsed), path()); });
}

void TeemFile::copyTo(OutputFile& output) const {
  rewound()->drainInto([&](ConstBytes piece) { output.write(piece); });
}

std::unique_ptr<InputFile> TeemFile::rewound() const {
  file_.seek(0);
  return std::make_unique<InputFile>(Descriptor::duplicate(number()));
}

}  // namespace gput::io
