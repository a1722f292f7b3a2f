#include "format/verify.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <unordered_set>

#include "format/floats.hpp"
#include "format/keys.hpp"

// Everything that the rest of the VM takes on trust is established here, in time linear in the size of the module.

namespace tween::format {
namespace {

/// Gives up with the rule as the reason, unless it holds.
#define TWEEN_REQUIRE(condition, rule) \
  if (!(condition)) return rule

/// Null, or the rule that is broken.
using Fault = const char*;

#define TWEEN_PASS_ON(expression) \
  if (const Fault fault = (expression)) return fault

Error invalid(const std::string& where, Fault fault) {
  return Error(ErrorCode::kInvalidData, "the bytecode is not valid: " + where + fault);
}

bool within(std::uint64_t first, std::uint64_t count, std::size_t size) { return first + count <= size; }
bool within(Range range, std::size_t size) { return within(range.first, range.count, size); }
bool allBelow(const std::vector<std::uint32_t>& indices, std::size_t size) {
  return std::all_of(indices.begin(), indices.end(), [&](std::uint32_t index) { return index < size; });
}
bool isTime(Flicks time) { return time >= 0 && time <= kMaxLength; }

/// Names are joined and repeated in lists, so their length must not be free.
constexpr std::size_t kMaxJoinedNames = std::size_t{256} << 20;

Fault checkRepeat(const Repeat& repeat) {
  TWEEN_REQUIRE(repeat.cycles >= 1, "a repeat has no cycles");
  if (repeat.length == 0 || repeat.length == kEndless) {
    TWEEN_REQUIRE(repeat.cycles == 1, "something of no length, or of no end, repeats");
    return nullptr;
  }
  TWEEN_REQUIRE(isTime(repeat.length), "a cycle's length is out of range");
  TWEEN_REQUIRE(repeat.cycles == kForever || repeat.cycles <= kMaxLength / repeat.length, "a repeat is too long");
  return nullptr;
}

/// Whether [begin, begin + length) lies within a cycle.
bool fits(Flicks begin, Flicks length, Flicks cycle) {
  if (!isTime(begin)) return false;
  return length == kEndless ? cycle == kEndless : isTime(length) && begin + length <= cycle;
}

Fault checkCurve(const Curve& curve, std::size_t constants, std::size_t externEases, std::vector<CurveNeeds>& all) {
  TWEEN_REQUIRE(static_cast<std::size_t>(curve.kind) < kCurveKinds.size(), "an ease is of no known kind");
  const int expected = describe(curve.kind).count;
  const std::size_t count = curve.numbers.size();
  TWEEN_REQUIRE(expected < 0 ? count >= 4 && count % 2 == 0 : count == static_cast<std::size_t>(expected),
                "an ease has the wrong count of numbers");

  CurveNeeds needs;
  for (const Slot slot : curve.numbers) {
    if (slot.space() == Slot::Space::kRegister) {
      TWEEN_REQUIRE(curve.kind != CurveKind::kStops, "the stops of an ease are not constants");
      needs.registers = std::max(needs.registers, slot.index() + 1);
    } else {
      TWEEN_REQUIRE(slot.space() == Slot::Space::kConstant && slot.index() < constants, "an ease's number is missing");
      TWEEN_REQUIRE(curve.kind != CurveKind::kParameter, "an ease parameter is not a register");
    }
  }
  switch (curve.kind) {
    case CurveKind::kNamed: TWEEN_REQUIRE(curve.a < kNamedEaseCount, "a named ease is unknown"); break;
    case CurveKind::kPower:
    case CurveKind::kBack:
    case CurveKind::kElastic:
      TWEEN_REQUIRE(curve.a <= static_cast<std::uint32_t>(Direction::kOutIn), "an ease's direction is unknown");
      break;
    case CurveKind::kSteps:
      TWEEN_REQUIRE(curve.a <= static_cast<std::uint32_t>(Jump::kBoth), "the jumps of an ease are of no known kind");
      break;
    case CurveKind::kExtern: TWEEN_REQUIRE(curve.a < externEases, "an extern ease is missing"); break;
    case CurveKind::kCrossFade:
      TWEEN_REQUIRE(curve.a < all.size() && curve.b < all.size(), "a crossFade is not of earlier eases");
      needs.size += all[curve.a].size + all[curve.b].size;
      needs.registers = std::max(all[curve.a].registers, all[curve.b].registers);
      TWEEN_REQUIRE(needs.size <= kMaxCurveSize, "an ease has too many parts");
      break;
    default: break;
  }
  all.push_back(needs);
  return nullptr;
}

int leastWidthOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::kSlerp:
    case Opcode::kCubicQuat:
    case Opcode::kPremultiplied:
    case Opcode::kOklabPremultiplied:
    case Opcode::kSpringQuat:
    case Opcode::kTurn: return 4;
    case Opcode::kOklab:
    case Opcode::kFacing:
    case Opcode::kFacingPath: return 3;
    default: return 1;
  }
}

