// Percentiles for each label. The host keeps a window of keys around each percentile, and narrows
// it in each pass: this kernel counts the window's keys in bins, or lists them once they are few. A
// label's windows are sorted and do not overlap. A CPU's work item has its own copy of the counts.

#if !CPU
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// Up to this many windows, it pays to try whole vectors on each.
#define FEW_WINDOWS 12

INLINE ulong addToWord(global ulong* word, ulong count) {
#if CPU
  return (*word += count) - count;
#else
  return atom_add(word, count);
#endif
}

// A GPU's work item batches its counts for one bin, so that atomic additions seldom collide.
typedef struct {
  int word;
  int count;
} Streak;

INLINE void countKey(ulong key, const KeyWindow window, global ulong* words, Streak* streak) {
  if (window.shift == LISTS_KEYS) {
    // The host has counted them before, but a file may change meanwhile.
    const ulong place = addToWord(words + window.start, 1);
    if (place < window.most) words[window.start + 1 + place] = key;
    return;
  }
  const int word = window.start + ((key - window.first) >> window.shift);
#if CPU
  ++words[word];
#else
  if (word != streak->word && streak->count != 0) {
    addToWord(words + streak->word, streak->count);
    streak->count = 0;
  }
  streak->word = word;
  ++streak->count;
#endif
}

kernel void countRegionKeys(SLAB_PARAMETERS, global const LabelEntry* index, uint slots,
                            global const KeyWindow* windows, global ulong* copies, int copyCount,
                            int wordCount) {
  global ulong* const words = copies + get_group_id(0) % copyCount * wordCount;
  LabelEntry own = {0};
  Streak streak = {0};
  FOR_EACH_SHARED(i, slab.count) {
    bool isFraction = false;
    const V(long) found = loadLabels(SLAB, i, slab.count, &isFraction);
    if (!IS_ANY_SET(found != 0)) continue;
    // No window reaches the key of a value that is not finite.
    V(long) isFinite;
    const V(ulong) keys = loadKeys(values, slab.valueType, i, slab.count - i, &isFinite);
    long labelOf[LANES];
    ulong keyOf[LANES];
    STORE(found, labelOf);
    STORE(keys, keyOf);
    if (CPU && own.count <= FEW_WINDOWS && !IS_ANY_SET(found != own.label)) {
      ROLLED for (int number = own.first; number < own.first + own.count; ++number) {
        const KeyWindow window = windows[number];
        const V(long) isInside = keys - window.first <= window.last - window.first;
        if (!IS_ANY_SET(isInside)) continue;
        FOR_EACH_LANE(lane) {
          if (keyOf[lane] - window.first <= window.last - window.first) {
            countKey(keyOf[lane], window, words, &streak);
          }
        }
      }
      continue;
    }
    ROLLED_ON_CPU FOR_EACH_LANE(lane) {
      if (labelOf[lane] == 0) continue;
      if (labelOf[lane] != own.label) own = lookUp(index, slots, labelOf[lane]);
      if (own.count == 0) continue;
      const ulong key = keyOf[lane];
      int number = own.first;
      for (int rest = own.count; rest > 1; rest -= rest / 2) {
        number += key >= windows[number + rest / 2].first ? rest / 2 : 0;
      }
      const KeyWindow window = windows[number];
      if (key - window.first <= window.last - window.first) countKey(key, window, words, &streak);
    }
  }
  if (streak.count != 0) addToWord(words + streak.word, streak.count);
}
