#pragma once

// Doubles, as unsigned keys of the same order, are counted by one digit: that of the keys from
// `first` on, which `shift` brings to the lowest place.
typedef struct {
  unsigned long first;
  int shift;
  int isUsed;
} KeyDigit;
