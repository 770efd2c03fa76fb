// Smooths a closed mesh by surface diffusion: a vertex moves along its normal, by how much its
// curvature differs from its neighbours'. Steps and bumps go, but balls and tubes keep their
// radius, where a Laplacian would shrink them. Positions are in voxels.
//
// A vertex's ring lists the other two corners of each of its triangles, from ringStarts[vertex] on.

#define RING_PARAMETERS global const int *ringStarts, global const int2 *rings, int count

INLINE float dotOf(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// `bends` gets the unit normal, and the curvature: how far along it the neighbours' mean lies.
// `shares` gets six times the vertex's share of the volume, and of its growth along the normal.
kernel void measureVertices(RING_PARAMETERS, global const float4* points, global float4* bends,
                            global float2* shares) {
  FOR_EACH_OWN(vertex, count) {
    const float4 own = points[vertex];
    float4 sum = 0, normal = 0;
    for (int i = ringStarts[vertex]; i < ringStarts[vertex + 1]; ++i) {
      const float4 a = points[rings[i].x] - own, b = points[rings[i].y] - own;
      sum += a;
      normal += a.yzxw * b.zxyw - a.zxyw * b.yzxw;
    }
    const float area = sqrt(dotOf(normal, normal));
    shares[vertex] = (float2)(dotOf(own, normal) / 3, area);
    normal *= area > 1e-12f ? 1 / area : 0;
    normal.w = dotOf(sum, normal) / (ringStarts[vertex + 1] - ringStarts[vertex]);
    bends[vertex] = normal;
  }
}

// A vertex also slides toward the middle of its ring, which keeps the triangles well shaped. It
// stays within half a voxel of where it began, on each axis.
kernel void smoothVertices(RING_PARAMETERS, global const float4* points, global const float4* bends,
                           global const float4* starts, global float4* out) {
  FOR_EACH_OWN(vertex, count) {
    const float4 own = points[vertex], bend = bends[vertex];
    float4 sum = 0;
    for (int i = ringStarts[vertex]; i < ringStarts[vertex + 1]; ++i) {
      sum += (float4)((points[rings[i].x] - own).xyz, bends[rings[i].x].w);
    }
    const float4 mean = sum * (1.0f / (ringStarts[vertex + 1] - ringStarts[vertex]));
    const float4 sideways = mean - bend.w * bend;
    const float4 moved = own + 0.6f * (bend.w - mean.w) * bend + 0.25f * sideways;
    const float4 low = starts[vertex] - 0.5f, high = starts[vertex] + 0.5f;
    out[vertex] = (float4)(LESSER(GREATER(moved, low), high).xyz, 0);
  }
}

kernel void offsetVertices(int count, global const float4* bends, float offset,
                           global float4* points) {
  FOR_EACH_OWN(vertex, count) points[vertex] += (float4)(offset * bends[vertex].xyz, 0);
}
