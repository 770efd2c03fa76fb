#include "figure/colour/hounsfield.h"

#include "array/keys/dicom_keys.h"
#include "figure/colour/distribution.h"
#include "ops/rearrange/rearrange.h"
#include "ops/segment/recognition.h"

namespace gput::figure {

bool isInHounsfieldUnits(Graph& graph, Array scan) {
  constexpr double kAboveAir = -900;
  constexpr int64_t kMostSurveyed = int64_t{1} << 28;
  const Header& header = scan->header();
  if (valueOfKey(header, kModalityKey) == "CT" && header.sampleUnits == "HU") return true;
  if (lowestValue(header.type) > kAboveAir || valueKindOf(header) != ValueKind::Intensity ||
      ops::startsAbove(scan, kAboveAir))
    return false;
  // Of a large scan, the middle slice will do.
  Box box = Box::whole(header);
  for (size_t axis = box.axes.size(); axis-- > 2 && box.count() > kMostSurveyed;)
    box[axis] = Range{0, 1} + box[axis].size() / 2;
  graph.retain(scan);
  const Distribution values(graph, ops::crop(graph, scan, box));
  return !values.isEmpty() && values.water() == 0;
}

}  // namespace gput::figure
