// One step of a greedy deformable registration, by the square of the local correlation:
//
// 1. warpBlocks samples the moving image at each fixed voxel, and sums each block's moments.
// 2. correlationForces finds each block's gradient and curvature, over a window of 3x3x3 blocks.
// 3. The host smooths those with the usual convolution.
// 4. advanceField composes the field with their quotient, and diffuses it.
//
// The field has one node for each block of 2x2x2 voxels, so only the first two touch every voxel.
// An image is stored as [z][y][phase][x], so that a vector of nodes reads each phase in one load.
// Samples lie between 0 and 1, and NaN is missing. A launch has a work item for each node on a GPU,
// and for each row of nodes on a CPU.

// Returns from the kernel if the work item has no row.
#define FOR_EACH_NODE(x, y, z, nodes)                   \
  const int y = get_global_id(1), z = get_global_id(2); \
  if (y >= nodes.size[1]) return;                       \
  FOR_EACH_VECTOR(x, nodes.size[0])

INLINE int countOf(Nodes nodes) { return nodes.size[0] * nodes.size[1] * nodes.size[2]; }

// Where a row starts, in an array with `planes` values for each node. Past the ends, the edge
// repeats.
INLINE int rowAt(Nodes nodes, int y, int z, int planes) {
  return (clamp(z, 0, nodes.size[2] - 1) * nodes.size[1] + clamp(y, 0, nodes.size[1] - 1)) *
         planes * nodes.size[0];
}

// The values of the nodes before and after those at x.
INLINE V(float) loadBefore(global const float* row, int x) {
#if CPU
  return x > 0 ? LOAD(row + x - 1) : LOAD(row).s00123456789abcde;
#else
  return row[max(x - 1, 0)];
#endif
}

INLINE V(float) loadAfter(global const float* row, int x, Nodes nodes) {
#if CPU
  return x + LANES < nodes.size[0] ? LOAD(row + x + 1) : LOAD(row + x).s123456789abcdeff;
#else
  return row[min(x + 1, nodes.size[0] - 1)];
#endif
}

// Sorts an image's voxels by phase. A 2-D image fills both layers of each block. The outermost
// `rim` layers of voxels become missing.
kernel void splitPhases(global const float* in, Volume volume, int rim, Nodes nodes,
                        global float* out) {
  FOR_EACH_NODE(x, y, z, nodes) {
    ROLLED for (int phase = 0; phase < PHASES; ++phase) {
      const V(int) i = 2 * (x + laneNumbers()) + phase % 2;
      const int j = 2 * y + phase / 2 % 2, k = volume.size[2] > 1 ? 2 * z + phase / 4 : 0;
      const bool isRowInside =
          j >= rim && j < volume.size[1] - rim && k >= rim && k < volume.size[2] - rim;
      const V(int) isInside = (i >= rim) & (i < (isRowInside ? volume.size[0] - rim : 0));
      const V(float) value = gatherFloats(
          in, isInside ? i + (j * volume.stride[1] + k * volume.stride[2]) : SPLAT(int, 0));
      STORE(isInside ? value : SPLAT(float, QUIET_NAN),
            out + rowAt(nodes, y, z, PHASES) + phase * nodes.size[0] + x);
    }
  }
}

// Interpolates one component of the field at each phase, a quarter of a node from its centre.
INLINE void atPhases(global const float* field, Nodes nodes, int x, int y, int z,
                     V(float) phases[PHASES]) {
#define TOWARD(own, other) MIXED(own, other, SPLAT(float, 0.25f))
  V(float) planes[3][4];
  UNROLLED for (int k = 0; k < 3; ++k) {
    V(float) rows[3][2];
    UNROLLED for (int j = 0; j < 3; ++j) {
      global const float* const row = field + rowAt(nodes, y + j - 1, z + k - 1, 1);
      const V(float) own = LOAD(row + x);
      rows[j][0] = TOWARD(own, loadBefore(row, x));
      rows[j][1] = TOWARD(own, loadAfter(row, x, nodes));
    }
    UNROLLED for (int p = 0; p < 4; ++p) planes[k][p] =
        TOWARD(rows[1][p % 2], rows[p / 2 * 2][p % 2]);
  }
  UNROLLED for (int p = 0; p < PHASES; ++p) {
    phases[p] = TOWARD(planes[1][p % 4], planes[p / 4 * 2][p % 4]);
  }
}

