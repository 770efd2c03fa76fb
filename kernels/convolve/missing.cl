// The steps before and after a normalised convolution, which treats NaN and infinity as missing.

// Copies the finite samples, or with `isMask` writes 1 for each. The others become 0.
kernel void keepFinite(global const void* in, int type, global WORK* out, int count, int isMask) {
  FOR_EACH_VECTOR(i, count) {
    const V(WORK) value = loadWork(in, type, i, count - i);
    const V(WORK) kept = isMask ? SPLAT(WORK, 1) : value;
    storeFloating(IS_FINITE(value) ? kept : SPLAT(WORK, 0), out, WORK_TYPE, i, count - i);
  }
}

// `sums` and `weights` are the convolutions of the finite samples and of their mask. Where the
// weights are at most `leastShare` of the kernel's gain, the nearest sample fills in the missing
// ones.
kernel void renormalise(global const WORK* plain, global const WORK* sums,
                        global const WORK* weights, global const WORK* nearest, WORK gain,
                        WORK leastShare, int fills, global void* out, int type, int count) {
  FOR_EACH_VECTOR(i, count) {
#define LOAD_FROM(array) loadWork(array, WORK_TYPE, i, count - i)
    const V(WORK) whole = LOAD_FROM(plain), sum = LOAD_FROM(sums), weight = LOAD_FROM(weights);
    const V(WORK) share = weight / gain, own = fills ? sum / share : LOAD_FROM(nearest);
    const V(WORK) mended = share > leastShare ? sum / share : fma(gain - weight, own, sum);
    storeRounded(IS_FINITE(whole) ? whole : (IS_FINITE(own) ? mended : own), out, type, i,
                 count - i);
  }
}
