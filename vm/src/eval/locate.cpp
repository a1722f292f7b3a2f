#include "eval/locate.hpp"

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
  Search(const format::Timeline& code, Place& place) : code_(code), place_(place) {}

  /// Narrows the place's window too. `time` is in the repeat, and is `origin + time`, or if mirrored `origin - time`,
  /// in the playback.
  bool inRepeat(const Block& block, const format::Repeat& repeat, Flicks time, Cut cut, Flicks origin) {
    const CycleTime at = split(repeat, time, cut.endingSide);
    if (repeat.cycles != 1) {
      const Flicks begin = at.cycle * repeat.length;
      narrow(origin, begin, std::max(begin + repeat.length, time + 1));
      const Flicks bodyOrigin = at.mirrored ? begin + repeat.length : begin;
      origin += place_.mirrored ? -bodyOrigin : bodyOrigin;
      place_.mirrored ^= at.mirrored;
    }
    const std::uint32_t depth = enter(block, repeat, at.cycle);
    if (inCycle(block, at.time, at.mirrored ? Cut{} : cut, origin)) return true;
    place_.depth = depth;
    return !repeat.pingPong && at.cycle != 0 && atEndOfCycle(block, repeat, at.cycle - 1);
  }

 private:
  /// To the times [begin, end) of the level whose time 0 is at `origin`.
  void narrow(Flicks origin, Flicks begin, Flicks end) {
    place_.begin = std::max(place_.begin, place_.mirrored ? origin - end + 1 : origin + begin);
    place_.end = std::min(place_.end, place_.mirrored ? origin - begin + 1 : origin + end);
  }

  /// Returns the depth outside the block.
  std::uint32_t enter(const Block& block, const format::Repeat& repeat, std::int64_t cycle) {
    place_.levels[place_.depth] = {&block, repeat.pingPong ? 0 : cycle, repeat.pingPong ? cycle >> 1 : cycle};
    return place_.depth++;
  }

  /// What a cut means within a run that repeats.
  [[nodiscard]] Cut cutWithin(const Instruction& repeat, Cut cut) const {
    if (cut.isWhole()) return cut;
    if (cut.order < repeat.order) return {std::min(cut.order, Cut::endings().order), true};
    return {cut.order, cut.endingSide && cut.order < code_.blocks[repeat.extra].endOrder};
  }

  /// Of one that begins at the instant that is cut. A repeat answers for itself.
  static bool hasBegun(const Instruction& instruction, Cut cut) {
    return instruction.opcode == Opcode::kRepeat || (instruction.length == 0 && instruction.order < cut.order);
  }

  bool inCycle(const Block& block, Flicks time, Cut cut, Flicks origin) {
    const Instruction* const first = code_.instructions.data() + block.instructions.first;
    const Instruction* const end = first + block.instructions.count;
    const Instruction* current = first;
    for (std::size_t count = block.instructions.count; count > 1; count -= count / 2) {
      current += current[count / 2].begin <= time ? count / 2 : 0;
    }
    const Instruction* next = current + (current->begin <= time ? 1 : 0);
    if (next != end) narrow(origin, -kMaxTime, next->begin);
    return among(first, next, time, cut, origin);
  }

  /// Of the instructions [first, next), none of which begins later than `time`.
  bool among(const Instruction* first, const Instruction* next, Flicks time, Cut cut, Flicks origin) {
    while (!cut.isWhole() && next != first && next[-1].begin == time && !hasBegun(next[-1], cut)) --next;
    if (next == first) return false;

    const Instruction& found = next[-1];
    const Flicks offset = time - found.begin;
    const bool isInside = offset < found.length;
    if (found.opcode != Opcode::kRepeat) {
      narrow(origin, isInside ? found.begin : found.begin + found.length,
             isInside ? found.begin + found.length : kMaxTime + 1);
      place_.moving = isInside;
      place_.beginsHere = !place_.mirrored && place_.begin == origin + found.begin + found.length;
      return at(found, std::min(offset, found.length));
    }

    const Block& inner = code_.blocks[found.extra];
    if (isInside || (offset == found.length && !cut.isWhole())) {
      const Flicks innerOrigin = origin + (place_.mirrored ? -found.begin : found.begin);
      narrow(origin, found.begin, std::min(found.begin + std::max(found.length, offset + 1), kMaxTime + 1));
      if (inRepeat(inner, inner.repeat, offset, cutWithin(found, cut), innerOrigin)) return true;
      // What comes before it may belong to this very instant, and so be cut too.
      return offset == 0 && !cut.isWhole() ? among(first, &found, time, cut, origin) : before(first, &found);
    }
    narrow(origin, found.begin + found.length, kMaxTime + 1);
    return before(first, next);
  }

  bool at(const Instruction& instruction, Flicks offset) {
    place_.instruction = &instruction;
    place_.offset = offset;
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
    place_.depth = depth;
    return false;
  }

  /// The body's value at time 0, which is where a mirrored cycle ends.
  bool atStart(const Block& block) {
    const std::tuple window{place_.mirrored, place_.begin, place_.end};
    const bool found = inCycle(block, 0, {}, 0);
    place_.moving = place_.beginsHere = false;
    std::tie(place_.mirrored, place_.begin, place_.end) = window;
    return found;
  }

  const format::Timeline& code_;
  Place& place_;
};

void clear(Place& place) {
  place.instruction = nullptr;
  place.offset = 0;
  place.moving = place.mirrored = place.beginsHere = false;
  place.begin = -kNever;
  place.end = kNever;
  place.depth = 0;
}

bool isSameHold(const Place& a, const Place& b) {
  if (a.moving || b.moving || a.instruction != b.instruction || a.offset != b.offset) return false;
  if (a.instruction == nullptr) return true;
  return std::equal(a.levels, a.levels + a.depth, b.levels, [](auto& x, auto& y) { return x.trip == y.trip; });
}

}  // namespace

void TrackTimes::search(Mark mark, Place& place) const {
  clear(place);
  if (Search(code_, place).inRepeat(root_, repeat_, mark.time, mark.cut, 0)) return;
  place.levels[0] = {&root_, 0, 0};
  place.depth = 1;
}

void TrackTimes::locateFirst(Place& place) const {
  clear(place);
  for (const Block* block = &root_;; block = &code_.blocks[place.instruction->extra]) {
    place.levels[place.depth++] = {block, 0, 0};
    place.instruction = &code_.instructions[block->instructions.first];
    if (place.instruction->opcode != Opcode::kRepeat) return;
  }
}

Flicks TrackTimes::searchTouch(Mark from, Mark to, const Place& place) const {
  // Walk back along the way, window by window, until the hold ends. It has at most a few windows for each level.
  Place other;
  for (Flicks begin = place.begin, end = place.end; from.time < begin || from.time >= end;) {
    const bool forwards = from.time < begin;
    locate({forwards ? begin - 1 : end, {}}, other);
    if (!isSameHold(place, other)) return forwards ? begin : end - 1;
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  if (from.cut.isWhole()) return kNever;
  locate(from, other);
  return isSameHold(place, other) ? kNever : std::min(from.time, to.time);
}

}  // namespace tween::detail
