#pragma once

#include <cstdint>

#include "timeline/program_data.hpp"
#include "timeline/time.hpp"

// From a time to the instruction that gives a track its value: a binary search and a division for each level.

namespace tween::detail {

/// How far into an instant the playhead is. Endings are always behind it, and beginnings only when it is whole.
struct Substep {
  /// The jumps of a lower order have happened.
  std::uint32_t order = kLastOrder;
  /// On the boundary of a cycle, the old one has not yet given way to the new.
  bool endingSide = false;

  [[nodiscard]] bool isWhole() const { return order == kLastOrder; }
  /// Just the endings, and the jumps that are part of them.
  static constexpr Substep endings() { return {1, true}; }
};

/// A point on a playback's way.
struct Playhead {
  Flicks time = 0;
  Substep substep;
};

/// Where a track is at one time. Between statements it is at the end of the last one, even if that was in an earlier
/// cycle: a hold then has one value to the bit, wherever in it a tick ends.
struct Cursor {
  struct Level {
    const format::Block* block;
    std::int64_t cycle;   ///< As the block's code sees it.
    std::int64_t period;  ///< The cycle, or under pingPong the pair of cycles.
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

/// One track of a timeline as it repeats; or a tracker's own times.
class TrackTimes {
 public:
  TrackTimes(const TimelineData& timeline, std::uint32_t block, const format::Repeat& repeat)
      : code_(*timeline.code),
        begins_(timeline.begins.data()),
        root_(code_.blocks[block]),
        repeat_{repeat.length, repeat.cycles, repeat.pingPong} {}

  void locate(const Playhead& playhead, Cursor& cursor) const {
    if (!locateInRoot(playhead, cursor)) search(playhead, cursor);
  }
  /// The first instruction, before it has moved: what `prime` shows.
  void locateFirst(Cursor& cursor) const;

  /// Whether going from one playhead to another, whose cursor is given, touches a statement; and if so the time for
  /// which it last writes, which for a hold is the first within it. Returns kNever if not.
  [[nodiscard]] Flicks lastTouch(const Playhead& from, const Playhead& to, const Cursor& cursor) const {
    if (cursor.moving) return to.time;
    if (from.time < cursor.begin && cursor.beginsHere) return cursor.begin;
    if (from.time >= cursor.begin && from.time < cursor.end && from.substep.isWhole()) return kNever;
    return searchTouch(from, to, cursor);
  }

 private:
  /// The usual answer, without the recursion: in or after a tween of the root block.
  bool locateInRoot(const Playhead& playhead, Cursor& cursor) const {
    const Flicks time = playhead.time;
    const CycleTime at = split(repeat_, time, playhead.substep.endingSide);
    // Within an instant, what begins there has not yet begun.
    const Flicks latest = at.time - (playhead.substep.isWhole() || at.mirrored ? 0 : 1);
    const Flicks* begin = begins_ + root_.instructions.first;
    const Flicks* const last = begin + root_.instructions.count - 1;
    for (std::size_t count = root_.instructions.count; count > 1; count -= count / 2) {
      begin += begin[count / 2] <= latest ? count / 2 : 0;
    }
    const format::Instruction* const found = &code_.instructions[static_cast<std::size_t>(begin - begins_)];
    const Flicks offset = at.time - *begin;
    if (*begin > latest || found->opcode == format::Opcode::kRepeat) return false;
    cursor.moving = offset < found->length;
    cursor.beginsHere = !cursor.moving;
    if (cursor.moving) {
      // A mirrored cycle does not hold the body's time 0, so there the window may end early.
      if (at.mirrored && at.time == 0) return false;
      cursor.begin = at.mirrored ? time + offset - found->length + 1 : time - offset;
      cursor.end = cursor.begin + found->length - (at.mirrored && *begin == 0 ? 1 : 0);
    } else {
      const Flicks next = begin != last ? begin[1] : repeat_.cycles != 1 ? repeat_.length : kMaxTime + 1;
      const bool mayJump =
          begin != last && next == at.time && (found[1].length == 0 || found[1].opcode == format::Opcode::kRepeat);
      if (at.mirrored || mayJump) return false;
      cursor.begin = time - offset + found->length;
      cursor.end = time + std::max(next - at.time, Flicks{1});
    }
    cursor.instruction = found;
    cursor.offset = std::min(offset, found->length);
    cursor.mirrored = at.mirrored;
    cursor.depth = 1;
    cursor.levels[0] = {&root_, repeat_.pingPong ? 0 : at.cycle, repeat_.pingPong ? at.cycle >> 1 : at.cycle};
    return true;
  }
  void search(const Playhead& playhead, Cursor& cursor) const;
  [[nodiscard]] Flicks searchTouch(const Playhead& from, const Playhead& to, const Cursor& cursor) const;

  const format::Timeline& code_;
  const Flicks* begins_;
  const format::Block& root_;
  format::Repeat repeat_;
};

}  // namespace tween::detail
