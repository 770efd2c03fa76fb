// Finds the label at a point of a plane, so that borders are smooth curves and not the voxels'
// steps. At a voxel's centre the result is always that voxel's label. Positions are in 256ths of a
// voxel, from the centre of the nearest one.
//
// - Where the voxels are about square in the plane, those nearby vote with bell-shaped weights.
// - Where they are long, as across thick slices, each step between two slices becomes a slope, as
//   in morphological antialiasing.

typedef struct {
  global const void* samples;
  int bytes;

  // For the plane's fine axis, its coarse axis and the axis across it.
  int nearest[3], away[3], size[3], stride[3];
} Neighbourhood;

// The offset of the sample that lies i, j and k voxels from the nearest.
INLINE int offsetNear(const Neighbourhood* near, int i, int j, int k) {
  const int by[3] = {i, j, k};
  int offset = 0;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    offset +=
        min(max(near->nearest[axis] + by[axis], 0), near->size[axis] - 1) * near->stride[axis];
  }
  return offset;
}

INLINE ulong labelAt(const Neighbourhood* near, int offset) {
  switch (near->bytes) {
    case 1: return ((global const uchar*)near->samples)[offset];
    case 2: return ((global const ushort*)near->samples)[offset];
    case 4: return ((global const uint*)near->samples)[offset];
    default: return ((global const ulong*)near->samples)[offset];
  }
}

// A bell with a standard deviation of 0.69 voxels, so that a line one voxel wide still wins.
INLINE int bellAt(int distance) {
  const int base = max(0, 640 * 640 - distance * distance) / 400;
  const int square = base * base >> 10;
  return (square * square >> 10) * base >> 11;
}

// True if the voxels next to the nearest share its label, which then wins any vote.
INLINE bool isAmidOneLabel(const Neighbourhood* near, int across) {
  const ulong own = labelAt(near, offsetNear(near, 0, 0, 0));
  bool isSame = true;
  ROLLED for (int k = 0; k <= (across != 0); ++k) {
    UNROLLED for (int tap = 0; tap < 9; ++tap) {
      isSame &= labelAt(near, offsetNear(near, tap % 3 - 1, tap / 3 - 1, k * across)) == own;
    }
  }
  return isSame;
}

// A voxel with few neighbours of its own label, as at a tip, would be outvoted at its own centre.
// So it gets extra weight, which falls to 0 at a distance of one voxel. `index` is its place in
// `patch`, and (x, y) the point's distance from it.
INLINE int extraWeight(const ulong patch[25], int index, int x, int y) {
  const int closeness = (65536 - x * x - y * y) >> 8;
  if (closeness <= 0) return 0;
  int share = 0;
  UNROLLED for (int tap = 0; tap < 9; ++tap) {
    const int i = tap % 3 - 1, j = tap / 3 - 1;
    share += patch[index + i + 5 * j] == patch[index] ? bellAt(256 * i) * bellAt(256 * j) : 0;
  }
  const int whole = bellAt(0) + 2 * bellAt(256) + 2 * bellAt(512);
  const int lacking = max(0, whole * whole / 16 * 9 - share);
  return (3 * lacking * closeness >> 8) * closeness >> 8;
}

// The offset of a sample that has the label with the most weight round the point. In a tie the
// nearest wins, or else the first. Across a tilted plane, two layers of voxels share the weight.
COLD int labelByVote(const Neighbourhood* near, int across) {
  ulong labels[51];
  int votes[51], offsets[51];
  int count = 1;
  offsets[0] = offsetNear(near, 0, 0, 0);
  labels[0] = labelAt(near, offsets[0]);
  votes[0] = 0;
  const int beyond = across * near->away[2] >> 1;
  int ofColumn[5];
  UNROLLED for (int i = 0; i < 5; ++i) ofColumn[i] = bellAt(256 * (i - 2) - near->away[0]);
  ROLLED for (int k = 0; k <= (across != 0); ++k) {
    ulong patch[25];
    ROLLED for (int tap = 0; tap < 25; ++tap) {
      patch[tap] = labelAt(near, offsetNear(near, tap % 5 - 2, tap / 5 - 2, k * across));
    }
    ROLLED for (int j = -2; j <= 2; ++j) {
      const int y = 256 * j - near->away[1], ofRow = bellAt(y);
      ROLLED for (int i = -2; i <= 2; ++i) {
        const int x = 256 * i - near->away[0], tap = 12 + i + 5 * j;
        labels[count] = patch[tap];
        int found = 0;
        while (labels[found] != patch[tap]) ++found;
        if (found == count) {
          offsets[count] = offsetNear(near, i, j, k * across);
          votes[count++] = 0;
        }
        votes[found] += (k == 0 ? 128 - beyond : beyond) *
                        (ofRow * ofColumn[i + 2] + extraWeight(patch, tap, x, y));
      }
    }
  }
  int best = 0;
  ROLLED for (int i = 1; i < count; ++i) best = votes[i] > votes[best] ? i : best;
  return offsets[best];
}

// The point lies between two slices. Where their labels differ, it follows them along the fine axis
// to both ends of that difference. At each end the border meets the slice whose label stops there.
INLINE int labelBySlope(const Neighbourhood* near, int reach) {
  const int beyond = near->away[1] < 0 ? -1 : 1;
  const int own = offsetNear(near, 0, 0, 0), other = offsetNear(near, 0, beyond, 0);
  const ulong ownLabel = labelAt(near, own), otherLabel = labelAt(near, other);
  if (ownLabel == otherLabel) return own;

  // How far each end is, and the border's distance there from the nearest slice, in half slices.
  float distance[2];
  int height[2];
  ROLLED for (int end = 0; end < 2; ++end) {
    const int way = 2 * end - 1;
    int steps = 0;
    bool ownStops = false, otherStops = false;
    while (!ownStops && !otherStops && steps++ < reach) {
      ownStops = labelAt(near, offsetNear(near, way * steps, 0, 0)) != ownLabel;
      otherStops = labelAt(near, offsetNear(near, way * steps, beyond, 0)) != otherLabel;
    }
    distance[end] = 256 * steps - 128 - way * near->away[0];
    height[end] = 1 + otherStops - ownStops;
  }
  const float off = beyond * near->away[1] / 128.0f;
  const float along = distance[0] / (distance[0] + distance[1]);
  if (height[0] + height[1] > 1)
    return off <= height[0] + along * (height[1] - height[0]) ? own : other;

  // The end of an object is half an ellipse, also if its far side is out of reach.
  return off * off <= 4 * along * (1 - along) ? own : other;
}

// The offset of a sample that has the point's label. `isTilted` and `reach` are those of a Contour.
// `amid` remembers the last voxel that was amid one label, since the next pixel often lies in it
// too.
INLINE int offsetOfLabel(const Neighbourhood* near, bool isTilted, int reach, int* amid) {
  if (reach > 0) return labelBySlope(near, reach);
  const int own = offsetNear(near, 0, 0, 0);
  const int across = isTilted ? (near->away[2] > 0) - (near->away[2] < 0) : 0;
  if (own == *amid && !isTilted) return own;
  return isAmidOneLabel(near, across) ? *amid = own : labelByVote(near, across);
}
