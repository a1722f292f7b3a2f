#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/bytecode.hpp"
#include "tween/sample.hpp"

// The arithmetic of the VM: eases, blends and operations. Each is written once, as Highway code over columns of
// playbacks. A single playback goes through the same code, with its numbers in every lane, and so gets the same bits.

namespace tween::detail {

using format::Flicks;

/// The most playbacks in a column.
inline constexpr std::size_t kPageLanes = 64;
/// The most floats in a vector, on any target. Columns are a multiple of this long.
inline constexpr std::size_t kVectorLanes = 16;

/// A set of a page's lanes.
using Lanes = std::uint64_t;
inline constexpr Lanes kAllLanes = ~Lanes{0};
inline Lanes laneBit(std::size_t lane) { return Lanes{1} << lane; }
inline bool hasLane(Lanes lanes, std::size_t lane) { return (lanes >> lane & 1) != 0; }
/// How many lanes the vector code must work on to cover a set: up to its last, in whole vectors.
inline std::size_t lanesToCover(Lanes lanes, std::size_t vector) {
  return (static_cast<std::size_t>(std::bit_width(lanes)) + vector - 1) & ~(vector - 1);
}

template <class Visit>
void forEachLane(Lanes lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::size_t>(std::countr_zero(lanes)));
}

using Parts = std::array<float, 4>;

struct alignas(64) Column {
  float lanes[kPageLanes];
};

/// Curves, with what their slots and indices refer to.
struct Curves {
  const format::Curve* curves = nullptr;
  const float* constants = nullptr;
  const std::string* externEases = nullptr;
};

/// The curves of an Ease that is not a named one.
struct CurveSet {
  std::vector<format::Curve> curves;
  std::vector<float> constants;
  std::vector<std::string> externEases;
  /// If an Ease was made of one: what its extern ease stands for.
  float (*function)(float t) = nullptr;
};

/// Of a CurveSet or a Module.
template <class Owner>
Curves curvesOf(const Owner& owner) {
  return {owner.curves.data(), owner.constants.data(), owner.externEases.data()};
}

/// A curve that uses no register. Without `curves`, it is linear.
struct CurveRef {
  Curves curves;
  std::uint32_t index = 0;
};

/// A register or a column names an ease by an id. A named ease's id is its code; this gives the id of any other, from
/// where it stands in Environment::eases.
inline float easeIdOf(std::size_t list, std::size_t index) {
  return static_cast<float>(format::kNamedEaseCount + 2 * index + list);
}
inline constexpr std::size_t kProgramEases = 0;
inline constexpr std::size_t kArgumentEases = 1;

/// What evaluation needs from outside the program.
struct Environment {
  std::span<const Extern> externs;
  /// The curves that ease ids stand for: those of programs, and those given as arguments. See easeIdOf.
  std::array<std::span<const CurveRef>, 2> eases;

  [[nodiscard]] const EaseFunction* findEase(std::string_view name) const;
  [[nodiscard]] const Interpolator* findInterpolator(std::string_view name) const;
};

/// A playback's registers, or those of the first lane of a column. A table keeps them in two runs: see Table.
struct Registers {
  float* first = nullptr;
  std::size_t stride = 1;
  /// Those from this index on begin at `rest`.
  std::size_t split = format::kNone;
  float* rest = nullptr;

  float& operator[](std::size_t index) const {
    return index < split ? first[index * stride] : rest[(index - split) * stride];
  }
  void assign(const float* values, std::size_t count) const {
    const std::size_t inFirst = split < count ? split : count;
    for (std::size_t i = 0; i < inFirst; ++i) first[i * stride] = values[i];
    for (std::size_t i = inFirst; i < count; ++i) rest[(i - inFirst) * stride] = values[i];
  }
};

/// The numbers of one playback, or of a column of them.
struct Frame {
  Curves curves;
  const Environment* environment = nullptr;
  Registers registers;
  /// For a column, as far apart as the registers; else side by side.
  float* temporaries = nullptr;
  /// The length of the column, or 0 for one playback.
  std::size_t lanes = 0;

  /// Where a slot's number is, or that of the first lane.
  [[nodiscard]] const float* address(format::Slot slot) const {
    if (slot.space() == format::Slot::Space::kConstant) return curves.constants + slot.index();
    if (slot.space() == format::Slot::Space::kRegister) return &registers[slot.index()];
    return temporaries + slot.index() * (lanes == 0 ? 1 : registers.stride);
  }
  [[nodiscard]] float operator[](format::Slot slot) const { return *address(slot); }
};

/// How an instruction gets from a weight to a value.
struct Blend {
  format::Opcode opcode = format::Opcode::kLinear;
  std::size_t width = 1;
  const format::Slot* operands = nullptr;
  std::uint32_t spans = 0;                     ///< Of a path.
  const Interpolator* interpolator = nullptr;  ///< Of an extern property.
};

