#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/opcodes.hpp"
#include "tween/result.hpp"
#include "tween/value.hpp"

// The .twb format. This header is its specification: a file is a Module, written member by member in the order given
// here (archive.hpp has the envelope and how each kind of member is written). verify.cpp enforces what the comments
// require.
//
// Version 2 adds members, and entries to the lists of opcodes.hpp. Version 3 adds clips: see keys.hpp. A module is
// written as the first version that can hold it, so that its bytes stay what they were, and snapshots of it still find
// it.
//
// A timeline is a set of tracks, each a function from time to the values of up to four fields, and a tree of events.
// Times are flicks from the beginning of the enclosing block's cycle.

namespace tween::format {

using Flicks = std::int64_t;

inline constexpr std::uint32_t kBytecodeVersion = 3;
inline constexpr Flicks kMaxLength = Flicks{100} * 24 * 60 * 60 * Time::kFlicksPerSecond;
/// The length of what never ends. Larger than any time, yet safe to add to one.
inline constexpr Flicks kEndless = Flicks{1} << 62;
/// Of blocks in a track, the root among them, and of event blocks likewise.
inline constexpr std::uint32_t kMaxDepth = 66;
/// Of a curve with every crossFade written out.
inline constexpr std::uint32_t kMaxCurveSize = 256;
/// Of one `through`.
inline constexpr std::uint32_t kMaxPathSpans = 1024;
/// Up to this half of an angle, which is just under a quarter turn, Opcode::kTurn gives the very bits of kSlerp.
inline constexpr float kShortHalfAngle = 1.5707F;
inline constexpr std::uint32_t kNone = 0xFFFFFFFF;

/// Where a number comes from.
struct Slot {
  enum class Space : std::uint8_t {
    kConstant,   ///< Module::constants.
    kRegister,   ///< The playback's own numbers: see RegisterLayout.
    kTemporary,  ///< The result of an operation: see Operation.
  };
  std::uint32_t bits = 0;

