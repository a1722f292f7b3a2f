#include "timeline/locate.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <tuple>

namespace tween::detail {
namespace {

using format::Block;
using format::Instruction;
using format::Opcode;

/// Finds what gives a track its value. Each function returns false if nothing has happened yet in what it looked at.
class Search {
 public:
  Search(const format::Timeline& code, Cursor& cursor) : code_(code), cursor_(cursor) {}

  /// Narrows the cursor's window too. `time` is in the repeat, and is `origin + time`, or if mirrored `origin - time`,
  /// in the playback.
  bool inRepeat(const Block& block, const format::Repeat& repeat, Flicks time, Substep substep, Flicks origin) {
    const CycleTime at = split(repeat, time, substep.endingSide);
    if (repeat.cycles != 1) {
      const Flicks begin = at.cycle * repeat.length;
      narrow(origin, begin, std::max(begin + repeat.length, time + 1));
      const Flicks bodyOrigin = at.mirrored ? begin + repeat.length : begin;
      origin += cursor_.mirrored ? -bodyOrigin : bodyOrigin;
      cursor_.mirrored ^= at.mirrored;
    }
    const std::uint32_t depth = enter(block, repeat, at.cycle);
    if (inCycle(block, at.time, at.mirrored ? Substep{} : substep, origin)) return true;
    cursor_.depth = depth;
    return !repeat.pingPong && at.cycle != 0 && atEndOfCycle(block, repeat, at.cycle - 1);
  }

 private:
  /// To the times [begin, end) of the level whose time 0 is at `origin`.
  void narrow(Flicks origin, Flicks begin, Flicks end) {
    cursor_.begin = std::max(cursor_.begin, cursor_.mirrored ? origin - end + 1 : origin + begin);
    cursor_.end = std::min(cursor_.end, cursor_.mirrored ? origin - begin + 1 : origin + end);
  }

  /// Returns the depth outside the block.
  std::uint32_t enter(const Block& block, const format::Repeat& repeat, std::int64_t cycle) {
    cursor_.levels[cursor_.depth] = {&block, repeat.pingPong ? 0 : cycle, repeat.pingPong ? cycle >> 1 : cycle};
    return cursor_.depth++;
  }

  /// What a substep means within a run that repeats.
  [[nodiscard]] Substep substepWithin(const Instruction& repeat, Substep substep) const {
    if (substep.isWhole()) return substep;
    if (substep.order < repeat.order) return {std::min(substep.order, Substep::endings().order), true};
    return {substep.order, substep.endingSide && substep.order < code_.blocks[repeat.extra].endOrder};
  }

  /// Whether an instruction that begins in this very instant has happened. A repeat is asked again inside.
  static bool hasBegun(const Instruction& instruction, Substep substep) {
    return instruction.opcode == Opcode::kRepeat || (instruction.length == 0 && instruction.order < substep.order);
  }

  bool inCycle(const Block& block, Flicks time, Substep substep, Flicks origin) {
    const Instruction* const first = code_.instructions.data() + block.instructions.first;
    const Instruction* const end = first + block.instructions.count;
    const Instruction* current = first;
    for (std::size_t count = block.instructions.count; count > 1; count -= count / 2) {
      current += current[count / 2].begin <= time ? count / 2 : 0;
    }
    const Instruction* next = current + (current->begin <= time ? 1 : 0);
    if (next != end) narrow(origin, -kMaxTime, next->begin);
    return among(first, next, time, substep, origin);
  }

  /// Of the instructions [first, next), none of which begins later than `time`.
  bool among(const Instruction* first, const Instruction* next, Flicks time, Substep substep, Flicks origin) {
    while (!substep.isWhole() && next != first && next[-1].begin == time && !hasBegun(next[-1], substep)) --next;
    if (next == first) return false;

    const Instruction& found = next[-1];
    const Flicks offset = time - found.begin;
    const bool isInside = offset < found.length;
    if (found.opcode != Opcode::kRepeat) {
      narrow(origin, isInside ? found.begin : found.begin + found.length,
             isInside ? found.begin + found.length : kMaxTime + 1);
      cursor_.moving = isInside;
      cursor_.beginsHere = !cursor_.mirrored && cursor_.begin == origin + found.begin + found.length;
      return at(found, std::min(offset, found.length));
    }

    const Block& inner = code_.blocks[found.extra];
    if (isInside || (offset == found.length && !substep.isWhole())) {
      const Flicks innerOrigin = origin + (cursor_.mirrored ? -found.begin : found.begin);
      narrow(origin, found.begin, std::min(found.begin + std::max(found.length, offset + 1), kMaxTime + 1));
      if (inRepeat(inner, inner.repeat, offset, substepWithin(found, substep), innerOrigin)) return true;
      // What comes before it may belong to this very instant, and so be subject to the substep too.
      return offset == 0 && !substep.isWhole() ? among(first, &found, time, substep, origin) : before(first, &found);
    }
    narrow(origin, found.begin + found.length, kMaxTime + 1);
    return before(first, next);
  }

