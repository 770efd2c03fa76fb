#pragma once

#include <filesystem>
#include <memory>

#include "array/tiling.h"
#include "base/text.h"
#include "io/bytes.h"

// What a format implements to write a store: a folder of chunks, with a pyramid of coarser levels.
namespace gput::io {

// How a coarser level is made from a finer one. Labels take the commonest value.
enum class Shrinking { Mean, Mode };

struct StoreFolders {
  std::filesystem::path root;     // exists already; other processes may write to it too
  std::filesystem::path scratch;  // this process's own, on the same file system
};

// The grids of the finest level. Its axes are those of Adaptation::axisOrder, but for any last ones
// of size 1.
struct StoreLayout {
  Tiling chunks;

  // Boxes of chunks. No file has samples of two blocks, so processes may share them out.
  Tiling blocks;

  size_t spatialAxes;  // the number of them; they come first
};

// Failures throw Error, without the store's name.
class StoreEncoder {
 public:
  StoreEncoder() = default;
  StoreEncoder(const StoreEncoder&) = delete;
  StoreEncoder& operator=(const StoreEncoder&) = delete;
  virtual ~StoreEncoder() = default;

  [[nodiscard]] virtual StoreLayout layout() const = 0;

  // Takes a box of whole chunks. The chunks of each block must come in file order, and the files
  // are then the same however the boxes are cut, and whichever blocks are begun together.
  virtual void write(const Box& box, ConstBytes samples) = 0;

  // Call it when every block that was begun has all its chunks. Returns the paths, within the
  // store, of the files that are then complete.
  virtual Words flush() = 0;

  // Once all blocks are flushed, by any processes: adds the coarsest levels and the metadata.
  virtual void complete() = 0;
};

}  // namespace gput::io
