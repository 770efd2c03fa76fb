// Each work item writes three values: the least and the greatest finite sample of its share, and
// whether it met any other kind. With no finite sample, the least is above the greatest.
kernel void extremes(global const IN* in, int count, global IN* partials) {
  V(IN) least = IN_HIGHEST;
  V(IN) greatest = IN_LOWEST;
  V(IN) others = 0;
  FOR_EACH_SHARED(i, count) {
    const V(IN) value = loadIn(in + i, count - i);
#if IN_FLOATING
    least = IS_FINITE(value) ? LESSER(value, least) : least;
    greatest = IS_FINITE(value) ? GREATER(value, greatest) : greatest;
    others = IS_FINITE(value) ? others : SPLAT(IN, 1);
#else
    least = LESSER(value, least);
    greatest = GREATER(value, greatest);
#endif
  }
  IN lanes[3][LANES];
  STORE(least, lanes[0]);
  STORE(greatest, lanes[1]);
  STORE(others, lanes[2]);
  FOR_EACH_LANE(lane) {
    lanes[0][0] = LESSER(lanes[0][lane], lanes[0][0]);
    lanes[1][0] = GREATER(lanes[1][lane], lanes[1][0]);
    lanes[2][0] = GREATER(lanes[2][lane], lanes[2][0]);
  }
  for (int k = 0; k < 3; ++k) partials[3 * get_global_id(0) + k] = lanes[k][0];
}
