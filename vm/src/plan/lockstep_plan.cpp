#include "plan/lockstep_plan.hpp"

#include <algorithm>

#include "timeline/evaluate.hpp"

namespace tween::detail {
namespace {

/// So that two cycles, and more, are within the range in which the kernels' doubles are exact.
constexpr Flicks kLongestCycle = Flicks{1} << 48;
constexpr std::size_t kMaxInstructionsPerTrack = 32;

/// Adds it if it is new.
template <class T>
std::size_t placeOf(std::vector<T>& items, const T& item) {
  const auto place = static_cast<std::size_t>(std::find(items.begin(), items.end(), item) - items.begin());
  if (place == items.size()) items.push_back(item);
  return place;
}

/// The stretches of a period in which there is a statement.
std::vector<LockstepPlan::Stretch> busyStretchesOf(std::span<const format::Instruction> instructions,
                                                   const LockstepPlan& plan) {
  std::vector<LockstepPlan::Stretch> busy;
  for (const format::Instruction& instruction : instructions) {
    const auto begin = static_cast<double>(instruction.begin);
    if (busy.empty() || busy.back().end != begin) busy.push_back({begin, begin});
    busy.back().end += static_cast<double>(instruction.length);
  }
  for (std::size_t i = busy.size(); plan.pingPong && i-- > 0;) {
    // Mirrored, a stretch holds its end and not its beginning, so it lies one flick later.
    const LockstepPlan::Stretch stretch = busy[i];
    if (stretch.end != 0)
      busy.push_back({plan.period - stretch.end + 1, std::min(plan.period - stretch.begin + 1, plan.period)});
  }
  return busy;
}

std::vector<LockstepPlan::Stretch> gapsOf(std::span<const format::Instruction> instructions, const LockstepPlan& plan) {
  const std::vector<LockstepPlan::Stretch> busy = busyStretchesOf(instructions, plan);
  if (busy[0].begin == 0 && busy[0].end == static_cast<double>(plan.timeline->code->repeat.length)) return {};
  std::vector<LockstepPlan::Stretch> gaps;
  for (std::size_t i = 0; i <= busy.size(); ++i) {
    const double begin = i > 0 ? busy[i - 1].end : busy.back().end - plan.period;
    const double end = i < busy.size() ? busy[i].begin : busy[0].begin + plan.period;
    if (begin < end && end > 0 && begin < plan.period) gaps.push_back({begin, end});
  }
  return gaps;
}

void noteRegisters(const format::Timeline& code, const format::Block& root, const LockstepPlan::Step& step,
                   LockstepPlan& plan) {
  const auto note = [&](format::Slot slot) {
    if (slot.space() == format::Slot::Space::kRegister)
      plan.registers = std::max(plan.registers, slot.index() + std::size_t{1});
  };
  for (const format::Range range : {root.code, step.instruction->code}) {
    for (const format::Operation& it :
         format::slice(code.code, step.operands[LockstepPlan::kAnyCycle].needRootCode ? range : format::Range{})) {
      std::for_each_n(it.inputs.begin(), describe(it.op).count, note);
    }
  }
  std::for_each_n(code.operands.begin() + step.instruction->operands, 2 * step.instruction->width, note);
}

/// What a slot comes to in the first cycle or in the others, as far as that takes no arithmetic.
format::Slot chosenIn(LockstepPlan::Cycles cycles, std::span<const format::Operation> rootCode, format::Slot slot) {
  const auto makerOf = [&](format::Slot it, format::Operator op) {
    const bool matches = isTemporary(it) && it.index() < rootCode.size() && rootCode[it.index()].op == op;
    return matches ? &rootCode[it.index()] : nullptr;
  };
  while (const format::Operation* choice = makerOf(slot, format::Operator::kIfZero)) {
    if (makerOf(choice->inputs[0], format::Operator::kCycle) == nullptr) break;
    slot = choice->inputs[cycles == LockstepPlan::kFirstCycle ? 1 : 2];
  }
  return slot;
}

LockstepPlan::Operands operandsOf(const TimelineData& timeline, const format::Block& root,
                                  const format::Instruction& instruction, LockstepPlan::Cycles cycles) {
  const format::Timeline& code = *timeline.code;
  if (timeline.needsCode[static_cast<std::size_t>(&instruction - code.instructions.data())] == 0) return {};
  if (cycles == LockstepPlan::kAnyCycle || instruction.opcode == format::Opcode::kPath) return {{}, true, true};
  LockstepPlan::Operands operands;
  for (std::size_t i = 0; i < operandCount(instruction); ++i) {
    const format::Slot slot =
        chosenIn(cycles, format::slice(code.code, root.code), code.operands[instruction.operands + i]);
    operands.slots.push_back(slot);
    operands.needRootCode |= isTemporary(slot);
    operands.needOwnCode |= isTemporary(slot) && slot.index() >= root.code.count;
  }
  return operands;
}

bool planTrack(const format::Timeline& code, const format::Track& track, LockstepPlan& plan) {
  const format::Block& root = code.blocks[track.block];
  const auto instructions = format::slice(code.instructions, root.instructions);
  if (instructions.size() > kMaxInstructionsPerTrack) return false;
  LockstepPlan::Track planned{&track, &root, track.fields.size()};
  for (const format::Instruction& it : instructions) {
    if (it.opcode == format::Opcode::kRepeat) return false;
    const std::size_t span = placeOf(plan.spans, {static_cast<double>(it.begin), static_cast<float>(it.length)});
    const std::size_t timing = placeOf(plan.timings, {span, it.ease});
    if (plan.timings.size() > LockstepPlan::kMaxTimings) return false;
    const format::Curve& curve = plan.timeline->module().curves[it.ease];
    const auto hasSameCode = [&](const format::Instruction& other) {
      return std::ranges::equal(format::slice(code.code, it.code), format::slice(code.code, other.code),
                                [](const auto& a, const auto& b) { return a.op == b.op && a.inputs == b.inputs; });
    };
    planned.steps.push_back(
        {.instruction = &it,
         .blend = blendOf(*plan.timeline, track, it, {}),
         .span = static_cast<std::uint8_t>(span),
         .timing = static_cast<std::uint8_t>(timing),
         .operands = {operandsOf(*plan.timeline, root, it, LockstepPlan::kAnyCycle),
                      operandsOf(*plan.timeline, root, it, LockstepPlan::kFirstCycle),
                      operandsOf(*plan.timeline, root, it, LockstepPlan::kLaterCycles)},
         .code = static_cast<std::size_t>(std::find_if(instructions.begin(), instructions.end(), hasSameCode) -
                                          instructions.begin()),
         .isEased = it.length > 0 && (curve.kind != format::CurveKind::kNamed || curve.a != 0),
         .isPlain =
             it.opcode != format::Opcode::kExtern && it.parts == format::kAllParts && it.width == planned.width});
    noteRegisters(code, root, planned.steps.back(), plan);
  }
  planned.gaps = gapsOf(instructions, plan);
  plan.hasGaps |= !planned.gaps.empty();
  plan.tracks.push_back(std::move(planned));
  return true;
}

}  // namespace

std::size_t LockstepPlan::smallestCrowd() const {
  std::size_t instructions = 0;
  for (const Track& track : tracks) instructions += track.steps.size();
  const auto& all = timeline->code->instructions;
  // A row of the pool holds neither a path nor a target that moves, so it would search the bytecode in every tick.
  const bool hasPaths =
      std::any_of(all.begin(), all.end(), [](auto& it) { return it.opcode == format::Opcode::kPath; });
  if (hasPaths || !trackers.empty()) return 1;
  return instructions + timings.size() <= 6 * tracks.size() ? 32 : SIZE_MAX;
}

std::unique_ptr<const LockstepPlan> planLockstep(const TimelineData& timeline, bool pingPong) {
  const format::Timeline& code = *timeline.code;
  if (code.tracks.empty() || code.repeat.length == 0 || code.repeat.length > kLongestCycle ||
      timeline.temporaries > LockstepPlan::kMaxTemporaries) {
    return nullptr;
  }
  auto plan = std::make_unique<LockstepPlan>();
  plan->timeline = &timeline;
  plan->pingPong = pingPong;
  plan->period = static_cast<double>(code.repeat.length * (pingPong ? 2 : 1));
  plan->frequency = 1 / plan->period;
  for (const format::Track& track : code.tracks) {
    if (!planTrack(code, track, *plan)) return nullptr;
  }
  for (const format::Chase& tracker : code.chases) {
    const auto statement = format::slice(code.instructions, code.blocks[tracker.block].instructions);
    if (statement.size() != 1 || statement[0].opcode == format::Opcode::kRepeat) return nullptr;
    plan->trackers.push_back({gapsOf(statement, *plan), busyStretchesOf(statement, *plan)});
    plan->hasGaps = true;
    plan->registers = std::max<std::size_t>(plan->registers, timeline.layout.derived);
  }
  return plan;
}

}  // namespace tween::detail
