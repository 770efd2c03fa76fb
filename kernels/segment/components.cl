// Connected components, for `label` and `morph fill`. The mask is packed into bits, and union-find
// joins its runs of set voxels. Runs are counted in file order and a tree's root is its first run,
// so the roots do not depend on the order of the work items. A first pass labels blocks of planes,
// and the host joins them at their seams; a second pass labels each block again and writes it.

#include "kernels/segment/components.h"

// How many marks a word has, up to and including the single bit `last`.
INLINE uint marksThrough(ulong marks, ulong last) { return popcount(marks & (last | (last - 1))); }

INLINE ulong lowestBit(ulong bits) { return bits & -bits; }

// For each sample, whether the one before it is set.
INLINE ulong precededIn(global const ulong* mask, int at, int column) {
  return mask[at] << 1 | (column > 0 ? mask[at - 1] >> (WORD_BITS - 1) : 0);
}

kernel void markStarts(global const ulong* mask, MaskShape shape, global ulong* starts) {
  FOR_EACH_IN_ROWS(at, row, column, shape.words, shape.words * shape.rows * shape.planes) {
    starts[at] = mask[at] & ~precededIn(mask, at, column);
  }
}

kernel void markLabelStarts(global const ulong* mask, global const void* labels, MaskShape shape,
                            global ulong* starts) {
  FOR_EACH_IN_ROWS(at, row, column, shape.words, shape.words * shape.rows * shape.planes) {
    ulong changes = 0;
    if (mask[at] != 0) {
      const int x = column * WORD_BITS, first = row * shape.width + x;
      long last = labelAt(labels, shape.labelType, first - (x > 0));
      for (int bit = 0; bit < min((int)WORD_BITS, shape.width - x); ++bit) {
        const long label = labelAt(labels, shape.labelType, first + bit);
        changes |= (ulong)(label != last) << bit;
        last = label;
      }
    }
    starts[at] = mask[at] & (changes | ~precededIn(mask, at, column));
  }
}

// With no `before`, leaves each stretch's count in `sums`. Otherwise `sums` has the marks before
// each stretch, and it finds those before each word. No stretch spans two planes.
kernel void countMarks(global const ulong* marks, int planeWords, int planes, global uint* sums,
                       global uint* before) {
  const int stretches = (planeWords + STRETCH - 1) / STRETCH;
  FOR_EACH_IN_ROWS(at, plane, stretch, stretches, planes * stretches) {
    const int end = plane * planeWords + min(planeWords, (stretch + 1) * STRETCH);
    uint sum = before ? sums[at] : 0;
    for (int word = plane * planeWords + stretch * STRETCH; word < end; ++word) {
      if (before) before[word] = sum;
      sum += popcount(marks[word]);
    }
    if (!before) sums[at] = sum;
  }
}

kernel void makeRoots(global uint* parents, int runs) {
  FOR_EACH_OWN(run, runs) parents[run] = run;
}

// For entries that others change meanwhile, where the old value and the new are both right. OpenCL
// 1.2 has no plain atomic load or store, and a race detector accepts only the slow ones. A volatile
// load would pass by a GPU's nearest cache, and make noise four times as slow.
#ifdef DETECTS_RACES
INLINE uint peek(global uint* entry) { return atomic_or(entry, 0); }
INLINE void poke(global uint* entry, uint value) { atomic_xchg(entry, value); }
#else
INLINE uint peek(global const uint* entry) { return *entry; }
INLINE void poke(volatile global uint* entry, uint value) { *entry = value; }
#endif

// Halves the path as it goes.
INLINE uint rootOf(global uint* parents, uint run) {
  for (uint parent = peek(parents + run);;) {
    const uint grandparent = peek(parents + parent);
    if (grandparent == parent) return parent;
    poke(parents + run, grandparent);
    run = parent;
    parent = grandparent;
  }
}

INLINE void unite(global uint* parents, uint a, uint b) {
  a = rootOf(parents, a);
  b = rootOf(parents, b);
  while (a != b) {
    const uint later = max(a, b), earlier = min(a, b);
    const uint found = atomic_cmpxchg(parents + later, later, earlier);
    if (found == later) return;
    a = rootOf(parents, found);
    b = rootOf(parents, earlier);
  }
}

typedef struct {
  int at;
  ulong bits, preceded;
} Word;

INLINE Word wordAt(global const ulong* mask, int at, int column, bool exists) {
  const Word word = {at, exists ? mask[at] : 0, exists ? precededIn(mask, at, column) : 0};
  return word;
}

// Where a run of another row may start and touch this one.
INLINE ulong reachOf(Word word, bool slants) { return word.bits | (slants ? word.preceded : 0); }

