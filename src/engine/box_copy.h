#pragma once

#include <vector>

#include "array/box.h"
#include "base/mapped_file.h"
#include "engine/node.h"

namespace gput::engine {

// A box inside an array, and where a request that may wrap round wants it.
struct Piece {
  Box box;

  // The request, moved by whole turns so that it holds `box`.
  Box frame;
};

std::vector<Piece> piecesOf(const Box& request, const Box& whole);

// Copies `box` from one buffer to another. Each holds a box that contains it.
void copyBox(gpu::Device& device, const Box& box, int64_t sampleBytes, const Tile& from,
             const Tile& to);

// Likewise from the box `stored`, which starts at byte `start` of a file, into memory that holds
// the piece's frame.
void readBox(const MappedFile& file, int64_t start, const Box& stored, const Piece& piece,
             int64_t sampleBytes, std::byte* to);

}  // namespace gput::engine
