#pragma once

#include "io/reader.h"

namespace gput::io {

// A nameless file under TMPDIR that passes between this process and Teem's.
class TeemFile {
 public:
  [[nodiscard]] int number() const { return file_.number(); }

  // Returns the path by which the Teem process opens the file.
  [[nodiscard]] std::string path() const { return pathOfDescriptor(number()); }

  void write(ConstBytes bytes) const;

  // Writes the header of a raw NRRD. If `samples` is given, the header refers to them as detached
  // data. Sample units are left out, since Teem's writer overruns a buffer on them.
  void writeHeader(Header header, std::optional<MappedFile::Place> samples = {}) const;

  // Each of these reads the file from its start.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] ParsedFile parse() const;  // as a NRRD
  [[nodiscard]] std::unique_ptr<Reader> readArray() const;
  void copyTo(OutputFile& output) const;
  [[nodiscard]] std::unique_ptr<InputFile> rewound() const;

 private:
  Descriptor file_ = Descriptor::temporary();
};

}  // namespace gput::io
