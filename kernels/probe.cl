// Never run: a driver that cannot build even this is passed over.
kernel void probe(global int* out) { *out = 0; }
