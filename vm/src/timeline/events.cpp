#include "timeline/events.hpp"

namespace tween::detail {
namespace {

std::uint64_t saturatingMultiply(std::uint64_t a, std::uint64_t b) {
  return a != 0 && b > ~std::uint64_t{0} / a ? ~std::uint64_t{0} : a * b;
}

}  // namespace

void summariseEvents(const format::Timeline& timeline, std::vector<EventSummary>& summaries) {
  summaries.assign(timeline.eventBlocks.size(), {});
  // Children come after their parents.
  for (std::size_t index = summaries.size(); index-- > 0;) {
    const format::EventBlock& block = timeline.eventBlocks[index];
    const auto emits = format::slice(timeline.emits, block.emits);
    Flicks first = kNever;
    Flicks last = 0;
    std::uint64_t count = emits.size();
    for (std::uint32_t k = 0; k < block.children.count; ++k) {
      const std::uint32_t rising = block.children.first + k;
      const Events::Periods periods(timeline.eventBlocks[rising].repeat);
      const Flicks begin = timeline.eventBlocks[rising].begin;
      const bool endless = timeline.eventBlocks[rising].repeat.cycles == kForever;
      last = std::max(last, endless ? kNever : begin + periods.last * periods.stride + summaries[rising].last);
      summaries[rising].lastSoFar = last;
      count = saturatingAdd(
          count, saturatingMultiply(summaries[rising].perCycle, static_cast<std::uint64_t>(periods.last) + 1));

      const std::uint32_t falling = block.children.first + block.children.count - 1 - k;
      first = std::min(first, timeline.eventBlocks[falling].begin + summaries[falling].first);
      summaries[falling].firstFromHere = first;
    }
    summaries[index].first = emits.empty() ? first : std::min(first, emits.front().time);
    summaries[index].last = emits.empty() ? last : std::max(last, emits.back().time);
    summaries[index].perCycle = count;
  }
}

std::span<const format::Emit> Events::emitsFrom(std::uint32_t block, Flicks first) const {
  const auto emits = format::slice(code_.emits, code_.eventBlocks[block].emits);
  const format::Emit* const end = emits.data() + emits.size();
  const format::Emit* begin = emits.data();
  for (std::size_t count = emits.size(); count > 1; count -= count / 2)
    begin += begin[count / 2].time < first ? count / 2 : 0;
  return {begin != end && begin->time < first ? begin + 1 : begin, end};
}

std::span<const format::Emit> Events::emitsWithin(std::uint32_t block, Flicks first, Flicks last) const {
  const auto emits = emitsFrom(block, first);
  if (emits.empty() || emits[0].time > last) return {};
  if (emits.size() == 1 || emits[1].time > last) return emits.first(1);
  return emits.first(emits.size() - emitsFrom(block, last + 1).size());
}

format::Range Events::childrenWithin(std::uint32_t block, Flicks first, Flicks last) const {
  const format::Range all = code_.eventBlocks[block].children;
  if (all.count == 0) return all;
  const auto children = format::slice(summaries_, all);
  const auto begin =
      std::partition_point(children.begin(), children.end(), [&](auto& it) { return it.lastSoFar < first; });
  const auto end = std::partition_point(begin, children.end(), [&](auto& it) { return it.firstFromHere <= last; });
  return {all.first + static_cast<std::uint32_t>(begin - children.begin()), static_cast<std::uint32_t>(end - begin)};
}

Flicks Events::next(std::uint32_t block, const Periods& periods, Flicks time) const {
  const EventSummary& summary = summaries_[block];
  // The first period whose last event is not yet past.
  const std::int64_t index = time <= summary.last && periods.first == 0
                                 ? 0
                                 : std::max(periods.first, -floorDivide(summary.last - time, periods.stride));
  if (index > periods.last) return kNever;
  const Flicks origin = index * periods.stride;
  const Flicks within = time - origin;
  if (within <= summary.first) return origin + summary.first;

  const auto emits = emitsFrom(block, within);
  Flicks best = emits.empty() ? kNever : emits.front().time;
  const format::Range children = childrenWithin(block, within, best);
  for (std::uint32_t i = children.first; i < children.first + children.count && summaries_[i].firstFromHere < best;
       ++i) {
    const format::EventBlock& child = code_.eventBlocks[i];
    best = std::min(best, child.begin + next(i, Periods(child.repeat), within - child.begin));
  }
  return origin + best;
}

Flicks Events::previous(std::uint32_t block, const Periods& periods, Flicks time) const {
  const EventSummary& summary = summaries_[block];
  const std::int64_t index = std::min(periods.last, floorDivide(time - summary.first, periods.stride));
  if (index < periods.first) return -kNever;
  const Flicks origin = index * periods.stride;
  const Flicks within = time - origin;
  if (within >= summary.last) return origin + summary.last;

  const auto emits = emitsWithin(block, 0, within);
  Flicks best = emits.empty() ? -kNever : emits.back().time;
  const format::Range children = childrenWithin(block, best, within);
  for (std::uint32_t i = children.first + children.count; i-- > children.first;) {
    if (summaries_[i].lastSoFar <= best) break;
    const format::EventBlock& child = code_.eventBlocks[i];
    best = std::max(best, child.begin + previous(i, Periods(child.repeat), within - child.begin));
  }
  return origin + best;
}

std::uint64_t Events::count(std::uint32_t block, const Periods& periods, Flicks first, Flicks last) const {
  if (first > last) return 0;
  // The period before the one that holds `first` may end on it.
  const std::int64_t firstIndex = std::max(periods.first, floorDivide(first - 1, periods.stride));
  const std::int64_t lastIndex = std::min(periods.last, floorDivide(last, periods.stride));
  if (firstIndex > lastIndex) return 0;
  const auto inPeriod = [&](std::int64_t index) {
    return countInCycle(block, first - index * periods.stride, last - index * periods.stride);
  };
  if (firstIndex == lastIndex) return inPeriod(firstIndex);
  const auto between = static_cast<std::uint64_t>(lastIndex - firstIndex - 1);
  return saturatingAdd(saturatingAdd(inPeriod(firstIndex), inPeriod(lastIndex)),
                       saturatingMultiply(between, summaries_[block].perCycle));
}

std::uint64_t Events::countInCycle(std::uint32_t block, Flicks first, Flicks last) const {
  const EventSummary& summary = summaries_[block];
  if (first <= summary.first && last >= summary.last) return summary.perCycle;
  if (first > summary.last || last < summary.first) return 0;
  std::uint64_t total = emitsWithin(block, first, last).size();
  const format::Range children = childrenWithin(block, first, last);
  for (std::uint32_t i = children.first; i < children.first + children.count; ++i) {
    const format::EventBlock& child = code_.eventBlocks[i];
    total = saturatingAdd(
        total, count(i, Periods(child.repeat), std::max(first - child.begin, Flicks{0}), last - child.begin));
  }
  return total;
}

}  // namespace tween::detail
