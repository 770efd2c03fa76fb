// A GPU's fast path for 3-D filters with TAPS (3, 5 or 11) uniform weights on each axis. It reads
// each plane once: a work group marches a 2-D patch along z, with the unfinished sums in registers,
// and filters each finished plane along y and x in local memory.

#define OUTPUT_WIDTH (PITCH - (TAPS - 1))
#define OUTPUT_ROWS (PATCH / PITCH - (TAPS - 1))

// A work item's cells lie below each other, so that they share most of their taps along y.
#define FOR_EACH_CELL(cell) UNROLLED for (int cell = 0; cell < CELLS; ++cell)

#include "kernels/convolve/march.h"

typedef struct {
  WORK z[TAPS], y[TAPS], x[TAPS];
} Weights;

typedef struct {
  int from;  // in a plane of the input
  int to;    // in a plane of the output, or -1
} Cell;

INLINE Cell cellAt(int left, int top, int index, MarchShape shape, int boundary) {
  const int width = shape.size[2], outputWidth = shape.outputSize[2];
  const int x = left + index % PITCH, y = top + index / PITCH;
  const int sourceY = sourceOf(y + shape.first[1], shape.size[1], boundary);
  const int sourceX = sourceOf(x + shape.first[2], shape.size[2], boundary);
  const bool isOutput =
      x < min(left + OUTPUT_WIDTH, outputWidth) && y < min(top + OUTPUT_ROWS, shape.outputSize[1]);
  const Cell cell = {sourceY * width + sourceX, isOutput ? y * outputWidth + x : -1};
  return cell;
}

// Adds one plane to the sums that it belongs to, and returns the one that it completes.
INLINE WORK advance(WORK sums[TAPS], WORK value, const Weights* weights) {
  UNROLLED for (int tap = TAPS - 1; tap >= 0; --tap) {
    sums[tap] = fma(weights->z[tap], value, tap > 0 ? sums[tap - 1] : -0.0f);
  }
  return sums[TAPS - 1];
}

// Work groups are numbered by patch, then by run of `depth` planes, then by volume of a series.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void convolveMarching(
    global const IN* restrict in, global IN* restrict out, global int* flag, int depth, int runs,
    int boundary, MarchShape shape, Weights weights) {
  // Cells in the halo, which have no output, read past the end of the patch.
  local WORK afterZ[PATCH + (TAPS - 1) * PITCH], afterY[PATCH + TAPS - 1];
  const int area = shape.size[2] * shape.size[1];
  const int outputArea = shape.outputSize[2] * shape.outputSize[1];
  const int across = (shape.outputSize[2] - 1) / OUTPUT_WIDTH + 1;
  const int patches = across * ((shape.outputSize[1] - 1) / OUTPUT_ROWS + 1);
  const int patch = (int)get_group_id(0) % patches, run = (int)get_group_id(0) / patches;
  const int volume = run / runs, begin = run % runs * depth;
  const int planes = min(depth, shape.outputSize[0] - begin);
  if (planes <= 0) return;

  const int member = get_local_id(0);
  const int firstCell = member / PITCH * CELLS * PITCH + member % PITCH;
  Cell cells[CELLS];
  WORK sums[CELLS][TAPS] = {{0}};
  FOR_EACH_CELL(cell) {
    cells[cell] = cellAt(patch % across * OUTPUT_WIDTH, patch / across * OUTPUT_ROWS,
                         firstCell + cell * PITCH, shape, boundary);
  }

  // Samples are converted only when they are used, so that nothing waits for them before.
  IN next[CELLS];
  int z = begin + shape.first[0];
#define FETCH_NEXT_PLANE()                                                  \
  {                                                                         \
    const int source = sourceOf(z++, shape.size[0], boundary);              \
    global const IN* plane = in + (volume * shape.size[0] + source) * area; \
    FOR_EACH_CELL(cell) next[cell] = plane[cells[cell].from];               \
  }
#define ADVANCE(cell) advance(sums[cell], (WORK)next[cell], &weights)
  FETCH_NEXT_PLANE();
  for (int tap = 1; tap < TAPS; ++tap) {
    FOR_EACH_CELL(cell) ADVANCE(cell);
    FETCH_NEXT_PLANE();
  }

  // It becomes NaN with the first result that is not finite.
  WORK probe = 0;
  out += (volume * shape.outputSize[0] + begin) * outputArea;
  for (int plane = 0; plane < planes; ++plane, out += outputArea) {
    FOR_EACH_CELL(cell) {
      const WORK sum = ADVANCE(cell);
      afterZ[firstCell + cell * PITCH] = sum;
    }
    // The next plane arrives while this one is finished.
    if (plane + 1 < planes) FETCH_NEXT_PLANE();
    barrier(CLK_LOCAL_MEM_FENCE);

    WORK sum[CELLS];
    FOR_EACH_CELL(cell) {
      sum[cell] = -0.0f;
      UNROLLED for (int tap = 0; tap < TAPS; ++tap) {
        sum[cell] = fma(weights.y[tap], afterZ[firstCell + cell * PITCH + tap * PITCH], sum[cell]);
      }
    }
    FOR_EACH_CELL(cell) { afterY[firstCell + cell * PITCH] = sum[cell]; }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_CELL(cell) {
      if (cells[cell].to < 0) continue;
      WORK result = -0.0f;
      UNROLLED for (int tap = 0; tap < TAPS; ++tap) {
        result = fma(weights.x[tap], afterY[firstCell + cell * PITCH + tap], result);
      }
      storeRounded(result, out, IN_TYPE, cells[cell].to, 1);
      if (IN_FLOATING) probe = fma(result, 0, probe);
    }
  }
  if (probe != 0) *flag = 1;
}
