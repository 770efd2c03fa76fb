#pragma once

#include "io/formats/zarr/array_metadata.h"

namespace gput::io::zarr {

// An image of OME-Zarr: a group whose `multiscales` lists its levels, from the finest.
class Multiscale {
 public:
  // Returns every image that the group's metadata has, which is usually one or none.
  static std::vector<Multiscale> allOf(const StoreNode& group);

  [[nodiscard]] size_t levelCount() const { return listIn(entry_, "datasets").size(); }
  [[nodiscard]] std::filesystem::path folderOf(size_t level) const;

  // Gives the level's header its axes' roles, its geometry, and its channels or labels. Returns the
  // stored axes that are left, since one of size 1 that only fills out tczyx is dropped.
  std::vector<size_t> describe(size_t level, Header& header) const;

 private:
  Multiscale(StoreNode group, Json entry) : group_(std::move(group)), entry_(std::move(entry)) {}

  StoreNode group_;
  Json entry_;
};

// For an array outside OME-Zarr: marks its axes as space, channels or time, if their names say so.
void describeNamedAxes(const Words& names, Header& header);

}  // namespace gput::io::zarr
