#include "plan/timetable.hpp"

#include <algorithm>

namespace tween::detail {
namespace {

/// So that two cycles, and more, are within the range in which the kernels' doubles are exact.
constexpr Flicks kLongestCycle = Flicks{1} << 48;
constexpr std::size_t kMaxInstructionsPerTrack = 32;

}  // namespace

bool Timetable::addSpan(const format::Instruction& instruction) {
  const auto begin = static_cast<double>(instruction.begin);
  const auto length = static_cast<double>(instruction.length);
  std::size_t place = kSpans;
  while (place < numbers.size() && (numbers[place] != begin || numbers[place + 1] != length)) place += 2;
  if (place == numbers.size()) {
    numbers.push_back(begin);
    numbers.push_back(length);
    form.spans.push_back({begin == 0, length == 0});
  }
  form.spanOf.push_back(static_cast<std::uint8_t>((place - kSpans) / 2));
  return instruction.opcode != format::Opcode::kRepeat && instruction.begin <= kLongestCycle &&
         form.spans.size() <= kMaxSpans;
}

void Timetable::findBusy(std::span<const format::Instruction> instructions) {
  const double period = numbers[kPeriod];
  busy_.clear();
  for (const format::Instruction& instruction : instructions) {
    const auto begin = static_cast<double>(instruction.begin);
    if (busy_.empty() || busy_.back().end != begin) busy_.push_back({begin, begin});
    busy_.back().end = std::min(busy_.back().end + static_cast<double>(instruction.length), period);
  }
  for (std::size_t i = busy_.size(); form.pingPong && i-- > 0;) {
    // Mirrored, a stretch holds its end and not its beginning, so it lies one flick later.
    const Stretch stretch = busy_[i];
    if (stretch.end != 0) busy_.push_back({period - stretch.end + 1, std::min(period - stretch.begin + 1, period)});
  }
}

Timetable::Stretches Timetable::addGaps(Flicks cycleLength) {
  const auto first = static_cast<std::uint32_t>(numbers.size());
  if (busy_[0].begin == 0 && busy_[0].end == static_cast<double>(cycleLength)) return {first, first};
  const double period = numbers[kPeriod];
  for (std::size_t i = 0; i <= busy_.size(); ++i) {
    const double begin = i > 0 ? busy_[i - 1].end : busy_.back().end - period;
    const double end = i < busy_.size() ? busy_[i].begin : busy_[0].begin + period;
    if (begin < end && end > 0 && begin < period) numbers.insert(numbers.end(), {begin, end});
  }
  return {first, static_cast<std::uint32_t>(numbers.size())};
}

Timetable::Stretches Timetable::addBusy() {
  const auto first = static_cast<std::uint32_t>(numbers.size());
  for (const Stretch& it : busy_) numbers.insert(numbers.end(), {it.begin, it.end});
  return {first, static_cast<std::uint32_t>(numbers.size())};
}

bool Timetable::measure(const format::Timeline& code, std::span<const format::Track> tracks, bool pingPong) {
  const Flicks length = code.repeat.length;
  if (tracks.empty() || length == 0 || (length > kLongestCycle && length != format::kEndless)) return false;
  form.pingPong = pingPong;
  form.spans.clear();
  form.spanOf.clear();
  form.gaps.clear();
  form.trackers.clear();
  const double period = static_cast<double>(length) * (pingPong ? 2 : 1);
  numbers.assign({period, 1 / period});
  const auto instructionsOf = [&](const auto& it) {
    return format::slice(code.instructions, code.blocks[it.block].instructions);
  };
  for (const format::Track& track : tracks) {
    if (instructionsOf(track).size() > kMaxInstructionsPerTrack ||
        !std::ranges::all_of(instructionsOf(track), [&](const format::Instruction& it) { return addSpan(it); }))
      return false;
  }
  for (const format::Track& track : tracks) {
    findBusy(instructionsOf(track));
    form.gaps.push_back(addGaps(length));
  }
  // The sweep follows the targets of overlays too.
  if (tracks.data() != code.tracks.data()) return true;
  for (const format::Tracker& tracker : code.trackers) {
    if (instructionsOf(tracker).size() != 1 || instructionsOf(tracker)[0].opcode == format::Opcode::kRepeat)
      return false;
    findBusy(instructionsOf(tracker));
    form.trackers.push_back({addGaps(length), addBusy()});
  }
  return true;
}

}  // namespace tween::detail