// `toMoving` maps a place in the field's unit, counted from the first node, to the moving image.
kernel void warpBlocks(global const float* moving, Volume volume, int rim, Affine toMoving,
                       Nodes nodes, global const float* field, global const float* fixed,
                       global float* warped, global float* moments) {
  FOR_EACH_NODE(x, y, z, nodes) {
    V(float) moves[3][PHASES], sums[MOMENTS];
    ROLLED_ON_CPU for (int axis = 0; axis < 3; ++axis) {
      atPhases(field + axis * countOf(nodes), nodes, x, y, z, moves[axis]);
    }
    UNROLLED for (int k = 0; k < MOMENTS; ++k) sums[k] = 0;
    const V(float) across = CONVERT(float, x + laneNumbers());
    ROLLED_ON_CPU for (int phase = 0; phase < PHASES; ++phase) {
#define PLACE(node, axis) \
  ((node + ((phase >> axis & 1) ? 0.25f : -0.25f)) * nodes.step[axis] + moves[axis][phase])
      const Point place = {PLACE(across, 0), PLACE((float)y, 1), PLACE((float)z, 2)};
      const Point at = mapped(&toMoving, place);
      const int i = rowAt(nodes, y, z, PHASES) + phase * nodes.size[0] + x;
      const V(float) sample = isWithin(at, volume, 0.5f - rim)
                                  ? interpolate(moving, volume, at).value
                                  : SPLAT(float, QUIET_NAN);
      STORE(sample, warped + i);
      const V(float) own = LOAD(fixed + i);
      const V(int) counts = IS_FINITE(own + sample);
      const V(float) f = counts ? own : SPLAT(float, 0), m = counts ? sample : SPLAT(float, 0);
      sums[COUNT] += counts ? SPLAT(float, 1) : SPLAT(float, 0);
      sums[OF_F] += f;
      sums[OF_M] += m;
      sums[OF_FF] = fma(f, f, sums[OF_FF]);
      sums[OF_MM] = fma(m, m, sums[OF_MM]);
      sums[OF_FM] = fma(f, m, sums[OF_FM]);
    }
    UNROLLED for (int k = 0; k < MOMENTS; ++k) {
      STORE(sums[k], moments + rowAt(nodes, y, z, MOMENTS) + k * nodes.size[0] + x);
    }
  }
}

// One moment of the blocks round a node, with weights of 1, 2 and 1 on each axis.
INLINE V(float) windowSum(global const float* moment, Nodes nodes, int x, int y, int z) {
  V(float) sum = 0;
  UNROLLED for (int tap = 0; tap < 9; ++tap) {
    global const float* const row =
        moment + rowAt(nodes, y + tap % 3 - 1, z + tap / 3 - 1, MOMENTS);
    const V(float) inRow =
        fma(SPLAT(float, 2), LOAD(row + x), loadBefore(row, x) + loadAfter(row, x, nodes));
    sum = fma(SPLAT(float, (1 + tap % 3 % 2) * (1 + tap / 3 % 2)), inRow, sum);
  }
  return sum;
}

// The central difference at a phase, which is the gradient for each node of distance.
INLINE V(float)
    differenceAt(global const float* image, Nodes nodes, int x, int y, int z, int phase, int axis) {
  const int way = (phase >> axis & 1) ? 1 : -1;
  image += (phase ^ 1 << axis) * nodes.size[0];
  global const float* const row = image + rowAt(nodes, y, z, PHASES);
  const V(float) outer =
      axis == 0
          ? (way > 0 ? loadAfter(row, x, nodes) : loadBefore(row, x))
          : LOAD(image + rowAt(nodes, y + way * (axis == 1), z + way * (axis == 2), PHASES) + x);
  return way > 0 ? outer - LOAD(row + x) : LOAD(row + x) - outer;
}

// Writes four arrays: the force along each axis, and the curvature. Both images are standardised in
// each window, and both their gradients are used, which converges faster than either. With
// `isCautious`, a poor correlation also shortens the step.
kernel void correlationForces(Nodes nodes, global const float* fixed, global const float* warped,
                              global const float* moments, float leastVariance, int isCautious,
                              global float* forces) {
  FOR_EACH_NODE(x, y, z, nodes) {
    V(float) sums[MOMENTS];
    ROLLED_ON_CPU for (int k = 0; k < MOMENTS; ++k) {
      sums[k] = windowSum(moments + k * nodes.size[0], nodes, x, y, z);
    }
    const V(float) share = 1 / GREATER(sums[COUNT], SPLAT(float, 1));
    const V(float) meanF = sums[OF_F] * share, meanM = sums[OF_M] * share;
    const V(float) scaleF = 1 / sqrt(fma(sums[OF_FF], share, leastVariance - meanF * meanF));
    const V(float) scaleM = 1 / sqrt(fma(sums[OF_MM], share, leastVariance - meanM * meanM));
    const V(float) r = fma(sums[OF_FM], share, -meanF * meanM) * scaleF * scaleM;
    const V(float) gainF = r * scaleF, gainM = r * scaleM;
    V(float) totals[4] = {0, 0, 0, 0};
    UNROLLED for (int phase = 0; phase < PHASES; ++phase) {
      const int i = rowAt(nodes, y, z, PHASES) + phase * nodes.size[0] + x;
      const V(float) f = (LOAD(fixed + i) - meanF) * scaleF,
                     m = (LOAD(warped + i) - meanM) * scaleM;
      const V(float) errorF = fma(-r, m, f), errorM = fma(-r, f, m);
      UNROLLED for (int axis = 0; axis < 3; ++axis) {
        const V(float) slopeF = gainF * differenceAt(fixed, nodes, x, y, z, phase, axis);
        const V(float) slopeM = gainM * differenceAt(warped, nodes, x, y, z, phase, axis);
        const V(float) force = fma(errorF, slopeM, -errorM * slopeF);
        const V(int) counts = force == force;
        totals[axis] = counts ? totals[axis] + force : totals[axis];
        totals[3] = counts ? fma(slopeF, slopeF, fma(slopeM, slopeM, totals[3])) : totals[3];
      }
    }
    const V(float) sure = isCautious ? r * r : SPLAT(float, 1);
    UNROLLED for (int k = 0; k < 4; ++k) {
      STORE(k < 3 ? totals[k] * sure : totals[k],
            forces + k * countOf(nodes) + rowAt(nodes, y, z, 1) + x);
    }
  }
}

