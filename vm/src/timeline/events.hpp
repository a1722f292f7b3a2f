#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "timeline/locate.hpp"
#include "timeline/program_data.hpp"
#include "timeline/time.hpp"

// Which events lie where on a timeline. It has no state: the dispatcher keeps count of what has fired.

namespace tween::detail {

void summariseEvents(const format::Timeline& timeline, std::vector<EventSummary>& summaries);

inline std::uint64_t saturatingAdd(std::uint64_t a, std::uint64_t b) { return a + b < a ? ~std::uint64_t{0} : a + b; }

/// The events of a timeline as it repeats. No question costs more for the cycles that it crosses.
class Events {
 public:
  /// With `belowZero`, an endless repeat also has cycles before time 0.
  Events(const TimelineData& timeline, const format::Repeat& repeat, bool belowZero)
      : code_(*timeline.code), summaries_(timeline.events), root_(repeat, belowZero) {}

  /// The first time with events that is `time` or later, else kNever; the last that is `time` or earlier, else -kNever.
  [[nodiscard]] Flicks next(Flicks time) const { return summaries_.empty() ? kNever : next(0, root_, time); }
  [[nodiscard]] Flicks previous(Flicks time) const { return summaries_.empty() ? -kNever : previous(0, root_, time); }
  /// How many there are in [first, last]. Saturates.
  [[nodiscard]] std::uint64_t count(Flicks first, Flicks last) const {
    return summaries_.empty() ? 0 : count(0, root_, first, last);
  }

  /// Calls `visit(emit, substep, periods)` for the events at one time, in source order or its reverse, until that
  /// returns false. Returns whether it got through them all. `periods` is as for Evaluator::eventOf.
  template <class Visit>
  bool visit(Flicks time, bool backwards, Visit&& visit) const {
    std::int64_t periods[format::kMaxDepth];
    return summaries_.empty() || visitRepeat(0, root_, time, backwards, {periods, 1}, visit);
  }

  /// The cycles of a repeat in which events fire: those that are not mirrored.
  struct Periods {
    explicit Periods(const format::Repeat& repeat, bool belowZero = false)
        : length(repeat.length),
          stride(repeat.cycles == 1 ? kNever : repeat.length << (repeat.pingPong ? 1 : 0)),
          first(belowZero && repeat.cycles == kForever ? -kNever : 0),
          last(repeat.cycles == kForever ? kNever : (repeat.cycles - 1) >> (repeat.pingPong ? 1 : 0)) {}

    Flicks length;
    Flicks stride;
    std::int64_t first;
    std::int64_t last;
  };

 private:
  [[nodiscard]] Flicks next(std::uint32_t block, const Periods& periods, Flicks time) const;
  [[nodiscard]] Flicks previous(std::uint32_t block, const Periods& periods, Flicks time) const;
  [[nodiscard]] std::uint64_t count(std::uint32_t block, const Periods& periods, Flicks first, Flicks last) const;
  [[nodiscard]] std::uint64_t countInCycle(std::uint32_t block, Flicks first, Flicks last) const;
  [[nodiscard]] std::span<const format::Emit> emitsFrom(std::uint32_t block, Flicks first) const;
  /// A block's emits, and the children that may have events, in [first, last].
  [[nodiscard]] std::span<const format::Emit> emitsWithin(std::uint32_t block, Flicks first, Flicks last) const;
  [[nodiscard]] format::Range childrenWithin(std::uint32_t block, Flicks first, Flicks last) const;

  /// `path` has the periods around it, and room for its own at the end.
  template <class Visit>
  bool visitRepeat(std::uint32_t block, const Periods& periods, Flicks time, bool backwards,
                   std::span<std::int64_t> path, Visit& visit) const {
    // On a boundary, one cycle ends and the next begins.
    const std::int64_t current = floorDivide(time, periods.stride);
    const int cycles = time == current * periods.stride ? 2 : 1;
    for (int i = 0; i < cycles; ++i) {
      const std::int64_t index = current - (backwards ? i : cycles - 1 - i);
      if (index < periods.first || index > periods.last) continue;
      const Flicks within = time - index * periods.stride;
      path.back() = index;
      if (within <= periods.length &&
          !visitCycle(block, within, within > 0 && within == periods.length, backwards, path, visit)) {
        return false;
      }
    }
    return true;
  }

  /// Merges the block's own emits with its children, by order.
  template <class Visit>
  bool visitCycle(std::uint32_t block, Flicks time, bool endingSide, bool backwards, std::span<std::int64_t> path,
                  Visit& visit) const {
    std::span<const format::Emit> emits = emitsWithin(block, time, time);
    format::Range children = childrenWithin(block, time, time);
    while (!emits.empty() || children.count > 0) {
      const std::uint32_t child = backwards ? children.first + children.count - 1 : children.first;
      const format::Emit* emit = emits.empty() ? nullptr : backwards ? &emits.back() : &emits.front();
      if (emit != nullptr && (children.count == 0 || (emit->order < code_.eventBlocks[child].order) != backwards)) {
        emits = backwards ? emits.first(emits.size() - 1) : emits.subspan(1);
        if (!visit(*emit, backwards ? Substep{} : Substep{emit->order, endingSide}, path)) return false;
      } else {
        children = {backwards ? children.first : children.first + 1, children.count - 1};
        const format::EventBlock& inner = code_.eventBlocks[child];
        if (!visitRepeat(child, Periods(inner.repeat), time - inner.begin, backwards, {path.data(), path.size() + 1},
                         visit))
          return false;
      }
    }
    return true;
  }

  const format::Timeline& code_;
  const std::vector<EventSummary>& summaries_;
  Periods root_;
};

}  // namespace tween::detail