// Where two runs touch, the later of them to start does so beside the other.
INLINE void joinWords(Word own, Word other, bool slants, ulong needless, global const uint* before,
                      global uint* parents) {
  const ulong ownStarts = own.bits & ~own.preceded, otherStarts = other.bits & ~other.preceded;
  ulong contacts = (ownStarts & reachOf(other, slants)) | (otherStarts & reachOf(own, slants));
  for (contacts &= ~needless; contacts != 0; contacts &= contacts - 1) {
    const ulong bit = lowestBit(contacts);
    unite(parents, before[own.at] + marksThrough(ownStarts, bit) - 1,
          before[other.at] + marksThrough(otherStarts, bit) - 1);
  }
}

// A contact is needless where the rows around it join the same runs.
kernel void joinRuns(global const ulong* mask, MaskShape shape, global const uint* before,
                     int connectivity, global uint* parents) {
  const int down = shape.words, back = shape.words * shape.rows;
  const bool edges = connectivity > 1, corners = connectivity > 2;
  FOR_EACH_IN_ROWS(at, row, column, shape.words, back * shape.planes) {
    const Word own = wordAt(mask, at, column, true);
    if (reachOf(own, true) == 0) continue;
    const int y = row % shape.rows;
    const bool hasAbove = y > 0, hasBelow = y + 1 < shape.rows, hasBehind = at >= back;
    const Word above = wordAt(mask, at - down, column, hasAbove);
    const Word behind = wordAt(mask, at - back, column, hasBehind);
    const Word aboveBehind = wordAt(mask, at - back - down, column, hasAbove && hasBehind);
    joinWords(own, above, edges, 0, before, parents);
    joinWords(own, behind, edges, reachOf(above, edges) & reachOf(aboveBehind, edges), before,
              parents);
    if (!edges) continue;
    const Word below = wordAt(mask, at + down, column, hasBelow);
    const Word belowBehind = wordAt(mask, at - back + down, column, hasBelow && hasBehind);
    joinWords(own, aboveBehind, corners, reachOf(behind, true) | reachOf(above, true), before,
              parents);
    joinWords(own, belowBehind, corners, reachOf(behind, true) | reachOf(below, true), before,
              parents);
  }
}

// For each sample, the bit of the one that is `shift` further along: -1, 0 or 1.
INLINE ulong shiftedIn(global const ulong* bits, int at, int column, int shift, MaskShape shape) {
  if (shift <= 0) return shift == 0 ? bits[at] : precededIn(bits, at, column);
  return bits[at] >> 1 | (column + 1 < shape.words ? bits[at + 1] << (WORD_BITS - 1) : 0);
}

INLINE uint runAt(int row, int x, MaskShape shape, global const ulong* starts,
                  global const uint* before) {
  const int word = row * shape.words + x / WORD_BITS;
  return before[word] + marksThrough(starts[word], 1UL << x % WORD_BITS) - 1;
}

// Tries the twelve earlier neighbours in other rows, wherever a run starts on either side.
kernel void joinLabelRuns(global const ulong* mask, global const void* labels, MaskShape shape,
                          global const ulong* starts, global const uint* before, int connectivity,
                          global uint* parents) {
  FOR_EACH_IN_ROWS(at, row, column, shape.words, shape.words * shape.rows * shape.planes) {
    if (mask[at] == 0) continue;
    const int y = row % shape.rows;
    ROLLED for (int neighbour = 0; neighbour < 12; ++neighbour) {
      const int dx = neighbour % 3 - 1, dy = neighbour / 3 % 3 - 1, dz = neighbour / 9 - 1;
      const int otherRow = row + dy + dz * shape.rows, other = otherRow * shape.words + column;
      const bool exists = y + dy >= 0 && y + dy < shape.rows && otherRow >= 0;
      if (!exists || (dx != 0) + (dy != 0) + (dz != 0) > connectivity) continue;
      ulong contacts = mask[at] & shiftedIn(mask, other, column, dx, shape) &
                       (starts[at] | shiftedIn(starts, other, column, dx, shape));
      for (; contacts != 0; contacts &= contacts - 1) {
        const int x = column * WORD_BITS + popcount(lowestBit(contacts) - 1);
        if (labelAt(labels, shape.labelType, row * shape.width + x) ==
            labelAt(labels, shape.labelType, otherRow * shape.width + x + dx)) {
          unite(parents, runAt(row, x, shape, starts, before),
                runAt(otherRow, x + dx, shape, starts, before));
        }
      }
    }
  }
}

kernel void markRoots(global const uint* parents, int runs, global ulong* roots) {
  FOR_EACH_OWN(word, (runs + WORD_BITS - 1) / WORD_BITS) {
    const int first = word * WORD_BITS;
    ulong marks = 0;
    for (int bit = 0; bit < min((int)WORD_BITS, runs - first); ++bit) {
      marks |= (ulong)(parents[first + bit] == first + bit) << bit;
    }
    roots[word] = marks;
  }
}

