// Frangi's vesselness at one scale, from an image that is smoothed at that scale. The Hessian comes
// from differences of fourth order, times the square of the scale. Its eigenvalues and the
// exponentials use only exactly rounded arithmetic.

// The rounding error of a Hessian, for a unit sample and a scale of one voxel.
#define HESSIAN_ROUNDING 2e-6f

typedef struct {
  V(float) xx, yy, zz, xy, xz, yz;
} Hessian;

typedef struct {
  global const float* at;
  int count;
  V(float) centre;
  bool isCareful;  // a constant: true if samples may be missing, or `count` is below LANES
} Stencil;

// The sample at an offset, less the centre. A missing one counts as equal to the centre.
INLINE V(float) riseAt(Stencil stencil, int offset) {
  if (!stencil.isCareful) return LOAD(stencil.at + offset) - stencil.centre;
  const V(float) rise = floatLoad(stencil.at + offset, stencil.count) - stencil.centre;
  return fabs(rise) < INFINITY ? rise : SPLAT(float, 0);
}

// These three give 12 or 144 times the derivative.
INLINE V(float) curvatureAlong(Stencil stencil, int step) {
  return fma(riseAt(stencil, step) + riseAt(stencil, -step), SPLAT(float, 16),
             -(riseAt(stencil, 2 * step) + riseAt(stencil, -2 * step)));
}

INLINE V(float) slopeAlong(Stencil stencil, int from, int step) {
  return fma(riseAt(stencil, from + step) - riseAt(stencil, from - step), SPLAT(float, 8),
             riseAt(stencil, from - 2 * step) - riseAt(stencil, from + 2 * step));
}

INLINE V(float) twistAlong(Stencil stencil, int a, int b) {
  return fma(slopeAlong(stencil, b, a) - slopeAlong(stencil, -b, a), SPLAT(float, 8),
             slopeAlong(stencil, -2 * b, a) - slopeAlong(stencil, 2 * b, a));
}

INLINE Hessian hessianOf(Stencil stencil, const VesselArgs* args) {
  const int pitch = args->in.size[0], area = pitch * args->in.size[1];
  const float x = args->sigmas[0] / 12, y = args->sigmas[1] / 12, z = args->sigmas[2] / 12;
  Hessian h = {.xx = curvatureAlong(stencil, 1) * (x * args->sigmas[0]),
               .yy = curvatureAlong(stencil, pitch) * (y * args->sigmas[1]),
               .xy = twistAlong(stencil, 1, pitch) * (x * y)};
  if (args->isPlanar) return h;
  h.zz = curvatureAlong(stencil, area) * (z * args->sigmas[2]);
  h.xz = twistAlong(stencil, 1, area) * (x * z);
  h.yz = twistAlong(stencil, pitch, area) * (y * z);
  return h;
}

COLD Hessian carefulHessianOf(Stencil stencil, const VesselArgs* args) {
  stencil.isCareful = true;
  return hessianOf(stencil, args);
}

// exp(-|t|), within 3e-7. It is at most 1, and 0 for NaN.
INLINE V(float) decayOf(V(float) t) {
  const V(float) power = LESSER(fabs(t) * M_LOG2E_F, SPLAT(float, 100));
  const V(int) whole = CONVERT(int, power + 0.5f);
  const V(float) rest = (CONVERT(float, whole) - power) * M_LN2_F;
  V(float) series = 1.0f / 720;
  const float terms[] = {1.0f / 120, 1.0f / 24, 1.0f / 6, 0.5f, 1, 1};
  UNROLLED for (int i = 0; i < 6; ++i) series = fma(series, rest, SPLAT(float, terms[i]));
  return whole < 100 ? series * AS(float, (127 - whole) << 23) : SPLAT(float, 0);
}

