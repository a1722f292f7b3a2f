#pragma once

#include <cstdint>
#include <vector>

#include "flatten/schedule.hpp"

namespace tween::flatten {

struct Partition {
  /// Their fields are places in Schedule::targets. They are sorted by when they are first touched.
  std::vector<format::Track> tracks;
  std::vector<std::uint32_t> trackOf;  ///< By target.

  /// Whether the target is the first field of its track.
  [[nodiscard]] bool leads(std::uint32_t target) const { return tracks[trackOf[target]].fields[0] == target; }
};

/// Groups the fields that have all their statements in common, within each component of each entity.
Partition partition(const Schedule& schedule, const check::Model& model);

}  // namespace tween::flatten
