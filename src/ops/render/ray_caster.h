#pragma once

#include <map>
#include <optional>

#include "array/axes/axes.h"
#include "engine/graph.h"
#include "kernels/render/volume.h"
#include "ops/measure.h"
#include "ops/render/camera.h"
#include "ops/render/sampler.h"

namespace gput::ops {

struct RayRequest {
  CameraRequest camera;
  std::optional<Sampler> sampler;  // by default the nearest for a label map, else a tent
  AxisHints hints{3};
};

// The spatial ones. Throws Error when it is no volume.
std::vector<size_t> volumeAxes(const Header& header, const AxisHints& hints, std::string_view verb);

// An array as rays take it. Any axes that are neither spatial nor of the series are channels.
struct RayVolume {
  RayVolume(Graph& graph, Array input, const RayRequest& request, std::string_view verb);

  Array array;  // of one of kScanTypes
  std::vector<size_t> spatial;
  size_t seriesAxes = 0;
  Sampler sampler;
};

// What all accumulators along rays share: the camera, the slabs, and the summaries of cells. The
// result's axes are channels, width, height, the turntable's frames, and any series.
class RayCaster : public Node {
 protected:
  // Either is null where it is not needed.
  struct Summary {
    gpu::Buffer bounds, bricks;
  };

  // One channel of one picture.
  struct Exposure {
    int64_t frame;
    int64_t start;  // of its volume, among those of the tile
    int32_t talliesAt;
    int32_t outAt;
  };

  // What a slab holds of one.
  struct Portion {
    Volume volume;
    Range owned;  // its planes, without the halo
    Rays rays;    // clipped to those
  };

  RayCaster(const RayVolume& volume, const CameraRequest& camera, bool maySkip);

  // `channels` are the result's first axes.
  void describeOutput(const Header& input, SampleType type, std::vector<Axis> channels);

  // In order of z, each with `halo` more planes on either side.
  [[nodiscard]] Parts slabsFor(const Box& outputBox, PartSize size, int64_t halo) const;

  // The bytes of the buffers that summarise a slab.
  [[nodiscard]] std::vector<int64_t> summaryBytes(const Box& slab, const gpu::Traits& traits) const;

  // Call it first for each part. Returns whether the tile shows other volumes than the last.
  bool turnTo(const Work& work);

  // `starts` has where each channel begins in a volume.
  [[nodiscard]] std::vector<Exposure> exposuresOf(const Box& outputBox,
                                                  const std::vector<int64_t>& starts) const;

  // Unset when the slab has no share in it.
  [[nodiscard]] std::optional<Portion> portionOf(const Work& work, const Exposure& exposure) const;

  [[nodiscard]] Volume placed(int64_t start, Range planes) const;

  // It is made once for a slab, and also lowers `least`. A CPU does that with `program`.
  const Summary& summaryOf(gpu::Device& device, const gpu::Program& program, const Tile& slab,
                           const Volume& volume, Measure measure, const gpu::Buffer& least);

  [[nodiscard]] gpu::Grid rayGrid(const gpu::Traits& traits) const;

  Camera camera_;
  int32_t pixels_;
  Sampler sampler_;
  bool skips_;
  SampleType type_;
  int64_t planeSamples_;
  Volume volume_{};

 private:
  // The volumes that these pictures show.
  [[nodiscard]] Box volumesOf(const Box& outputBox) const;

  CameraRequest request_;
  int64_t itemSamples_;
  Box whole_;
  size_t seriesAxes_;
  std::vector<size_t> spatial_;

  Box volumes_;
  Box summarized_;
  std::map<int32_t, Summary> summaries_;  // by where each volume starts in the slab
};

}  // namespace gput::ops
