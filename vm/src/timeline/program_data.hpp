#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "format/verify.hpp"
#include "kernels/kernels.hpp"
#include "tween/program.hpp"

// A verified module, with what is worked out from it once so that playing need not.

namespace tween::detail {

/// An order that comes after every statement's: where beginnings stand in an instant.
inline constexpr std::uint32_t kLastOrder = 0xFFFFFFFF;

inline bool isTemporary(format::Slot slot) { return slot.space() == format::Slot::Space::kTemporary; }

/// When a track is first touched, and so read.
struct FirstTouch {
  /// Of its first statement, or of an earlier overlay on one of its fields.
  Flicks time = 0;
  /// Of its first instruction if that is a jump; else kLastOrder.
  std::uint32_t order = kLastOrder;
  std::uint32_t track = 0;
  /// Its first instruction has a `from`, for `prime` to show.
  bool hasFrom = false;
  /// If that is a spring which may inherit a velocity: the seconds in the unit of its velocity. Otherwise 0.
  float springSeconds = 0;
};

/// What a timeline's times depend on: the argument of each time parameter, and then the bits of each register that its
/// timing reads.
using TimingKey = std::vector<std::int64_t>;

/// Goes with the EventBlock of the same index.
struct EventSummary {
  Flicks first = 0;  ///< The first and last event within a cycle.
  Flicks last = 0;
  std::uint64_t perCycle = 0;  ///< Saturates.
  /// In the parent's cycle: the last event of it or any earlier sibling, and the first of it or any later one. Both
  /// rise along the siblings, so a search can pass over those that are long over or yet to come.
  Flicks lastSoFar = 0;
  Flicks firstFromHere = 0;
};

/// What a track holds once its last statement is over.
struct EndValue {
  Flicks time = 0;
  std::array<format::Slot, 4> values{};
};

class Poses;
struct UnpackedClip;

struct TimelineData {
  const ProgramData* program = nullptr;
  /// Null stands for a timeline that was asked for and not found, and `missing` says what was asked.
  const format::Timeline* code = nullptr;
  std::string missing;
  std::size_t index = 0;
  /// What its slots refer to: the module's, unless it is a clip that has been unpacked.
  const float* constants = nullptr;
  /// Of such a clip, if it can be sampled as a whole.
  const Poses* poses = nullptr;

  format::RegisterLayout layout;
  std::uint32_t temporaries = 0;  ///< The most that are ever on the stack.
  std::uint32_t entities = 1;     ///< The one played on, and the entity parameters.
  /// For each parameter: its first register; for an entity its number, as in format::Target; for a time its place in
  /// `key`.
  std::vector<std::uint32_t> places;
  std::vector<FirstTouch> touches;          ///< In the order in which they come.
  std::vector<std::uint32_t> touchOfTrack;  ///< Each track's place in `touches`.
  std::vector<FirstTouch> overlays;         ///< Of format::Timeline::overlays, in the order in which they stack.
  std::uint32_t plainFields = 0;            ///< How many fields its `tracks` have.
  /// What its times are for; the registers in that; and the values of Timing::registers that come of it.
  TimingKey key;
  std::vector<std::uint32_t> keyRegisters;
  std::vector<float> timed;
  /// For each instruction: its `begin`, close together for searching; and whether an operand is a temporary.
  std::vector<Flicks> begins;
  std::vector<std::uint8_t> needsCode;
  /// For each track, if they all end on constants or registers.
  std::vector<EndValue> endValues;
  std::vector<EventSummary> events;
  std::vector<std::uint32_t> externEases;       ///< In Module::externEases: those that its instructions use.
  std::vector<std::uint32_t> externComponents;  ///< In Module::components.
  bool hasJumps = false;
  bool hasFollowers = false;
  /// It says so, and has not only overlays.
  bool isAdditive = false;
  /// Its plain statements have been made an overlay, for a play with a weight.
  bool isWeighted = false;
  bool hasEaseParameters = false;
  /// A value depends on the cycle of the timeline's own repeat.
  bool carries = false;

