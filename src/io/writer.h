#pragma once

#include "io/file/output_folder.h"
#include "io/formats/table.h"

namespace gput::io {

// Writes one array, from any one thread at a time. Until its files are published, it leaves nothing
// behind and any older file as it was. Errors name the file.
class Writer {
 public:
  // "-" is standard output. The array must already have been through the format's Adaptation.
  Writer(const std::string& path, const Header& header, const WriteOptions& options);

  // Takes the next whole samples, in the host's byte order. How they are divided among calls does
  // not change the file.
  void write(ConstBytes samples);

  // Closes the files and returns them, with the main file last, for publish().
  PendingOutputs complete();

 private:
  std::string name_;
  int64_t unwrittenBytes_;
  Destination destination_;
  std::unique_ptr<Encoder> encoder_;
};

// Begins a store, after the same checks as a Writer makes. Errors name it.
std::shared_ptr<OutputFolder> openStoreFolder(const std::string& path, const Header& header,
                                              const WriteOptions& options);

// Returns the path of every file that a Writer would make.
Words filesWritten(const std::string& path, const WriteOptions& options);

}  // namespace gput::io
