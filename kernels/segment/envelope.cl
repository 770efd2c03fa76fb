// One further axis of the exact distance transform, for `dist` and `morph` (a ball is a distance
// with a cap). Each sample of a line becomes the lower envelope of the parabolas that stand on all
// its samples (the sites). The lowest parabola never moves back as the position moves on, so a
// search at each cut of a line narrows the sites for the pieces, down to stretches of LANES
// positions.
//
// A height is rounded just once, so the lowest parabola is among those that tie, and the result is
// the true least height, rounded. It cannot depend on which other sites were tried.

#if CPU
// A CPU takes a vector of neighbouring lines, which mostly want the same sites.
#define EACH(type) V(type)
#define CONVERT_EACH CONVERT
#define LEAST LESSER
enum { CUTS = 1, SEARCHED_AT_ONCE = 1, TRIED_AT_ONCE = 1, MANY_SITES = 192 };
#else
// A GPU takes one, and waits for memory. So it makes fewer passes, and asks for several sites at
// once.
#define EACH(type) type
#define CONVERT_EACH(type, value) (type)(value)
#define LEAST fmin
enum { CUTS = 3, SEARCHED_AT_ONCE = 8, TRIED_AT_ONCE = 4 };
#endif

// Enough cuts for the longest axis.
enum { MOST_AHEAD = 40 };

typedef struct {
  global const WORK* squares;
  global const WORK* positions;
  int stride, count;
} Sites;

INLINE int startOf(int line, Envelope job) {
  return line / job.stride * job.stride * job.length + line % job.stride;
}

#if CPU
INLINE V(WORK) squareOf(Sites sites, int site) { return LOAD(sites.squares + site * LANES); }
INLINE WORK positionOf(Sites sites, int site) { return sites.positions[site]; }

DEFINE_FOLD(leastOf, int, LESSER)

// Not -leastOf(-all), from which NVIDIA's compiler drops lanes.
DEFINE_FOLD(greatestOf, int, GREATER)

// Copies the positions where any line is finite.
INLINE Sites sitesOf(global const WORK* in, Envelope job, int line, global WORK* room) {
  global WORK* const positions = room + job.length * LANES;
  int starts[LANES], count = 0;
  FOR_EACH_LANE(lane) starts[lane] = startOf(min(line + lane, job.lines - 1), job);
  const bool areNeighbours = line % job.stride + LANES <= job.stride;
  for (int at = 0; at < job.length; ++at, in += job.stride) {
    V(WORK) squares;
    if (areNeighbours) {
      PREFETCH(in + starts[0] + 16 * job.stride);
      squares = LOAD(in + starts[0]);
    } else {
      WORK lanes[LANES];
      UNROLLED FOR_EACH_LANE(lane) lanes[lane] = ((SCATTERED global const WORK*)in)[starts[lane]];
      squares = LOAD(lanes);
    }
    STORE(squares, room + count * LANES);
    positions[count] = at;
    count += IS_ANY_SET(squares < INFINITY);
  }
  const Sites sites = {room, positions, LANES, count};
  return sites;
}
#else
INLINE WORK squareOf(Sites sites, int site) { return sites.squares[site * sites.stride]; }
INLINE WORK positionOf(Sites sites, int site) { return site; }
INLINE int leastOf(int only) { return only; }
INLINE int greatestOf(int only) { return only; }

INLINE Sites sitesOf(global const WORK* in, Envelope job, int line, global WORK* room) {
  const Sites sites = {in + startOf(line, job), 0, job.stride, job.length};
  return sites;
}
#endif

// Loads `count` sites, and says whether they are worth trying. Past the last, it repeats that.
INLINE bool loadSites(Sites sites, int from, int last, int count, EACH(WORK) squares[]) {
  EACH(WORK) least = INFINITY;
  UNROLLED for (int i = 0; i < count; ++i) {
    squares[i] = squareOf(sites, min(from + i, last));
    least = LEAST(squares[i], least);
  }
#if CPU
  return true;
#else
  return least < INFINITY;
#endif
}

