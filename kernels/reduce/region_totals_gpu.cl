// The GPU version of region_totals.cl. Each work item takes a short share, and sums runs of one
// label in registers. Several tables spread out the atomic operations on a large region.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define ADD_SHARED(place, value) (atom_add(&(place), value) + (value))
#define RAISE_SHARED_LONG(place, value) atom_max(&(place), value)
#define RAISE_SHARED_INT(place, value) atomic_max(&(place), value)

// Null when the table is full.
INLINE global RegionTotals* claim(global RegionTotals* table, uint slots, long label) {
  ROLLED for (int probe = 0; probe < MOST_PROBES; ++probe) {
    global RegionTotals* const totals = table + slotOf(label, probe, slots);
    const long held = atom_cmpxchg(&totals->label, 0L, label);
    if (held == label || held == 0) return totals;
  }
  return 0;
}

INLINE void endRun(global RegionTotals* to, const RegionTotals run) {
  if (to != 0) ADD_TOTALS(to, run, WIDE, ADD_SHARED, RAISE_SHARED_LONG, RAISE_SHARED_INT)
}

kernel void addUpRegions(TOTALS_PARAMETERS) {
  const int share = get_global_id(0), first = share * shareLength;
  if (first >= slab.count) return;
  global RegionTotals* const table =
      (global RegionTotals*)tables + get_group_id(0) % tableCount * slots;
  const int end = min(first + shareLength, slab.count);
  global RegionTotals* to = 0;
  RegionTotals run = {0};
  LabelEntry exponent = {0};
  bool isFraction = false;
  for (int i = first + progress[1 + share]; i < end; i += LANES) {
    const V(LABEL) found = loadLabels(SLAB, i, end, &isFraction);
    if (!IS_ANY_SET(found != 0)) continue;
    V(LABEL) isFinite = -1;
    const V(KEY) keys = loadKeys(values, slab.valueType, i, end - i, &isFinite);
    LABEL labelOf[LANES], isFiniteAt[LANES];
    KEY keyOf[LANES], termOf[LANES];
    STORE(found, labelOf);
    STORE(isFinite, isFiniteAt);
    STORE(keys, keyOf);
    STORE(termsOf(keys, isFinite, found, slab.valueType, exponents, exponentSlots, &exponent),
          termOf);
    uint4 at = placeOf(slab, i);
    UNROLLED FOR_EACH_LANE(lane) {
      if (labelOf[lane] != 0) {
        if (labelOf[lane] != run.label) {
          endRun(to, run);
          const RegionTotals next = {labelOf[lane]};
          run = next;
          to = claim(table, slots, run.label);
          if (to == 0)
            return noteProgress(progress, share, i + lane - first, true, isFraction, attempt);
        }
        const RegionTotals one = totalsOfSample(at, keyOf[lane], termOf[lane], isFiniteAt[lane]);
        ADD_TOTALS(&run, one, WIDE, ADD_ALONE, RAISE_ALONE, RAISE_ALONE)
      }
      if (++at.x == slab.corner[0] + slab.width) at = placeOf(slab, i + lane + 1);
    }
  }
  endRun(to, run);
  noteProgress(progress, share, end - first, false, isFraction, attempt);
}
