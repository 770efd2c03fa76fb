#include "array/keys/dicom_keys.h"

#include "array/keys/revision.h"

namespace gput::keys {

// These are dropped without a note, since they only say how the scanner's values were displayed.
void reviseDicomKeys(Revision& revision) {
  using enum Derivation::Values;
  const Derivation::Values values = revision.derivation.values;
  if (values != Kept) eraseKey(revision.output, kPaddingValueKey);
  if (values == Kept || values == Blended) return;
  eraseKey(revision.output, kWindowCenterKey);
  eraseKey(revision.output, kWindowWidthKey);
}

}  // namespace gput::keys