/// Whether an instruction is blended as from + (to - from) * weight.
inline bool isStraight(format::Opcode opcode) {
  return opcode == format::Opcode::kLinear || opcode == format::Opcode::kFollow;
}

/// The groups of a tracker's registers. format::Tracker says what they are for.
enum TrackerGroup : std::uint8_t {
  kSeen,
  kLive,
  kKept,
  kVelocity,
  kFirstPosition,
  kFirstVelocity,
  kFallback,
  kSetOutAt
};

/// The registers of a follower, as columns.
struct Follower {
  const format::Tracker& tracker;
  float* registers = nullptr;
  std::size_t stride = 0;
};

struct Motion {
  Parts value{};
  Parts velocity{};
};

/// A linear tween of a clip, or a slerp.
struct KeySpan {
  /// A time below 2^48, as two floats whose sum it is. Adding two such differences rounds only once.
  static std::array<float, 2> halvesOf(Flicks time) {
    return {static_cast<float>(time >> 24 << 24), static_cast<float>(time & 0xFFFFFF)};
  }

  Parts from{};
  Parts to{};
  std::array<float, 2> begin{};
  float length = 0;
  float unused = 0;
};

/// Where some tracks lie in a pose. There are kVectorLanes more places than tracks, and those are past the pose's end.
struct PosePlaces {
  std::vector<std::uint32_t> columns;
  std::vector<std::uint8_t> widths;
};

/// One SIMD target's code. Functions on columns do the frame's lanes; an output may not be an input.
struct Kernels {
  /// `t` is in 0..1.
  void (*ease)(const Frame& frame, std::uint32_t curve, const float* t, float* weight);
  void (*easeNamed)(std::uint32_t code, const float* t, float* weight, std::size_t lanes);
  /// Each lane has an ease id of its own.
  void (*easeById)(const Frame& frame, const float* ids, const float* t, float* weight);
  /// Leaves the lanes that are not `chosen` as they are.
  void (*blend)(const Frame& frame, const Blend& blend, const float* weight, Lanes chosen, Column* parts);
  /// Each operation makes one temporary, from 0 on. `cycles` and `periods` have one whole number for each lane.
  void (*run)(const Frame& frame, std::span<const format::Operation> code, const double* cycles, const double* periods);
  /// Brings followers from one time to another. Those whose target has changed set out anew at the first. One playback
  /// needs columns of kVectorLanes.
  void (*follow)(const Frame& frame, const Follower& follower, const double* before, const double* now, Lanes which);

  void (*runOne)(const Frame& frame, std::span<const format::Operation> code, std::size_t first, double cycle,
                 double period);
  float (*namedEaseOne)(std::uint32_t code, float t);
  float (*easeOne)(const Frame& frame, std::uint32_t curve, float t);
  /// Any opcode that is not straight, which is plain arithmetic.
  Parts (*blendOne)(const Frame& frame, const Blend& blend, float weight);
  /// For the two opcodes of springs. Velocities are per weight.
  Motion (*springOne)(const Frame& frame, const Blend& blend, float weight);
  Parts (*quatSpringVelocity)(const Frame& frame, const Blend& blend, float weight);
  /// What a weight or a fade makes of two values of a track.
  Parts (*mix)(format::TrackKind kind, const Parts& first, const Parts& second, float weight);
  float (*operateOne)(format::Operator op, float a, float b, float c);
  Parts (*slerp)(const Parts& from, const Parts& to, float weight);
  /// A quaternion that has no length, or is not finite, gives no rotation.
  Parts (*normalize)(const Parts& quat);
  /// Turns `base` by a share of the rotation that leads from `read` to `value`.
  Parts (*addRotation)(const Parts& base, const Parts& read, const Parts& value, float weight);

  /// The lanes of a column of times that are no later than `limit`. Sets `earliest` to the earliest of them all.
  Lanes (*findDue)(const Flicks* times, Flicks limit, Flicks& earliest);

  /// These two put the values that some spans have at a time in a pose. `row` has the offset of each in bytes, and
  /// kVectorLanes more of any.
  void (*lerpSpans)(const KeySpan* spans, const std::uint32_t* row, const PosePlaces& places, Flicks time, float* pose);
  void (*slerpSpans)(const KeySpan* spans, const std::uint32_t* row, const PosePlaces& places, Flicks time,
                     float* pose);
  /// Mixes rotations of two poses, by a weight from 0 to 1.
  void (*slerpPoses)(const float* from, const float* to, const PosePlaces& places, float weight, float* mixed);
};

/// Those of the best target that the CPU has.
const Kernels& kernels();

}  // namespace tween::detail
