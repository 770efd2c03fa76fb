// `render`: shades the segments between the samples of each ray, and composites them front to back.
// It uses the rays and cell skipping of mip.cl. Opacity is averaged over the values between two
// samples (pre-integration), so a steep ramp leaves no bands. Rays that rise in z take the slabs
// first to last, and then the others take them last to first.

#include "kernels/render/composite.h"

// A ray ends when it transmits less than this, since the rest could not change a pixel by one
// level.
#define LEAST_LIGHT (1.0f / 256)

typedef struct {
  V(float) colour[3];
  V(float) clear;  // the share of light that still gets through
} Light;

// A segment's opacity, and the mean position and value at which it absorbs.
typedef struct {
  V(float) alpha, place, value;
} Absorption;

// x to the power y, for x from 0 to 1, within about 1e-6. The built-in differs between devices.
INLINE V(float) powerOf(V(float) x, V(float) y) {
  const V(int) exponent = (AS(int, x) - 0x3f3504f3) >> 23;
  const V(float) near1 = AS(float, AS(int, x) - exponent * (1 << 23));
  const V(float) z = (near1 - 1) / (near1 + 1), zz = z * z;
  const V(float) log =
      CONVERT(float, exponent) + z * (2.88539f + zz * (0.961588f + zz * 0.595781f));
  const V(float) product = GREATER(y * log, SPLAT(float, -60));
  const V(int) whole = CONVERT(int, product - 0.5f);
  const V(float) f = product - CONVERT(float, whole);
  const V(float) rest =
      1 +
      f * (0.693147f + f * (0.240222f + f * (0.0555071f + f * (0.00967077f + f * 0.00132647f))));
  return x > 0 ? AS(float, AS(int, rest) + whole * (1 << 23)) : SPLAT(float, 0);
}

// The value runs evenly from `before` to `after`, and the opacity is averaged over all of that. A
// steep ramp then leaves no bands.
INLINE Absorption inMedium(global const Appearance* transfer, V(float) before, V(float) after,
                           V(float) length) {
  const V(float) high = GREATER(before, after);
  const V(float) low =
      LESSER(LESSER(before, after), high - (transfer->leastRise + 1e-6f * fabs(high)));
  const V(float) perRise = 1 / (high - low);
  V(float) mean = 0, moment = 0;
  ROLLED for (int i = 0; i < transfer->opacityPieces; ++i) {
    const OpacityPiece piece = transfer->opacity[i];
    const V(float) a = clamped(low, piece.from, piece.to), b = clamped(high, piece.from, piece.to);
    const V(float) atA = piece.base + piece.slope * (a - piece.anchor);
    const V(float) atB = piece.base + piece.slope * (b - piece.anchor);
    const V(float) share = (b - a) * perRise, middle = 0.5f * (atA + atB);
    mean += share * middle;
    moment += share * ((a - low) * perRise * middle + share * (middle + 0.5f * atB) * (1.0f / 3));
  }
  const V(float) fromLow = clamped(moment / mean, 0, 1);
  const Absorption found = {mean > 0 ? 1 - powerOf(1 - mean, length) : SPLAT(float, 0),
                            before <= after ? fromLow : 1 - fromLow, low + fromLow * (high - low)};
  return found;
}

INLINE Absorption atSurface(float level, V(float) before, V(float) after) {
  const V(float) place = clamped((level - before) / (after - before), 0, 1);
  const Absorption found = {1, before < level ? place : SPLAT(float, 0),
                            GREATER(before, SPLAT(float, level))};
  return found;
}

// A copy of the sampler for each neighbour would only make a CPU's program slow to build.
INLINE void findGradient(Samples in, Volume volume, Point at, V(float) gradient[3]) {
  ROLLED_ON_CPU for (int axis = 0; axis < 3; ++axis) {
    V(float) difference = 0;
    ROLLED_ON_CPU for (int side = -1; side <= 1; side += 2) {
      const Point beside = {at.x + (axis == 0 ? side : 0), at.y + (axis == 1 ? side : 0),
                            at.z + (axis == 2 ? side : 0)};
      difference += (float)side * sampleAt(in, volume, beside, TENT);
    }
    gradient[axis] = difference;
  }
}

