#pragma once

// The types of samples, in the order of the host's SampleType.
enum { CHARS, UCHARS, SHORTS, USHORTS, INTS, UINTS, LONGS, ULONGS, FLOATS, DOUBLES };
