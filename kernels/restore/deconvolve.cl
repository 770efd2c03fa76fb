// Richardson-Lucy on one block, with the boundary of Bertero and Boccacci. The data are NaN where
// they are missing, and in a margin as wide as the PSF. The estimate covers that margin too, and
// each voxel's correction is divided by its coverage: the share of its light that falls on known
// samples. So nothing wraps round, and the edges need no guess. The first round starts from a flat
// estimate.

// Below this coverage, a voxel is too far from any sample to be estimated.
#define LEAST_START_COVERAGE 1e-5f

// The estimate stays above this share of the peak, far from denormal numbers.
#define LEAST_ESTIMATE 1e-20f

// No sample is divided by less than this share of the peak. A lone count beside the brightest of 16
// bits is blurred to more.
#define LEAST_BLUR 1e-9f

// Coverages are kept in 16 bits, as multiples of the reciprocal of this.
#define FULL_COVERAGE 65535.0f

#define HALF_BATCH ((BATCH + 1) / 2)

// `found` is what the last convolution gave. `given` is the sample for the steps that read the
// data, and else the estimate, which is replaced. Returns the input of the next convolution.
INLINE V(float) advance(int step, V(float) found, V(float) * given, V(uint) coverage) {
  const V(float) zero = 0, own = *given;
  switch (step) {
    case TAKES_PSF: return own;
    case TAKES_COVERAGE: return own == own ? SPLAT(float, 1) : zero;
    case TAKES_DATA: *given = found; return own == own ? own : zero;
    case TAKES_RATIO: return own == own ? own / GREATER(found, SPLAT(float, LEAST_BLUR)) - 1 : zero;
    case STARTS_ESTIMATE: found /= GREATER(own, SPLAT(float, LEAST_START_COVERAGE)); break;
    default: found = fma(own, found * FULL_COVERAGE / CONVERT(float, AS(int, coverage)), own);
  }
  return *given = GREATER(found, SPLAT(float, LEAST_ESTIMATE));
}

INLINE V(uint) packedCoverage(V(float) coverage) {
  const V(float) least = GREATER(coverage, SPLAT(float, 1.0f / GREATEST_GAIN));
  return AS(uint, CONVERT(int, fma(LESSER(least, SPLAT(float, 1)), SPLAT(float, FULL_COVERAGE),
                                   SPLAT(float, 0.5f))));
}

// Ends the way back, takes a step, and starts the way there. An item is a plane of a strip.
kernel void stepAlongY(global Complex* restrict spectrum, global const Complex* restrict data,
                       global Complex* restrict estimates, global V(uint) * restrict coverages,
                       global const float* restrict table, FftBlock block, int step,
                       local Complex* room) {
  const int row = ITEM / block.z.length * block.rows + ITEM % block.z.length * block.pitch;
  const int first = row * PARTS + PART;
  const bool readsData = step == TAKES_COVERAGE || step == TAKES_DATA || step == TAKES_RATIO;
  global const Complex* const operand = readsData ? data : estimates;
  local Complex* const line = room + LINE;
#define SPECTRUM_AT(y) spectrum[first + (y)*PARTS]
  FOR_EACH_READ(block.y.length, SPECTRUM_AT, INTO_LINE)
  transformBack(line, &block.y, table, aheadOf(operand + first, 1, block.y.length));
  for (int batch = WORKER; batch < block.y.length; batch += HALF_BATCH * WORKERS) {
    Complex operands[HALF_BATCH];
    V(uint) pairs[HALF_BATCH];
    FOR_EACH_OF_BATCH(k, y, HALF_BATCH, block.y.length) {
      operands[k] = operand[first + y * PARTS];
      pairs[k] = step == UPDATES_ESTIMATE ? coverages[first + y * PARTS] : 0;
    }
    FOR_EACH_OF_BATCH(k, y, HALF_BATCH, block.y.length) {
      const int at = first + y * PARTS;
      Complex given = operands[k];
      const Complex twist = turnAt(table, block.twists + y);
      const Complex found = conjugate(times(line[y * PITCH], twist));
      const Complex next = complexOf(advance(step, found.re, &given.re, pairs[k] & 0xffff),
                                     advance(step, found.im, &given.im, pairs[k] >> 16));
      if (step == TAKES_DATA)
        coverages[at] = packedCoverage(found.re) | packedCoverage(found.im) << 16;
      if (step >= TAKES_DATA && step != TAKES_RATIO) estimates[at] = given;
      line[y * PITCH] = times(next, twist);
    }
  }
  transformThere(line, &block.y, table, aheadOf(spectrum + first + block.pitch, 1, block.y.length));
  FOR_EACH_OF_GROUP(y, block.y.length) SPECTRUM_AT(y) = line[y * PITCH];
}

// The index of a real sample among a block's floats is the sum of these two.
INLINE int placeOfRow(const FftBlock* block, int y, int z) {
  const int isImaginary = y >= block->y.length;
  return (z * block->pitch + y - isImaginary * block->y.length) * 2 * FFT_WIDTH +
         isImaginary * LANES;
}
INLINE int placeOfColumn(const FftBlock* block, uint x) {
  return x / FFT_WIDTH * block->rows * 2 * FFT_WIDTH + x % FFT_WIDTH * (CPU ? 1 : 2);
}

kernel void copyToBlock(global const void* in, global float* out, FftBlock block, BlockCopy copy) {
  const int y = get_global_id(1), z = get_global_id(2), width = copy.size[0];
  if (y >= copy.size[1]) return;
  out += placeOfRow(&block, y + copy.corner[1], z + copy.corner[2]);
  FOR_EACH_VECTOR(x, width) {
    const V(double) value = loadWork(in, copy.type, (z * copy.size[1] + y) * width + x, width - x);
    const V(double) unit = (value - copy.offset) * (1 / copy.scale);
    float lanes[LANES];
    STORE(CONVERT(float, IS_FINITE(value) ? unit : SPLAT(double, QUIET_NAN)), lanes);
    for (int lane = 0; lane < min(LANES, width - x); ++lane) {
      out[placeOfColumn(&block, x + lane + copy.corner[0])] = lanes[lane];
    }
  }
}

kernel void copyFromBlock(global const float* estimates, global const float* data, global void* out,
                          FftBlock block, BlockCopy copy) {
  const int y = get_global_id(1), z = get_global_id(2), width = copy.size[0];
  if (y >= copy.size[1]) return;
  const int row = y + copy.corner[1], plane = z + copy.corner[2];
  estimates += placeOfRow(&block, row, plane);
  data += placeOfRow(&block, row + copy.toData[1], plane + copy.toData[2]);
  FOR_EACH_VECTOR(x, width) {
    float lanes[LANES];
    FOR_EACH_LANE(lane) {
      const int column = min(x + lane, width - 1) + copy.corner[0];
      const float sample = data[placeOfColumn(&block, column + copy.toData[0])];
      lanes[lane] = sample == sample ? estimates[placeOfColumn(&block, column)] : sample;
    }
    const V(double) unit = CONVERT(double, LOAD(lanes) - LEAST_ESTIMATE);
    storeRounded(unit * copy.scale + copy.offset, out, copy.type,
                 (z * copy.size[1] + y) * width + x, width - x);
  }
}
