#pragma once

#include <vector>

#include "array/box.h"
#include "base/mapped_file.h"
#include "engine/node.h"

namespace gput::engine {

// One part of a requested box that may wrap around the ends of the array.
struct Piece {
  // Lies inside the array.
  Box box;

  // The request, shifted by whole array sizes so that it contains `box`.
  Box frame;
};

// Splits a request where it wraps around the array `whole`.
std::vector<Piece> piecesOf(const Box& request, const Box& whole);

// Copies `box` from one buffer to another. Each holds a box that contains it.
void copyBox(gpu::Device& device, const Box& box, int64_t sampleBytes, const Tile& from,
             const Tile& to);

// Copies a piece from a file into `to`, which holds the piece's frame. The file holds the box
// `stored` from byte `start` on.
void readBox(const MappedFile& file, int64_t start, const Box& stored, const Piece& piece,
             int64_t sampleBytes, std::byte* to);

}  // namespace gput::engine
