#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "array/header.h"

// What Teem knows: the names of fields, values and operators, and which fields go together. In this
// process it never sees a whole header, since it misreads numbers and overruns buffers on long
// text.
namespace gput::teem {

enum class Names { Encoding, Format, Measure, NonFinite, UnaryOp, BinaryOp, TernaryOp };

// Each takes any of Teem's spellings in any letter case, and gives nothing for an unknown name.
// Text comes back in Teem's own spelling.
std::optional<std::string> findField(std::string_view name);
std::optional<std::string> findKind(std::string_view name);
std::optional<std::string> findSpace(std::string_view name);
std::optional<SampleType> findType(std::string_view name);
std::optional<std::string> find(Names among, std::string_view name);
std::optional<Centering> findCentering(std::string_view name);

size_t dimensionOfSpace(std::string_view space);

// Throws Error when fields contradict each other, as a spacing and a direction on one axis do.
void checkConsistency(const Header& header);

// Makes a call into Teem's nrrd library. Returns the cause, if its status is not 0.
std::optional<std::string> failureOf(const std::function<int()>& call);

// The last line of a report that says anything, without the function that it came from.
std::string rootCause(std::string_view report);

inline constexpr size_t kMaxSpaceDimension = 8;

}  // namespace gput::teem
