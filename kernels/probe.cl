// Never run. gput compiles it to test a driver, and skips a driver that fails.
kernel void probe(global int* out) { *out = 0; }
