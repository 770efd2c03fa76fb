#pragma once

#include <deque>

#include "base/host_limits.h"
#include "base/host_memory.h"
#include "base/ordered_tasks.h"
#include "base/pool.h"
#include "io/formats/zarr/pyramid.h"
#include "io/formats/zarr/shard_files.h"

namespace gput::io::zarr {

// Takes the chunks of one level, and makes the levels up to the pyramid's depth from them. On the
// thread pool, each chunk is compressed and is downsampled into its parent, the chunk of the next
// level that covers it. A parent is treated likewise once all its children are done.
class LevelWriter {
 public:
  // `files` has an entry for each level. `base` itself is written only if it is the finest.
  LevelWriter(const Pyramid& pyramid, std::vector<ShardFiles>& files, size_t base, Shrinking way,
              const BloscSettings& settings);

  // As in StoreEncoder.
  void write(const Box& box, ConstBytes samples);
  void flush();

 private:
  struct Chunk {
    size_t level = 0;
    Box box;                             // without padding
    std::shared_ptr<std::byte> samples;  // with it
    int64_t missingChildren = 0;
  };
  struct Encoded {
    size_t level;
    Box box;
    std::vector<std::byte> bytes;
    int64_t parent;  // its number in the next level
  };

  Chunk allocate(size_t level, int64_t number);

  // Returns the part of the next level that a chunk makes.
  [[nodiscard]] Box coarsened(const Chunk& chunk) const;
  int64_t beginParentOf(const Chunk& chunk);
  void submitReady();
  void takeOldest();
  [[nodiscard]] std::vector<std::byte> encode(const Chunk& chunk) const;
  void shrinkInto(const Chunk& parent, const Chunk& chunk) const;

  const Pyramid& pyramid_;
  std::vector<ShardFiles>& files_;
  size_t base_, last_;
  SampleType type_;
  Shrinking way_;
  BloscSettings settings_;
  Pool<std::byte> buffers_{allocateHost};
  std::map<std::pair<size_t, int64_t>, Chunk> parents_;  // by level and number
  std::deque<Chunk> ready_;

  // Declared last, so that running tasks end before the other members are destroyed.
  OrderedTasks<Encoded> tasks_{2 * static_cast<size_t>(usableCpus()) + 2};
};

}  // namespace gput::io::zarr
