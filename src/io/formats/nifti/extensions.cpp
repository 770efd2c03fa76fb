#include "array/keys/nifti_keys.h"
#include "base/error.h"
#include "base/words.h"
#include "io/codec/percent.h"
#include "io/formats/nifti/components.h"
#include "io/formats/nifti/header.h"
#include "io/limits.h"

namespace gput::io {
namespace {

// Stands for the extensions that are too many to carry. Like them, it survives only in a copy.
constexpr std::string_view kOverLimit = "over the limit";

// The writer pads it again, to the same size.
std::string_view withoutPadding(std::string_view content) {
  for (size_t left = kExtensionBlock - 1; left > 0 && content.ends_with('\0'); --left) {
    content.remove_suffix(1);
  }
  return content;
}

}  // namespace

void readNiftiExtensions(const std::vector<NiftiExtension>& extensions, Header& header,
                         Words& warnings) {
  size_t count = 0;
  int64_t bytes = 0;
  for (const auto& [code, content] : extensions) {
    try {
      if (readLabelTables(content, header)) continue;
    } catch (const Error& error) {
      warnings.push_back(fmt::format("ignored the label table: {}", error.what()));
      continue;
    }
    // Zeros before the samples are only room to spare.
    const bool isFiller = code == NIFTI_ECODE_IGNORE && content.find_first_not_of('\0') == kNowhere;
    if (isFiller || readFrameComment(content, header)) continue;
    bytes += std::ssize(content);
    if (bytes > kMaxExtensionBytes || count == kMaxExtensions) {
      header.keyValues.emplace_back(fmt::format("{}{}", kExtensionPrefix, count), kOverLimit);
      return;
    }
    header.keyValues.emplace_back(
        fmt::format("{}{}", kExtensionPrefix, count++),
        fmt::format("{} {}", code, percentEncoded(withoutPadding(content))));
  }
}

std::vector<NiftiExtension> extensionsOf(const Header& header) {
  std::vector<NiftiExtension> extensions;
  // TotalSegmentator reads a table only as the first extension and with no code, and Connectome
  // Workbench only with Caret's.
  if (const std::string tables = formatLabelTables(header); !tables.empty()) {
    extensions = {{NIFTI_ECODE_IGNORE, tables + '\0'}, {NIFTI_ECODE_CARET, tables + '\0'}};
  }
  for (const auto& [key, value] : header.keyValues) {
    if (!key.starts_with(kExtensionPrefix)) continue;
    if (value == kOverLimit) {
      throw Error(
          "a copy would lose extensions, which are over the limit of {}, or {} in all; `nifti_tool "
          "-rm_ext` removes them",
          kMaxExtensions, formatByteSize(kMaxExtensionBytes));
    }
    const size_t gap = std::min(value.find(' '), value.size());
    const std::optional<int64_t> code = toInteger(value.substr(0, gap));
    if (!code) throw Error("the key {:.40} must begin with the code of its extension", key);
    extensions.push_back(
        {static_cast<int32_t>(*code),
         percentDecoded(std::string_view(value).substr(std::min(gap + 1, value.size())))});
  }
  if (const std::string frame = frameComment(header); !frame.empty()) {
    extensions.push_back({NIFTI_ECODE_COMMENT, frame + '\0'});
  }
  return extensions;
}

}  // namespace gput::io