// One light is at the eye, and one above it to the left. Where the gradient is weak there is no
// surface to shade, so the lighting fades to a constant.
INLINE void shade(const V(float) gradient[3], const Viewpoint* view, V(float) * matte,
                  V(float) * gloss) {
  V(float) seen[3];
  UNROLLED for (int i = 0; i < 3; ++i) {
    seen[i] = view->toView[i][0] * gradient[0] + view->toView[i][1] * gradient[1] +
              view->toView[i][2] * gradient[2];
  }
  const V(float) square = seen[0] * seen[0] + seen[1] * seen[1] + seen[2] * seen[2];
  const V(float) scale = (seen[0] < 0 ? SPLAT(float, -1) : SPLAT(float, 1)) / sqrt(square);
  const V(float) facing = scale * seen[0], aside = scale * (0.6f * seen[1] + 0.8f * seen[2]);
  const V(float) lamp = GREATER(0.8f * facing + 0.6f * aside, SPLAT(float, 0));
  V(float) highlight = GREATER(0.948683f * facing + 0.316228f * aside, SPLAT(float, 0));
  UNROLLED for (int i = 0; i < 5; ++i) highlight *= highlight;
  const V(int) hasSlope = (square > 1e-6f) & (square < 1e30f);
  const V(float) relief = square / (square + 1);
  *matte = hasSlope ? 0.75f + relief * (0.3f * facing + 0.55f * lamp - 0.6f) : SPLAT(float, 0.75f);
  *gloss = hasSlope ? 0.18f * relief * highlight : SPLAT(float, 0);
}

typedef struct {
  Samples own, tints[3];
} Channels;

INLINE void findColour(global const Appearance* transfer, const Channels* in, Volume volume,
                       Point at, V(float) value, V(float) colour[3]) {
  if (IN_BITS == 8 && transfer->isTinted) {
    ROLLED_ON_CPU for (int c = 0; c < 3; ++c) {
      colour[c] = clamped(tentAt(in->tints[c], volume, at, false) / value, 0, 1);
    }
    return;
  }
  UNROLLED for (int c = 0; c < 3; ++c) colour[c] = transfer->lowestColour[c];
  ROLLED for (int i = 0; i < transfer->colourPieces; ++i) {
    const ColourPiece piece = transfer->colour[i];
    const V(float) rise = clamped(value, piece.from, piece.to) - piece.from;
    UNROLLED for (int c = 0; c < 3; ++c) colour[c] += piece.slope[c] * rise;
  }
}

// The part of a ray that is in the whole volume, in steps. Its first and last segments are cut
// short.
typedef struct {
  V(float) enter, leave;
} Passage;

INLINE void narrow(Passage* passage, V(float) origin, V(float) step, float low, float high) {
  const V(float) safeStep = fabs(step) < 1e-20f ? SPLAT(float, 1e-20f) : step;
  const V(float) a = (low - origin) / safeStep, b = (high - origin) / safeStep;
  passage->enter = GREATER(LESSER(a, b), passage->enter);
  passage->leave = LESSER(GREATER(a, b), passage->leave);
}

INLINE Passage passageOf(const Ray* ray, const Rays* rays, const Viewpoint* view) {
  Passage passage = {rays->firstK, rays->lastK};
  narrow(&passage, ray->origin.x, ray->step.x, rays->boxLow[0], rays->boxHigh[0]);
  narrow(&passage, ray->origin.y, ray->step.y, rays->boxLow[1], rays->boxHigh[1]);
  narrow(&passage, ray->origin.z, ray->step.z, view->wholeLow, view->wholeHigh);
  return passage;
}

// Takes the segments from sample k on, as far as one bound reaches.
INLINE void takeStretch(const Channels* in, Volume volume, const Rays* rays, const Viewpoint* view,
                        global const Appearance* transfer, const Ray* ray, Passage passage,
                        V(float) stepLength, V(float) k, int segments, Light* light) {
  V(float) start = 0, before = 0;
  ROLLED for (int i = 0; i <= segments; ++i) {
    const V(float) end = LESSER(GREATER(k + i, passage.enter), passage.leave);
    const Point at = pointAt(ray, end);
    const V(float) after = sampleAt(in->own, volume, at, rays->sampler);
    V(int)
    counts = (GREATER(before, after) >= transfer->clearUpTo) & (end > start) &
             (k + i <= ray->lastK) & (light->clear >= LEAST_LIGHT) & (at.z >= view->ownedFrom) &
             (at.z < view->ownedTo);
    if (IN_FLOATING) counts &= IS_FINITE(after - before);
    if (i > 0 && IS_ANY_SET(counts)) {
      const Absorption stop = transfer->isSurface
                                  ? atSurface(transfer->clearUpTo, before, after)
                                  : inMedium(transfer, before, after, (end - start) * stepLength);
      counts &= stop.alpha > 0;
      if (IS_ANY_SET(counts)) {
        const Point lit = pointAt(ray, start + stop.place * (end - start));
        V(float) gradient[3], colour[3], matte, gloss;
        findGradient(in->own, volume, lit, gradient);
        shade(gradient, view, &matte, &gloss);
        findColour(transfer, in, volume, lit, stop.value, colour);
        const V(float) weight = light->clear * stop.alpha;
        UNROLLED for (int c = 0; c < 3; ++c) {
          const V(float) more = light->colour[c] + weight * (colour[c] * matte + gloss);
          light->colour[c] = counts ? more : light->colour[c];
        }
        light->clear = counts ? light->clear - weight : light->clear;
      }
      if (!IS_ANY_SET(light->clear >= LEAST_LIGHT)) break;
    }
    start = end;
    before = after;
  }
}

