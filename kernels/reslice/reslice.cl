// `reslice`: samples a volume on another grid, with the interpolation of sample.cl at fixed-point
// positions, which a displacement field may move. Neighbouring work computes a small block of the
// output, so that what it reads stays in the cache however the grid is rotated.

#include "kernels/missing.h"
#include "kernels/reslice/reslice.h"

// A little under a half, so that rounding in the steps does not decide which way a tie goes.
#define HALF_WAY (0.5f - 0x1p-20f)

// A position on one axis: `whole` + t.
typedef struct {
  V(int) whole, nearest;
  V(WORK) t;
} Place;

INLINE Place placeOf(V(long) position, int fractionBits) {
  Place place;
#if WORK_BITS == 32
  place.whole = CONVERT(int, AS(ulong, position) >> USUAL_FRACTION_BITS);
  // As the digits of a float between 1 and 2, which saves a conversion.
  place.t = AS(float, CONVERT(uint, position) >> 9 | as_uint(1.0f)) - 1;
#else
  place.whole = CONVERT(int, position >> fractionBits);
  place.t = CONVERT(double, AS(ulong, position) << (64 - fractionBits) >> 11) * 0x1p-53;
#endif
  place.nearest = place.whole + (CONVERT(int, place.t >= HALF_WAY) & 1);
  return place;
}

INLINE Between betweenAt(Place place, int axis, Volume volume) {
  const V(int) above = GREATER(place.whole, SPLAT(int, 0));
  const V(int) lower = LESSER(above, SPLAT(int, lastLowerOn(axis, volume)));
  // Past either end, that is 0 or 1.
  const V(WORK) t =
      clamped(CONVERT(WORK, place.whole - lower) + place.t, 0, countOn(axis, volume) > 1);
  return between(lower, t, axis, volume);
}

// Whether no sample round these places is missing, so that nothing need be clamped.
INLINE bool areWellInside(const Place at[3], Volume volume) {
  V(int) isAtEdge = 0;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    isAtEdge |= AS(uint, at[axis].whole) >= volume.size[axis] - 1;
  }
  return !IS_ANY_SET(isAtEdge);
}

INLINE V(WORK) tentAround(Samples in, Volume volume, const Place at[3], bool isDense, bool clamps) {
  Between on[3];
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const Between plain = {along(at[axis].whole, axis, volume), at[axis].t, volume.stride[axis]};
    on[axis] = clamps ? betweenAt(at[axis], axis, volume) : plain;
  }
  return tentOf(in, on[0], on[1], on[2], TAKES_PAIRS && isDense);
}

INLINE V(WORK) cubicAround(Samples in, Volume volume, const Place at[3]) {
  V(WORK) weight[3][4];
  V(int) offset[3][4];
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    cubicTaps(at[axis].whole, at[axis].t, axis, volume, weight[axis], offset[axis]);
    // A neighbour without weight must have no effect, even if it is not finite.
    UNROLLED for (int tap = 0; tap < 4 && ARE_FLOATS; ++tap) {
      offset[axis][tap] = CONVERT(int, at[axis].t == 0) ? offset[axis][1] : offset[axis][tap];
    }
  }
  return cubicOf(in, weight, offset);
}

// The weight of a sample at this distance, which is within the kernel's reach.
INLINE V(WORK) weightAt(V(WORK) distance, int sampler) {
  const V(WORK) d = GREATER(distance, -distance);
  if (sampler == TENT) return 1 - d;
  return d < 1 ? (1.5f * d - 2.5f) * d * d + 1 : ((-0.5f * d + 2.5f) * d - 4) * d + 2;
}

