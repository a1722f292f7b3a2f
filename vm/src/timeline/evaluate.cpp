#include "timeline/evaluate.hpp"

#include <hwy/base.h>

#include "format/floats.hpp"

namespace tween::detail {

HWY_NOINLINE Result<> Evaluator::setUp() const {
  const format::Timeline& code = *timeline_.code;
  if (code.setup.count > 0) kernels_.runOne(frame_, format::slice(code.code, code.setup), 0, 0);
  bool areFinite = true;
  for (std::size_t i = 0; i < code.derived.size(); ++i) {
    frame_.registers[timeline_.layout.derived + i] = frame_[code.derived[i]];
    areFinite = areFinite && format::isFinite(frame_.registers[timeline_.layout.derived + i]);
  }
  if (areFinite) return {};
  return Error(ErrorCode::kInvalidArgument, "with these arguments a value of " + inQuotes(code.name) + " is not finite: it overflows, or divides by zero");
}

const format::Slot* Evaluator::operandsAt(const Cursor& cursor) const {
  const format::Timeline& code = *timeline_.code;
  if (cursor.instruction != nullptr &&
      timeline_.needsCode[static_cast<std::size_t>(cursor.instruction - code.instructions.data())] == 0) {
    return code.operands.data() + cursor.instruction->operands;
  }
  std::size_t pushed = 0;
  const auto run = [&](format::Range range, std::int64_t cycle) {
    if (range.count == 0) return;
    const auto cycles = static_cast<double>(cycle);
    kernels_.runOne(frame_, format::slice(code.code, range), pushed, cycles);
    pushed += range.count;
  };
  for (const Cursor::Level& level : std::span(cursor.levels, cursor.depth)) run(level.block->code, level.cycle);
  if (cursor.instruction == nullptr) return code.operands.data() + cursor.levels[0].block->entry;
  run(cursor.instruction->code, 0);
  return code.operands.data() + cursor.instruction->operands;
}

Parts Evaluator::valueAt(const format::Track& track, const Cursor& cursor) const {
  const format::Slot* operands = operandsAt(cursor);
  const format::Instruction* instruction = cursor.instruction;
  const std::size_t width = track.fields.size();
  Parts value{};
  if (instruction == nullptr) {
    for (std::size_t i = 0; i < width; ++i) value[i] = frame_[operands[i]];
  } else if (cursor.offset == instruction->length) {
    for (std::size_t i = 0; i < width; ++i) value[i] = frame_[operands[instruction->width + partFor(*instruction, i)]];
  } else {
    const float weight = kernels_.easeOne(frame_, instruction->ease, fractionOf(cursor.offset, instruction->length));
    if (instruction->opcode == format::Opcode::kLinear) {
      for (std::size_t i = 0; i < width; ++i) {
        const float from = frame_[operands[partFor(*instruction, i)]];
        const float to = frame_[operands[instruction->width + partFor(*instruction, i)]];
        value[i] = weight == 1 ? to : from + (to - from) * weight;
      }
      return value;
    }
    const Parts whole = kernels_.blendOne(frame_, blendOf(timeline_, track, *instruction, *frame_.environment), weight);
    for (std::size_t i = 0; i < width; ++i) value[i] = whole[partFor(*instruction, i)];
  }
  return value;
}

}  // namespace tween::detail