  std::vector<ParameterInfo> parameters;
  std::vector<FieldInfo> fields;  ///< For each of format::Timeline::fields.
  /// If it has overlays: those without the repeats, as Timeline::fields gives them; and the place of each there.
  std::vector<FieldInfo> distinctFields;
  std::vector<std::uint32_t> distinctPlaces;
  std::vector<std::string_view> eventNames;
  std::vector<LabelInfo> labels;
  std::vector<Time> groups;

  /// For its registers and temporaries, and three to spare.
  [[nodiscard]] std::size_t workingFloats() const { return std::size_t{layout.count} + temporaries + 3; }
  [[nodiscard]] std::span<const FieldInfo> publicFields() const {
    return distinctFields.empty() ? fields : distinctFields;
  }
  [[nodiscard]] std::size_t publicPlaceOf(std::size_t field) const {
    return distinctPlaces.empty() ? field : distinctPlaces[field];
  }
  [[nodiscard]] const format::Module& module() const;
  [[nodiscard]] Curves curves() const { return {module().curves.data(), constants, module().externEases.data()}; }
  /// The timeline of the program that it is, or is a variant of. A clip is unpacked when this is first asked: until
  /// then it has no parameters and no tracks.
  [[nodiscard]] const TimelineData& original() const;
  /// The component of a track's fields.
  [[nodiscard]] const format::Component& componentOf(const format::Track& track) const;
};

struct ProgramData {
  format::Module module;
  std::vector<std::uint8_t> bytes;
  std::uint64_t fingerprint = 0;
  std::vector<format::CurveNeeds> curveNeeds;
  std::vector<TimelineData> timelines;

  std::vector<std::string> fieldNames;
  std::vector<FieldInfo> fields;
  std::vector<PropertyInfo> properties;
  std::vector<std::string_view> externEases;
  /// The parameters of each of Module::rigs.
  std::vector<std::vector<ParameterInfo>> rigs;

  /// Holds a clip once it has been unpacked. Any thread may be the first to need it.
  struct Clip {
    Clip() = default;
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;
    ~Clip();

    std::atomic<const UnpackedClip*> unpacked = nullptr;
  };
  /// For each timeline, if the module has rigs.
  mutable std::vector<Clip> clips;

  [[nodiscard]] const TimelineData& unpacked(std::size_t timeline) const;
};

inline const format::Module& TimelineData::module() const { return program->module; }
inline const TimelineData& TimelineData::original() const {
  return module().timelines[index].rig == format::kNone ? program->timelines[index] : program->unpacked(index);
}
inline const format::Component& TimelineData::componentOf(const format::Track& track) const {
  return module().components[module().fields[code->fields[track.fields[0]].field].component];
}

/// The module must have been decoded from these very bytes, and verified.
std::shared_ptr<const ProgramData> analyse(format::Module module, std::vector<std::uint8_t> bytes);

/// Works out all that depends on a timeline's times and tracks, whatever it was before.
void analyseTimes(TimelineData& data);

/// Adds the extern eases that a curve uses, as places in its owner's list, unless they are there.
void collectExternEases(const Curves& curves, std::uint32_t curve, std::vector<std::uint32_t>& found);

/// The private parts of the public classes.
struct Access {
  static const std::shared_ptr<const ProgramData>& data(const Program& program) { return program.data_; }
  static const std::shared_ptr<const TimelineData>& data(const Timeline& timeline) { return timeline.data_; }
  static Timeline makeTimeline(std::shared_ptr<const TimelineData> data) {
    Timeline timeline;
    timeline.data_ = std::move(data);
    return timeline;
  }
  static const CurveSet* curves(const Ease& ease) { return ease.curves_.get(); }
  /// A named ease's code, or the place among its curves.
  static std::uint32_t index(const Ease& ease) { return ease.index_; }
  static Ease makeEase(std::shared_ptr<const CurveSet> curves, std::uint32_t index) {
    Ease ease;
    ease.curves_ = std::move(curves);
    ease.index_ = index;
    return ease;
  }
  template <class Vm>
  static auto& runtime(Vm& vm) {
    return *vm.runtime_;
  }
};

/// The timeline's data, or why it cannot be played.
Result<const TimelineData*> playable(const Timeline& timeline);

/// In single quotes, for a message.
std::string inQuotes(std::string_view name);

}  // namespace tween::detail
