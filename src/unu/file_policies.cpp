#include "unu/file_policies.h"

namespace gput::unu {

io::Policies filePolicies() {
  return {.interpretsPictures = false,
          .anonymizesPictures = false,
          .keepsTextExact = false,
          .unitesSegmentExtents = false,
          .fallsBackToNrrd = true};
}

}  // namespace gput::unu
