// What the operations of evaluate.h need beyond the built-in functions.

#define TRUTH(mask) ((mask) ? ONE : ZERO)

COLD Real errorFunction(Real a) { return erf(a); }
COLD Real exponent(Real a) { return exp(a); }

INLINE Real withSignOf(Real magnitude, Real a) {
  return AS(double, AS(long, magnitude) | (AS(long, a) & LONG_MIN));
}
INLINE Real magnitudeOf(Real a) { return AS(double, AS(long, a) & LONG_MAX); }

// PoCL's trunc, floor and ceil are slow.
INLINE Real wholePart(Real a) {
  const Real size = magnitudeOf(a), nearest = size + 0x1p52 - 0x1p52;
  return size < 0x1p52 ? withSignOf(nearest > size ? nearest - 1 : nearest, a) : a;
}

INLINE Real roundedDown(Real a) { return wholePart(a) > a ? wholePart(a) - 1 : wholePart(a); }
INLINE Real roundedUp(Real a) { return -roundedDown(-a); }

// Of two magnitudes, by long division. In PoCL's fmod, one lane can spoil or stall the others.
COLD Real exactRemainder(Real x, Real y) {
  double rests[LANES], divisors[LANES];
  STORE(x, rests);
  STORE(y, divisors);
  ROLLED FOR_EACH_LANE(lane) {
    const double divisor = divisors[lane];
    double rest = rests[lane] < INFINITY && divisor > 0 ? rests[lane] : QUIET_NAN;
    double multiple = divisor;
    while (2 * multiple <= rest) multiple *= 2;
    for (; rest >= divisor; multiple /= 2) rest -= rest >= multiple ? multiple : 0;
    rests[lane] = rest;
  }
  return LOAD(rests);
}

// fmod. Short of a huge quotient, one fma finds it exactly.
INLINE Real remainderOf(Real a, Real b) {
  const Real x = magnitudeOf(a), y = magnitudeOf(b), quotient = wholePart(x / y);
  if (IS_ANY_SET(!((quotient < 0x1p52) & (y < INFINITY))))
    return withSignOf(exactRemainder(x, y), a);
  return withSignOf(fma(fma(-quotient, y, x) < 0 ? 1 - quotient : -quotient, y, x), a);
}

// With the divisor's sign, as in Python.
INLINE Real flooredRemainder(Real a, Real b) {
  const Real rest = remainderOf(a, b);
  return (rest != 0) & ((rest < 0) != (b < 0)) ? rest + b : rest + 0;
}

INLINE Real compared(Real a, Real b) { return TRUTH(a > b) - TRUTH(a < b); }

INLINE Real signedPower(Real a, Real power) {
  const Real magnitude = raised(a < 0 ? -a : a, power);
  return a < 0 ? -magnitude : magnitude;
}

INLINE Real flippedPower(Real a, Real power) {
  const Real magnitude = 1 - raised(1 - LESSER(ONE, magnitudeOf(a)), power);
  return power == 1 ? a : (a < 0 ? -magnitude : magnitude);
}

// Of the whole parts. A negative remainder has the divisor added to it, and a divisor of 0 gives 0.
INLINE Real modulo(Real a, Real b) {
  const Real remainder = remainderOf(wholePart(a), wholePart(b));
  return wholePart(b) == 0 ? ZERO : (remainder < 0 ? remainder + wholePart(b) : remainder + 0);
}

// x up to `width` below the limit; from there it bends to approach the limit.
INLINE Real smoothLesser(Real x, Real width, Real limit) {
  const double halfRootPi = 0.886226925452758;
  const Real knee = limit - width;
  const Real bent = errorFunction((x - knee) * halfRootPi / (limit - knee)) * (limit - knee) + knee;
  return knee < limit ? (x < knee ? x : bent) : LESSER(x, limit);
}

INLINE Real gaussian(Real x, Real mean, Real sigma) {
  const double rootTwoPi = 2.5066282746310002;
  return exponent(-(x - mean) * (x - mean) / (2 * sigma * sigma)) / (sigma * rootTwoPi);
}

// The modified Bessel function I0(x) times exp(-x), by its power series or its asymptotic one.
INLINE Real scaledBessel(Real x) {
  Real near = 1, nearTerm = 1, far = 1, farTerm = 1;
  ROLLED for (int k = 1; k <= 40; ++k) {
    nearTerm *= x * x / (4.0 * k * k);
    near += nearTerm;
    farTerm *= (2.0 * k - 1) * (2.0 * k - 1) / (8.0 * k * x);
    far += farTerm;
  }
  return x < 20 ? near * exponent(-x) : far / sqrt(2 * M_PI * x);
}

INLINE Real rician(Real x, Real mean, Real sigma) {
  const Real variance = sigma * sigma;
  const Real gap = x - magnitudeOf(mean);
  const Real density = x / variance * exponent(-gap * gap / (2 * variance)) *
                       scaledBessel(magnitudeOf(x * mean) / variance);
  return x < 0 ? SPLAT(double, QUIET_NAN) : density;
}