// Composites one slab into each pixel's running colour and transmittance (`clears`).
kernel void composite(global const IN* in, global const IN* reds, global const IN* greens,
                      global const IN* blues, Volume volume, global const float* bounds, Rays rays,
                      Viewpoint view, global const Appearance* restrict transfer,
                      global float* colours, global float* clears, int pixels, int totalsAt) {
  if (CPU) in += volume.start;
  const Channels channels = {in,
                             {CPU ? in - 3 : reds, CPU ? in - 2 : greens, CPU ? in - 1 : blues}};
  const int segments = max(rays.stretch - 1, 1);
  const bool skips = rays.skips && rays.stretch > 1;
  FOR_EACH_PACKET(number) {
    Packet packet;
    if (!findPacket(&rays, number, totalsAt, &packet)) continue;
    const V(float) u = LOAD(packet.u), v = LOAD(packet.v);
    Ray ray = rayThrough(&rays, u, v);
    const Passage passage = passageOf(&ray, &rays, &view);
    V(int) takesPart = (passage.enter < passage.leave) & (ray.firstK <= ray.lastK);
    if (view.way != ALL_RAYS)
      takesPart &= view.way == RISING_RAYS ? ray.step.z >= 0 : ray.step.z < 0;
    if (!IS_ANY_SET(takesPart)) continue;
    ray.lastK = takesPart ? ray.lastK : SPLAT(float, -INFINITY);

    const V(float) right = u * view.slant[0], down = v * view.slant[1];
    const V(float) stepLength = view.stepLength * sqrt(1 + right * right + down * down);
    Light light;
    UNROLLED for (int c = 0; c < 3; ++c) light.colour[c] =
        loadTotals(colours + c * pixels, &packet);
    light.clear = loadTotals(clears, &packet);
    for (V(float) k = ray.firstK - 1;; k += segments) {
      // Each ray finds its own next stretch, so that all have work to do in it.
      V(int) goesOn;
      while (true) {
        goesOn = (k < ray.lastK) & (light.clear >= LEAST_LIGHT);
        if (!skips) break;
        const V(int) isClear =
            goesOn & (boundOf(bounds, volume, &rays, &ray, k) < transfer->clearUpTo);
        if (!IS_ANY_SET(isClear)) break;
        k = isClear ? k + segments : k;
      }
      if (!IS_ANY_SET(goesOn)) break;
      takeStretch(&channels, volume, &rays, &view, transfer, &ray, passage, stepLength, k, segments,
                  &light);
    }
    UNROLLED for (int c = 0; c < 3; ++c)
        storeTotals(light.colour[c], colours + c * pixels, &packet);
    storeTotals(light.clear, clears, &packet);
  }
}

// Writes the pixels of all of a tile's pictures.
kernel void finishComposite(global const float* colours, global const float* clears, int pixels,
                            Backdrop backdrop, global uchar* out) {
  FOR_EACH_VECTOR(first, pixels) {
    ROLLED for (int pixel = first; pixel < min(first + LANES, pixels); ++pixel) {
      const float clear = clears[pixel];
      UNROLLED for (int c = 0; c < 3; ++c) {
        const float behind = clear < LEAST_LIGHT ? 0 : clear * backdrop.channels[c];
        const float colour = colours[c * pixels + pixel] + behind;
        out[backdrop.outChannels * pixel + c] = (int)(255 * LESSER(colour, 1.0f) + 0.5f);
      }
      if (backdrop.outChannels == 4) {
        out[4 * pixel + 3] = clear < LEAST_LIGHT ? 255 : (int)(255 * (1 - clear) + 0.5f);
      }
    }
  }
}