INLINE EACH(WORK) heightOf(EACH(WORK) square, WORK squaredOffset, WORK weight) {
  return fma((EACH(WORK))weight, (EACH(WORK))squaredOffset, square);
}

// At each cut after `start`: the first and the last of these sites that is lowest in any line.
INLINE void findLowest(int start, int step, Sites sites, int first, int last, WORK weight,
                       int2 lowest[CUTS]) {
  EACH(WORK) least[CUTS], squares[SEARCHED_AT_ONCE];
  EACH(int) firstOf[CUTS], lastOf[CUTS];
  UNROLLED for (int cut = 0; cut < CUTS; ++cut) {
    least[cut] = WORK_BITS == 32 ? FLT_MAX : DBL_MAX;
    firstOf[cut] = INT_MAX;
    lastOf[cut] = -1;
  }
  for (int from = first; from <= last; from += SEARCHED_AT_ONCE) {
    if (!loadSites(sites, from, last, SEARCHED_AT_ONCE, squares)) continue;
    UNROLLED for (int i = 0; i < SEARCHED_AT_ONCE; ++i) {
      const int site = min(from + i, last);
      UNROLLED for (int cut = 0; cut < CUTS; ++cut) {
        const WORK offset = (WORK)(start + (cut + 1) * step) - positionOf(sites, site);
        const EACH(WORK) height = heightOf(squares[i], offset * offset, weight);
        firstOf[cut] = CONVERT_EACH(int, height < least[cut]) ? (EACH(int))site : firstOf[cut];
        lastOf[cut] = CONVERT_EACH(int, height <= least[cut]) ? (EACH(int))site : lastOf[cut];
        least[cut] = LEAST(height, least[cut]);
      }
    }
  }
  UNROLLED for (int cut = 0; cut < CUTS; ++cut) {
    lowest[cut] = (int2)(leastOf(firstOf[cut]), greatestOf(lastOf[cut]));
  }
}

#if CPU
// The first site from `first` on whose position is past `position`, or last + 1.
INLINE int siteAfter(Sites sites, int first, int last, WORK position) {
  while (first <= last) {
    const int middle = first + (last - first) / 2;
    if (positionOf(sites, middle) > position) {
      last = middle - 1;
    } else {
      first = middle + 1;
    }
  }
  return first;
}

// Those of many sites that can be lowest at a cut. Its neighbours bound the least height, and so
// how far away the lowest can be. This spares a long line most of its passes.
OUTLINED int2 sitesNear(int cut, Sites sites, int first, int last, WORK weight) {
  enum { NEIGHBOURS = 16 };
  const int after = siteAfter(sites, first, last, cut);
  V(WORK) least = INFINITY;
  for (int site = max(first, after - NEIGHBOURS); site <= min(last, after + NEIGHBOURS); ++site) {
    const WORK offset = cut - positionOf(sites, site);
    const V(WORK) height = heightOf(squareOf(sites, site), offset * offset, weight);
    least = LESSER(height, least);
  }
  WORK heights[LANES], bound = 0;
  STORE(least, heights);
  FOR_EACH_LANE(lane) bound = GREATER(heights[lane], bound);
  // With ample room for rounding.
  const WORK reach = 1.01f * sqrt(bound / weight) + 2;
  if (!(reach < INFINITY)) return (int2)(first, last);
  return (int2)(siteAfter(sites, first, last, cut - reach),
                siteAfter(sites, first, last, cut + reach) - 1);
}
#endif

INLINE V(WORK) shortenedRoot(V(WORK) square, WORK shortening) {
  const V(WORK) root = sqrt(square);
  if (WORK_BITS == 64 || shortening == 0) return root - shortening;
  // With what the root lost in rounding, this is the float that unu gets by way of a double.
  return (root - shortening) + fma(-root, root, square) / (2 * root);
}

