#include "io/formats/dicom/plane_chunks.h"

#include "io/chunk_reader.h"

namespace gput::io::dicom {
namespace {

class PlaneChunks : public ChunkedFile {
 public:
  PlaneChunks(const Header& header, size_t planeAxes, PlaneDecoder decode)
      : grid_{Box::whole(header), std::vector<int64_t>(header.axes.size(), 1)},
        sampleBytes_(sizeOf(header.type)),
        decode_(std::move(decode)) {
    for (size_t axis = 0; axis < planeAxes; ++axis) grid_.extents[axis] = header.axes[axis].size;
  }

  [[nodiscard]] std::vector<int64_t> chunkSizes() const override { return grid_.extents; }

  void read(const Box& box, Bytes samples) override {
    decodeChunks(grid_, box, false, [&](std::span<const int64_t> planes) {
      const std::shared_ptr<FrameReader> reader = readers_.take(1);
      for (const int64_t plane : planes) readPlane(plane, *reader, box, samples);
    });
  }

 private:
  void readPlane(int64_t number, FrameReader& reader, const Box& box, Bytes samples) const {
    const Box plane = grid_.tile(number);
    const Box part = plane.within(box);
    const auto placeIn = [&](Bytes all, const Box& whole, const Box& piece) {
      return all.subspan(whole.offsetOf(piece) * sampleBytes_, piece.count() * sampleBytes_);
    };
    if (part == plane) return decode_(number, reader, placeIn(samples, box, plane));
    Scratch buffer;
    const Bytes decoded = buffer.reserve(plane.count() * sampleBytes_);
    decode_(number, reader, decoded);
    // A run goes as far as the first axis that is cut.
    size_t cut = 0;
    while (part[cut] == plane[cut]) ++cut;
    const Tiling runs = Tiling::slabs(part, part.stride(cut + 1));
    for (int64_t i = 0; i < runs.count(); ++i) {
      const Box run = runs.tile(i);
      std::ranges::copy(placeIn(decoded, plane, run), placeIn(samples, box, run).begin());
    }
  }

  Tiling grid_;
  int64_t sampleBytes_;
  PlaneDecoder decode_;
  Pool<FrameReader> readers_{[](int64_t) { return std::make_shared<FrameReader>(); }};
};

}  // namespace

std::shared_ptr<ChunkedFile> chunksOfPlanes(const Header& header, size_t planeAxes,
                                            PlaneDecoder decode) {
  return std::make_shared<PlaneChunks>(header, planeAxes, std::move(decode));
}

}  // namespace gput::io::dicom