  static constexpr Slot make(Space space, std::uint32_t index) {
    return {index << 2 | static_cast<std::uint32_t>(space)};
  }
  [[nodiscard]] constexpr Space space() const { return static_cast<Space>(bits & 3); }
  [[nodiscard]] constexpr std::uint32_t index() const { return bits >> 2; }
  friend constexpr bool operator==(Slot, Slot) = default;
};

/// A run of one of a timeline's arrays.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Temporaries form a stack. To evaluate a track at a time, the VM runs the code of the root block, of each repeated
/// block on the way down, and last of the instruction that it found; each operation pushes one temporary, and may use
/// those pushed before it. Timeline::setup starts with an empty stack too. No two owners share an operation.
struct Operation {
  Operator op = Operator::kAdd;
  std::array<Slot, 3> inputs{};  ///< Only as many as the operator takes are stored.
};

struct Curve {
  CurveKind kind = CurveKind::kNamed;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  /// Constants, or registers of the timelines that use the curve. The VM clamps a number that is out of its range.
  std::vector<Slot> numbers;
};

struct Location {
  std::uint32_t file = 0;  ///< In Module::files.
  std::uint32_t line = 0;
};

/// One statement's effect on one track. It occupies [begin, begin + length), and afterwards the track holds `to`.
struct Instruction {
  Opcode opcode = Opcode::kLinear;
  /// The parts of its values. That is the track's width, unless the track has just some fields of a value that can only
  /// be blended whole; then the track's field i takes the part (parts >> 2 * i) & 3. Otherwise `parts` is kAllParts.
  std::uint8_t width = 1;
  std::uint8_t parts = 0;
  /// The source gave `from`, so `prime` shows it if this is the track's first instruction.
  bool hasFrom = false;
  Flicks begin = 0;
  /// Of a repeat: its block's length times its cycles, or kEndless. That of a kFollow is kEndless.
  Flicks length = 0;
  std::uint32_t ease = 0;  ///< In Module::curves. Valid even where it is not used.
  /// The first of its slots in Timeline::operands, point by point. A path has `from`, `to`, and then for each span its
  /// two control points, its end point and one more slot: the length of the path up to that end. The last point of a
  /// kSpringQuat has the damping ratio in w; x, y, z are 0, or the axis times half the angle of a turn that is not
  /// short.
  std::uint32_t operands = 0;
  Range code;
  std::uint32_t extra = 0;
  /// Its place in the source with runs written out, from 1, on one scale with Emit::order. A callback sees the jumps of
  /// its instant that have a lower order than its event. 0 marks a jump that is part of an ending.
  std::uint32_t order = 0;
  Location location;
};
inline constexpr std::uint8_t kAllParts = 0b11'10'01'00;

struct Repeat {
  Flicks length = 0;        ///< Of one cycle. Above 0, unless this is a timeline's own and it plays once.
  std::int64_t cycles = 1;  ///< The total, or kForever.
  bool pingPong = false;
};

/// The instructions of one track within one cycle of the timeline, or of a run that repeats.
struct Block {
  /// Not used in a root block, which repeats as its playback does.
  Repeat repeat;
  /// Above the order of everything in the run that it comes from; that run's own is its repeat instruction's.
  std::uint32_t endOrder = 0;
  /// Runs on the way in. This is the only code that may use the cycle, from which it works out the carry.
  Range code;
  /// In Timeline::operands: what the track holds before the first instruction of this cycle.
  std::uint32_t entry = 0;
  /// At least one. Each begins no earlier than the one before it ends, and all end within the cycle. A repeat's block
  /// comes later in Timeline::blocks than its parent. Every block and instruction has exactly one owner.
  Range instructions;
};

enum class TrackKind : std::uint8_t {
  kPlain,
  kAngle,     ///< One field, which a crossfade turns the shortest way.
  kQuat,      ///< x, y, z, w of a rotation, which crossfades and adds as one. The VM normalises what it reads.
  kDiscrete,  ///< One field, which a crossfade never mixes.
};

/// Fields of one component of one entity that have all their statements in common.
struct Track {
  TrackKind kind = TrackKind::kPlain;
  std::vector<std::uint32_t> fields;  ///< One to four, in Timeline::fields. Each is in exactly one track.
  std::uint32_t block = 0;
};

/// A field that a timeline drives. `entity` is 0 for the entity played on, else 1 + the place among entity parameters.
struct Target {
  std::uint32_t entity = 0;
  std::uint32_t field = 0;  ///< In Module::fields.
  std::uint32_t layer = 0;  ///< From version 2 on. 0 for plain statements; layers of overlays follow in source order.
};

/// A `track` statement. It has three groups of `width` registers: the VM's own; `live`, the target, which the VM sets
/// in each tick that touches the statement; and `kept`, a copy of `live` from when the statement last ended. Both are
/// NaN until a target has been seen. The tween goes to `live`, and a jump of order 0 at its end goes to `kept`, which
/// is all that later statements and cycles depend on.
///
/// One with a spring is a follower. Its `live` is where it has got to, and `kept` the target that it is heading for.
/// Four more groups follow: its velocity; its position and velocity when it set out for that target; and where it goes
/// with none. The time at which it set out is the sum of two last registers. The statement in its block is a kFollow,
/// with the points that it begins from, goes to with no target, and has as its first velocity.
struct Tracker {
  std::uint8_t width = 1;
  /// A root block like a track's, one field wide, that holds just this statement within its repeats. Only its times
  /// matter.
  std::uint32_t block = 0;
  /// The entity that is followed, as in Target, and its `width` fields; or kNone and no fields to follow `value`.
  std::uint32_t entity = kNone;
  std::vector<std::uint32_t> fields;  ///< In Module::fields.
  /// `width` constants or registers: the value that is followed, or the `else`. Empty if there is no `else`.
  std::vector<Slot> value;
  bool isQuat = false;  ///< The VM normalises the target.
  // From version 2 on.
  /// Of a follower, else empty: the damping ratio, and the seconds in which it dies away to exp(-10).
  std::vector<Slot> spring;
  TrackKind kind = TrackKind::kPlain;  ///< Of a follower.
};

struct Emit {
  Flicks time = 0;  ///< From 0 to the cycle's length, both included.
  std::uint32_t order = 0;
  std::uint32_t name = 0;    ///< In Module::events.
  std::uint32_t entity = 0;  ///< As in Target.
  std::vector<Slot> values;  ///< Up to four.
  Location location;
  Range code;  ///< From version 2 on. It starts with an empty stack, and may use the period of any repeat around it.
};

/// The events of one cycle of the timeline, or of a run that repeats. Unlike a track's repeats, children may overlap.
struct EventBlock {
  Flicks begin = 0;  ///< In the parent's cycle. This, `repeat` and `order` are not used in the root.
  Repeat repeat;
  std::uint32_t order = 0;
  Range emits;     ///< In Timeline::emits, sorted by time and then order.
  Range children;  ///< Later in Timeline::eventBlocks, sorted by order. Each has an emit somewhere within it.
};

/// A value that is known at compile time.
struct Literal {
  Type type = Type::kFloat;
  std::array<float, 4> numbers{};  ///< Only as many as the type has parts are stored.
  Flicks time = 0;                 ///< Stored for kTime.
  std::uint32_t curve = 0;         ///< Stored for kEase: in Module::curves, one that uses no register.
};

struct Parameter {
  std::string name;
  bool hasDefault = false;  ///< Always for kTime, never for kEntity.
  Literal value;            ///< Gives the type even without a default.
  bool isOpen = false;      ///< From version 2 on. Of a time: a play may give it another value.
};

/// A number as the compiler folds it. Values are floats, to have the bits that the VM would give them. Times and counts
/// need more digits than that, so the same sum is also done in doubles.
struct Number {
  float value = 0;
  double exact = 0;  ///< Of a time: whole flicks.
};

enum class Arithmetic : std::uint8_t {
  kValue,  ///< As the VM does it.
  kTime,   ///< In doubles, and rounded to a whole flick.
  kRatio,  ///< In doubles, from two times to a value.
};

/// Makes one Number. Only the members that its kind names are stored.
struct TimeStep {
  enum class Kind : std::uint8_t {
    kConstant,  ///< `number`.
    kArgument,  ///< The time parameter that has the place `inputs[0]` among those.
    kRegister,  ///< The register `inputs[0]`, of an argument or the place. It was compiled for `number.value`.
    kFold,      ///< `op` in `arithmetic`, on the earlier steps `inputs`.
    kRescale,   ///< The first of `inputs` times the second, divided by the third and rounded down.
  };
  Kind kind = Kind::kConstant;
  Arithmetic arithmetic = Arithmetic::kValue;
  Operator op = Operator::kAdd;
  std::array<std::uint32_t, 3> inputs{};
  Number number;
};

constexpr std::size_t inputCount(const TimeStep& step) {
  if (step.kind == TimeStep::Kind::kFold) return static_cast<std::size_t>(describe(step.op).count);
  return step.kind == TimeStep::Kind::kRescale ? 3 : step.kind == TimeStep::Kind::kConstant ? 0 : 1;
}

/// A play is refused unless the step `low` is below the step `high`, or equal to it where the fault allows that.
struct TimeRule {
  TimeFault fault = TimeFault::kNegative;
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  Location location;
};

/// The part of the compiler's sums that a play does again, if it changes what the times depend on. The timeline holds
/// the times for the defaults.
struct Timing {
  std::vector<TimeStep> steps;
  std::vector<TimeRule> rules;
  /// For each time in the order of forEachTime: 1 + its step, or 0 if it never changes. Empty if there are no steps.
  std::vector<std::uint32_t> times;
  std::vector<std::uint32_t> registers;  ///< The steps whose values go in registers.
};

struct Label {
  std::string name;
  Flicks time = 0;
};

struct Timeline {
  std::string name;
  Location location;
  /// Its length is kEndless if the body ends in `times forever`; then it plays once.
  Repeat repeat;
  /// False if looping would compound `start * E`. Otherwise the root blocks carry from cycle to cycle even if the
  /// timeline plays once, because `play` can replace the repeat.
  bool canLoop = true;
  bool additive = false;
  std::string channel;
  std::uint32_t onComplete = kNone;  ///< In Module::events.
  std::uint32_t onCancel = kNone;
  std::vector<Parameter> parameters;
  std::vector<Flicks> groups;  ///< When each top-level group begins: at least one, from 0, in order.
  std::vector<Label> labels;

