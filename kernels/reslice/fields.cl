// What `reslice` does with displacement fields besides following them. A launch has a row of voxels
// for each y and z.

// The sum has its components first.
kernel void addFields(global const float* x1, global const float* y1, global const float* z1,
                      FieldTile tile1, global const float* x2, global const float* y2,
                      global const float* z2, FieldTile tile2, int width, int height, int depth,
                      global float* sum) {
  const Field first = {{x1, y1, z1}, tile1}, second = {{x2, y2, z2}, tile2};
  const int y = get_global_id(1), z = get_global_id(2);
  if (y >= height || z >= depth) return;
  FOR_EACH_VECTOR(x, width) {
    const int count = min(LANES, width - x);
    V(float) one[3], other[3];
    displacementsInRow(&first, x, y, z, count, one);
    displacementsInRow(&second, x, y, z, count, other);
    float lanes[3][LANES];
    UNROLLED for (int i = 0; i < 3; ++i) STORE(one[i] + other[i], lanes[i]);
    ROLLED_ON_CPU for (int i = 0; i < 3 * count; ++i) {
      sum[3 * (x + width * (y + height * z)) + i] = lanes[i % 3][i / 3];
    }
  }
}

// The Jacobian of the whole transform, by columns: central differences, and one-sided ones at the
// ends of the grid.
INLINE void findJacobian(const Field* field, const Turning* turning, V(int) x, int y, int z,
                         V(float) jacobian[3][3]) {
  const int* const stride = field->tile.stride;
  const V(int) at[3] = {x, SPLAT(int, y), SPLAT(int, z)};
  const V(int) own = x * stride[0] + (y * stride[1] + z * stride[2]);
  UNROLLED for (int i = 0; i < 9; ++i) jacobian[i / 3][i % 3] = turning->linear[i / 3][i % 3];
  ROLLED_ON_CPU for (int axis = 0; axis < 3; ++axis) {
    const V(int) last = SPLAT(int, turning->size[axis] - 1 + turning->after[axis]);
    const V(int) lower = GREATER(at[axis] - 1, SPLAT(int, -turning->before[axis]));
    const V(int) upper = LESSER(at[axis] + 1, last);
    const V(float) weight = upper - lower == 2 ? SPLAT(float, 0.5f) : SPLAT(float, 1);
    V(float) change[3], slope[3];
    ROLLED_ON_CPU for (int i = 0; i < 3; ++i) {
      global const float* const first = field->components[i] + field->tile.start[i];
      change[i] = weight * (gatherFloats(first, own + (upper - at[axis]) * stride[axis]) -
                            gatherFloats(first, own + (lower - at[axis]) * stride[axis]));
    }
    applyMatrix(&field->tile, change, slope);
    UNROLLED for (int i = 0; i < 9; ++i) {
      jacobian[i / 3][i % 3] += turning->toIndex[i / 3][axis] * slope[i % 3];
    }
  }
}

// Replaces a matrix by the rotation of its polar decomposition, with Newton's iteration. Scaled as
// here, that converges in a few steps however great the stretch. A matrix that is singular or not
// finite gives the identity.
INLINE void removeStretch(V(float) m[3][3]) {
  ROLLED for (int step = 0; step < 7; ++step) {
    V(float) cofactor[3][3], size = 0, cofactorSize = 0;
    UNROLLED for (int i = 0; i < 9; ++i) {
      const int c = i / 3, r = i % 3;
      cofactor[c][r] = m[(c + 1) % 3][(r + 1) % 3] * m[(c + 2) % 3][(r + 2) % 3] -
                       m[(c + 1) % 3][(r + 2) % 3] * m[(c + 2) % 3][(r + 1) % 3];
      size += m[c][r] * m[c][r];
      cofactorSize += cofactor[c][r] * cofactor[c][r];
    }
    const V(float) volume =
        m[0][0] * cofactor[0][0] + m[0][1] * cofactor[0][1] + m[0][2] * cofactor[0][2];
    const V(float) scale = sqrt(sqrt(cofactorSize / size) / GREATER(volume, -volume));
    const V(float) ofCofactor = 0.5f / (scale * volume);
    UNROLLED for (int i = 0; i < 9; ++i) {
      m[i / 3][i % 3] = 0.5f * scale * m[i / 3][i % 3] + ofCofactor * cofactor[i / 3][i % 3];
    }
  }
  const V(int) isRotation = IS_FINITE(m[0][0]);
  UNROLLED for (int i = 0; i < 9; ++i) {
    m[i / 3][i % 3] = isRotation ? m[i / 3][i % 3] : SPLAT(float, i % 4 == 0);
  }
}

