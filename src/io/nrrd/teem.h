#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/header.h"
#include "io/writer.h"

// What Teem knows about NRRD: the names of fields and values, and which of them go together.
// Teem never sees a whole header, since it misreads numbers and overruns buffers on long text.
namespace gput::io::teem {

// Each takes any of Teem's spellings in any letter case, and gives nothing for an unknown name.
// Text comes back in Teem's own spelling.
std::optional<std::string> findField(std::string_view name);
std::optional<std::string> findKind(std::string_view name);
std::optional<std::string> findSpace(std::string_view name);
std::optional<SampleType> findType(std::string_view name);
std::optional<Encoding> findEncoding(std::string_view name);
std::optional<Centering> findCentering(std::string_view name);

size_t dimensionOfSpace(std::string_view space);

// Throws Error when fields contradict each other, as a spacing and a direction on one axis do.
void checkConsistency(const Header& header);

inline constexpr size_t kMaxSpaceDimension = 8;

}  // namespace gput::io::teem
