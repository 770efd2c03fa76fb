// Finds the minimum and maximum. Each work item writes three values: the least and greatest finite
// sample of its share, and whether it met NaN or infinity. With no finite sample, least > greatest.
kernel void extremes(global const void* in, int type, int count, global void* partials) {
#define FIND_EXTREMES(T)                                                      \
  {                                                                           \
    const bool floats = (T)0.5f != 0;                                         \
    V(T) least = floats ? (T)(floats ? INFINITY : 0) : (T)highestOf(type);    \
    V(T) greatest = floats ? (T)(floats ? -INFINITY : 0) : (T)lowestOf(type); \
    V(T) others = 0;                                                          \
    FOR_EACH_SHARED(i, count) {                                               \
      const V(T) value = LOAD_AS(T, in, i, count - i), zero = value - value;  \
      least = zero == (T)0 ? LESSER(value, least) : least;                    \
      greatest = zero == (T)0 ? GREATER(value, greatest) : greatest;          \
      others = zero == (T)0 ? others : SPLAT(T, 1);                           \
    }                                                                         \
    T lanes[3][LANES];                                                        \
    STORE(least, lanes[0]);                                                   \
    STORE(greatest, lanes[1]);                                                \
    STORE(others, lanes[2]);                                                  \
    FOR_EACH_LANE(lane) {                                                     \
      lanes[0][0] = LESSER(lanes[0][lane], lanes[0][0]);                      \
      lanes[1][0] = GREATER(lanes[1][lane], lanes[1][0]);                     \
      lanes[2][0] = GREATER(lanes[2][lane], lanes[2][0]);                     \
    }                                                                         \
    global T* const found = (global T*)partials + 3 * get_global_id(0);       \
    for (int k = 0; k < 3; ++k) found[k] = lanes[k][0];                       \
  }
  WITH_TYPE(type, FIND_EXTREMES)
}