// The factors of the score that depend on the shape. With eigenvalues l1 <= l2 <= l3, those across
// a vessel are the two greatest, and must outweigh the first.
INLINE V(float) tubeLikeness(Hessian h) {
  const V(float) mean = (h.xx + h.yy + h.zz) * (1.0f / 3);
  const V(float) a = h.xx - mean, b = h.yy - mean, c = h.zz - mean;
  const V(float) skew = h.xy * h.xy + h.xz * h.xz + h.yz * h.yz;
  const V(float) square = (a * a + b * b + c * c + 2 * skew) * (1.0f / 6), spread = sqrt(square);
  const V(float) determinant =
      a * (b * c - h.yz * h.yz) - h.xy * (h.xy * c - h.yz * h.xz) + h.xz * (h.xy * h.yz - b * h.xz);
  const V(float) r = LESSER(fabs(determinant) / (2 * square * spread), SPLAT(float, 1));

  // cos(acos(r) / 3) is the greatest root of 4x^3 - 3x = r. One Newton step corrects a parabola.
  V(float)
  root = fma(fma(r, SPLAT(float, -0.0265f), SPLAT(float, 0.1600f)), r, SPLAT(float, 0.8664f));
  root -= (root * (4 * root * root - 3) - r) / (12 * root * root - 3);
  const V(float) lone = (determinant < 0 ? -2 * root : 2 * root) * spread;
  const V(float) apart = sqrt(GREATER(3 * (1 - root) * (1 + root), SPLAT(float, 0))) * spread;
  const V(float) lower = mean - 0.5f * lone - apart, upper = mean - 0.5f * lone + apart;
  const V(float) l1 = LESSER(mean + lone, lower), l3 = GREATER(mean + lone, upper);
  const V(float) l2 = determinant < 0 ? lower : upper;

  const V(float) plate = l2 / l3;
  const V(float) score = (1 - decayOf(2 * plate * plate)) * decayOf(2 * l1 * l1 / (l2 * l3));
  return (l2 > 0) & (l2 >= -l1) ? score : SPLAT(float, 0);
}

INLINE V(float) lineLikeness(Hessian h) {
  const V(float) mean = 0.5f * (h.xx + h.yy), gap = 0.5f * (h.xx - h.yy);
  const V(float) apart = sqrt(gap * gap + h.xy * h.xy), blob = (mean - apart) / (mean + apart);
  return mean > 0 ? decayOf(2 * blob * blob) : SPLAT(float, 0);
}

// `given` is the image before smoothing. Both have a margin of HESSIAN_REACH round the output.
kernel void vesselness(global const float* restrict smooth, global const float* restrict given,
                       global float* restrict out, VesselArgs args) {
  const int y = get_global_id(1), z = get_global_id(2), width = args.out.size[0];
  if (y >= args.out.size[1]) return;
  const int row = (z + (args.isPlanar ? 0 : HESSIAN_REACH)) * args.in.size[1] + y + HESSIAN_REACH;
  const int from = args.in.start + row * args.in.size[0] + HESSIAN_REACH;
  const int to = args.out.start + (z * args.out.size[1] + y) * width;
  float rounding = 0;
  for (int i = 0; i < 3; ++i) rounding += HESSIAN_ROUNDING * args.sigmas[i] * args.sigmas[i];

  FOR_EACH_VECTOR(next, width) {
    // The last vector of a row overlaps the one before.
    const int x = max(0, min(next, width - LANES)), count = CPU ? min(width, LANES) : 1;
    const Stencil stencil = {smooth + from + x, count, floatLoad(smooth + from + x, count), false};
    Hessian h = {.xx = QUIET_NAN};
    // A second way would cost a GPU more in registers than it saves.
    if (CPU && count == LANES) h = hessianOf(stencil, &args);
    if (IS_ANY_SET(!IS_FINITE(h.xx + h.yy + h.zz + h.xy + h.xz + h.yz))) {
      h = carefulHessianOf(stencil, &args);
    }

    // With its greatest entry at 1, no product overflows.
    V(float) size = FLT_MIN;
#define FOR_EACH_ENTRY(DO) DO(h.xx) DO(h.yy) DO(h.zz) DO(h.xy) DO(h.xz) DO(h.yz)
#define INCLUDE(entry) size = GREATER(fabs(entry), size);
#define NORMALISE(entry) entry *= factor;
    FOR_EACH_ENTRY(INCLUDE)
    const V(float) factor = args.sign / size;
    FOR_EACH_ENTRY(NORMALISE)
    V(float)
    norm = size * sqrt(h.xx * h.xx + h.yy * h.yy + h.zz * h.zz +
                       2 * (h.xy * h.xy + h.xz * h.xz + h.yz * h.yz));
    norm = norm > rounding * fabs(stencil.centre) ? norm : SPLAT(float, 0);

    V(float) score = norm;
    if (args.contrast > 0) {
      const V(float) strength = norm / args.contrast;
      score = (1 - decayOf(0.5f * strength * strength)) *
              (args.isPlanar ? lineLikeness(h) : tubeLikeness(h));
    }
    if (!args.isFirst) {
      const V(float) before = floatLoad(out + to + x, count);
      score = GREATER(score, before);
    } else if (args.hasMissing) {
      const V(float) own = floatLoad(given + from + x, count);
      score = IS_FINITE(own) ? score : QUIET_NAN;
    }
    floatStore(score, out + to + x, count);
  }
}