Fault checkLiteral(const Literal& literal) {
  TWEEN_REQUIRE(literal.type <= Type::kEntity, "a type is unknown");
  for (const float number : literal.numbers) TWEEN_REQUIRE(isFinite(number), "a number is not finite");
  TWEEN_REQUIRE(literal.time > -kEndless && literal.time < kEndless, "a time is out of range");
  return nullptr;
}

Fault checkValue(const Literal& literal, std::span<const CurveNeeds> curves) {
  TWEEN_REQUIRE(literal.type != Type::kEntity, "an entity is given as a constant");
  if (literal.type == Type::kEase) {
    TWEEN_REQUIRE(literal.curve < curves.size() && curves[literal.curve].registers == 0, "an ease is not constant");
  }
  return checkLiteral(literal);
}

Fault checkDeclarations(const Module& module, std::span<const CurveNeeds> curves) {
  std::size_t joined = 0;
  for (const Field& field : module.fields) {
    TWEEN_REQUIRE(field.component < module.components.size(), "a field has no component");
    TWEEN_REQUIRE(isFinite(field.defaultValue), "a field's default is not finite");
    joined += module.components[field.component].name.size() + field.name.size();
    TWEEN_REQUIRE(joined <= kMaxJoinedNames, "the names of the fields are too long");
  }
  for (const Property& property : module.properties) {
    const std::size_t count = property.fields.size();
    TWEEN_REQUIRE(property.type <= Type::kQuat && allBelow(property.fields, module.fields.size()) &&
                      (count == registersOf(property.type) || (count == 3 && property.type == Type::kColor)),
                  "a property does not match its fields");
  }
  for (const Constant& constant : module.namedConstants) TWEEN_PASS_ON(checkValue(constant.value, curves));
  return nullptr;
}

bool fitsKind(TrackKind kind, std::size_t width) {
  const bool isSingle = kind == TrackKind::kAngle || kind == TrackKind::kDiscrete;
  return kind == TrackKind::kPlain || (isSingle && width == 1) || (kind == TrackKind::kQuat && width == 4);
}

Fault checkRig(const Module& module, const Rig& rig) {
  std::unordered_set<std::string_view> names;
  for (const std::string& name : rig.entities) TWEEN_REQUIRE(names.insert(name).second, "two parameters have one name");
  std::unordered_set<std::uint64_t> targets;
  for (const RigTrack& track : rig.tracks) {
    TWEEN_REQUIRE(track.entity <= rig.entities.size() && allBelow(track.fields, module.fields.size()),
                  "a field is missing");
    TWEEN_REQUIRE(!track.fields.empty() && fitsKind(track.kind, track.fields.size()),
                  "a track's kind does not match its fields");
    for (const float number : track.usual) TWEEN_REQUIRE(isFinite(number), "a number is not finite");
    for (const std::uint32_t field : track.fields) {
      TWEEN_REQUIRE(targets.insert(std::uint64_t{track.entity} << 32 | field).second, "a field is in two tracks");
      TWEEN_REQUIRE(module.fields[field].component == module.fields[track.fields[0]].component,
                    "a track spans components");
    }
  }
  return nullptr;
}

