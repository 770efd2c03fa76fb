#include "cmds/parsing/transform_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <span>

#include "core/error.h"
#include "core/length.h"
#include "core/range.h"
#include "core/text.h"
#include "core/words.h"

namespace gput::cmds {
namespace {

using Numbers = std::vector<double>;

constexpr int64_t kLongestTransform = kMiB;

Numbers numbersIn(std::string_view text) {
  Numbers numbers = toFiniteNumbers(text);
  if (numbers.empty() && !trimmed(text).empty()) {
    throw Error("it has something other than a finite number where one belongs");
  }
  return numbers;
}

// The first `size` numbers of each of as many rows.
AffineMap fromRows(const Numbers& numbers, size_t size, size_t rowLength) {
  AffineMap matrix;
  for (size_t i = 0; i < size * size; ++i) {
    matrix.columns[i % size][i / size] = numbers[i / size * rowLength + i % size];
  }
  return matrix;
}

AffineMap turning(const Vector3& axis, double radians) {
  AffineMap turn;
  for (Vector3& column : turn.columns) column = rotated(column, axis, radians);
  return turn;
}

// ITK's versor is the vector part of a unit quaternion.
AffineMap turningBy(const Vector3& versor) {
  const double sine = length(versor);
  return sine == 0 ? AffineMap{} : turning(unit(versor), 2 * std::asin(std::min(1.0, sine)));
}

// One transform of an ITK file.
struct ItkTransform {
  std::string name;  // as AffineTransform_double_3_3
  Numbers parameters;
  Numbers fixed;

  [[nodiscard]] std::string kind() const { return name.substr(0, name.find('_')); }
  [[nodiscard]] size_t dimension() const { return name.ends_with("_2_2") ? 2 : 3; }

  [[nodiscard]] Vector3 vectorAt(const Numbers& numbers, size_t first, double rest = 0) const {
    return {numbers[first], numbers[first + 1], dimension() == 3 ? numbers[first + 2] : rest};
  }

  void checkKind() const {
    const size_t n = dimension();
    const std::map<std::string, size_t> counts{{"IdentityTransform", 0},
                                               {"TranslationTransform", n},
                                               {"ScaleTransform", n},
                                               {"AffineTransform", n * n + n},
                                               {"Rigid3DTransform", 12},
                                               {"MatrixOffsetTransformBase", n * n + n},
                                               {"Rigid2DTransform", 3},
                                               {"Euler2DTransform", 3},
                                               {"Similarity2DTransform", 4},
                                               {"Euler3DTransform", 6},
                                               {"VersorTransform", 3},
                                               {"VersorRigid3DTransform", 6},
                                               {"Similarity3DTransform", 7},
                                               {"ScaleVersor3DTransform", 9},
                                               {"ScaleSkewVersor3DTransform", 15}};
    const bool isOfOtherDimension = kind().find(n == 2 ? "3D" : "2D") != std::string::npos ||
                                    (n == 2 && kind() == "VersorTransform");
    if (!counts.contains(kind()) || isOfOtherDimension ||
        !name.ends_with(fmt::format("_{0}_{0}", n))) {
      throw Error("{:.60} is not an affine transform of 2 or 3 dimensions that gput knows", name);
    }
    if (parameters.size() != counts.at(kind()) || (!fixed.empty() && fixed.size() < n)) {
      throw Error("{} takes {} parameters and a centre of {}, but has {} and {}", kind(),
                  counts.at(kind()), n, parameters.size(), fixed.size());
    }
  }

  // As if its centre were zero.
  [[nodiscard]] AffineMap aboutZero() const {
    const Numbers& p = parameters;
    const auto is = [&](std::string_view start) { return name.starts_with(start); };
    const auto thenMoved = [&](const AffineMap& linear, size_t first) {
      return AffineMap{linear.columns, vectorAt(p, first)};
    };
    const auto [x, y, z] = AffineMap{}.columns;
    if (is("Identity")) return {};
    if (is("Translation")) return thenMoved({}, 0);
    if (is("ScaleTransform")) return AffineMap::scaling(vectorAt(p, 0, 1));
    if (is("VersorTransform")) return turningBy(vectorAt(p, 0));
    if (is("Euler2D") || is("Rigid2D")) return thenMoved(turning(z, p[0]), 1);
    if (is("Similarity2D"))
      return thenMoved(AffineMap::scaling({p[0], p[0], 1}) * turning(z, p[1]), 2);
    if (is("Euler3D")) {
      const bool isZyx = fixed.size() > 3 && fixed[3] != 0;
      const AffineMap aboutX = turning(x, p[0]);
      const AffineMap aboutY = turning(y, p[1]);
      return thenMoved(turning(z, p[2]) * (isZyx ? aboutY * aboutX : aboutX * aboutY), 3);
    }
    if (is("Affine") || is("Matrix") || is("Rigid3D")) {
      return thenMoved(fromRows(p, dimension(), dimension()), p.size() - dimension());
    }
    AffineMap turn = turningBy(vectorAt(p, 0));
    if (is("Similarity3D")) turn = AffineMap::scaling({p[6], p[6], p[6]}) * turn;
    // ITK adds these to the rotation, and does not multiply by them.
    for (size_t row = 0, skew = 9; row < 3 && is("Scale"); ++row) {
      for (size_t column = 0; column < 3; ++column) {
        if (row == column) turn.columns[row][row] += p[6 + row] - 1;
        if (row != column && skew < p.size()) turn.columns[column][row] += p[skew++];
      }
    }
    return thenMoved(turn, 3);
  }

