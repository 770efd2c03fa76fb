// Turns the nodes' field and the linear transform into one displacement field in the world, or into
// its inverse. A launch has a row for each row of the tile.

// In nodes. Each voxel stops by itself, so its result does not depend on its neighbours in a
// vector.
#define CLOSE_ENOUGH 1e-3f
#define MOST_TRIES 100

INLINE Point plus(Point a, V(float) factor, Point b) {
  const Point sum = {fma(factor, b.x, a.x), fma(factor, b.y, a.y), fma(factor, b.z, a.z)};
  return sum;
}

INLINE Point chosen(V(int) condition, Point a, Point b) {
  const Point either = {condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z};
  return either;
}

// The field at a place, and the rows of its Jacobian matrix there. All are in nodes.
INLINE Point fieldAt(global const float* field, Volume volume, Nodes nodes, Point at,
                     Point rows[3]) {
  V(float) moves[3];
  ROLLED_ON_CPU for (int c = 0; c < 3; ++c) {
    const Interpolated sample = interpolate(field + c * countOf(nodes), volume, at);
    const float scale = 1 / nodes.step[c];
    const Point axis = {(float)(c == 0), (float)(c == 1), (float)(c == 2)};
    moves[c] = sample.value * scale;
    rows[c] = plus(axis, scale, sample.slope);
  }
  const Point move = {moves[0], moves[1], moves[2]};
  return move;
}

// Solves q + u(q) = p by Newton's method, and returns q - p. A matrix holds for only one cell, so
// steps are kept short, and get shorter. They then follow the path from the start to the solution.
INLINE Point moveBack(global const float* field, Volume volume, Nodes nodes, Point p) {
  const Point zero = {0, 0, 0};
  Point back = zero, best = zero;
  V(float) least = INFINITY;
  V(int) isOpen = least > 0;
  ROLLED for (int tries = 0; tries < MOST_TRIES && ANY(isOpen); ++tries) {
    Point rows[3];
    const Point miss = plus(back, 1, fieldAt(field, volume, nodes, plus(p, 1, back), rows));
    const V(float) square = dotOf(miss, miss);
    best = chosen(isOpen & (square < least), back, best);
    least = isOpen & (square < least) ? square : least;
    isOpen = least > CLOSE_ENOUGH * CLOSE_ENOUGH;

    const Point first = crossOf(rows[1], rows[2]);
    const Point adjugate = plus(plus(plus(zero, miss.x, first), miss.y, crossOf(rows[2], rows[0])),
                                miss.z, crossOf(rows[0], rows[1]));
    const V(float) jacobian = GREATER(dotOf(rows[0], first), SPLAT(float, FOLDING / 4));
    const float longest = 16.0f / (tries + 8), share = tries < 8 ? 1 : 0.5f;
    const V(float) divisor = GREATER(jacobian / share, sqrt(dotOf(adjugate, adjugate)) / longest);
    back = tries == 0 ? plus(zero, -1, miss) : plus(back, -1 / divisor, adjugate);
  }
  return best;
}

kernel void worldField(global const float* field, Volume volume, Nodes nodes, WorldField world,
                       int goesBack, global float* out) {
  const int y = get_global_id(1), z = get_global_id(2);
  if (y >= world.size[1]) return;
  FOR_EACH_VECTOR(x, world.size[0]) {
    const Point voxel = {CONVERT(float, world.first[0] + x + laneNumbers()),
                         (float)(world.first[1] + y), (float)(world.first[2] + z)};
    const Point place = mapped(&world.toPlace, voxel);
    Point rows[3];
    const Point move = goesBack ? moveBack(field, volume, nodes, place)
                                : fieldAt(field, volume, nodes, place, rows);
    for (int c = 0; c < world.components; ++c) {
      storeFloats(rowTimes(world.linear.rows[c], voxel) + rowTimes(world.ofMove.rows[c], move),
                  out + ((c * world.size[2] + z) * world.size[1] + y) * world.size[0] + x,
                  world.size[0] - x);
    }
  }
}
