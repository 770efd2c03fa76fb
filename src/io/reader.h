#pragma once

#include "io/chunk_reader.h"
#include "io/formats/table.h"

namespace gput::io {

// Reads the samples of one array, from any one thread at a time. Errors name the file.
class Reader {
 public:
  // `name` is for messages, and `memory` is the bytes that decoding ahead may take.
  Reader(ParsedFile file, std::string name, int64_t memory = 0);

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const Header& header() const { return description_.header; }
  [[nodiscard]] const Words& dataFiles() const { return samples_.dataFiles; }

  // Null unless the samples lie in one regular file just as they do in memory.
  [[nodiscard]] std::shared_ptr<MappedFile> mappable() const { return samples_.mapped; }

  // Null unless any box can be decoded by itself. Its errors do not name the file.
  [[nodiscard]] std::shared_ptr<ChunkReader> chunks() const { return chunks_; }

  // For reading as a stream, which every file allows: fills the buffer with the next whole samples.
  void read(Bytes samples);

  // Reads the rest of the stream, verifies its checksums and warns of surplus data.
  void finish();

 private:
  [[nodiscard]] SampleStream& stream() const { return chunks_ ? *chunks_ : *samples_.stream; }

  Samples samples_;
  Description description_;
  std::shared_ptr<ChunkReader> chunks_;
  std::string name_;
  int64_t unreadBytes_;
};

// Opens a file or folder in the first format of `table` that recognizes it, and refuses one that is
// too short for its header. "-" is standard input, and FILE#N is one image of a file.
std::unique_ptr<Reader> openReader(const std::string& path, const ReadOptions& options = {},
                                   std::span<const Format> table = formats());

// Reads only the header, so detached data need not exist.
Description describeFile(const std::string& path, const ReadOptions& options = {});

// Describes an array that is in no file, as a raw NRRD.
Description describeArray(const Header& header);

// Returns the header with its axes in the order of the stored samples, which differs for a
// Fortran-order array or a turned picture.
Header storedHeader(const Description& description);

// Returns the paths of a file's detached data, or nothing if its header cannot be read.
Words dataFilesOf(const std::string& path);

// True for a file in a format that gput does not write, and so could not restore.
bool hasReadOnlyFormat(const std::string& path);

// Returns the folder, if the path names a store or a part of one.
std::optional<std::string> findStore(const std::string& path);

// Returns the path as messages show it: "standard input" for "-".
std::string inputName(const std::string& path);

}  // namespace gput::io
