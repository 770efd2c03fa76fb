#pragma once

#include "array/header.h"
#include "base/text.h"
#include "io/formats/zarr/codecs.h"
#include "io/formats/zarr/node.h"
#include "io/formats/zarr/sample_format.h"
#include "io/formats/zarr/shard_index.h"

namespace gput::io::zarr {

// How a Zarr array is stored. Axes are in gput's order, which is Zarr's reversed.
struct ArrayMetadata {
  // Throws Error for anything that gput cannot read, or that is past its limits.
  explicit ArrayMetadata(const StoreNode& array);

  // Returns the path, within the array's folder, of the file that holds this sample.
  [[nodiscard]] std::string keyOf(const std::vector<int64_t>& index) const;

  Header header;    // only the type and the sizes
  Words axisNames;  // empty, or one for each axis
  SampleFormat format;
  std::vector<std::byte> fill;  // the value of a chunk that is not stored

  std::vector<int64_t> fileSizes;  // what one file holds: a shard, or else a chunk
  std::string keyPrefix;
  char separator = '.';
  std::vector<Sharding> shardings;  // from the outermost in; empty if a file is a chunk

  std::vector<int64_t> chunkSizes;
  std::vector<size_t> axisOrder;  // within a chunk, the fastest first
  bool holdsDifferences = false;  // numcodecs' delta filter
  std::vector<ByteCodec> codecs;  // in the order in which they were applied
  std::string encoding = "raw";   // the name of the compressor

 private:
  void parseVersion2(const Json& metadata);
  void parseVersion3(const Json& metadata);
  void parseCodecs(const Json::array_t& list);
  void transpose(const Json& order);
  void addSharding(const Json& settings);
  void addFilter(const std::string& name, const Json& settings);
  void setSeparator(const std::string& text);
  void setFileSizes(const std::vector<int64_t>& shape);
  void checkLimits() const;
};

}  // namespace gput::io::zarr