  std::vector<Target> fields;  ///< Sorted by layer, entity and field, without repeats.
  std::vector<Track> tracks;   ///< Those of layer 0.
  std::vector<Tracker> trackers;
  std::vector<Block> blocks;
  std::vector<Instruction> instructions;
  std::vector<Slot> operands;
  std::vector<Operation> code;

  /// Runs at `play`, on constants and the registers of arguments; `derived` then fills the last registers.
  Range setup;
  std::vector<Slot> derived;

  std::vector<EventBlock> eventBlocks;  ///< The first is the root. Empty if there are no emits.
  std::vector<Emit> emits;

  // From version 2 on.
  Flicks channelFade = 0;  ///< The crossfade with which it displaces another, unless the play says otherwise.
  bool takesOver = false;
  /// The tracks of the other layers. Their registers of values read stand for what lies beneath the layer, so a track
  /// that gives just those shows nothing. Layers stack by their first statement's time, and then by number.
  std::vector<Track> overlays;
  bool hasPlace = false;       ///< See RegisterLayout.
  bool hasVelocities = false;  ///< Likewise.
  Timing timing;

  // From version 3 on.
  /// Makes it a clip, whose parameters are those of this one of Module::rigs, and whose tracks are packed in `keys`. It
  /// has no parameters, fields, blocks, code, trackers or timing of its own.
  std::uint32_t rig = kNone;
  /// Stored for a clip. It views the bytes that were decoded.
  std::span<const std::uint8_t> keys;
};

/// A track that clips have in common.
struct RigTrack {
  std::uint32_t entity = 0;  ///< As in Target.
  TrackKind kind = TrackKind::kPlain;
  std::vector<std::uint32_t> fields;  ///< One to four of one component, in Module::fields.
  /// A clip's first value is stored as its difference from this. Only as many as there are fields are stored.
  std::array<float, 4> usual{};
};

struct Rig {
  std::vector<std::string> entities;  ///< The names of the parameters.
  std::vector<RigTrack> tracks;       ///< No two have a field in common.
};

/// Calls `visit` with each time of a timeline.
template <class AnyTimeline, class Visit>
void forEachTime(AnyTimeline& timeline, Visit visit) {
  visit(timeline.repeat.length);
  visit(timeline.channelFade);
  for (auto& begin : timeline.groups) visit(begin);
  for (auto& label : timeline.labels) visit(label.time);
  for (auto& block : timeline.blocks) visit(block.repeat.length);
  for (auto& emit : timeline.emits) visit(emit.time);
  for (auto& instruction : timeline.instructions) {
    visit(instruction.begin);
    visit(instruction.length);
  }
  for (auto& block : timeline.eventBlocks) {
    visit(block.begin);
    visit(block.repeat.length);
  }
}

struct Component {
  std::string name;
  /// Stands for an `extern property`; its fields are x, y, z, w as far as it has parts.
  bool isExtern = false;
};

struct Field {
  std::uint32_t component = 0;
  std::string name;
  float defaultValue = 0;
};

struct Property {
  std::string name;
  Type type = Type::kFloat;
  std::vector<std::uint32_t> fields;  ///< One to four. A colour may have three.
};

struct Constant {
  std::string name;
  Literal value;
};

struct Module {
  /// For Location. The file that was compiled is "", and the others are named as they were imported, so that the bytes
  /// do not depend on where the source lies.
  std::vector<std::string> files;
  std::vector<Component> components;
  std::vector<Field> fields;
  /// Properties and named constants (eases among them) let scenes and the command line speak of a .twb as of its
  /// source.
  std::vector<Property> properties;
  std::vector<Constant> namedConstants;
  std::vector<std::string> externEases;
  std::vector<std::string> events;
  std::vector<float> constants;  ///< Finite.
  std::vector<Curve> curves;
  std::vector<Timeline> timelines;  ///< With distinct names.
  std::vector<Rig> rigs;            ///< From version 3 on.
};

/// The registers that a parameter of this type takes: its parts; one for an ease; none for a time or an entity.
inline constexpr std::array<std::uint32_t, 9> kRegisterCounts{1, 2, 3, 4, 4, 4, 0, 1, 0};
constexpr std::uint32_t registersOf(Type type) { return kRegisterCounts[static_cast<std::size_t>(type)]; }

inline std::uint32_t registersOf(const Tracker& tracker) {
  return tracker.spring.empty() ? 3U * tracker.width : 7U * tracker.width + 2;
}

/// The registers of a playback's place: `index`, `count`, and two that key its random numbers.
inline constexpr std::uint32_t kPlaceRegisters = 4;

/// Where each run of a playback's registers begins. Its arguments come first, in order.
struct RegisterLayout {
  std::uint32_t place = 0;  ///< If Timeline::hasPlace.
  std::uint32_t timed = 0;  ///< Timing::registers.
  std::uint32_t reads = 0;  ///< The first value read of each of Timeline::fields.
  /// If Timeline::hasVelocities, one for each field. Where its first statement is a spring, it has the velocity that
  /// the base had then, in the units of that instruction's third point; else 0.
  std::uint32_t velocities = 0;
  std::uint32_t trackers = 0;
  std::uint32_t derived = 0;  ///< Timeline::derived.
  std::uint32_t count = 0;
};
RegisterLayout layoutOf(const Timeline& timeline);

constexpr bool isPath(Opcode opcode) { return opcode == Opcode::kPath || opcode == Opcode::kFacingPath; }

constexpr bool isSpring(Opcode opcode) { return opcode == Opcode::kSpring || opcode == Opcode::kSpringQuat; }

/// The slots that an instruction has in Timeline::operands.
constexpr std::uint64_t operandCount(const Instruction& instruction) {
  const std::uint64_t width = instruction.width;
  const std::uint64_t spans = isPath(instruction.opcode) ? instruction.extra : 0;
  return width * static_cast<std::uint64_t>(describe(instruction.opcode).count) + spans * (3 * width + 1);
}

bool fitsVersion1(std::span<const Curve> curves);
std::vector<std::uint8_t> encode(const Module& module);
/// Checks the envelope and the encoding, but not what verify checks. The bytes must outlive the module's clips.
Result<Module> decode(std::span<const std::uint8_t> bytes);
Result<> verify(const Module& module);

}  // namespace tween::format
