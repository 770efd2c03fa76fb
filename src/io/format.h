#pragma once

#include <algorithm>
#include <functional>

#include "array/chunked_file.h"
#include "array/description.h"
#include "base/text.h"
#include "io/codec/encoders.h"
#include "io/file/input_file.h"
#include "io/store.h"

// What a file format implements. formats/table.cpp lists the formats.
namespace gput::io {

// A file, pipe or folder that is to be read.
struct Location {
  std::string path;                 // "-" is standard input
  std::shared_ptr<InputFile> file;  // open and unread; null for a folder
  ReadOptions options;
};

// Samples that are read once, in file order and in the host's byte order.
class SampleStream {
 public:
  virtual ~SampleStream() = default;

  // Fills the buffer with the next whole samples.
  virtual void read(Bytes samples) = 0;

  // Called after the last sample, to verify checksums and warn of surplus data.
  virtual void finish() {}
};

// The ways to get a file's samples. A format gives either `stream` or `chunked`, and `mapped` too
// if the samples lie in one regular file just as they do in memory.
struct Samples {
  std::shared_ptr<SampleStream> stream;
  std::shared_ptr<ChunkedFile> chunked;
  std::shared_ptr<MappedFile> mapped;
  Words dataFiles;  // the paths of any other files that hold samples
};

// A file whose header has been read.
struct ParsedFile {
  // A format leaves `format` and `fields` empty, and `text` too unless it has a NRRD header.
  Description description;

  // Called at most once. It refuses a file that is too short, and prints any warnings.
  std::function<Samples()> openSamples;
};

// The files that one array is written to.
struct Destination {
  std::string path;  // "-" is standard output
  std::shared_ptr<OutputFile> file;
  std::vector<std::shared_ptr<OutputFile>> sideFiles;  // such as the data file of a .nhdr

  OutputFile& addSideFile(const std::string& name) {
    return *sideFiles.emplace_back(std::make_shared<OutputFile>(name));
  }
};

// What must be done to an array before a format can store it, in the order of the steps. Encoders
// never reorder or recolour samples themselves: the job adds the operations.
struct Adaptation {
  bool convertsToRgb = false;  // from another colour model, such as CMYK
  bool appliesPalette = false;
  bool appliesLut = false;
  std::optional<size_t> spareAxis;  // an axis of size 1 that is left out of the file's header
  bool movesColoursFirst = false;   // from the last axis

  // Why the format cannot hold an array of this shape, and what to do. Empty if it can.
  std::string refusal;

  // The sample types that it holds, or empty for all. Other types are narrowed or quantized.
  std::vector<SampleType> types;

  // Brings vectors or tensors into the format's order of components and frame.
  std::optional<ComponentMap> components;

  // Axes to flip, since the format cannot say that they run backward.
  std::vector<size_t> flips;

  // The array's axes in file order, or empty for their own order. The encoder gets the samples in
  // this order, but the header from before the permutation.
  std::vector<size_t> axisOrder;

  // True if those move voxels along the axes of space. The job then sets kReorderedKey.
  bool reordersSpace = false;

  [[nodiscard]] bool holds(SampleType type) const {
    return refusal.empty() && (types.empty() || std::ranges::count(types, type) > 0);
  }

  // True if `axisOrder` changes the order of the samples.
  [[nodiscard]] bool reorders(const Header& header) const;
};

// A command-line option with one value, which says how a format is written.
struct FormatOption {
  std::string names;  // as "-e,--encoding"
  std::string value;  // the placeholder that help shows
  std::string help;
  void (*parse)(const std::string& word, WriteOptions& options);  // throws UsageError
  Words choices;                                                  // for shell completion
};

// One file format. Its errors need not name the file: Reader and Writer add that.
struct Format {
  std::string name;
  Words suffixes;
  bool isPicture = false;           // a file is one picture: WxH, or CxWxH with C from 2 to 4
  bool isText = false;              // it may be written to a terminal
  bool holdsPalette = false;        // it can store indices with their colour table
  bool holdsSeveralImages = false;  // `parse` picks the image of FILE#N

  // For reading. A format recognizes files by peeking at their start, or folders, or both.
  bool (*recognizes)(BufferedSource& input) = nullptr;
  bool (*recognizesFolder)(const std::string& path) = nullptr;
  // For a pair of files, as NIfTI's .img and .hdr: returns the header's path, given the data's.
  // For a store: returns its folder, given another name for that.
  std::optional<std::string> (*findHeader)(const std::string& dataPath) = nullptr;
  ParsedFile (*parse)(const Location& location) = nullptr;

  // For writing. `encode` writes the header, and returns the encoder that takes the samples.
  std::vector<FormatOption> options;
  std::vector<Encoding> encodings;  // those that it accepts, or empty for all
  Adaptation (*adapt)(const Header&, const Policies&) = [](const Header&, const Policies&) {
    return Adaptation();
  };
  std::unique_ptr<Encoder> (*encode)(Destination&, const Header&, const WriteOptions&) = nullptr;

  // In place of `encode`, for a format that is a folder. `checkReplaceable` throws Error if the
  // path holds anything that a new store would not replace in kind.
  std::unique_ptr<StoreEncoder> (*encodeStore)(const StoreFolders&, const Header&,
                                               Shrinking) = nullptr;
  void (*checkReplaceable)(const std::filesystem::path& target) = nullptr;

  // Returns notes for the user on what a file of this array loses.
  Words (*notes)(const Header& header) = [](const Header&) { return Words(); };

  // Where samples may lie in other files: the paths of those that it would read, or write.
  Words (*dataFilesRead)(const Location& location) = nullptr;
  Words (*dataFilesWritten)(const std::string& path, const WriteOptions& options) = nullptr;

  [[nodiscard]] bool isStore() const { return encodeStore != nullptr; }
  [[nodiscard]] bool isWritten() const { return encode != nullptr || isStore(); }
};

// Format::encode, for an encoder whose constructor does all the work.
template <class FormatEncoder>
std::unique_ptr<Encoder> makeEncoder(Destination& to, const Header& header,
                                     const WriteOptions& options) {
  return std::make_unique<FormatEncoder>(to, header, options);
}

}  // namespace gput::io