Fault checkNestedRepeat(const Repeat& repeat) {
  TWEEN_PASS_ON(checkRepeat(repeat));
  TWEEN_REQUIRE(repeat.length > 0 && repeat.length != kEndless, "a repeated run has no length, or no end");
  return nullptr;
}

Fault checkBlockTimes(const Timeline& timeline, std::uint32_t block, Flicks length) {
  Flicks free = 0;
  for (const Instruction& it : slice(timeline.instructions, timeline.blocks[block].instructions)) {
    TWEEN_REQUIRE(it.begin >= free && fits(it.begin, it.length, length),
                  "an instruction overlaps another, or its cycle's end");
    free = it.begin + it.length;
    if (it.opcode != Opcode::kRepeat) {
      TWEEN_REQUIRE((it.length == kEndless) == (it.opcode == Opcode::kFollow),
                    "a tween has no end, or a follower has one");
      continue;
    }
    const Repeat& repeat = timeline.blocks[it.extra].repeat;
    TWEEN_PASS_ON(checkNestedRepeat(repeat));
    TWEEN_REQUIRE(it.length == totalLength(repeat), "a repeat's length is not that of its cycles");
    TWEEN_PASS_ON(checkBlockTimes(timeline, it.extra, repeat.length));
  }
  return nullptr;
}

Fault checkEventTimes(const Timeline& timeline, const EventBlock& block, Flicks length) {
  const Emit* previous = nullptr;
  for (const Emit& emit : slice(timeline.emits, block.emits)) {
    TWEEN_REQUIRE(fits(emit.time, 0, length), "an event lies outside its cycle");
    TWEEN_REQUIRE(!previous || std::tie(previous->time, previous->order) <= std::tie(emit.time, emit.order),
                  "events are out of order");
    previous = &emit;
  }
  for (const EventBlock& child : slice(timeline.eventBlocks, block.children)) {
    TWEEN_PASS_ON(checkNestedRepeat(child.repeat));
    TWEEN_REQUIRE(fits(child.begin, totalLength(child.repeat), length), "events lie outside their cycle");
    TWEEN_PASS_ON(checkEventTimes(timeline, child, child.repeat.length));
  }
  return nullptr;
}

class TimelineVerifier {
 public:
  TimelineVerifier(const Module& module, std::span<const CurveNeeds> curves, const Timeline& timeline)
      : module_(module),
        curves_(curves),
        timeline_(timeline),
        layout_(layoutOf(timeline)),
        ownedFields_(timeline.fields.size()),
        ownedBlocks_(timeline.blocks.size()),
        ownedInstructions_(timeline.instructions.size()),
        ownedCode_(timeline.code.size()),
        ownedEventBlocks_(timeline.eventBlocks.size()),
        ownedEmits_(timeline.emits.size()) {}

  Fault check() {
    TWEEN_PASS_ON(checkHead());
    if (timeline_.rig != kNone) TWEEN_PASS_ON(checkClip());
    TWEEN_PASS_ON(checkSetup());
    TWEEN_PASS_ON(checkFields());
    TWEEN_PASS_ON(checkTiming());
    for (const Track& track : timeline_.tracks) TWEEN_PASS_ON(checkTrack(track, false));
    for (const Track& track : timeline_.overlays) TWEEN_PASS_ON(checkTrack(track, true));
    for (const Tracker& tracker : timeline_.trackers) TWEEN_PASS_ON(checkTracker(tracker));
    if (!timeline_.eventBlocks.empty()) TWEEN_PASS_ON(checkEventBlock(0, 1));
    for (const auto* owned : {&ownedFields_, &ownedBlocks_, &ownedInstructions_, &ownedEventBlocks_, &ownedEmits_}) {
      TWEEN_REQUIRE(std::find(owned->begin(), owned->end(), false) == owned->end(), "a part has no owner");
    }
    return faultInTimes(timeline_);
  }

