#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "timeline/program_data.hpp"

// A timeline's tweens, laid out for the pool. Links makes them, and the sweep only reads them.

namespace tween::detail {

/// A tween as a row of the pool holds it, linked to the one after it. Most refills just step along these links, and so
/// touch one cache line where a search of the bytecode would touch ten.
struct alignas(64) Segment {
  /// From the end of the tween before it.
  double gap = 0;
  double length = 0;
  /// Null if what comes next is no tween, or needs more than is here.
  const Segment* next = nullptr;
  float ease = 0;
  format::Opcode opcode = format::Opcode::kLinear;
  /// A bit for each of `points` that is a register's index, and not a number.
  std::uint8_t registers = 0;
  /// It is the first of a cycle, so under pingPong it does not follow the last.
  bool wraps = false;
  std::array<std::uint32_t, 8> points{};
};

/// Whether a row of the pool can hold an instruction of a track that has this many fields.
inline bool fitsRow(const format::Instruction& instruction, std::size_t width) {
  const unsigned used = (1U << 2 * width) - 1;
  return !isPath(instruction.opcode) && instruction.opcode != format::Opcode::kExtern && instruction.width == width &&
         (instruction.parts & used) == (format::kAllParts & used);
}

/// One for each instruction, or none for a vast timeline. `easeIds` is as in ProgramLink.
void fillSegments(const TimelineData& timeline, std::span<const float> easeIds, std::vector<Segment>& segments);

}  // namespace tween::detail