INLINE void storeHeights(V(WORK) square, Envelope job, global void* out, int at, int count) {
  const WORK farthest = job.farthest;
  if (job.gives == GIVES_SQUARES) {
    storeOut(unlessFarther(square, farthest), (global WORK*)out + at, count);
  } else if (job.gives == GIVES_DISTANCES) {
    const V(WORK) capped = LESSER(square, SPLAT(WORK, farthest));
    const V(WORK) distance = GREATER(shortenedRoot(capped, job.shortening), SPLAT(WORK, 0));
    storeFloating(capped < INFINITY ? distance : capped, out, job.type, at, count);
  } else {
    const V(int) isWithin = CONVERT(int, square <= farthest) & 1;
    STORE_AS(uchar, CONVERT(uchar, isWithin ^ (job.gives == GIVES_BEYOND)), out, at, count);
  }
}

INLINE void makeStretch(int start, Sites sites, int first, int last, Envelope job, int line,
                        global void* out) {
  EACH(WORK) least[LANES], squares[TRIED_AT_ONCE];
  UNROLLED FOR_EACH_LANE(at) least[at] = INFINITY;
  for (int from = first; from <= last; from += TRIED_AT_ONCE) {
    if (!loadSites(sites, from, last, TRIED_AT_ONCE, squares)) continue;
    UNROLLED for (int i = 0; i < TRIED_AT_ONCE; ++i) {
      const WORK toStart = start - positionOf(sites, min(from + i, last));
      const V(WORK) offsets = CONVERT(WORK, laneNumbers()) + toStart;
      WORK squaredOffsets[LANES];
      STORE(offsets * offsets, squaredOffsets);
      UNROLLED FOR_EACH_LANE(at) {
        const WORK squaredOffset = ((SCATTERED WORK*)squaredOffsets)[at];
        const EACH(WORK) height = heightOf(squares[i], squaredOffset, job.weight);
        least[at] = LEAST(height, least[at]);
      }
    }
  }
#if CPU
  TRANSPOSE(WORK, least);
  V(WORK) lines[LANES];
  UNROLLED FOR_EACH_LANE(i) lines[i] = least[i];
  ROLLED for (int i = 0; i < min(LANES, job.lines - line); ++i) {
    storeHeights(lines[i], job, out, (line + i) * job.length + start, job.length - start);
  }
#else
  storeHeights(LOAD(least), job, out, line * job.length + start, job.length - start);
#endif
}

INLINE void makeLines(Sites sites, Envelope job, int line, global void* out) {
  // Stretches that are still ahead, the nearest on top, and the lowest sites at their starts.
  int ahead[MOST_AHEAD];
  int2 lowest[MOST_AHEAD];
  ahead[0] = VECTORS_IN(job.length);
  lowest[0] = sites.count - 1;
  for (int top = 0, stretch = 0, first = 0; top >= 0;) {
    const int end = ahead[top], last = lowest[top].y;
    if (end > stretch + 1) {
      const int step = (end - stretch + CUTS) / (CUTS + 1);
      int2 found[CUTS];
      int2 tried = (int2)(first, last);
#if CPU
      if (last - first > MANY_SITES) {
        tried = sitesNear((stretch + step) * LANES, sites, first, last, job.weight);
      }
#endif
      findLowest(stretch * LANES, step * LANES, sites, tried.x, tried.y, job.weight, found);
      UNROLLED for (int cut = CUTS; cut > 0; --cut) {
        if (stretch + cut * step >= end) continue;
        ahead[++top] = stretch + cut * step;
        lowest[top] = found[cut - 1];
      }
    } else {
      makeStretch(stretch++ * LANES, sites, first, last, job, line, out);
      first = lowest[top--].x;
    }
  }
}

kernel void envelope(global const WORK* in, Envelope job, global WORK* rooms, global void* out) {
  const int together = CPU ? LANES : 1, own = CPU ? CPU_LINE_VECTORS * LANES : 1;
  const int first = get_global_id(0) * own;
  global WORK* const room = CPU ? rooms + get_global_id(0) * job.length * (LANES + 1) : 0;
  for (int line = first; line < min(job.lines, first + own); line += together) {
    makeLines(sitesOf(in, job, line, room), job, line, out);
  }
}
