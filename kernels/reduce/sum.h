#pragma once

enum { LIMBS = 3, LIMB_BITS = 31 };

// A sum in fixed point, so that the order of its terms cannot matter. Limb k counts units of
// 2^(-LIMB_BITS * (k + 1)).
typedef struct {
  long limbs[LIMBS];
  long terms;
} FixedSum;
