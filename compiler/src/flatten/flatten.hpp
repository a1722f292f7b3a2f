#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "flatten/schedule.hpp"

namespace tween::flatten {

/// A timeline in the shape that the bytecode has, but with nodes where that has slots and code.
struct FlatTimeline {
  /// Has its repeat, groups, labels, fields, tracks, trackers, blocks, instructions and events. Instruction::ease is
  /// the bits of an EaseRef.
  format::Timeline shape;
  Graph graph;  ///< No entry can be reached from the nodes below.
  std::vector<Node> operands;
  std::vector<Level> blockLevels;
  std::vector<std::vector<Node>> trackerValues;
  std::vector<std::vector<Node>> trackerSprings;
  std::vector<std::vector<Node>> emitValues;
  std::vector<OpenCurve> curves;
  /// Whether plays may give its time parameters, and the places among those of any that they may not.
  bool opensTimes = false;
  std::set<std::uint32_t> fixedTimes;

  /// Roughly the memory that it takes.
  [[nodiscard]] std::size_t bytes() const;
};

/// What a file has left. Flattening a timeline reduces it.
struct Budget {
  std::uint64_t operations = check::kMaxFileOperations;  ///< To pass this is an error.
  /// For FlatTimelines. Once this has run out, timelines are only checked, which is quicker and keeps nothing.
  std::size_t bytes = std::numeric_limits<std::size_t>::max();
};

/// Works out each tween's end points and each loop's carry, and uses up the schedule. Empty after an error, or if there
/// are not the bytes for it.
std::optional<FlatTimeline> flatten(Schedule& schedule, const check::Model& model, Budget& budget,
                                    syntax::Reporter& reporter);

/// Fills the event blocks and emits, and their values.
void flattenEvents(const Schedule& schedule, FlatTimeline& flat);

}  // namespace tween::flatten