 private:
  /// Where in a track a block lies.
  struct Scope {
    std::size_t width = 1;
    std::uint32_t depth = 1;
    std::uint64_t temporaries = 0;
  };

  static bool claim(std::vector<bool>& owned, Range range) {
    if (!within(range, owned.size())) return false;
    for (std::size_t i = range.first; i < std::size_t{range.first} + range.count; ++i) {
      if (owned[i]) return false;
      owned[i] = true;
    }
    return true;
  }

  [[nodiscard]] bool exists(Slot slot, std::uint64_t temporaries, std::uint32_t registers) const {
    if (slot.space() == Slot::Space::kConstant) return slot.index() < module_.constants.size();
    if (slot.space() == Slot::Space::kRegister) return slot.index() < registers;
    return slot.space() == Slot::Space::kTemporary && slot.index() < temporaries;
  }
  [[nodiscard]] bool allExist(std::span<const Slot> slots, std::uint64_t temporaries, std::uint32_t registers) const {
    return std::all_of(slots.begin(), slots.end(), [&](Slot slot) { return exists(slot, temporaries, registers); });
  }
  [[nodiscard]] bool isLocation(Location location) const { return location.file < module_.files.size(); }
  [[nodiscard]] bool isEventOrNone(std::uint32_t event) const {
    return event == kNone || event < module_.events.size();
  }

  Fault checkHead() {
    TWEEN_REQUIRE(isLocation(timeline_.location), "its file is missing");
    TWEEN_REQUIRE(isEventOrNone(timeline_.onComplete) && isEventOrNone(timeline_.onCancel), "an event is missing");
    std::unordered_set<std::string_view> names;
    for (const Parameter& parameter : timeline_.parameters) {
      TWEEN_REQUIRE(names.insert(parameter.name).second, "two parameters have one name");
      TWEEN_PASS_ON(parameter.hasDefault ? checkValue(parameter.value, curves_) : checkLiteral(parameter.value));
      TWEEN_REQUIRE(parameter.hasDefault || parameter.value.type != Type::kTime, "a time parameter has no default");
      if (parameter.value.type == Type::kEntity) ++entities_;
    }
    return nullptr;
  }

  Fault checkClip() {
    const Timeline& it = timeline_;
    TWEEN_REQUIRE(it.rig < module_.rigs.size(), "its rig is missing");
    TWEEN_REQUIRE(layout_.count == 0 && !it.hasVelocities && it.parameters.empty() && it.blocks.empty() &&
                      it.code.empty() && it.timing.steps.empty(),
                  "a clip has more than keys and events");
    TWEEN_REQUIRE(areKeysSound(module_, it), "its keys make no sense");
    entities_ += static_cast<std::uint32_t>(module_.rigs[it.rig].entities.size());
    return nullptr;
  }

  Fault checkSetup() {
    TWEEN_PASS_ON(checkCode(timeline_.setup, 0, layout_.reads, false));
    TWEEN_REQUIRE(allExist(timeline_.derived, timeline_.setup.count, layout_.reads), "a derived value is missing");
    return nullptr;
  }

  [[nodiscard]] Fault checkTiming() const {
    const Timing& timing = timeline_.timing;
    const auto isTimeParameter = [](const Parameter& it) { return it.value.type == Type::kTime; };
    const auto arguments = static_cast<std::size_t>(std::ranges::count_if(timeline_.parameters, isTimeParameter));
    std::size_t steps = 0;
    for (const TimeStep& step : timing.steps) {
      TWEEN_REQUIRE(step.kind <= TimeStep::Kind::kRescale && step.arithmetic <= Arithmetic::kRatio &&
                        static_cast<std::size_t>(step.op) < kOperators.size(),
                    "a step of its timing is unknown");
      const std::size_t limit = step.kind == TimeStep::Kind::kArgument   ? arguments
                                : step.kind == TimeStep::Kind::kRegister ? layout_.timed
                                                                         : steps;
      for (const std::uint32_t input : std::span(step.inputs).first(inputCount(step)))
        TWEEN_REQUIRE(input < limit, "an input of its timing is missing");
      ++steps;
    }
    for (const TimeRule& rule : timing.rules) {
      TWEEN_REQUIRE(static_cast<std::size_t>(rule.fault) < kTimeFaults.size() && rule.low < steps &&
                        rule.high < steps && isLocation(rule.location),
                    "a rule of its timing makes no sense");
    }
    std::size_t times = 0;
    if (steps > 0) forEachTime(timeline_, [&](Flicks /*time*/) { ++times; });
    TWEEN_REQUIRE(
        timing.times.size() == times && allBelow(timing.times, steps + 1) && allBelow(timing.registers, steps),
        "its timing does not match its times");
    return nullptr;
  }

