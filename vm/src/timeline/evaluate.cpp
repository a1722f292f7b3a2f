#include "timeline/evaluate.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>

#include "format/floats.hpp"

namespace tween::detail {

HWY_NOINLINE Result<> Evaluator::setUp() const {
  const format::Timeline& code = *timeline_.code;
  if (code.setup.count > 0) kernels_.runOne(frame_, format::slice(code.code, code.setup), 0, 0, 0);
  bool areFinite = true;
  for (std::size_t i = 0; i < code.derived.size(); ++i) {
    frame_.registers[timeline_.layout.derived + i] = frame_[code.derived[i]];
    areFinite = areFinite && format::isFinite(frame_.registers[timeline_.layout.derived + i]);
  }
  if (areFinite) return {};
  return Error(ErrorCode::kInvalidArgument, "with these arguments a value of " + inQuotes(code.name) +
                                                " is not finite: it overflows, or divides by zero");
}

const format::Slot* Evaluator::operandsAt(const Cursor& cursor) const {
  const format::Timeline& code = *timeline_.code;
  if (cursor.instruction != nullptr &&
      timeline_.needsCode[static_cast<std::size_t>(cursor.instruction - code.instructions.data())] == 0) {
    return code.operands.data() + cursor.instruction->operands;
  }
  std::size_t pushed = 0;
  const auto run = [&](format::Range range, std::int64_t cycle, std::int64_t period) {
    if (range.count == 0) return;
    kernels_.runOne(frame_, format::slice(code.code, range), pushed, static_cast<double>(cycle),
                    static_cast<double>(period));
    pushed += range.count;
  };
  for (const Cursor::Level& level : std::span(cursor.levels, cursor.depth))
    run(level.block->code, level.cycle, level.period);
  if (cursor.instruction == nullptr) return code.operands.data() + cursor.levels[0].block->entry;
  run(cursor.instruction->code, 0, 0);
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
  } else if (const float weight =
                 kernels_.easeOne(frame_, instruction->ease, fractionOf(cursor.offset, instruction->length));
             isStraight(instruction->opcode)) {
    for (std::size_t i = 0; i < width; ++i) {
      const float from = frame_[operands[partFor(*instruction, i)]];
      const float to = frame_[operands[instruction->width + partFor(*instruction, i)]];
      value[i] = weight == 1 ? to : from + (to - from) * weight;
    }
  } else {
    const Parts whole = kernels_.blendOne(frame_, blendOf(timeline_, track, *instruction, *frame_.environment), weight);
    for (std::size_t i = 0; i < width; ++i) value[i] = whole[partFor(*instruction, i)];
  }
  return {value[0], value[1], value[2], value[3]};  // A copy of the whole would wait for the stores of the parts.
}

float Evaluator::slopeOfEase(std::uint32_t ease, float fraction) const {
  // Away from the ends, where many eases are pinned.
  constexpr float kStep = 0x1p-11F;
  const float centre = std::clamp(fraction, 1.25F * kStep, 1 - 1.25F * kStep);
  const float here = kernels_.easeOne(frame_, ease, centre);
  const float left = (here - kernels_.easeOne(frame_, ease, centre - kStep)) / kStep;
  const float right = (kernels_.easeOne(frame_, ease, centre + kStep) - here) / kStep;
  // If they disagree, a jump or a corner lies on one side.
  const auto [gentle, steep] = std::minmax(left, right, [](float a, float b) { return std::abs(a) < std::abs(b); });
  return std::abs(steep - gentle) > 0.5F * std::abs(steep) ? gentle : (left + right) / 2;
}

Motion Evaluator::motionAt(const format::Track& track, const Cursor& cursor) const {
  const format::Instruction& it = *cursor.instruction;
  Motion motion{it.opcode != format::Opcode::kSpring ? valueAt(track, cursor) : Parts{}};
  const format::Slot* operands = operandsAt(cursor);
  const Blend blend = blendOf(timeline_, track, it, *frame_.environment);
  const float fraction = fractionOf(cursor.offset, it.length);
  const float weight = kernels_.easeOne(frame_, it.ease, fraction);
  Parts whole{};  // For each weight.
  float weights = fractionOf(Time::kFlicksPerSecond, it.length);
  if (it.opcode == format::Opcode::kFollow) {
    for (std::size_t i = 0; i < it.width; ++i) whole[i] = frame_[operands[2 * std::size_t{it.width} + i]];
    weights = 1;
  } else if (it.opcode == format::Opcode::kSpring) {
    const Motion spring = kernels_.springOne(frame_, blend, weight);
    for (std::size_t i = 0; i < track.fields.size(); ++i) motion.value[i] = spring.value[partFor(it, i)];
    whole = spring.velocity;
  } else if (it.opcode == format::Opcode::kSpringQuat) {
    whole = kernels_.quatSpringVelocity(frame_, blend, weight);
  } else if (it.opcode == format::Opcode::kLinear) {
    for (std::size_t i = 0; i < it.width; ++i) whole[i] = frame_[operands[it.width + i]] - frame_[operands[i]];
  } else {
    const float step = 0x1p-8F / static_cast<float>(isPath(it.opcode) ? it.extra : 1);
    // A blend is pinned at its ends too, and a quat may change its sign there.
    const float centre = weight < 0 || weight > 1 ? weight : std::clamp(weight, 1.25F * step, 1 - 1.25F * step);
    const Parts before = kernels_.blendOne(frame_, blend, centre - step);
    whole = kernels_.blendOne(frame_, blend, centre + step);
    for (std::size_t i = 0; i < it.width; ++i) whole[i] = (whole[i] - before[i]) / (2 * step);
  }
  const format::Curve& curve = frame_.curves.curves[it.ease];
  if (curve.kind != format::CurveKind::kNamed || curve.a != 0) weights *= slopeOfEase(it.ease, fraction);
  for (std::size_t i = 0; i < track.fields.size(); ++i)
    motion.velocity[i] = whole[partFor(it, i)] * (cursor.mirrored ? -weights : weights);
  return motion;
}

Event Evaluator::eventOf(const format::Emit& emit, std::span<const std::int64_t> periods) const {
  std::size_t pushed = 0;
  for (const format::Operation& operation : format::slice(timeline_.code->code, emit.code)) {
    const float depth = operation.op == format::Operator::kPeriod ? frame_[operation.inputs[0]] : 0;
    const bool isKnown = depth >= 0 && depth < static_cast<float>(periods.size());
    const std::int64_t period = isKnown ? periods[static_cast<std::size_t>(depth)] : 0;
    kernels_.runOne(frame_, {&operation, 1}, pushed++, 0, static_cast<double>(period));
  }
  Event event{.name = timeline_.module().events[emit.name],
              .valueCount = static_cast<std::uint8_t>(emit.values.size())};
  for (std::size_t i = 0; i < emit.values.size(); ++i) event.values[i] = frame_[emit.values[i]];
  return event;
}

}  // namespace tween::detail
