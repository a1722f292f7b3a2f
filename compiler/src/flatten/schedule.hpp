#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "check/model.hpp"
#include "flatten/graph.hpp"
#include "flatten/times.hpp"

// A timeline with its runs written out and everything given its time. It does not yet say where a tween begins from.
// Any of its times may be open: see Times.

namespace tween::flatten {

using format::kNone;
using syntax::Span;

/// An ease that is the same in every timeline, or one that uses this timeline's arguments.
struct EaseRef {
  std::uint32_t bits = 0;

  static EaseRef closed(check::EaseId ease) { return {ease << 1}; }
  static EaseRef open(std::uint32_t curve) { return {curve << 1 | 1}; }
  [[nodiscard]] bool isOpen() const { return (bits & 1) != 0; }
  /// In Schedule::curves if it is open, else in Model::eases.
  [[nodiscard]] std::uint32_t index() const { return bits >> 1; }
};

/// As format::Curve; `a` and `b` of a crossFade are the bits of EaseRefs.
struct OpenCurve {
  format::CurveKind kind = format::CurveKind::kNamed;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Nodes numbers{};
  std::uint32_t size = 1;

  // libc++ 16 has no <=> for an array.
  friend bool operator<(const OpenCurve& x, const OpenCurve& y) {
    return std::tie(x.kind, x.a, x.b, x.numbers, x.size) < std::tie(y.kind, y.a, y.b, y.numbers, y.size);
  }
};

struct Point {
  check::Point::Form form = check::Point::Form::kPlain;
  Nodes parts{};
};

using Targets = std::array<std::uint32_t, 4>;

struct Tween {
  const check::Statement* statement = nullptr;
  const check::Stretch* stretch = nullptr;
  Targets targets{};           ///< In Schedule::targets; as many as the property has fields.
  std::uint32_t property = 0;  ///< In Model::properties.
  /// Of the tween that `facing` makes: the one whose path it faces along.
  std::uint32_t leader = kNone;
  /// In Schedule::points: the value, or a tracker's value or `else`; then those of the route or the turn; then a
  /// spring's damping ratio and seconds, and its velocity if it has one.
  std::uint32_t points = 0;
  std::uint32_t from = kNone;    ///< In Schedule::points.
  std::uint32_t prey = kNone;    ///< The entity that a tracker follows.
  std::uint32_t origin = kNone;  ///< The innermost run around it that uses `start`: see Schedule::origins.
  EaseRef ease;
  bool endsLayer = false;  ///< It is the jump back to what lies beneath, with which the layer of a run ends.

  [[nodiscard]] const check::Motion& motion() const { return std::get<check::Motion>(statement->action); }
};

inline std::span<const std::uint32_t> targetsOf(const Tween& tween, const check::Model& model) {
  return std::span(tween.targets).first(model.properties[tween.property].fields.size());
}

struct Event {
  std::uint32_t name = 0;
  std::uint32_t entity = 0;
  format::Location location;
  std::uint32_t count = 0;
  Nodes values{};
};

struct Cue {
  enum class Kind : std::uint8_t { kTween, kEvent, kRepeat };
  Flicks begin = 0;
  Flicks length = 0;
  std::uint32_t index = 0;  ///< In Schedule::tweens, events or scopes.
  Kind kind = Kind::kTween;
  std::uint32_t order = 0;  ///< As Instruction::order, once orderInstants has run.
};

/// One cycle of the timeline, or of a run that repeats.
struct Scope {
  format::Repeat repeat;
  Span span;  ///< Of what makes it repeat.
  format::Location location;
  std::uint32_t endOrder = 0;
  std::uint32_t origin = kNone;
  /// In source order. orderInstants sorts them by time; at one time, jumps and events come before beginnings.
  std::vector<Cue> cues;
  std::vector<std::uint32_t> targets;  ///< All that it drives, sorted.
  bool draws = false;                  ///< Something in it may depend on its period: see Graph::periodOf.

  [[nodiscard]] bool loops() const { return repeat.cycles > 1 && !repeat.pingPong; }
};

struct Schedule {
  Graph graph;
  std::vector<Scope> scopes;  ///< The first is the timeline's own. Each comes after those around it.
  std::vector<Tween> tweens;
  std::vector<Event> events;
  std::vector<Point> points;
  std::vector<OpenCurve> curves;
  std::vector<format::Target> targets;
  /// For each run that uses `start`, and the timeline itself if it does: the next such around it, or kNone.
  std::vector<std::uint32_t> origins;
  std::vector<Flicks> groups;
  std::vector<format::Label> labels;
  Flicks channelFade = 0;
  std::uint32_t argumentRegisters = 0;  ///< All that come before those of the values read.
  Times times;
  bool opensTimes = false;  ///< Plays may give its time parameters.
  bool inherits = false;    ///< It has a plain spring with neither `from` nor `velocity`.
  /// By target, if it has overlays: the plain target of an overlay's field, or kNone.
  std::vector<std::uint32_t> twins;

  /// Keeps the memory of the large arrays: fetching it anew from the system costs as much as filling it.
  void clear();
};

/// Where one of the timeline's own statements has gone.
struct Placement {
  Flicks begin = 0;
  Flicks end = 0;
  /// How many of Schedule::tweens, and of the first scope's cues, there are after it.
  std::size_t tweens = 0;
  std::size_t cues = 0;
};

/// Replaces what `result` holds. `failed` says which of the timelines that it may run have had errors. False if this
/// one has any. `placements` gets one for each statement.
bool schedule(const check::Model& model, const check::Timeline& timeline, const std::vector<bool>& failed,
              Schedule& result, syntax::Reporter& reporter, std::vector<Placement>* placements = nullptr);

/// Puts the cues in the order in which they act. False after an error, or if that uses up `budget`, the operations that
/// the file has left.
bool orderInstants(Schedule& schedule, const check::Model& model, std::uint64_t& budget, syntax::Reporter& reporter);

/// Warns of tweens that have nowhere to go after the first cycle of a loop.
void warnOfStandingStill(const Schedule& schedule, const check::Model& model, syntax::Reporter& reporter);

}  // namespace tween::flatten
