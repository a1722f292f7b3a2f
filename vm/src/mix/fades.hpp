#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "playback/core.hpp"

// Crossfades. A fade reads its two sides and writes nothing itself: the mixer and the recipes do that.

namespace tween::detail {

/// One field of a crossfade.
struct FadeField {
  /// A rotation is a kQuat and the three fields that follow it. The numbers are part of the snapshot format.
  enum class Kind : std::uint8_t { kPlain, kAngle, kQuat, kDiscrete };

  Entity entity = 0;
  const HostField* field = nullptr;
  /// Its column on each side, as in LinkedTrack, or kNone where that side does not drive it.
  std::uint32_t incoming = format::kNone;
  std::uint32_t outgoing = format::kNone;
  /// Of the incoming side: its track's place in TimelineData::touches, and the register of the value read.
  std::uint32_t touch = 0;
  std::uint32_t read = 0;
  /// The value that it fades from, if that is frozen.
  float from = 0;
  /// What the outgoing side read. It fades to this unless the incoming side has a value.
  float rest = 0;
  Kind kind = Kind::kPlain;
  bool isFrozen = false;
  /// An additive owner drives it, over the value that it reads. So its base is to stay at that.
  bool isHeld = false;

  [[nodiscard]] bool comesIn(const Playback& owner) const { return incoming != format::kNone && owner.hasRead(touch); }
  /// What it fades to unless it comes in.
  [[nodiscard]] float restFor(const Playback& owner) const {
    return isHeld && owner.hasRead(touch) ? owner.registers()[read] : rest;
  }
  [[nodiscard]] bool goesOut() const { return outgoing != format::kNone || isFrozen; }
  [[nodiscard]] std::size_t width() const { return kind == Kind::kQuat ? 4 : 1; }
};

/// What the overlays of an interrupted crossfade showed in one track.
struct FrozenOverlay {
  Entity entity = 0;
  FieldRun run;
  Parts values{};
  format::TrackKind kind = format::TrackKind::kPlain;
};

/// A crossfade into its owner, from a playback that runs on or from a frozen pose. An additive playback has no pose to
/// blend: the fade scales its offset, and one that is displaced owns a fade that takes its offset out.
struct Fade {
  PlaybackId owner = kNoPlayback;
  PlaybackId outgoing = kNoPlayback;
  /// When it begins, on its owner's clock. While that is paused: how long from now.
  Flicks begin = 0;
  Flicks length = 1;
  /// Of an additive owner that is on its way out: its weight at the beginning.
  float leavingFrom = 0;
  /// The moment for which its fields were last written.
  Flicks blendedAt = kNever;
  List<FadeField> fields;
  List<FrozenOverlay> overlays;
  /// Copied from the owner, so that a tick can work out every weight without visiting the playbacks.
  std::uint16_t clock = 0;
  bool isPaused = false;
  bool isLeaving = false;
  /// Its sides are clips, and `fields` are just the owner's, in their order. They may be the outgoing side's too.
  bool isOfPoses = false;
  bool isAligned = false;
  /// The Combiner's pass in which it was last asked whether the fade can do without recipes.
  std::uint64_t judgedIn = 0;
};

/// Whether a fade's owner acts on an entity. Only then would the entity's death lead to the fade.
bool actsOn(const Playback& owner, Entity entity);

/// Holds the crossfades, and works out their values at single moments. The Mixer adds and removes them.
class Fades {
 public:
  struct State {
    Slab<Fade> fades;
    /// For each playback that is in one.
    std::vector<std::uint32_t> indices;
  };

  explicit Fades(Core& core) : core_(core) {}

  [[nodiscard]] std::uint32_t indexOf(const Playback& side) const {
    assert(side.has(kInFade));
    return state_.indices[side.id];
  }
  Fade& of(const Playback& side) { return state_.fades[indexOf(side)]; }
  /// Null unless the playback owns one.
  Fade* ownedBy(const Playback& playback) {
    return playback.has(kInFade) && of(playback).owner == playback.id ? &of(playback) : nullptr;
  }
  /// `timing` has the sides and the times.
  Fade& add(const Fade& timing);
  void remove(const Playback& owner);
  /// Lists the fields of its sides, and those of a frozen pose, anew.
  void match(Fade& fade, std::span<const FadeField> frozen);
  void reserve(Room& room, std::size_t fades, std::size_t playbacks, std::size_t fields);
  State& state() { return state_; }

  /// How far it has got, from 0 to 1.
  [[nodiscard]] float progress(const Fade& fade) const {
    const Flicks clockTime = fade.isPaused ? 0 : core_.clocks.timeAt(fade.clock, core_.now);
    return fractionOf(std::clamp(clockTime - fade.begin, Flicks{0}, fade.length), fade.length);
  }
  /// The share of an additive owner's offset that counts.
  static float offsetWeight(const Fade& fade, float progress) {
    return fade.isLeaving ? fade.leavingFrom * (1 - progress) : progress;
  }
  float offsetWeight(const Playback& playback) {
    return playback.has(kInFade) ? offsetWeight(of(playback), progress(of(playback))) : 1;
  }
  /// Of a discrete field the heavier side has all, and on a tie the newer.
  static bool isHeavier(float weight, bool isLeaving) { return isLeaving ? weight > 0.5F : weight >= 0.5F; }
  /// The moment at which it is over, as things stand.
  [[nodiscard]] Flicks endOf(const Fade& fade) const {
    return fade.isPaused ? kNever : core_.clocks.momentOf(fade.clock, fade.begin + fade.length);
  }
  /// How many of its touches the owner must read at its start, so that no field which both sides drive jumps later.
  [[nodiscard]] std::uint32_t sharedTouches(const Fade& fade) const;

  // What these three return lasts until the same one is called again.

  /// A side's values at its playhead, by column. The owner's and the outgoing side's are kept apart.
  std::span<const float> poseOf(const Playback& side);
  /// A value for each of its fields, with both sides at their playheads. It has no meaning for a field that neither
  /// comes in nor goes out.
  std::span<const float> blend(const Fade& fade) { return blend(fade, progress(fade)); }
  std::span<const float> blend(const Fade& fade, float weight);
  /// Its fields as the outgoing side of another fade: as they are blended now, or just those that are frozen already.
  std::span<const FadeField> freeze(const Fade& fade, bool isBlended);

 private:
  void hold(const Playback& owner);

  Core& core_;
  State state_;
  std::array<std::vector<float>, 2> poses_;
  std::vector<float> blended_;
  std::vector<FadeField> matched_;
  std::vector<FadeField> frozen_;
};

}  // namespace tween::detail
