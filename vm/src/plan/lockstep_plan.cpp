#include "plan/lockstep_plan.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "timeline/evaluate.hpp"

namespace tween::detail {
namespace {

using format::Operator;
using format::Slot;

/// Paths may share their operands in the bytecode, while a plan has a copy for each.
constexpr std::size_t kMaxOperands = 1 << 18;

/// Adds it if it is new.
template <class T>
std::size_t placeOf(std::vector<T>& items, const T& item) {
  const auto place = static_cast<std::size_t>(std::find(items.begin(), items.end(), item) - items.begin());
  if (place == items.size()) items.push_back(item);
  return place;
}

/// Adds tracks to a plan, and rewrites their code for the cycles that they are to serve.
class Planner {
 public:
  explicit Planner(LockstepPlan& plan) : plan_(plan), code_(*plan.timeline->code) {}

  bool add(const format::Track& track, LockstepPlan::Cycles cycles) {
    const format::Block& root = code_.blocks[track.block];
    const auto instructions = format::slice(code_.instructions, root.instructions);
    if (plan_.tracks[cycles].empty()) spanOf_ = plan_.form.spanOf.data();
    cycles_ = cycles;
    track_ = {&track, track.fields.size()};
    setCode(0, root.code);
    if (!plan_.form.spans[*spanOf_].beginsAtZero) track_.entry = rewrite(root.entry, track_.width);
    for (const format::Instruction& it : instructions) {
      operands_ += operandCount(it);
      if (operands_ > kMaxOperands) return false;
      const std::size_t span = *spanOf_++;
      const std::size_t timing = placeOf(plan_.timings, {span, it.ease});
      const format::Curve& curve = plan_.timeline->module().curves[it.ease];
      setCode(root.code.count, it.code);
      LockstepPlan::Step& step = track_.steps.emplace_back(LockstepPlan::Step{
          .instruction = &it,
          .blend = blendOf(*plan_.timeline, track, it, {}),
          .operands = rewrite(it.operands, operandCount(it)),
          .operations = track_.code.size(),
          .span = static_cast<std::uint8_t>(span),
          .timing = static_cast<std::uint8_t>(timing),
          .isPlain =
              it.opcode != format::Opcode::kExtern && it.parts == format::kAllParts && it.width == track_.width});
      step.blend.operands = step.operands.data();
      if (!plan_.form.spans[span].isJump) {
        noteInputs(curve);
        step.namedEase = curve.kind == format::CurveKind::kNamed ? curve.a : format::kNone;
      }
      if (timing >= LockstepPlan::kMaxTimings || step.operations > LockstepPlan::kMaxTemporaries) return false;
    }
    plan_.temporaries = std::max(plan_.temporaries, track_.code.size());
    operands_ += track_.code.size();
    plan_.tracks[cycles].push_back(std::move(track_));
    return true;
  }

 private:
  struct Temporary {
    const format::Operation* maker;
    std::optional<Slot> rewritten;
  };

  /// Says which operations make the temporaries from this one on.
  void setCode(std::size_t first, format::Range range) {
    temporaries_.resize(first);
    for (const format::Operation& it : format::slice(code_.code, range)) temporaries_.push_back({&it, {}});
  }

  void noteInput(Slot slot) {
    if (slot.space() == Slot::Space::kRegister && slot.index() < 64) plan_.inputs |= std::uint64_t{1} << slot.index();
  }

  void noteInputs(const format::Curve& curve) {
    for (const Slot slot : curve.numbers) noteInput(slot);
    if (curve.kind != format::CurveKind::kCrossFade) return;
    for (const std::uint32_t side : {curve.a, curve.b}) noteInputs(plan_.timeline->module().curves[side]);
  }

  Slot constant(float value) {
    const auto [it, isNew] = constants_.try_emplace(std::bit_cast<std::uint32_t>(value), plan_.constants.size());
    if (isNew) plan_.constants.push_back(value);
    return Slot::make(Slot::Space::kConstant, static_cast<std::uint32_t>(it->second));
  }

  std::vector<Slot> rewrite(std::size_t firstOperand, std::uint64_t count) {
    std::vector<Slot> slots;
    slots.reserve(count);
    for (std::size_t i = 0; i < count; ++i) slots.push_back(rewrite(code_.operands[firstOperand + i]));
    return slots;
  }

  Slot rewrite(Slot slot) {
    if (slot.space() == Slot::Space::kConstant) return constant(plan_.timeline->constants[slot.index()]);
    if (slot.space() == Slot::Space::kRegister) {
      noteInput(slot);
      plan_.registers = std::max(plan_.registers, slot.index() + std::size_t{1});
      return slot;
    }
    Temporary& temporary = temporaries_[slot.index()];
    if (!temporary.rewritten) temporary.rewritten = rewrite(*temporary.maker);
    return *temporary.rewritten;
  }

