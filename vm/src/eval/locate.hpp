#pragma once

#include <cstdint>

#include "eval/time.hpp"
#include "program/program_data.hpp"

// From a time to the instruction that gives a track its value: a binary search and a division for each level.

namespace tween::detail {

/// How far into an instant the playhead is. Endings are always behind it, and beginnings only when it is whole.
struct Cut {
  /// The jumps of a lower order have happened.
  std::uint32_t order = kLastOrder;
  /// On the boundary of a cycle, the old one has not yet given way to the new.
  bool endingSide = false;

  [[nodiscard]] bool isWhole() const { return order == kLastOrder; }
  /// Just the endings, and the jumps that are part of them.
  static constexpr Cut endings() { return {1, true}; }
};

/// A point on a playback's way.
struct Mark {
  Flicks time = 0;
  Cut cut;
};

/// Where a track is at one time. Between statements it is at the end of the last one, even if that was in an earlier
/// cycle: a hold then has one value to the bit, wherever in it a tick ends.
struct Place {
  struct Level {
    const format::Block* block;
    std::int64_t cycle;  ///< As the block's code sees it.
    std::int64_t trip;   ///< The cycle, or under pingPong the pair of cycles.
  };

  /// Null before the first statement.
  const format::Instruction* instruction;
  /// How far into the instruction.
  Flicks offset;
  /// In a tween, which every tick then writes.
  bool moving;
  bool mirrored;
  /// For these times, [begin, end), nothing else here changes. A hold may go on beyond them.
  Flicks begin;
  Flicks end;
  /// The hold does not go on before `begin`.
  bool beginsHere;
  std::uint32_t depth;
  Level levels[format::kMaxDepth];
};

/// One track of a timeline as it repeats; or a chase's own times.
class TrackTimes {
 public:
  TrackTimes(const TimelineData& timeline, std::uint32_t block, const format::Repeat& repeat)
      : code_(*timeline.code), begins_(timeline.begins.data()), root_(code_.blocks[block]), repeat_(repeat) {}

  void locate(Mark mark, Place& place) const {
    if (!mark.cut.isWhole() || !locateTween(mark.time, place)) search(mark, place);
  }
  /// The first instruction, before it has moved: what `prime` shows.
  void locateFirst(Place& place) const;

  /// Whether going from one mark to another, whose place is given, touches a statement; and if so the time for which it
  /// last writes, which for a hold is the first within it. Returns kNever if not.
  [[nodiscard]] Flicks lastTouch(Mark from, Mark to, const Place& place) const {
    if (place.moving) return to.time;
    if (from.time < place.begin && place.beginsHere) return place.begin;
    if (from.time >= place.begin && from.time < place.end && from.cut.isWhole()) return kNever;
    return searchTouch(from, to, place);
  }

 private:
  /// The short way to the usual answer: within a tween of the root block.
  bool locateTween(Flicks time, Place& place) const {
    const CycleTime at = split(repeat_, time);
    const Flicks* begin = begins_ + root_.instructions.first;
    for (std::size_t count = root_.instructions.count; count > 1; count -= count / 2) {
      begin += begin[count / 2] <= at.time ? count / 2 : 0;
    }
    const format::Instruction& found = code_.instructions[static_cast<std::size_t>(begin - begins_)];
    const Flicks offset = at.time - *begin;
    if (offset < 0 || offset >= found.length || found.opcode == format::Opcode::kRepeat) return false;
    // A mirrored cycle does not hold the body's time 0, so there the window may end early.
    if (at.mirrored && at.time == 0) return false;
    place.instruction = &found;
    place.offset = offset;
    place.moving = true;
    place.mirrored = at.mirrored;
    place.begin = at.mirrored ? time + offset - found.length + 1 : time - offset;
    place.end = place.begin + found.length - (at.mirrored && *begin == 0 ? 1 : 0);
    place.beginsHere = false;
    place.depth = 1;
    place.levels[0] = {&root_, repeat_.pingPong ? 0 : at.cycle, repeat_.pingPong ? at.cycle >> 1 : at.cycle};
    return true;
  }
  void search(Mark mark, Place& place) const;
  [[nodiscard]] Flicks searchTouch(Mark from, Mark to, const Place& place) const;

  const format::Timeline& code_;
  const Flicks* begins_;
  const format::Block& root_;
  format::Repeat repeat_;
};

}  // namespace tween::detail
