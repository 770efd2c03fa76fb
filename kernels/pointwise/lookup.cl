// Lookup tables, for `lut`, `rmap` and `heq`, with unu's order of operations. For a large 8-bit or
// 16-bit array, mapValues runs once on every possible value, and pickResults indexes its results.

#include "kernels/pointwise/lookup.h"

// Where each value lies, in entries. One that is not finite stays as it is.
INLINE V(double) placeOf(V(double) value, LookupArgs map) {
  const V(double) low = map.low, high = map.high, width = map.high - map.low;
  if (map.rescales) {
    value = map.rangeLow == map.rangeHigh
                ? low
                : width * (value - map.rangeLow) / (map.rangeHigh - map.rangeLow) + low;
  }
  const V(double) inside = LESSER(high, GREATER(low, value));
  const V(double) place = (double)(map.length - map.blends) * (inside - low) / width;
  return IS_FINITE(value) ? place : value;
}

kernel void mapValues(global const void* in, int from, int count, LookupArgs map,
                      global const double* table, global void* out, int to, int mode,
                      global CastFlags* flags) {
  const int channels = map.channels;
  V(int) misfits = 0;
  FOR_EACH_VECTOR(at, count) {
    V(double) place = placeOf(loadWork(in, from, at, count - at), map);
    const V(double) last = (double)(map.length - 1 - map.blends);
    const V(int) entry = CONVERT(int, IS_FINITE(place) ? LESSER(place, last) : SPLAT(double, 0));
    double rests[LANES];
    int starts[LANES];
    STORE(place - CONVERT(double, entry), rests);
    STORE(entry * channels, starts);

    // These samples make `channels` vectors of results.
    int sample = 0, channel = 0;
    const int end = min(LANES, count - at) * channels;
    for (int done = 0; done < end; done += LANES) {
      double firsts[LANES], seconds[LANES], shares[LANES];
      UNROLLED FOR_EACH_LANE(lane) {
        SCATTERED global const double* const found = table + starts[sample] + channel;
        firsts[lane] = found[0];
        seconds[lane] = found[map.blends * channels];
        shares[lane] = rests[sample];
        const bool isLast = ++channel == channels;
        sample += isLast;
        channel = isLast ? 0 : channel;
      }
      const V(double) share = LOAD(shares);
      const V(double) value =
          map.blends ? (1 - share) * LOAD(firsts) + share * LOAD(seconds) : LOAD(firsts);
      const V(double) otherwise = isFloating(to) ? share : SPLAT(double, 0);
      storeCast(IS_FINITE(share) ? value : otherwise, out, to, at * channels + done, end - done,
                mode, &misfits);
    }
  }
  if (flags && ANY(misfits != 0)) flags->overflowed = 1;
}

#define PICK(INDEX, ENTRY)                                                         \
  FOR_EACH_VECTOR(at, count) {                                                     \
    global const INDEX* const indices = (global const INDEX*)in + at;              \
    SCATTERED global const ENTRY* const entries = results;                         \
    global ENTRY* const picked = (global ENTRY*)out + at * channels;               \
    if (channels == 1 && count - at >= LANES) {                                    \
      UNROLLED FOR_EACH_LANE(lane) picked[lane] = entries[indices[lane]];          \
      continue;                                                                    \
    }                                                                              \
    ROLLED for (int i = 0; i < min(LANES, count - at); ++i) {                      \
      ROLLED for (int channel = 0; channel < channels; ++channel) {                \
        picked[i * channels + channel] = entries[indices[i] * channels + channel]; \
      }                                                                            \
    }                                                                              \
  }
#define PICK_AS(ENTRY)      \
  if (bytesOf(from) == 1) { \
    PICK(uchar, ENTRY)      \
  } else {                  \
    PICK(ushort, ENTRY)     \
  }                         \
  break

// For samples of 8 or 16 bits, given what mapValues makes of every pattern of bits.
kernel void pickResults(global const void* restrict in, int from, int count, int channels,
                        global const void* restrict results, global void* restrict out, int to) {
  switch (bytesOf(to)) {
    case 1: PICK_AS(uchar);
    case 2: PICK_AS(ushort);
    case 4: PICK_AS(uint);
    default: PICK_AS(ulong);
  }
}