  /// Only an operation on constants is folded: even adding 0 changes a number, if that is -0.
  Slot rewrite(const format::Operation& given) {
    if (given.op == Operator::kCycle && cycles_ == LockstepPlan::kFirstCycle) return constant(0);
    if (given.op == Operator::kPeriod && cycles_ == LockstepPlan::kFirstCycle && !plan_.form.pingPong)
      return constant(0);
    if (const Slot test = given.inputs[0]; given.op == Operator::kIfZero && cycles_ != LockstepPlan::kAnyCycle &&
                                           isTemporary(test) &&
                                           temporaries_[test.index()].maker->op == Operator::kCycle) {
      return rewrite(given.inputs[cycles_ == LockstepPlan::kFirstCycle ? 1 : 2]);
    }
    format::Operation made{given.op};
    plan_.usesPeriods |= given.op == Operator::kPeriod;
    bool isKnown = !usesCycle(given.op);
    Parts values{};
    for (std::size_t i = 0; i < static_cast<std::size_t>(describe(given.op).count); ++i) {
      made.inputs[i] = rewrite(given.inputs[i]);
      isKnown = isKnown && made.inputs[i].space() == Slot::Space::kConstant;
      if (isKnown) values[i] = plan_.constants[made.inputs[i].index()];
    }
    if (isKnown) return constant(kernels().operateOne(made.op, values[0], values[1], values[2]));
    auto place =
        std::ranges::find_if(track_.code, [&](auto& it) { return it.op == made.op && it.inputs == made.inputs; });
    if (place == track_.code.end()) place = track_.code.insert(place, made);
    return Slot::make(Slot::Space::kTemporary, static_cast<std::uint32_t>(place - track_.code.begin()));
  }

  LockstepPlan& plan_;
  const format::Timeline& code_;
  LockstepPlan::Cycles cycles_ = LockstepPlan::kAnyCycle;
  LockstepPlan::Track track_;
  const std::uint8_t* spanOf_ = nullptr;
  std::vector<Temporary> temporaries_;
  /// From their bits to their places in the plan.
  std::map<std::uint32_t, std::size_t> constants_;
  std::uint64_t operands_ = 0;
};

std::unique_ptr<const LockstepPlan> makePlan(const TimelineData& timeline, std::span<const format::Track> tracks,
                                             const Timetable& timetable, bool isShared) {
  if (timeline.temporaries > LockstepPlan::kMaxTemporaries) return nullptr;
  auto plan = std::make_unique<LockstepPlan>(LockstepPlan{&timeline, timetable.form, timetable.numbers, isShared});
  const Timetable::Form& form = plan->form;
  Planner planner(*plan);
  for (const auto cycles : {LockstepPlan::kFirstCycle, LockstepPlan::kLaterCycles, LockstepPlan::kAnyCycle}) {
    if (!std::ranges::all_of(tracks, [&](auto& track) { return planner.add(track, cycles); })) return nullptr;
    if (form.pingPong) break;
  }
  plan->hasGaps = !form.trackers.empty() || form.gaps.front().first != form.gaps.back().end;
  if (!form.trackers.empty()) plan->registers = std::max<std::size_t>(plan->registers, timeline.layout.derived);
  return plan;
}

}  // namespace

std::size_t LockstepPlan::smallestCrowd() const {
  const auto& all = timeline->code->instructions;
  // A row of the pool holds neither a path nor a target that moves, so it would search the bytecode in every tick.
  const bool hasPaths = std::any_of(all.begin(), all.end(), [](auto& it) { return isPath(it.opcode); });
  if (hasPaths || !form.trackers.empty()) return 1;
  return all.size() + timings.size() <= 6 * tracks[kFirstCycle].size() && temporaries <= 64 ? kCrowd : SIZE_MAX;
}

std::unique_ptr<const LockstepPlan> planLockstep(const TimelineData& timeline, std::span<const format::Track> tracks,
                                                 bool pingPong) {
  Timetable timetable;
  return timetable.measure(*timeline.code, tracks, pingPong) ? makePlan(timeline, tracks, timetable, false) : nullptr;
}

std::unique_ptr<const LockstepPlan> planForVariants(const TimelineData& timeline, const Timetable& timetable) {
  return makePlan(timeline, timeline.code->tracks, timetable, true);
}

}  // namespace tween::detail
