#pragma once

#include <map>

#include "io/file/descriptor.h"
#include "io/formats/zarr/array_metadata.h"
#include "io/store.h"

namespace gput::io::zarr {

// Puts the encoded chunks of one array into its files: shards, or else one file for each chunk. A
// file grows in the scratch folder and moves to the store when it is complete, so two processes
// that write the same file do no harm. Failures throw Error.
class ShardFiles {
 public:
  // `name` is the array's folder in the store.
  ShardFiles(StoreFolders folders, std::string name, ArrayMetadata array);

  // Takes each chunk once, with no bytes for one that is not stored. A shard has them in this
  // order.
  void add(const Box& chunk, ConstBytes encoded);

  [[nodiscard]] const ArrayMetadata& array() const { return array_; }
  [[nodiscard]] const Words& finished() const { return finished_; }

 private:
  struct Shard {
    int64_t missing = 0;  // chunks
    ShardIndex index;
    int64_t size = 0;
    std::filesystem::path scratch;  // empty until it has a byte
    Descriptor file;
  };

  void append(Shard& shard, ConstBytes bytes);

  StoreFolders folders_;
  std::string name_;
  ArrayMetadata array_;
  std::map<std::string, Shard> unfinished_;  // by key
  Words finished_;                           // paths within the store
  int64_t begun_ = 0;
  int opened_ = 0;
};

// Writes a small file of a store in the same way.
void writeStoreFile(const StoreFolders& folders, const std::filesystem::path& relative,
                    std::string_view text);

}  // namespace gput::io::zarr