// For a blend that is not finite: the weights are renormalised over the finite samples, unless the
// nearest is not one of them.
COLD V(WORK) finiteAround(Samples in, Volume volume, Place x, Place y, Place z, int sampler) {
  const int taps = sampler == TENT ? 2 : 4;
  V(WORK) sum = 0, share = 0;
  ROLLED for (int tap = 0; tap < taps * taps * taps; ++tap) {
    const int first = 1 - taps / 2;
    const int i = first + tap % taps, j = first + tap / taps % taps, k = first + tap / taps / taps;
    const V(WORK) value =
        fetch(in, offsetOf(x.whole + i, 0, volume) + offsetOf(y.whole + j, 1, volume) +
                      offsetOf(z.whole + k, 2, volume));
    const V(WORK) weight = weightAt(x.t - (WORK)i, sampler) * weightAt(y.t - (WORK)j, sampler) *
                           weightAt(z.t - (WORK)k, sampler);
    sum = IS_FINITE(value) ? fma(weight, value, sum) : sum;
    share = IS_FINITE(value) ? share + weight : share;
  }
  const V(WORK) own = fetch(in, offsetOf(x.nearest, 0, volume) + offsetOf(y.nearest, 1, volume) +
                                    offsetOf(z.nearest, 2, volume));
  const WORK leastShare = sampler == TENT ? 0 : LEAST_LOBED_SHARE;
  return IS_FINITE(own) ? (share > leastShare ? sum / share : fma(1 - share, own, sum)) : own;
}

INLINE V(WORK)
    withMissingFilled(V(WORK) blended, Samples in, Volume volume, const Place at[3], int sampler) {
  if (!ARE_FLOATS || !IS_ANY_SET(!IS_FINITE(blended))) return blended;
  const V(WORK) ofFinite = finiteAround(in, volume, at[0], at[1], at[2], sampler);
  return IS_FINITE(blended) ? blended : ofFinite;
}

// Up to LANES samples of the result, `stride` apart from number `at` on.
typedef struct {
  global void* out;
  int at, stride, count;
} Target;

// Runs DO(T), where T is an integer type as large as a sample.
#define WITH_SIZE_OF(type, DO) \
  switch (bytesOf(type)) {     \
    case 1: DO(uchar); break;  \
    case 2: DO(ushort); break; \
    case 4: DO(uint); break;   \
    default: DO(ulong);        \
  }

#define PUT_LANES(T, value)                                     \
  ROLLED_ON_CPU for (int lane = 0; lane < to.count; ++lane) {   \
    ((global T*)to.out)[to.at + lane * to.stride] = (T)(value); \
  }

#ifdef IN
// The bits of a sample.
#define BITS int

INLINE V(int) bitsOfBlend(V(float) value, int type) {
  return IN_FLOATING ? AS(int, withOneNan(value)) : roundedSmall(value, type);
}
#else
#define BITS long

INLINE V(long) bitsOfBlend(V(WORK) value, int type) {
#if WORK_BITS == 64
  if (type == DOUBLES) return AS(long, withOneNan(value));
#endif
  return castToInteger(nearestWhole(value), type, CLAMPS);
}
#endif

COLD void putApart(V(BITS) bits, Target to, int type) {
  BITS lanes[LANES];
  STORE(bits, lanes);
#define PUT_BITS(T) PUT_LANES(T, lanes[lane])
  WITH_SIZE_OF(type, PUT_BITS)
}

INLINE void put(V(BITS) bits, Target to, int type) {
#if CPU && defined(IN)
  if (to.stride == 1) return storeLowBits(bits, to.out, type, to.at, to.count);
#endif
  putApart(bits, to, type);
}

// A negative offset gives the background.
INLINE void copySamples(global const void* in, V(int) offsets, Target to, const Slices* slices) {
  int offset[LANES];
  STORE(offsets, offset);
#define COPY_AS(T) \
  PUT_LANES(T, offset[lane] < 0 ? slices->background : ((global const T*)in)[offset[lane]])
  WITH_SIZE_OF(slices->type, COPY_AS)
}

// Replaces the offsets of the nearest samples by those of samples with each place's label, by
// contour.cl. Those that are negative, for places outside the volume, stay.
INLINE V(int) offsetsOfLabels(global const void* in, Volume volume, const Slices* slices,
                              const Place at[3], V(int) ofNearest) {
  int nearest[3][LANES], away[3][LANES], offsets[LANES];
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    STORE(at[axis].nearest, nearest[axis]);
    STORE(CONVERT(int, 256 * at[axis].t + 0.5f) - 256 * (at[axis].nearest - at[axis].whole),
          away[axis]);
  }
  STORE(ofNearest, offsets);
  const Contour contour = slices->contour;
  Neighbourhood near = {in, bytesOf(slices->type)};
  UNROLLED for (int i = 0; i < 3; ++i) {
    near.size[i] = volume.size[contour.axes[i]];
    near.stride[i] = volume.stride[contour.axes[i]];
  }
  int amid = -1;
  ROLLED for (int lane = 0; lane < LANES; ++lane) {
    if (offsets[lane] < 0) continue;
    UNROLLED for (int i = 0; i < 3; ++i) {
      near.nearest[i] = nearest[contour.axes[i]][lane];
      near.away[i] = away[contour.axes[i]][lane];
    }
    offsets[lane] = offsetOfLabel(&near, contour.isTilted, contour.reach, &amid);
  }
  return LOAD(offsets);
}

