#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "tween/program.hpp"
#include "tween/time.hpp"
#include "tween/value.hpp"

namespace tween {

/// Names a playback. A plain value, which may outlive it and may be stored beside a snapshot. Zero is none.
struct Handle {
  std::uint64_t id = 0;

  explicit operator bool() const { return id != 0; }
  friend auto operator<=>(const Handle&, const Handle&) = default;
};

/// Names a clock of one Vm. Zero is the Vm's own, which the others descend from.
struct Clock {
  std::uint32_t id = 0;

  friend auto operator<=>(const Clock&, const Clock&) = default;
};

/// Names a group of playbacks: `Tag::of("menu")`, or `Tag{42}`. Zero is none. Those with the top bit set are for Scope.
struct Tag {
  std::uint64_t id = 0;

  /// The same for a name on every platform and in every version.
  static constexpr Tag of(std::string_view name) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
    return {hash >> 2 | std::uint64_t{1} << 62};
  }

  constexpr explicit operator bool() const { return id != 0; }
  friend auto operator<=>(const Tag&, const Tag&) = default;
};

/// The entity of a timer, and of a playback on a variable.
inline constexpr Entity kNoEntity = ~Entity{0};

struct PlayOptions {
  /// Negative: a finite playback begins at its end and completes at 0.
  double speed = 1;
  /// Not scaled by the speed, and held by pause.
  Time delay{};
  /// The language's `for`: the speed that gives the whole playback this length. `speed` then gives just the direction.
  std::optional<Time> length{};
  /// The total of cycles, or kForever, in place of the timeline's own.
  std::optional<std::int64_t> times{};
  /// Whether every second cycle is mirrored, in place of the timeline's choice. Without `times`, true makes a timeline
  /// that does not repeat endless, as the language's `pingPong` does.
  std::optional<bool> pingPong{};
  /// Crossfade from what is on the channel over this time.
  Time fade{};
  /// Begin at the phase of the playback that this one displaces.
  bool sync = false;
  /// Each field shows its first `from` until its turn comes.
  bool prime = false;
  /// Stay after the end, to be queried, sought or reversed, until Vm::release.
  bool keep = false;
  Clock clock{};
  /// Older playbacks stop writing each field that this one reaches, unless they are endless or kept.
  bool takeOver = false;
  /// A fade to the timeline that is already current begins it again. Otherwise such a play does nothing.
  bool restart = false;
  /// Wait until all before it on its channel have ended, and displace nothing. `delay` counts from then.
  bool queue = false;
  /// Displace at once, even if the timeline's channel has a fade.
  bool cut = false;
  /// Play it as an overlay, shown as beneath + weight * (value - beneath). From -1000 to 1000.
  std::optional<double> weight{};
  /// The language's `index` and `count`. Vm::playMany gives its own.
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  /// For `random`. By default it comes from VmOptions::seed and the number of plays so far.
  std::optional<std::uint64_t> seed{};
  Tag tag{};
  /// An entity argument that is dead, such as kNoEntity, is no error: what is done to it is left out.
  bool partial = false;
};

/// For Vm::to. All but the ease are as in PlayOptions. Each cycle begins where the first did.
struct ToOptions {
  Ease ease{};
  Time delay{};
  std::optional<std::int64_t> times{};
  bool pingPong = false;
  Clock clock{};
  Tag tag{};
};

/// For Vm::spring: the language's `with spring(period, bounce)`.
struct SpringOptions {
  Time period = Time::fromFlicks(Time::kFlicksPerSecond / 2);
  /// Above -1 and below 1. From 0 down it does not overshoot.
  double bounce = 0;
  Time delay{};
  Clock clock{};
  Tag tag{};
};

enum class State : std::uint8_t { kWaiting, kPlaying, kPaused, kFinished, kCancelled };

/// "waiting", "playing", "paused", "finished" or "cancelled".
std::string_view nameOf(State state);

struct PlaybackInfo {
  State state = State::kWaiting;
  Entity entity = 0;
  std::string_view timeline;
  /// Timeline time, over all cycles.
  Time elapsed;
  /// Timeline time too; Time::forever() if endless.
  Time length;
  /// 0..1: of the whole, or of the cycle if endless.
  double progress = 0;
  double speed = 1;
  /// -1 while the body runs backwards, from a negative speed or in a mirrored cycle; else 1.
  int direction = 1;
  std::int64_t cycle = 0;
  /// The index of the current top-level group.
  std::uint32_t step = 0;
  /// When it will complete if nothing changes, on Vm::now's scale; Time::forever() if it never will.
  Time endsAt;
  /// Of its overlays, now.
  double weight = 1;
  /// At the times that this play's arguments give them. The list lasts until the next call that changes the Vm.
  std::span<const LabelInfo> labels{};
  Tag tag{};
};

/// What one playback does to one field.
struct LayerInfo {
  enum class Kind : std::uint8_t { kBase, kAdditive, kOverlay };
  /// These last as long as the Vm.
  std::string_view component;
  std::string_view field;
  Kind kind = Kind::kBase;
  Handle handle;
  /// What the field holds, with all its layers.
  float shown = 0;
};

/// An `emit`, `onComplete` or `onCancel`.
struct Event {
  /// Lasts until the next tick, and for as long as the host keeps the program.
  std::string_view name;
  Entity entity = 0;
  Handle handle;
  /// The moment at which it fell due, on Vm::now's scale.
  Time time;
  /// The same when a restored snapshot is replayed, and different for every other event.
  std::uint64_t id = 0;
  std::array<float, 4> values{};
  std::uint8_t valueCount = 0;
  /// The playhead passed it going backwards.
  bool backwards = false;
  /// Vm::finish jumped over it.
  bool skipped = false;
  Tag tag{};
};

/// The end of a playback. It follows the playback's `onComplete` or `onCancel` event.
struct End {
  Handle handle;
  Entity entity = 0;
  Time time;
  /// kFinished or kCancelled.
  State state = State::kFinished;
  Tag tag{};
};

}  // namespace tween