// Which component of a symmetric tensor each entry of its matrix is.
constant int kSymmetric[9] = {0, 1, 2, 1, 3, 4, 2, 4, 5};

// Applies the inverse of a rotation, which is given by columns, to entries that are `step` apart.
INLINE void turnBack(const float turn[9], double* entries, int step) {
  const double x = entries[0], y = entries[step], z = entries[2 * step];
  UNROLLED for (int i = 0; i < 3; ++i) {
    entries[i * step] = turn[3 * i] * x + turn[3 * i + 1] * y + turn[3 * i + 2] * z;
  }
}

INLINE double sampleAt(global const void* in, int type, int at) {
  return type == DOUBLES ? ((global const double*)in)[at] : ((global const float*)in)[at];
}

// Turns one voxel's components. The background is no vector, and stays as it is.
COLD void turnVoxel(global const void* in, const Turning* turning, const float turn[9], int at,
                    global void* out) {
  const int count = turning->count, entryCount = count == 3 ? 3 : 9;
  double entries[9];
  bool isBackground = true;
  for (int i = 0; i < entryCount; ++i) {
    const int component = count == 6 ? kSymmetric[i] : i;
    entries[i] = sampleAt(in, turning->type, at + component * turning->componentStride);
    isBackground &= entries[i] == turning->background;
  }
  for (int i = 0; i < entryCount && !isBackground; i += 3) turnBack(turn, entries + i, 1);
  for (int i = 0; i < 3 && count > 3 && !isBackground; ++i) turnBack(turn, entries + i, 3);
  for (int i = 0; i < entryCount; ++i) {
    const int to = at + (count == 6 ? kSymmetric[i] : i) * turning->componentStride;
    const double value = entries[i] == entries[i] ? entries[i] : QUIET_NAN;
    if (turning->type == DOUBLES) {
      ((global double*)out)[to] = value;
    } else {
      ((global float*)out)[to] = value;
    }
  }
}

// Finite-strain reorientation (Alexander et al., 2001). The transform maps the output to the input,
// so each vector or tensor is turned by the inverse of its local rotation.
kernel void turnComponents(global const uchar* in, global const float* fieldX,
                           global const float* fieldY, global const float* fieldZ, FieldTile tile,
                           Turning turning, global uchar* out) {
  const Field field = {{fieldX, fieldY, fieldZ}, tile};
  const int y = get_global_id(1), z = get_global_id(2), width = turning.size[0];
  if (y >= turning.size[1] || z >= turning.size[2]) return;
  FOR_EACH_VECTOR(x, width) {
    V(float) jacobian[3][3];
    findJacobian(&field, &turning, LESSER(x + laneNumbers(), SPLAT(int, width - 1)), y, z,
                 jacobian);
    removeStretch(jacobian);
    float lanes[9][LANES];
    UNROLLED for (int i = 0; i < 9; ++i) STORE(jacobian[i / 3][i % 3], lanes[i]);
    ROLLED_ON_CPU for (int lane = 0; lane < min(LANES, width - x); ++lane) {
      float turn[9];
      UNROLLED for (int i = 0; i < 9; ++i) turn[i] = lanes[i][lane];
      turnVoxel(in, &turning, turn,
                turning.start + (x + lane) * turning.stride[0] + y * turning.stride[1] +
                    z * turning.stride[2],
                out);
    }
  }
}
