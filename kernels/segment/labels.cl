// Labels of any type, as longs. Those stored as floats are rounded, and NaN is background.

// Adding this rounds a double, and leaves the whole number in its low bits.
#define ROUNDER 0x1.8p52
#define GREATEST_ROUNDED 0x1p51

INLINE V(long) loadLabels(global const void* labels, int type, int at, int count) {
  if (!isFloating(type)) return loadInteger(labels, type, at, count);
  const V(double) value = type == FLOATS ? CONVERT(double, LOAD_AS(float, labels, at, count))
                                         : LOAD_AS(double, labels, at, count);
  return (AS(long, value + ROUNDER) - as_long(ROUNDER)) &
         ((value > -GREATEST_ROUNDED) & (value < GREATEST_ROUNDED));
}

INLINE long labelAt(global const void* labels, int type, int at) {
#define RETURN_LABEL(T) return ((global const T*)labels)[at]
  WITH_INTEGER_TYPE(type, RETURN_LABEL)
  const double value =
      type == FLOATS ? ((global const float*)labels)[at] : ((global const double*)labels)[at];
  return fabs(value) < GREATEST_ROUNDED ? as_long(value + ROUNDER) - as_long(ROUNDER) : 0;
}

INLINE void storeLabels(V(long) values, global void* labels, int type, int at, int count) {
  if (!isFloating(type)) return storeInteger(values, labels, type, at, count);
  const V(double) value = AS(double, values + as_long(ROUNDER)) - ROUNDER;
  if (type == DOUBLES) return STORE_AS(double, value, labels, at, count);
  STORE_AS(float, CONVERT(float, value), labels, at, count);
}
