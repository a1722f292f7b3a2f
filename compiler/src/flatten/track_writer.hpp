#pragma once

#include <span>
#include <vector>

#include "flatten/algebra.hpp"
#include "flatten/flatten.hpp"
#include "flatten/tracks.hpp"

namespace tween::flatten {

/// What a tween does to a whole property, however its fields are shared out among tracks.
struct Blend {
  format::Instruction instruction;         ///< Its width is the property's.
  std::span<const std::uint32_t> targets;  ///< kNone for a part that no field takes.
  std::vector<Node> operands;
};

/// Puts blends and repeats into the blocks of the tracks that they touch, as a walk in order of time meets them.
class TrackWriter {
 public:
  /// `tweens` is how many there will be.
  TrackWriter(const Partition& partition, std::size_t tweens, FlatTimeline& flat);

  /// `state` is what each target holds as a cycle of the timeline begins.
  void begin(const Scope& root, std::span<const Value> state);
  void enter(const Scope& scope, const Cue& cue, Level level);
  void leave();
  void add(const Blend& blend);
  /// For Tracker::block: a root block that holds just this instruction, within the repeats that have been entered.
  /// A follower's has operands.
  std::uint32_t addTimer(const format::Instruction& instruction, std::span<const Node> operands = {});
  /// Gives the timeline its tracks and instructions. `fieldOf` is each target's place in Timeline::fields.
  void finish(std::span<const std::uint32_t> fieldOf);

 private:
  struct Open {
    const Scope* scope = nullptr;
    Cue cue;
    Level level = kRootCycle;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> outerBlocks;  // With their tracks.
  };

  std::uint32_t addBlock(const Open& open, std::uint32_t entry);
  std::uint32_t addUnused(std::size_t count);
  /// Gives the block that the new instruction repeats.
  std::uint32_t addRepeat(const Open& open, std::uint32_t outer, std::size_t width);
  void add(const Blend& blend, std::uint32_t track);
  void append(std::uint32_t block, const format::Instruction& instruction);
  void sortByBlock();

  const Partition& partition_;
  FlatTimeline& flat_;
  std::vector<Open> open_;
  std::vector<std::uint32_t> current_;  // By track: its innermost open block.
  std::vector<std::uint32_t> owners_;   // By instruction, as they were appended: its block.
};

}  // namespace tween::flatten