  Fault checkFields() {
    const Target* previous = nullptr;
    for (const Target& target : timeline_.fields) {
      TWEEN_REQUIRE(target.entity < entities_ && target.field < module_.fields.size(), "a field is missing");
      TWEEN_REQUIRE(!previous || std::tie(previous->layer, previous->entity, previous->field) <
                                     std::tie(target.layer, target.entity, target.field),
                    "its fields are out of order");
      previous = &target;
    }
    return nullptr;
  }

  Fault checkCode(Range code, std::uint64_t temporaries, std::uint32_t registers, bool hasCycle) {
    if (code.count == 0) return within(code, ownedCode_.size()) ? nullptr : "code is missing";
    TWEEN_REQUIRE(claim(ownedCode_, code), "code is missing or shared");
    for (const Operation& operation : slice(timeline_.code, code)) {
      TWEEN_REQUIRE(static_cast<std::size_t>(operation.op) < kOperators.size(), "an operation is unknown");
      const auto inputs = std::span(operation.inputs).first(static_cast<std::size_t>(describe(operation.op).count));
      TWEEN_REQUIRE(allExist(inputs, temporaries++, registers), "an operation's input is missing");
      TWEEN_REQUIRE(hasCycle || !usesCycle(operation.op), "the cycle is used outside a block's code");
    }
    return nullptr;
  }

  Fault checkOperands(std::uint32_t first, std::uint64_t count, std::uint64_t temporaries) {
    TWEEN_REQUIRE(within(first, count, timeline_.operands.size()), "an operand is missing");
    // Instructions may share operands, but not so many that checking them takes long.
    operandsChecked_ += count;
    TWEEN_REQUIRE(
        operandsChecked_ <= 32 * (timeline_.operands.size() + ownedInstructions_.size() + ownedBlocks_.size()),
        "too many operands are shared");
    const auto slots = std::span(timeline_.operands).subspan(first, static_cast<std::size_t>(count));
    TWEEN_REQUIRE(allExist(slots, temporaries, layout_.count), "an operand's value is missing");
    return nullptr;
  }

  Fault checkTrack(const Track& track, bool isOverlay) {
    const std::size_t width = track.fields.size();
    TWEEN_REQUIRE(width >= 1 && width <= 4, "a track has not one to four fields");
    TWEEN_REQUIRE(fitsKind(track.kind, width), "a track's kind does not match its fields");
    for (const std::uint32_t field : track.fields) {
      TWEEN_REQUIRE(claim(ownedFields_, {field, 1}), "a field is missing, or is in two tracks");
      const Target& first = timeline_.fields[track.fields[0]];
      const Target& target = timeline_.fields[field];
      TWEEN_REQUIRE(target.entity == first.entity &&
                        module_.fields[target.field].component == module_.fields[first.field].component,
                    "a track spans components");
      TWEEN_REQUIRE(target.layer == first.layer && (target.layer > 0) == isOverlay, "a track is in the wrong layer");
    }
    return checkBlock(track.block, {.width = width});
  }