INLINE Point crossOf(Point a, Point b) {
  const Point product = {fma(a.y, b.z, -a.z * b.y), fma(a.z, b.x, -a.x * b.z),
                         fma(a.x, b.y, -a.y * b.x)};
  return product;
}

INLINE V(float) dotOf(Point a, Point b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }

// The least Jacobian determinant at a node, of the eight cells that meet there. rises[c][a][s] is
// the rise of component c along axis a, on side s of the node.
INLINE V(float) leastJacobian(V(float) rises[3][3][2], Nodes nodes) {
  Point edges[3][2];
  UNROLLED for (int k = 0; k < 6; ++k) {
    const int axis = k / 2, side = k % 2;
    const Point edge = {rises[0][axis][side] + (axis == 0) * nodes.step[0],
                        rises[1][axis][side] + (axis == 1) * nodes.step[1],
                        rises[2][axis][side] + (axis == 2) * nodes.step[2]};
    edges[axis][side] = edge;
  }
  V(float) least = INFINITY;
  UNROLLED for (int k = 0; k < 8; ++k) {
    const V(float) volume = dotOf(edges[0][k % 2], crossOf(edges[1][k / 2 % 2], edges[2][k / 4]));
    least = LESSER(volume, least);
  }
  return least * (1 / (nodes.step[0] * nodes.step[1] * nodes.step[2]));
}

// Below SQUEEZED, a node takes a shorter step and is smoothed more. At CRUSHED it is only smoothed.
// Below FOLDING it sets the flag.
#define SQUEEZED 0.35f
#define CRUSHED 0.15f
#define FOLDING 0.08f

// In nodes. The composition is of first order, so a step must stay well within the next node.
#define LONGEST_STEP 0.4f

kernel void advanceField(Nodes nodes, global const float* field, global const float* forces,
                         Stride stride, global float* out, global int* folds) {
  FOR_EACH_NODE(x, y, z, nodes) {
    const int i = rowAt(nodes, y, z, 1) + x, count = countOf(nodes);
    V(float) own[3], rises[3][3][2];
    UNROLLED for (int c = 0; c < 3; ++c) {
      global const float* const plane = field + c * count;
      own[c] = LOAD(plane + i);
      rises[c][0][0] = own[c] - loadBefore(plane + i - x, x);
      rises[c][0][1] = loadAfter(plane + i - x, x, nodes) - own[c];
      rises[c][1][0] = own[c] - LOAD(plane + rowAt(nodes, y - 1, z, 1) + x);
      rises[c][1][1] = LOAD(plane + rowAt(nodes, y + 1, z, 1) + x) - own[c];
      rises[c][2][0] = own[c] - LOAD(plane + rowAt(nodes, y, z - 1, 1) + x);
      rises[c][2][1] = LOAD(plane + rowAt(nodes, y, z + 1, 1) + x) - own[c];
    }
    const V(float) jacobian = leastJacobian(rises, nodes);
    if (ANY(jacobian < FOLDING)) atomic_or(folds, 1);
    const V(float) freedom = clamped((jacobian - CRUSHED) * (1 / (SQUEEZED - CRUSHED)), 0, 1);

    const V(float) gain = stride.gain / (LOAD(forces + 3 * count + i) + stride.damping);
    const Point wanted = {gain * LOAD(forces + i), gain * LOAD(forces + count + i),
                          gain * LOAD(forces + 2 * count + i)};
    const V(float) taken =
        freedom / sqrt(dotOf(wanted, wanted) * (1 / (LONGEST_STEP * LONGEST_STEP)) + 1);
    const V(float) step[3] = {taken * wanted.x, taken * wanted.y, taken * wanted.z};
    const V(float) diffusion = MIXED(SPLAT(float, 0.125f), SPLAT(float, stride.diffusion), freedom);
    UNROLLED for (int c = 0; c < 3; ++c) {
      V(float) moved = fma(step[c], SPLAT(float, nodes.step[c]), own[c]);
      UNROLLED for (int axis = 0; axis < 3; ++axis) {
        moved = fma(0.5f * step[axis], rises[c][axis][1] + rises[c][axis][0], moved);
        moved = fma(diffusion, rises[c][axis][1] - rises[c][axis][0], moved);
      }
      STORE(moved, out + c * count + i);
    }
  }
}