  [[nodiscard]] AffineMap affine() const {
    checkKind();
    const Vector3 centre = fixed.empty() ? Vector3{} : vectorAt(fixed, 0);
    return AffineMap::translation(centre) * aboutZero() * AffineMap::translation(-1 * centre);
  }
};

AffineMap parseItkLines(const Words& lines) {
  std::vector<ItkTransform> listed;
  for (const std::string& line : lines) {
    const size_t colon = line.find(':');
    const std::string_view field = trimmed(std::string_view(line).substr(0, colon));
    const std::string_view value = colon == kNowhere ? "" : trimmed(line.c_str() + colon + 1);
    if (field == "Transform") {
      listed.push_back({std::string(value)});
    } else if (field == "Parameters" || field == "FixedParameters") {
      (field == "Parameters" ? listed.back().parameters : listed.back().fixed) = numbersIn(value);
    } else {
      throw Error("\"{:.40}\" is not a line of an ITK transform", line);
    }
  }
  const bool isComposite = listed[0].kind() == "CompositeTransform";
  if (!isComposite && listed.size() > 1) {
    throw Error("it lists {} transforms, and does not compose them", listed.size());
  }
  // The last of a composite acts first.
  AffineMap all;
  for (const ItkTransform& one : std::span(listed).subspan(isComposite ? 1 : 0)) {
    all = all * one.affine();
  }
  return all;
}

AffineMap parseMatrixLines(const Words& lines) {
  std::string text = join(lines, " ");
  std::ranges::replace(text, ',', ' ');
  const Numbers numbers = toFiniteNumbers(text);
  if (numbers.size() != 16) {
    throw Error("it is neither an ITK transform in text (.tfm) nor the 16 numbers of a 4x4 matrix");
  }
  const double stray = length({numbers[12], numbers[13], numbers[14]}) + std::abs(numbers[15] - 1);
  if (stray > 1e-6) throw Error("the matrix is not affine: its last row must be 0 0 0 1");
  return {fromRows(numbers, 3, 4).columns, {numbers[3], numbers[7], numbers[11]}};
}

// Without comments and blank lines.
Words linesOfTransform(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kLongestTransform, '\0');
  file.read(text.data(), kLongestTransform);
  if (file.good()) throw Error("it is over 1 MiB, and so is not an affine transform");
  if (!file.eof()) throw Error("cannot read the transform: {}", std::strerror(errno));
  text.resize(file.gcount());
  std::ranges::replace(text, '\r', '\n');
  Words lines;
  for (const std::string& line : split(withoutByteOrderMark(text), '\n')) {
    const std::string_view kept = trimmed(std::string_view(line).substr(0, line.find('#')));
    if (!kept.empty()) lines.emplace_back(kept);
  }
  return lines;
}

// From the world to FLIRT's coordinates: voxels scaled by their spacings, and counted from the
// other end of x where the axes are right-handed.
AffineMap toScaledVoxels(const Geometry& grid) {
  const auto& [x, y, z] = grid.toLps.columns;
  AffineMap scaled = AffineMap::scaling({length(x), length(y), length(z)});
  if (grid.isOriented() && dot(cross(x, y), z) > 0) {
    scaled.columns[0][0] = -length(x);
    scaled.shift[0] = (grid.sizes()[0] - 1) * length(x);
  }
  return scaled * grid.toLps.inverse();
}

}  // namespace

TransformName::TransformName(const std::string& word) : path(word) {
  const std::map<std::string, Convention> prefixes{
      {"lps:", Convention::Lps}, {"ras:", Convention::Ras}, {"fsl:", Convention::Fsl}};
  const auto found = prefixes.find(lowercase(word.substr(0, 4)));
  if (found == prefixes.end()) return;
  convention = found->second;
  path = word.substr(found->first.size());
  if (path.empty()) throw UsageError("a file must follow {}", word);
}

AffineMap readTransform(const std::string& path, Convention convention) {
  return inContext(path, [&] {
    const Words lines = linesOfTransform(path);
    const bool isItks = !lines.empty() && lines[0].starts_with("Transform:");
    const AffineMap transform = isItks ? parseItkLines(lines) : parseMatrixLines(lines);
    if (!transform.isInvertible()) throw Error("the transform is singular: it flattens the volume");
    if (isItks && convention > Convention::Lps) {
      throw Error("ITK's transforms are always in LPS; give this one without a prefix");
    }
    if (!isItks && convention == Convention::Unnamed) {
      throw Error(
          "a bare matrix does not say what it means; give fsl:FILE for FSL's FLIRT, ras:FILE for "
          "NiftyReg, greedy or c3d, or lps:FILE");
    }
    return transform;
  });
}

AffineMap inWorld(const AffineMap& transform, Convention convention, const Geometry& input,
                  const Geometry& reference) {
  // Files hold millimetres.
  const double unit = inNanometres(inNanometres(input.unit) > 0 ? input.unit : reference.unit);
  AffineMap scaled = transform;
  if (unit > 0) scaled.shift = inNanometres("mm") / unit * transform.shift;
  if (convention == Convention::Fsl) {
    return toScaledVoxels(input).inverse() * scaled.inverse() * toScaledVoxels(reference);
  }
  const AffineMap toRas = AffineMap::scaling({-1, -1, 1});
  return convention == Convention::Ras ? toRas * scaled * toRas : scaled;
}

}  // namespace gput::cmds
