#pragma once

#include <memory>

#include "io/file/input_file.h"
#include "io/file/output_file.h"
#include "io/reader.h"

namespace gput::io {

// A nameless file under TMPDIR that passes between this process and Teem's.
class TeemFile {
 public:
  [[nodiscard]] int number() const { return file_.number(); }

  // The name by which Teem opens it.
  [[nodiscard]] std::string path() const { return pathOfDescriptor(number()); }

  void write(ConstBytes bytes) const;

  // Begins a raw NRRD, without the sample units, on which Teem's writer overruns a buffer. With
  // a place, the samples stay there.
  void writeHeader(Header header, std::optional<MappedFile::Place> samples = {}) const;

  // Each reads it from the start.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::unique_ptr<Reader> readArray() const;
  void copyTo(OutputFile& output) const;
  [[nodiscard]] std::unique_ptr<InputFile> rewound() const;

 private:
  Descriptor file_ = Descriptor::temporary();
};

}  // namespace gput::io