// Components count from 0. An ancestor that has its number already ends the search.
kernel void numberRuns(global uint* entries, int runs, global const ulong* roots,
                       global const uint* before) {
  FOR_EACH_OWN(run, runs) {
    uint ancestor = run, entry = peek(entries + run);
    while (entry < ancestor) entry = peek(entries + (ancestor = entry));
    if (entry < NUMBERED) {
      const int word = ancestor / WORD_BITS;
      entry = NUMBERED + before[word] + marksThrough(roots[word], 1UL << ancestor % WORD_BITS) - 1;
    }
    poke(entries + run, entry);
  }
}

INLINE ulong weighedIn(int word, MaskShape shape, WeighArgs weighing) {
  if (!weighing.onlyBorder) return ULONG_MAX;
  const int column = word % shape.words, row = word / shape.words;
  const int y = row % shape.rows, plane = row / shape.rows;
  const bool isBorder = plane == weighing.lowBorder || plane == weighing.highBorder ||
                        (weighing.bordersRows && (y == 0 || y == shape.rows - 1));
  const ulong last = (ulong)(column == shape.words - 1) << (shape.width - 1) % WORD_BITS;
  return isBorder ? ULONG_MAX : (column == 0) | last;
}

kernel void weigh(global const ulong* mask, MaskShape shape, global const ulong* starts,
                  global const uint* before, global const uint* entries, WeighArgs weighing,
                  global uint* weights) {
  const int first = weighing.firstPlane * shape.rows * shape.words;
  const int count = shape.planes * shape.rows * shape.words - first;
  uint component = 0, weight = 0;
  FOR_EACH_OWN(group, (count + WEIGHED_TOGETHER - 1) / WEIGHED_TOGETHER) {
    const int end = first + min(count, (group + 1) * WEIGHED_TOGETHER);
    for (int word = first + group * WEIGHED_TOGETHER; word < end; ++word) {
      ulong rest = mask[word];
      if (rest != 0) rest &= weighedIn(word, shape, weighing);
      while (rest != 0) {
        const ulong bit = lowestBit(rest), unbroken = rest & ~(rest + bit);
        const ulong run = unbroken & (lowestBit(starts[word] & (unbroken ^ bit)) - 1);
        const uint next = entries[before[word] + marksThrough(starts[word], bit) - 1] - NUMBERED;
        if (next != component && weight != 0) atomic_add(weights + component, weight);
        weight = (next == component ? weight : 0) + popcount(run);
        component = next;
        rest ^= run;
      }
    }
  }
  if (weight != 0) atomic_add(weights + component, weight);
}

// Each component takes the label of its first run.
kernel void findLabels(global const void* labels, MaskShape shape, global const ulong* starts,
                       global const uint* before, global const ulong* roots,
                       global const uint* entries, global long* found) {
  FOR_EACH_IN_ROWS(at, row, column, shape.words, shape.words * shape.rows * shape.planes) {
    uint run = before[at];
    for (ulong rest = starts[at]; rest != 0; rest &= rest - 1, ++run) {
      if ((roots[run / WORD_BITS] >> run % WORD_BITS & 1) == 0) continue;
      const int x = column * WORD_BITS + popcount(lowestBit(rest) - 1);
      found[entries[run] - NUMBERED] = labelAt(labels, shape.labelType, row * shape.width + x);
    }
  }
}

kernel void renumber(global uint* entries, int runs, global const uint* table) {
  FOR_EACH_OWN(run, runs) entries[run] = table[entries[run] - NUMBERED];
}

kernel void paint(global const ulong* mask, MaskShape shape, global const ulong* starts,
                  global const uint* before, global const int* numbers, PaintArgs painting,
                  global void* out) {
  const int columns = VECTORS_IN(shape.width);
  int firstWord = -1;
  FOR_EACH_IN_ROWS(at, row, column, columns, painting.planes * painting.rows * columns) {
    if (firstWord < 0 || column == 0) {
      const int plane = painting.firstPlane + row / painting.rows;
      firstWord = (plane * shape.rows + painting.firstRow + row % painting.rows) * shape.words;
    }
    const int x = column * LANES, word = firstWord + (uint)x / WORD_BITS;
    const int shift = (uint)x % WORD_BITS, set = mask[word] >> shift & ((1 << LANES) - 1);
    V(int) painted = 0;
    if (set != 0) {
      // Lanes before the first that is set take its run too, so that each reads a real entry.
      const int firstSet = set & -set;
      const int later = starts[word] >> shift & set & ~firstSet;
      global const int* run =
          numbers + before[word] + marksThrough(starts[word], (ulong)firstSet << shift) - 1;
      painted = *run;
      if (later != 0) {
        int lanes[LANES];
        UNROLLED FOR_EACH_LANE(lane) lanes[lane] = *(run += later >> lane & 1);
        painted = LOAD(lanes);
      }
      painted &= -lanesOf(set);
    }
    const int to = painting.start + row * shape.width + x;
    if (painting.marksRest) {
      STORE_AS(uchar, CONVERT(uchar, 1 - min(AS(uint, painted), SPLAT(uint, 1))), out, to,
               shape.width - x);
    } else {
      STORE_AS(int, painted, out, to, shape.width - x);
    }
  }
}
