#include "cmds/reports/mesh_file.h"

#include <fmt/compile.h>

#include <bit>

#include "base/thread_pool.h"

namespace gput::cmds {
namespace {

using ops::MeshPiece;
using ops::MeshVertex;

static_assert(std::endian::native == std::endian::little);

template <class Value>
char* put(char* to, const Value& value) {
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

MeshVertex normalOf(const MeshVertex& a, const MeshVertex& b, const MeshVertex& c) {
  const Vector3 u{b[0] - a[0], b[1] - a[1], b[2] - a[2]};
  const Vector3 v{c[0] - a[0], c[1] - a[1], c[2] - a[2]};
  const auto [x, y, z] =
      Vector3{u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
  const double square = x * x + y * y + z * z;
  const double scale = square > 0 ? 1 / std::sqrt(square) : 0;
  return {static_cast<float>(scale * x), static_cast<float>(scale * y),
          static_cast<float>(scale * z)};
}

// Each facet repeats its vertices, so the recent ones are kept.
void writeStl(int64_t triangles, const ops::MeshSource& mesh, std::string text,
              const Printer& print) {
  constexpr size_t kHeaderBytes = 80;
  constexpr size_t kFacetBytes = 50;
  text.resize(kHeaderBytes, ' ');
  text.resize(kHeaderBytes + sizeof(uint32_t));
  put(&text[kHeaderBytes], static_cast<uint32_t>(triangles));
  print(text);
  std::vector<MeshVertex> recent;
  int64_t oldest = 0;
  mesh(true, [&](const MeshPiece& piece) {
    recent.erase(recent.begin(), recent.begin() + (piece.oldest - oldest));
    oldest = piece.oldest;
    recent.insert(recent.end(), piece.vertices.begin(), piece.vertices.end());
    text.resize(piece.triangles.size() * kFacetBytes);
    threadPool().parallelFor(std::ssize(piece.triangles), false, [&](int64_t begin, int64_t end) {
      for (char* to = &text[begin * kFacetBytes];
           const auto& [a, b, c] : piece.triangles.subspan(begin, end - begin)) {
        const MeshVertex& first = recent[a - oldest];
        const MeshVertex& second = recent[b - oldest];
        const MeshVertex& third = recent[c - oldest];
        to = put(put(put(put(put(to, normalOf(first, second, third)), first), second), third),
                 uint16_t{0});
      }
    });
    print(text);
  });
}

void writePly(const ops::Meshes::Surface& surface, const ops::MeshSource& mesh,
              const std::string& comment, const Printer& print) {
  print(fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\nproperty float x\n"
      "property float y\nproperty float z\nelement face {}\nproperty list uchar int "
      "vertex_indices\n"
      "end_header\n",
      comment, surface.vertices, surface.triangles));
  mesh(false, [&](const MeshPiece& piece) {
    print({reinterpret_cast<const char*>(piece.vertices.data()), piece.vertices.size_bytes()});
  });
  std::string faces;
  mesh(true, [&](const MeshPiece& piece) {
    faces.resize(piece.triangles.size() + piece.triangles.size_bytes());
    for (char* to = faces.data(); const ops::MeshTriangle& triangle : piece.triangles) {
      to = put(put(to, uint8_t{3}), triangle);
    }
    print(faces);
  });
}

void writeObj(const ops::MeshSource& mesh, const std::string& comment, const Printer& print) {
  print(fmt::format("# {}\n", comment));
  fmt::memory_buffer text;
  const auto flush = [&] {
    print({text.data(), text.size()});
    text.clear();
  };
  mesh(false, [&](const MeshPiece& piece) {
    for (const auto& [x, y, z] : piece.vertices)
      fmt::format_to(fmt::appender(text), FMT_COMPILE("v {} {} {}\n"), x, y, z);
    flush();
  });
  mesh(true, [&](const MeshPiece& piece) {
    for (const auto& [a, b, c] : piece.triangles) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("f {} {} {}\n"), a + 1, b + 1, c + 1);
    }
    flush();
  });
}

}  // namespace

MeshFormat meshFormatOf(const std::string& path) {
  constexpr std::array kSuffixes{".stl", ".ply", ".obj"};
  for (size_t i = 0; i < kSuffixes.size(); ++i) {
    if (lowercase(path).ends_with(kSuffixes[i])) return static_cast<MeshFormat>(i);
  }
  throw UsageError("{}: -o takes a .stl, a .ply or an .obj", path);
}

void writeMesh(MeshFormat format, const ops::Meshes::Surface& surface, const ops::MeshSource& mesh,
               const std::string& unit, const Printer& print) {
  const std::string comment = (unit.empty() ? "" : "UNIT=" + unit + " ") + "SPACE=LPS";
  switch (format) {
    case MeshFormat::Stl: return writeStl(surface.triangles, mesh, "gput mesh. " + comment, print);
    case MeshFormat::Ply: return writePly(surface, mesh, comment, print);
    case MeshFormat::Obj: return writeObj(mesh, comment, print);
  }
}

}  // namespace gput::cmds
