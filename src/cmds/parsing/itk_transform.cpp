#include "cmds/parsing/itk_transform.h"

#include <fmt/ranges.h>

#include <bit>
#include <map>
#include <span>

#include "base/error.h"
#include "base/number_rows.h"
#include "base/text.h"
#include "base/words.h"

namespace gput::cmds {
namespace {

using Numbers = std::vector<double>;

Numbers numbersIn(std::string_view text) {
  Numbers numbers = toFiniteNumbers(text);
  if (numbers.empty() && !trimmed(text).empty()) {
    throw Error("it has something other than a finite number where one belongs");
  }
  return numbers;
}

// A square matrix, by rows.
AffineMap fromRows(const Numbers& numbers, size_t size) {
  AffineMap matrix;
  for (size_t i = 0; i < size * size; ++i) {
    matrix.columns[i % size][i / size] = numbers[i];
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

  // Returns the transform as if its centre of rotation were the origin.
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
      return thenMoved(fromRows(p, dimension()), p.size() - dimension());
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

AffineMap compose(const std::vector<ItkTransform>& listed) {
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

// Reads a file of MATLAB 4, in which each matrix follows its type, its sizes and its name.
class MatlabFile {
 public:
  explicit MatlabFile(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool hasMore() const { return !rest_.empty(); }

  // The type's thousands give the byte order, and its tens the precision.
  std::pair<std::string, Numbers> takeMatrix() {
    isBigEndian_ = rest_.size() > 2 && rest_[2] != 0;
    const bool isSingle = takeWhole(4) % 1000 == 10;
    const uint64_t rows = takeWhole(4);
    const uint64_t count = rows * takeWhole(4);
    if (takeWhole(4) != 0) throw Error("it holds complex numbers, and so is no transform");
    const std::string_view name = take(takeWhole(4));
    Numbers numbers;
    while (numbers.size() < count) {
      numbers.push_back(isSingle ? std::bit_cast<float>(static_cast<uint32_t>(takeWhole(4)))
                                 : std::bit_cast<double>(takeWhole(8)));
    }
    return {std::string(name.substr(0, name.find('\0'))), numbers};
  }

 private:
  std::string_view take(size_t count) {
    if (count > rest_.size()) throw Error("the file ends within a matrix; it is truncated");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint64_t takeWhole(size_t size) {
    const std::string_view bytes = take(size);
    uint64_t value = 0;
    for (size_t i = 0; i < size; ++i) {
      value = value << 8 | static_cast<uint8_t>(bytes[isBigEndian_ ? i : size - 1 - i]);
    }
    return value;
  }

  std::string_view rest_;
  bool isBigEndian_ = false;
};

}  // namespace

bool startsLikeItkText(std::string_view text) {
  for (const std::string_view line : linesOf(text)) {
    if (!line.empty()) return line.starts_with("Transform:");
  }
  return false;
}

AffineMap parseItkText(std::string_view text) {
  std::vector<ItkTransform> listed;
  size_t number = 0;
  for (const std::string_view line : linesOf(text)) {
    ++number;
    if (line.empty()) continue;
    const size_t colon = line.find(':');
    const std::string_view field = trimmed(line.substr(0, colon));
    const std::string_view value = colon == kNowhere ? "" : trimmed(line.substr(colon + 1));
    if (field == "Transform") {
      listed.push_back({std::string(value)});
    } else if (field == "Parameters" || field == "FixedParameters") {
      (field == "Parameters" ? listed.back().parameters : listed.back().fixed) =
          inContext(fmt::format("line {}", number), [&] { return numbersIn(value); });
    } else {
      throw Error("line {}: \"{:.40}\" is not a line of an ITK transform", number, line);
    }
  }
  return compose(listed);
}

std::string itkText(const AffineMap& map, size_t dimensions) {
  // Adding 0 turns -0 into 0.
  Numbers parameters;
  for (size_t i = 0; i < dimensions * dimensions; ++i)
    parameters.push_back(map.columns[i % dimensions][i / dimensions] + 0);
  for (size_t i = 0; i < dimensions; ++i) parameters.push_back(map.shift[i] + 0);
  return fmt::format(
      "#Insight Transform File V1.0\n#Transform 0\nTransform: AffineTransform_double_{0}_{0}\n"
      "Parameters: {1}\nFixedParameters: {2}\n",
      dimensions, fmt::join(parameters, " "), fmt::join(Numbers(dimensions), " "));
}

bool startsLikeMatlab4(std::string_view bytes) {
  using namespace std::string_view_literals;
  // The types 0 and 10, and as big-endian 1000 and 1010.
  constexpr std::array kTypes{"\0\0\0\0"sv, "\x0a\0\0\0"sv, "\0\0\x03\xe8"sv, "\0\0\x03\xf2"sv};
  return std::ranges::count(kTypes, bytes.substr(0, 4)) > 0;
}

// Each transform is a matrix of parameters under its own name, and then one named "fixed".
AffineMap parseItkMatlab(std::string_view bytes) {
  std::vector<ItkTransform> listed;
  for (MatlabFile file(bytes); file.hasMore();) {
    auto [name, parameters] = file.takeMatrix();
    if (name.find("Transform") == kNowhere) {
      throw Error(
          "it is a MATLAB file, but no transform of ITK's or ANTs'; save the matrix as text");
    }
    listed.push_back({std::move(name), std::move(parameters), file.takeMatrix().second});
  }
  return compose(listed);
}

}  // namespace gput::cmds
