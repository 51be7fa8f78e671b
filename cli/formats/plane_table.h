#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "cli/formats/page_order.h"
#include "cli/formats/series.h"

namespace dwell::cli {

// Which page each plane of an array is, for files that say so plane by plane, in any order. It keeps runs of evenly
// spaced pages along one axis, so a regular stack takes no more memory as that axis gets longer.
class PlaneTable {
 public:
  using Plane = std::array<int64_t, 3>;  // its coordinates

  explicit PlaneTable(size_t long_axis) : long_axis_(long_axis) {}

  // In place of any page that the plane has.
  void set(const Plane& plane, size_t file, int64_t page);
  std::optional<PageRun> find(const Plane& plane) const;
  bool has(const Plane& plane) const { return find(plane).has_value(); }
  int64_t count() const { return count_; }

  // How many different coordinates the planes have along each axis.
  Plane lengths() const;

  // Whether no plane has some coordinate between the least and the greatest.
  bool skips(size_t axis) const;

  // These two are for a table that lacks no plane: the axes with these letters, and the pages that those take in turn.
  Series series(std::string_view letters) const;
  std::vector<PageRun> pages() const;

 private:
  // With the long axis last.
  Plane key_of(Plane plane) const;

  using Runs = std::map<Plane, PageRun>;

  void erase(const Plane& key);
  void join_to_previous(Runs::iterator run);

  size_t long_axis_;
  Runs runs_;  // by the key of their last planes
  int64_t count_ = 0;
};

}  // namespace dwell::cli