  bool at(const Instruction& instruction, Flicks offset) {
    cursor_.instruction = &instruction;
    cursor_.offset = offset;
    return true;
  }

  /// What the instructions [first, end) leave, once they are all over.
  bool before(const Instruction* first, const Instruction* end) {
    while (end != first) {
      const Instruction& last = *--end;
      if (last.opcode != Opcode::kRepeat) return at(last, last.length);
      const Block& inner = code_.blocks[last.extra];
      if (atEndOfCycle(inner, inner.repeat, inner.repeat.cycles - 1)) return true;
    }
    return false;
  }

  bool atEndOfCycle(const Block& block, const format::Repeat& repeat, std::int64_t cycle) {
    const std::uint32_t depth = enter(block, repeat, cycle);
    const Instruction* const first = code_.instructions.data() + block.instructions.first;
    const bool mirrored = repeat.pingPong && (cycle & 1) != 0;
    if (mirrored ? atStart(block) : before(first, first + block.instructions.count)) return true;
    cursor_.depth = depth;
    return false;
  }

  /// The body's value at time 0, which is where a mirrored cycle ends.
  bool atStart(const Block& block) {
    const std::tuple window{cursor_.mirrored, cursor_.begin, cursor_.end};
    const bool found = inCycle(block, 0, {}, 0);
    cursor_.moving = cursor_.beginsHere = false;
    std::tie(cursor_.mirrored, cursor_.begin, cursor_.end) = window;
    return found;
  }

  const format::Timeline& code_;
  Cursor& cursor_;
};

void clear(Cursor& cursor) {
  cursor.instruction = nullptr;
  cursor.offset = 0;
  cursor.moving = cursor.mirrored = cursor.beginsHere = false;
  cursor.begin = -kNever;
  cursor.end = kNever;
  cursor.depth = 0;
}

bool isSameHold(const Cursor& a, const Cursor& b) {
  if (a.moving || b.moving || a.instruction != b.instruction || a.offset != b.offset) return false;
  if (a.instruction == nullptr) return true;
  return std::equal(a.levels, a.levels + a.depth, b.levels, [](auto& x, auto& y) { return x.period == y.period; });
}

}  // namespace

HWY_NOINLINE void TrackTimes::search(Playhead playhead, Cursor& cursor) const {
  clear(cursor);
  if (Search(code_, cursor).inRepeat(root_, repeat_, playhead.time, playhead.substep, 0)) return;
  cursor.levels[0] = {&root_, 0, 0};
  cursor.depth = 1;
}

HWY_NOINLINE void TrackTimes::locateFirst(Cursor& cursor) const {
  clear(cursor);
  for (const Block* block = &root_;; block = &code_.blocks[cursor.instruction->extra]) {
    cursor.levels[cursor.depth++] = {block, 0, 0};
    cursor.instruction = &code_.instructions[block->instructions.first];
    if (cursor.instruction->opcode != Opcode::kRepeat) return;
  }
}

HWY_NOINLINE Flicks TrackTimes::searchTouch(Playhead from, Playhead to, const Cursor& cursor) const {
  // Walk back along the way, window by window, until the hold ends. It has at most a few windows for each level.
  Cursor other;
  for (Flicks begin = cursor.begin, end = cursor.end; from.time < begin || from.time >= end;) {
    const bool forwards = from.time < begin;
    locate({forwards ? begin - 1 : end, {}}, other);
    if (!isSameHold(cursor, other)) return forwards ? begin : end - 1;
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  if (from.substep.isWhole()) return kNever;
  locate(from, other);
  return isSameHold(cursor, other) ? kNever : std::min(from.time, to.time);
}

}  // namespace tween::detail