// For `count` unevenly spaced slices, which lie at the rising `positions`: converts a position to
// an index that runs linearly from each slice to the next, and on past the ends.
COLD V(long)
    indexAmong(V(long) position, global const long* positions, int count, int fractionBits) {
  long lanes[LANES];
  STORE(position, lanes);
  int below = 0;
  ROLLED for (int lane = 0; lane < LANES; ++lane) {
    const long at = lanes[lane];
    if (at < positions[below] || at >= positions[below + 1]) {
      below = 0;
      for (int above = count - 1; above - below > 1;) {
        const int middle = (below + above) / 2;
        if (positions[middle] <= at)
          below = middle;
        else
          above = middle;
      }
    }
    const float t =
        (float)(at - positions[below]) / (float)(positions[below + 1] - positions[below]);
    const long within = (long)(GREATER(LESSER(t, 2.0f), -1.0f) * 0x1p24f);
    lanes[lane] = (((long)below << 24) + within) * (1L << (fractionBits - 24));
  }
  return LOAD(lanes);
}

// The same as displacementsInRow, in fixed point. What is not finite leads outside the volume.
COLD void fixedDisplacements(const Field* field, int x, int y, int z, int count, V(long) fixed[3]) {
  V(float) moved[3];
  displacementsInRow(field, x, y, z, count, moved);
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const V(float) above = GREATER(moved[axis], SPLAT(float, -FARTHEST_DISPLACEMENT));
    const V(float) voxels = LESSER(above, SPLAT(float, FARTHEST_DISPLACEMENT));
    // Few processors convert a vector of floats to 64 bits.
    const V(int) whole = CONVERT(int, voxels);
    const V(int) rest = CONVERT(int, (voxels - CONVERT(float, whole)) * 0x1p30f);
    fixed[axis] = CONVERT(long, whole) * (1L << USUAL_FRACTION_BITS) +
                  CONVERT(long, rest) * (1L << (USUAL_FRACTION_BITS - 30));
  }
}

INLINE void makeSamples(global const void* first, Volume volume, const Slices* slices,
                        const V(long) position[3], Target to, int sampler, bool isDense) {
  Place at[3];
  V(int) isInside = -1, offsets = 0;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    at[axis] = placeOf(position[axis], slices->fractionBits);
    isInside &= AS(uint, at[axis].nearest) < volume.size[axis];
    offsets += offsetOf(at[axis].nearest, axis, volume);
  }
  offsets = isInside ? offsets : -1;
  if (sampler == CONTOUR) offsets = offsetsOfLabels(first, volume, slices, at, offsets);
  if (sampler == NEAREST || sampler == CONTOUR) return copySamples(first, offsets, to, slices);
#ifdef IN
  const Samples in = first;
#else
  const Samples in = {first, slices->type};
#endif
  V(BITS) bits = (BITS)slices->background;
  if (sampler == TENT && isDense && areWellInside(at, volume)) {
    const V(WORK) blended = tentAround(in, volume, at, isDense, false);
    bits = bitsOfBlend(withMissingFilled(blended, in, volume, at, sampler), slices->type);
  } else if (IS_ANY_SET(isInside)) {
    const V(WORK) blended =
        sampler == TENT ? tentAround(in, volume, at, isDense, true) : cubicAround(in, volume, at);
    const V(BITS) inside =
        bitsOfBlend(withMissingFilled(blended, in, volume, at, sampler), slices->type);
    bits = CONVERT(BITS, isInside) ? inside : bits;
  }
  put(bits, to, slices->type);
}

