// The first pass of the exact separable distance transform, for `dist` and `morph`: distances along
// the last axis, the only one that needs the whole array. It works on the bit mask, to save memory,
// and envelope.cl can then add the other axes one plane at a time.

#include "kernels/segment/distance.h"

// No axis is as long, and no gap from here overflows.
#define NO_PLANE (1 << 30)

// Most CPUs have no clz for vectors. With no two set bits adjacent, rounding cannot carry.
INLINE V(int) exponentOf(V(int) bits) { return (AS(int, CONVERT(float, bits)) >> 23 & 255) - 127; }
INLINE V(int) lowestSet(V(int) bits) { return exponentOf(bits & AS(int, -AS(uint, bits))); }
INLINE V(int) highestSet(V(int) bits) {
  return bits < 0 ? SPLAT(int, 31) : exponentOf(bits & ~(bits >> 1));
}

kernel void makeLayers(global const ulong* mask, Columns box, global int* out) {
  const int vectors = VECTORS_IN(box.width), layers = (box.planes + LAYER - 1) / LAYER;
  const int planeSamples = box.width * box.rows;
  FOR_EACH_IN_ROWS(at, row, vector, vectors, box.volumes * box.rows * vectors) {
    const int volume = row / box.rows, y = row % box.rows;
    const int x = vector * LANES, count = box.width - x;
    const int word = (box.firstBit + x) / WORD_BITS, shift = (box.firstBit + x) % WORD_BITS;
    const bool straddles = shift + min(count, LANES) > WORD_BITS;
    global const ulong* from = mask + (volume * box.planes * box.rows + y) * box.words + word;
    const int start = volume * layers * LAYER_WORDS * planeSamples + y * box.width + x;
    V(int) nearest = -NO_PLANE;
    for (int layer = 0; layer < layers; ++layer) {
      V(int) bits = 0;
      for (int z = 0; z < min((int)LAYER, box.planes - layer * LAYER); ++z) {
        bits |= lanesOf(from[0] >> shift | (straddles ? from[1] << (WORD_BITS - shift) : 0)) << z;
        from += box.rows * box.words;
      }
      const int to = start + layer * LAYER_WORDS * planeSamples;
      STORE_AS(int, bits, out, to, count);
      STORE_AS(int, nearest, out, to + planeSamples, count);
      nearest = bits != 0 ? layer * LAYER + highestSet(bits) : nearest;
    }
    nearest = NO_PLANE + box.planes;
    for (int layer = layers - 1; layer >= 0; --layer) {
      const int to = start + layer * LAYER_WORDS * planeSamples;
      const V(int) bits = LOAD_AS(int, out, to, count);
      STORE_AS(int, nearest, out, to + 2 * planeSamples, count);
      nearest = bits != 0 ? layer * LAYER + lowestSet(bits) : nearest;
    }
  }
}

INLINE V(WORK) unlessFarther(V(WORK) square, WORK farthest) {
  return square > farthest ? SPLAT(WORK, INFINITY) : square;
}

kernel void squareGaps(global const int* layers, Gaps box, global WORK* out) {
  const int vectors = VECTORS_IN(box.planeSamples);
  FOR_EACH_IN_ROWS(at, row, vector, vectors, box.volumes * box.layers * vectors) {
    const int x = vector * LANES, count = box.planeSamples - x;
    const int from = row * LAYER_WORDS * box.planeSamples + x;
    const V(uint) bits = LOAD_AS(uint, layers, from, count);
    const V(int) before = LOAD_AS(int, layers, from + box.planeSamples, count);
    const V(int) after = LOAD_AS(int, layers, from + 2 * box.planeSamples, count);
    const int volume = row / box.layers;
    const int first = (box.firstPlane / LAYER + row % box.layers) * LAYER;
    const int end = min(first + LAYER, box.firstPlane + box.planes);
    for (int z = max(first, box.firstPlane); z < end; ++z) {
      const V(int) lower = AS(int, bits << (LAYER - 1 - (z - first)));
      const V(int) higher = AS(int, bits >> (z - first));
      const V(int) down = lower != 0 ? LAYER - 1 - highestSet(lower) : z - before;
      const V(int) up = higher != 0 ? lowestSet(higher) : after - z;
      const V(WORK) gap = CONVERT(WORK, LESSER(down, up));
      const V(WORK) square =
          gap < NO_PLANE ? (WORK)box.weight * (gap * gap) : SPLAT(WORK, INFINITY);
      const int to = (volume * box.planes + z - box.firstPlane) * box.planeSamples + x;
      storeOut(unlessFarther(square, box.farthest), out + to, count);
    }
  }
}
