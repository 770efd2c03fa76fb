#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "array/header.h"

// Calls into the Teem library, for the names of NRRD's fields, values and operators, and to check
// that fields agree. Teem is never given a header's text here, since it misreads numbers and
// overruns buffers on long lines.
namespace gput::teem {

enum class Names { Encoding, Format, Measure, NonFinite, UnaryOp, BinaryOp, TernaryOp };

// Each returns the standard form of any of Teem's spellings, or nullopt for an unknown name.
std::optional<std::string> findField(std::string_view name);
std::optional<std::string> findKind(std::string_view name);
std::optional<std::string> findSpace(std::string_view name);
std::optional<SampleType> findType(std::string_view name);
std::optional<std::string> find(Names among, std::string_view name);
std::optional<Centering> findCentering(std::string_view name);

size_t dimensionOfSpace(std::string_view space);

// Throws Error when fields contradict each other, as a spacing and a direction on one axis do.
void checkConsistency(const Header& header);

// Runs a Teem call under a lock. Returns Teem's error message if its status is not 0.
std::optional<std::string> failureOf(const std::function<int()>& call);

// Returns the last non-empty line of a Teem error report, without the function's name.
std::string rootCause(std::string_view report);

inline constexpr size_t kMaxSpaceDimension = 8;

}  // namespace gput::teem
