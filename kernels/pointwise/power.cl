// pow for whole vectors; PoCL 3.1's gives wrong values. The logarithm and the exponential are
// carried in pairs of doubles, so a power that a double can hold, such as 10 ^ 3, comes out exact.

typedef V(double) Real;

#define ZERO SPLAT(double, 0)
#define ONE SPLAT(double, 1)
#define LN2_HIGH SPLAT(double, 0x1.62e42fefa39efp-1)
#define LN2_LOW SPLAT(double, 0x1.abc9e3b39803fp-56)

// A number with twice the digits.
typedef struct {
  Real high, low;
} Pair;

// a is 0, or no smaller than b.
INLINE Pair sumOf(Real a, Real b) {
  const Pair sum = {a + b, b - ((a + b) - a)};
  return sum;
}

INLINE Pair plus(Pair a, Pair b) {
  Pair sum = sumOf(a.high, b.high);
  sum.low += a.low + b.low;
  return sum;
}

INLINE Pair scaled(Pair a, Real factor) {
  const Real high = a.high * factor;
  const Pair product = {high, fma(a.low, factor, fma(a.high, factor, -high))};
  return product;
}

INLINE Pair times(Pair a, Pair b) {
  Pair product = scaled(a, b.high);
  product.low = fma(a.high, b.low, product.low);
  return product;
}

// Of a positive, finite x = m 2^e: e ln 2 + 2 atanh(s), where s = (m - 1) / (m + 1).
INLINE Pair logarithm(Real x) {
  const V(long) bits = AS(long, x < DBL_MIN ? x * 0x1p54 : x);
  const V(long) shift = (bits - as_long(M_SQRT1_2)) >> 52;
  const Real m = AS(double, bits - (shift << 52));
  const Real e = CONVERT(double, CONVERT(int, shift)) - (x < DBL_MIN ? SPLAT(double, 54) : ZERO);

  const Real above = m + 1, lost = m - (above - 1), reciprocal = 1 / above;
  const Real quotient = (m - 1) * reciprocal;
  const Pair s = {quotient, fma(-quotient, lost, fma(-quotient, above, m - 1)) * reciprocal};
  const Pair square = times(s, s);
  // Two chains of steps are done sooner than one.
  const Real fourth = square.high * square.high;
  Real even = 2.0 / 25, odd = 2.0 / 23;
  UNROLLED for (int order = 21; order >= 5; order -= 4) {
    even = fma(even, fourth, SPLAT(double, 2.0 / order));
    if (order > 5) odd = fma(odd, fourth, SPLAT(double, 2.0 / (order - 2)));
  }
  const Real series = fma(odd, square.high, even);
  Pair factor = sumOf(SPLAT(double, 2.0 / 3), series * square.high);
  factor.low += 0x1p-53 / 3;
  const Pair twice = {2 * s.high, 2 * s.low}, ln2 = {LN2_HIGH, LN2_LOW};
  return plus(scaled(ln2, e), plus(twice, times(times(square, s), factor)));
}

// For |y| below 1000: 2^n exp(r), where r = y - n ln 2.
INLINE Real exponential(Pair y) {
  const Real shifted = y.high * M_LOG2E + 0x1.8p52, n = shifted - 0x1.8p52;
  const Pair r = sumOf(fma(-n, LN2_HIGH, y.high), fma(-n, LN2_LOW, y.low));
  const Real square = r.high * r.high;
  double coefficient = 1.0 / 6227020800;  // 13!
  Real odd = coefficient;
  Real even = coefficient *= 13;
  UNROLLED for (int order = 12; order > 2; order -= 2) {
    coefficient *= order;
    odd = fma(odd, square, SPLAT(double, coefficient));
    coefficient *= order - 1;
    if (order > 4) even = fma(even, square, SPLAT(double, coefficient));
  }
  const Real series = fma(fma(even, r.high, odd), r.high, SPLAT(double, 0.5));
  Pair sum = sumOf(ONE, r.high);
  sum.low += fma(series, square, r.low * sum.high);

  // In two steps, since 2^n may be past the range of doubles.
  const V(long) whole = AS(long, shifted) - as_long(0x1.8p52), part = whole >> 1;
  return (sum.high + sum.low) * AS(double, (part + 1023) << 52) *
         AS(double, (whole - part + 1023) << 52);
}

#define IS_WHOLE(magnitude) ((magnitude >= 0x1p52) | (magnitude + 0x1p52 - 0x1p52 == magnitude))

COLD Real raised(Real base, Real power) {
  const Real infinity = INFINITY, nan = QUIET_NAN;
  const Real x = base < 0 ? -base : base, size = power < 0 ? -power : power, halved = size / 2;
  Pair logged = logarithm(x);
  logged.high = x == 0 ? -infinity : (x < infinity ? logged.high : x);
  const Pair y = scaled(logged, power);
  Real result = y.high > 999 ? infinity : (y.high < -999 ? ZERO : exponential(y));
  // With these, the rest changes nothing.
  if (!IS_ANY_SET((AS(long, base) < 0) | !(size > 0) | (size > 1e300))) return result;
  result = (x == 1) & (power == power) ? ONE : result;
  result =
      (AS(long, base) < 0) & IS_WHOLE(size) & !IS_WHOLE(halved) & (size == size) ? -result : result;
  result = (base < 0) & (x < infinity) & !IS_WHOLE(size) ? nan : result;
  return (power == 0) | (base == 1) ? ONE : result;
}