// On a GPU, the work items of a group take turns along z.
INLINE void makeBlock(global const void* in, Volume volume, const Slices* slices,
                      global const long* uneven, const Field* field, global void* out, int sampler,
                      bool isDense) {
  if (isDense) volume.stride[0] = 1;
  const int width = CPU ? slices->block[0] : 1, height = CPU ? slices->block[1] : 1;
  const int turns = CPU ? 1 : get_local_size(2);
  const int left = get_global_id(0) * width, top = get_global_id(1) * height;
  const int front = get_group_id(2) * turns * slices->block[2] + get_local_id(2);
  const int right = min(left + width, slices->size[0]), bottom = min(top + height, slices->size[1]);
  const int back = min(front + turns * slices->block[2], slices->size[2]);
  if (left >= right || top >= bottom) return;
  V(long) corner[3];
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    corner[axis] =
        CONVERT(long, left + laneNumbers()) * slices->step[0][axis] +
        (slices->origin[axis] + top * slices->step[1][axis] + front * slices->step[2][axis]);
  }
  for (int z = front; z < back; z += turns) {
    for (int y = 0; y < (CPU ? bottom - top : 1); ++y) {
      for (int x = 0; x < (CPU ? right - left : 1); x += LANES) {
        V(long) position[3];
        UNROLLED for (int axis = 0; axis < 3; ++axis) {
          position[axis] = corner[axis] + (x * slices->step[0][axis] + y * slices->step[1][axis]);
        }
        const int count = CPU ? min(LANES, right - left - x) : 1;
        if (slices->isDisplaced && !isDense) {
          V(long) moved[3];
          fixedDisplacements(field, left + x, top + y, z, count, moved);
          UNROLLED for (int axis = 0; axis < 3; ++axis) position[axis] += moved[axis];
        }
        if (slices->unevenCount > 0 && !isDense) {
          position[2] = indexAmong(position[2], uneven, slices->unevenCount, slices->fractionBits) -
                        ((long)slices->firstSlice << slices->fractionBits);
        }
        const Target to = {
            out,
            (left + x) * slices->stride[0] + (top + y) * slices->stride[1] + z * slices->stride[2],
            slices->stride[0], count};
        makeSamples(in, volume, slices, position, to, sampler, isDense);
      }
    }
    UNROLLED for (int axis = 0; axis < 3; ++axis) corner[axis] += turns * slices->step[2][axis];
  }
}

INLINE void reslice(global const uchar* in, Volume volume, Slices slices, global const long* uneven,
                    const Field* field, global uchar* out, int sampler) {
#ifdef IN
  slices.type = IN_TYPE;
  const bool hasDenseCopy = sampler == TENT;
#else
  const bool hasDenseCopy = sampler == NEAREST;
#endif
  // The commonest cases have a copy of the loop for themselves, which holds no call.
  const bool isDense = IS_DENSE(volume) && slices.unevenCount == 0 && !slices.isDisplaced;
  volume.firstPlane = 0;
  const int bytes = bytesOf(slices.type);
  for (int layer = 0; layer < slices.layers.count; ++layer) {
    global const uchar* const from = in + (volume.start + layer * slices.layers.inStride) * bytes;
    global uchar* const to = out + (slices.start + layer * slices.layers.outStride) * bytes;
    if (hasDenseCopy && isDense) {
      makeBlock(from, volume, &slices, uneven, field, to, sampler, true);
    } else {
      makeBlock(from, volume, &slices, uneven, field, to, sampler, false);
    }
  }
}

// Each has a kernel of its own, or the cubic's registers would limit the others on a GPU.
#define DEFINE_RESLICE(name, sampler)                                                        \
  kernel void name(global const uchar* in, Volume volume, Slices slices,                     \
                   global const long* uneven, global uchar* out, global const float* fieldX, \
                   global const float* fieldY, global const float* fieldZ, FieldTile tile) { \
    const Field field = {{fieldX, fieldY, fieldZ}, tile};                                    \
    reslice(in, volume, slices, uneven, &field, out, sampler);                               \
  }

#if BLENDS
DEFINE_RESLICE(resliceTent, TENT)
DEFINE_RESLICE(resliceCubic, CUBIC)
#else
DEFINE_RESLICE(resliceNearest, NEAREST)
DEFINE_RESLICE(resliceContour, CONTOUR)
#endif
