#pragma once

enum { ABSENT = -1 };

// A slab of one channel of values, with its labels and its mask. Any of their types may be ABSENT.
typedef struct {
  int valueType;
  int labelType;
  int maskType;
  int maskHoldsLabels;  // then a sample counts only where the two agree
  int count;
  int width;
  int height;
  unsigned int corner[3];
} RegionSlab;

// An entry of a hash table from a label to `count` items of another array, from index `first` on.
typedef struct {
  long label;
  int first;
  int count;
} LabelEntry;

// Where to look next in a table of 2^n slots. Label 0 marks a free one. Consecutive labels, which
// are the commonest, lie side by side and never collide.
static inline unsigned int slotOf(long label, int probe, unsigned int slots) {
  const unsigned long golden = 0x9e3779b97f4a7c15UL;
  if (probe == 0) return label & (slots - 1);
  unsigned long mixed = (label + probe * golden) * golden;
  mixed = (mixed ^ mixed >> 32) * golden;
  return mixed >> 32 & (slots - 1);
}

// A float's term is a multiple of 2^-TERM_BITS of the power of two below its region's largest.
enum { TERM_BITS = 62 };

// The statistics of one label. Each field starts at 0, and is a sum or a maximum of integers, so
// the order of the samples cannot matter. A key is an unsigned number in the order of the values. A
// term is what is summed; an integer's is its key. Wide numbers have their lowest word first.
typedef struct {
  long label;
  unsigned long count;
  unsigned long nonFinite;
  unsigned long positions[3];
  unsigned long sum;
  unsigned long squares;
  unsigned long sumCarry;
  unsigned long squaresCarry[2];
  unsigned long keys[2];  // the complement of the least, and the greatest
  unsigned int box[6];    // likewise, along each axis in turn
} RegionTotals;

// The same in one cache line of a CPU, for up to 2^32 samples with keys and positions of 16 bits.
typedef struct {
  int label;
  unsigned int count;
  unsigned long squares;
  unsigned short reach[8];  // the complements of the least key, x, y and z; then the greatest
  unsigned long sums[4];
} NarrowTotals;

// ADD(place, value) gives the new sum. Unless they are wide, sums keep to one word.
#define ADD_WIDE_TOTALS(to, more, ADD)                                                         \
  {                                                                                            \
    const bool sumWraps = ADD((to)->sum, (more).sum) < (more).sum;                             \
    ADD((to)->sumCarry, (more).sumCarry + sumWraps);                                           \
    const bool lowWraps = ADD((to)->squares, (more).squares) < (more).squares;                 \
    const unsigned long middle = (more).squaresCarry[0] + lowWraps;                            \
    const bool middleWraps = ADD((to)->squaresCarry[0], middle) < middle || middle < lowWraps; \
    ADD((to)->squaresCarry[1], (more).squaresCarry[1] + middleWraps);                          \
  }
#define ADD_TOTALS(to, more, isWide, ADD, RAISE_LONG, RAISE_INT)              \
  {                                                                           \
    ADD((to)->count, (more).count);                                           \
    if ((more).nonFinite != 0) ADD((to)->nonFinite, (more).nonFinite);        \
    for (int k = 0; k < 3; ++k) ADD((to)->positions[k], (more).positions[k]); \
    for (int k = 0; k < 2; ++k) RAISE_LONG((to)->keys[k], (more).keys[k]);    \
    for (int k = 0; k < 6; ++k) RAISE_INT((to)->box[k], (more).box[k]);       \
    if (isWide) {                                                             \
      ADD_WIDE_TOTALS(to, more, ADD)                                          \
    } else {                                                                  \
      ADD((to)->sum, (more).sum);                                             \
      ADD((to)->squares, (more).squares);                                     \
    }                                                                         \
  }
#define ADD_ALONE(place, value) ((place) += (value))
#define RAISE_ALONE(place, value) ((place) = (place) > (value) ? (place) : (value))

// A launch's status is the number of the last attempt that found a table full, or this.
enum { FOUND_FRACTION = 0x7fffffff };

// The keys from `first` to `last` of one label, among which a percentile lies. They are counted in
// bins of 2^shift keys from word `start` on. Few are listed instead, after their number.
enum { LISTS_KEYS = -1 };
typedef struct {
  unsigned long first;
  unsigned long last;
  int start;
  short shift;
  short most;  // of the keys in a list
} KeyWindow;
