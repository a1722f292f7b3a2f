#include "plan/segments.hpp"

#include <bit>

namespace tween::detail {
namespace {

/// Returns false if a segment cannot hold it.
bool fillSegment(const TimelineData& timeline, std::size_t index, std::size_t width, std::span<const float> easeIds,
                 Segment& segment) {
  const format::Instruction& tween = timeline.code->instructions[index];
  if (tween.length == 0 || timeline.needsCode[index] != 0 || !fitsRow(tween, width) || easeIds[tween.ease] < 0 ||
      operandCount(tween) > segment.points.size()) {
    return false;
  }
  segment.length = static_cast<double>(tween.length);
  segment.ease = easeIds[tween.ease];
  segment.opcode = tween.opcode;
  for (std::size_t i = 0; i < operandCount(tween); ++i) {
    const format::Slot slot = timeline.code->operands[tween.operands + i];
    const bool isRegister = slot.space() == format::Slot::Space::kRegister;
    segment.registers |= static_cast<std::uint8_t>(isRegister ? 1U << i : 0);
    segment.points[i] = isRegister ? slot.index() : std::bit_cast<std::uint32_t>(timeline.constants[slot.index()]);
  }
  return true;
}

}  // namespace

void fillSegments(const TimelineData& timeline, std::span<const float> easeIds, std::vector<Segment>& segments) {
  constexpr std::size_t kMostInstructions = 1 << 16;
  const format::Timeline& code = *timeline.code;
  segments.clear();
  // Beyond that length, times are not exact as doubles.
  if (code.instructions.size() > kMostInstructions || code.repeat.length > Flicks{1} << 50) return;
  segments.resize(code.instructions.size());
  for (const format::Track& track : code.tracks) {
    const format::Range range = code.blocks[track.block].instructions;
    for (std::size_t i = range.first; i < range.first + range.count; ++i) {
      Segment& segment = segments[i];
      if (!fillSegment(timeline, i, track.fields.size(), easeIds, segment)) continue;
      segment.wraps = i == range.first;
      const std::size_t before = (segment.wraps ? i + range.count : i) - 1;
      const Flicks end = code.instructions[before].begin + code.instructions[before].length;
      segment.gap = static_cast<double>(code.instructions[i].begin + (segment.wraps ? code.repeat.length : 0) - end);
      segments[before].next = &segment;
    }
  }
}

}  // namespace tween::detail