  Fault checkTracker(const Tracker& tracker) {
    TWEEN_REQUIRE(tracker.width >= 1 && tracker.width <= 4 && (!tracker.isQuat || tracker.width == 4),
                  "a tracker's width is wrong");
    if (tracker.entity == kNone) {
      TWEEN_REQUIRE(tracker.fields.empty() && !tracker.value.empty(), "a tracker has no target");
    } else {
      TWEEN_REQUIRE(tracker.entity < entities_ && tracker.fields.size() == tracker.width &&
                        allBelow(tracker.fields, module_.fields.size()),
                    "a tracker's target is missing");
    }
    TWEEN_REQUIRE(
        (tracker.value.empty() || tracker.value.size() == tracker.width) && allExist(tracker.value, 0, layout_.count),
        "a tracker's value is missing");
    TWEEN_PASS_ON(checkBlock(tracker.block, {}));
    if (tracker.spring.empty()) return nullptr;
    const Instruction& statement = timeline_.instructions[timeline_.blocks[tracker.block].instructions.first];
    TWEEN_REQUIRE(tracker.spring.size() == 2 && allExist(tracker.spring, 0, layout_.count) &&
                      fitsKind(tracker.kind, tracker.width) && statement.opcode == Opcode::kFollow &&
                      statement.width == tracker.width,
                  "a follower does not match its statement");
    return nullptr;
  }

  Fault checkBlock(std::uint32_t index, Scope scope) {
    TWEEN_REQUIRE(scope.depth <= kMaxDepth, "its repeats are nested too deeply");
    TWEEN_REQUIRE(claim(ownedBlocks_, {index, 1}), "a block is missing or shared");
    const Block& block = timeline_.blocks[index];
    TWEEN_PASS_ON(checkCode(block.code, scope.temporaries, layout_.count, true));
    scope.temporaries += block.code.count;
    TWEEN_PASS_ON(checkOperands(block.entry, scope.width, scope.temporaries));
    TWEEN_REQUIRE(block.instructions.count > 0 && claim(ownedInstructions_, block.instructions),
                  "a block's instructions are missing or shared");
    for (const Instruction& instruction : slice(timeline_.instructions, block.instructions)) {
      TWEEN_PASS_ON(checkInstruction(instruction, scope));
      if (instruction.opcode == Opcode::kRepeat) TWEEN_PASS_ON(checkRepeated(instruction, index, scope));
    }
    return nullptr;
  }

  Fault checkInstruction(const Instruction& it, const Scope& scope) {
    TWEEN_REQUIRE(static_cast<std::size_t>(it.opcode) < kOpcodes.size(), "an opcode is unknown");
    TWEEN_REQUIRE(it.width >= leastWidthOf(it.opcode) && it.width <= 4, "an instruction's width is wrong");
    for (std::size_t i = 0; i < scope.width; ++i) {
      TWEEN_REQUIRE((it.parts >> 2 * i & 3) < it.width, "an instruction lacks a part that its track needs");
    }
    TWEEN_REQUIRE(!isPath(it.opcode) || (it.extra >= 1 && it.extra <= kMaxPathSpans),
                  "a path has no spans, or too many");
    TWEEN_REQUIRE(it.ease < curves_.size() && curves_[it.ease].registers <= layout_.count, "an ease is missing");
    TWEEN_REQUIRE(isLocation(it.location), "an instruction's file is missing");
    TWEEN_PASS_ON(checkCode(it.code, scope.temporaries, layout_.count, false));
    return checkOperands(it.operands, operandCount(it), scope.temporaries + it.code.count);
  }

  Fault checkRepeated(const Instruction& instruction, std::uint32_t parent, const Scope& scope) {
    TWEEN_REQUIRE(instruction.extra > parent && instruction.extra < timeline_.blocks.size(), "a block is missing");
    return checkBlock(instruction.extra, {scope.width, scope.depth + 1, scope.temporaries});
  }

