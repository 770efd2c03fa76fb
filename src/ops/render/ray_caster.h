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

// A scan whose view another volume shares, so that their pictures can be laid over each other.
struct SharedView {
  VolumeSpace scan;
  AffineMap toScan;  // from the other volume's indices to the scan's
};

// The options that every ray-cast image has.
struct RayParams {
  CameraParams camera;
  std::optional<Sampler> sampler;  // by default nearest for a label map, else trilinear
  AxisHints hints{3};
  std::optional<SharedView> sharedView;
};

// Returns the three spatial axes. Throws Error, naming the command `verb`, if it is not a volume.
std::vector<size_t> volumeAxes(const Header& header, const AxisHints& hints, std::string_view verb);

// An array prepared for ray casting. Axes that are neither spatial nor a series are channels.
struct RayVolume {
  RayVolume(Graph& graph, Array input, const RayParams& params, std::string_view verb);

  Array array;  // converted to float unless it is uchar, short or ushort
  std::vector<size_t> spatial;
  size_t seriesAxes = 0;  // the number of last axes that count volumes
  Sampler sampler;
  VolumeSpace space;
  VolumeSpace framed;  // the volume that the camera frames: this one, unless it shares a view
};

// The base of the nodes for `mip` and `render`. It has the camera, reads the volume in slabs of z
// planes, and summarises each for skipping. Output axes: channels, x, y, turntable frame, series.
class RayCaster : public Node {
 protected:
  // A slab's best value near each cell of 4³ voxels, and a GPU's copy of it in 4³ bricks, or null.
  struct Summary {
    gpu::Buffer bounds, bricks;
  };

  // One channel of one output image. Offsets are in samples.
  struct ImageChannel {
    int64_t frame;
    int64_t start;     // where its volume starts, among the volumes that the tile shows
    int32_t totalsAt;  // where its pixels start in the buffers of running totals
    int32_t outAt;     // and in the output tile
  };

  // The part of such a channel's volume that is in the current slab.
  struct SlabPart {
    Volume volume;
    Range owned;  // the slab's z planes, without the halo
    Rays rays;    // clipped to those planes
  };

  RayCaster(const RayVolume& volume, const CameraParams& camera, bool maySkip);

  // Sets the output's header. `channels` are its first axes.
  void describeOutput(const Header& input, SampleType type, std::vector<Axis> channels);

  // Cuts the input into slabs, in order of z, each with `halo` extra planes on either side.
  [[nodiscard]] Parts slabsFor(const Box& outputBox, PartSize size, int64_t halo) const;

  // Returns the sizes in bytes of the buffers of a slab's Summary.
  [[nodiscard]] std::vector<int64_t> summaryBytes(const Box& slab, const gpu::Traits& traits) const;

  // Call it first in run(). Returns true if this tile shows other volumes than the last one did.
  bool beginPart(const gpu::Device& device, const Work& work);

  // Lists every channel of every image in a tile. `starts` has each channel's offset in a volume.
  [[nodiscard]] std::vector<ImageChannel> imagesOf(const Box& outputBox,
                                                   const std::vector<int64_t>& starts) const;

  // Returns nullopt if the slab holds no planes of that channel's volume.
  [[nodiscard]] std::optional<SlabPart> slabPartOf(const Work& work,
                                                   const ImageChannel& image) const;

  // Returns the kernel's Volume for these z planes of the volume that begins at offset `start`.
  [[nodiscard]] Volume placed(int64_t start, Range planes) const;

  // Computes a slab's Summary once (a CPU uses `program`), and lowers `least` to its minimum.
  const Summary& summaryOf(gpu::Device& device, const gpu::Program& program, const Tile& slab,
                           const Volume& volume, Measure measure, const gpu::Buffer& least);

  [[nodiscard]] gpu::LaunchGrid rayGrid(const gpu::Traits& traits) const;

  Camera camera_;
  int32_t pixels_;
  Sampler sampler_;
  bool skips_;  // true if rays may skip cells that cannot affect the image
  SampleType type_;
  int64_t planeSamples_;
  Volume volume_{};

 private:
  // Returns the box of the input that holds the volumes which these images show.
  [[nodiscard]] Box volumesOf(const Box& outputBox) const;

  CameraParams params_;
  int64_t itemSamples_;
  Box whole_;
  size_t seriesAxes_;
  std::vector<size_t> spatial_;

  Box volumes_;
  Box summarized_;
  std::map<int32_t, Summary> summaries_;  // by where each volume starts in the slab
};

}  // namespace gput::ops