  Fault checkEventBlock(std::uint32_t index, std::uint32_t depth) {
    TWEEN_REQUIRE(depth <= kMaxDepth, "its events are nested too deeply");
    TWEEN_REQUIRE(claim(ownedEventBlocks_, {index, 1}), "a block of events is shared");
    const EventBlock& block = timeline_.eventBlocks[index];
    TWEEN_REQUIRE(claim(ownedEmits_, block.emits) && within(block.children, timeline_.eventBlocks.size()),
                  "events are missing or shared");
    TWEEN_REQUIRE(block.emits.count > 0 || block.children.count > 0, "a block of events is empty");
    for (const Emit& emit : slice(timeline_.emits, block.emits)) {
      TWEEN_REQUIRE(emit.name < module_.events.size() && emit.entity < entities_ && isLocation(emit.location),
                    "an event's name, entity or file is missing");
      TWEEN_PASS_ON(checkCode(emit.code, 0, layout_.count, true));
      TWEEN_REQUIRE(emit.values.size() <= 4 && allExist(emit.values, emit.code.count, layout_.count),
                    "an event's values are wrong");
    }
    for (std::uint32_t i = block.children.first; i < block.children.first + block.children.count; ++i) {
      TWEEN_REQUIRE(i > index, "a block of events comes before its parent");
      TWEEN_PASS_ON(checkEventBlock(i, depth + 1));
    }
    return nullptr;
  }

  const Module& module_;
  std::span<const CurveNeeds> curves_;
  const Timeline& timeline_;
  RegisterLayout layout_;
  std::uint32_t entities_ = 1;
  std::uint64_t operandsChecked_ = 0;
  std::vector<bool> ownedFields_, ownedBlocks_, ownedInstructions_, ownedCode_, ownedEventBlocks_, ownedEmits_;
};

}  // namespace

Result<std::vector<CurveNeeds>> verifyCurves(std::span<const Curve> curves, std::span<const float> constants,
                                             std::size_t externEases) {
  for (const float constant : constants) {
    if (!isFinite(constant)) return invalid("", "a constant is not finite");
  }
  std::vector<CurveNeeds> needs;
  for (const Curve& curve : curves) {
    if (const Fault fault = checkCurve(curve, constants.size(), externEases, needs)) return invalid("", fault);
  }
  return needs;
}

const char* faultInTimes(const Timeline& timeline) {
  const Flicks length = timeline.repeat.length;
  TWEEN_PASS_ON(checkRepeat(timeline.repeat));
  TWEEN_REQUIRE(isTime(timeline.channelFade), "its channel's fade is out of range");
  const auto& groups = timeline.groups;
  TWEEN_REQUIRE(!groups.empty() && groups[0] == 0 && std::is_sorted(groups.begin(), groups.end()) &&
                    fits(groups.back(), 0, length),
                "its groups are out of order");
  for (const Label& label : timeline.labels) TWEEN_REQUIRE(fits(label.time, 0, length), "a label lies outside it");
  for (const Track& track : timeline.tracks) TWEEN_PASS_ON(checkBlockTimes(timeline, track.block, length));
  for (const Track& track : timeline.overlays) TWEEN_PASS_ON(checkBlockTimes(timeline, track.block, length));
  for (const Tracker& tracker : timeline.trackers) TWEEN_PASS_ON(checkBlockTimes(timeline, tracker.block, length));
  return timeline.eventBlocks.empty() ? nullptr : checkEventTimes(timeline, timeline.eventBlocks[0], length);
}

Result<> verify(const Module& module) {
  const auto curves = verifyCurves(module.curves, module.constants, module.externEases.size());
  if (!curves) return curves.error();
  if (const Fault fault = checkDeclarations(module, *curves)) return invalid("", fault);

  for (const Rig& rig : module.rigs) {
    if (const Fault fault = checkRig(module, rig)) return invalid("in a rig, ", fault);
  }

  std::unordered_set<std::string_view> names;
  for (const Timeline& timeline : module.timelines) {
    const Fault fault =
        names.insert(timeline.name).second ? TimelineVerifier(module, *curves, timeline).check() : "its name is taken";
    if (fault) return invalid("in the timeline '" + timeline.name + "', ", fault);
  }
  return {};
}

}  // namespace tween::format
