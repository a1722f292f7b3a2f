#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "playback/stage.hpp"

namespace tween::detail {

/// One field of a crossfade.
struct FadeField {
  /// A rotation is a kQuat and the three fields that follow it.
  enum class Kind : std::uint8_t { kPlain, kAngle, kQuat };

  Entity entity = 0;
  const HostField* field = nullptr;
  /// Its place in Fade::poses for each side, or kNone where the side does not drive it.
  std::uint32_t incoming = format::kNone;
  std::uint32_t outgoing = format::kNone;
  /// The place of the incoming side's track in TimelineData::touches.
  std::uint32_t touch = 0;
  /// The outgoing side's value where no ghost gives one; and what that side read.
  float from = 0;
  float rest = 0;
  float shown = 0;
  Kind kind = Kind::kPlain;
  bool isFrozen = false;
  /// Some side has read it, so it has a value.
  bool isShown = false;
  /// The incoming side has.
  bool comesIn = false;
};

/// A crossfade into its owner, from a ghost or from a frozen pose. An additive playback has no pose to blend: the fade
/// scales its offset, and one that is displaced owns a fade that takes its offset out.
struct Fade {
  Slot owner = kNoSlot;
  Slot ghost = kNoSlot;
  /// When it begins, on its owner's clock. While that is paused: how long from now.
  Flicks begin = 0;
  Flicks length = 1;
  /// Of an additive owner that is on its way out: its weight at the beginning.
  float leavingFrom = 0;
  /// The moment for which its fields were last written.
  Flicks blendedAt = kNever;
  std::vector<FadeField> fields;
  /// Four floats for each of the owner's tracks, and then for each of the ghost's.
  std::vector<float> poses;
  /// For the Poser: the owner's clock, and the moment at which the ghost gets to its end.
  std::uint16_t clock = 0;
  Flicks lentUntil = kNever;

  [[nodiscard]] float progressAt(Flicks clockTime) const {
    return fractionOf(std::clamp(clockTime - begin, Flicks{0}, length), length);
  }
};

class Fades {
 public:
  explicit Fades(Stage& stage) : stage_(stage) {}

  Fade& operator[](std::uint32_t index) { return fades_[index]; }
  const Fade& operator[](std::uint32_t index) const { return fades_[index]; }
  /// Null unless the playback owns one.
  [[nodiscard]] Fade* ownedBy(const Playback& playback) {
    return playback.record.hasFade() && fades_[playback.record.fade].owner == playback.slot
               ? &fades_[playback.record.fade]
               : nullptr;
  }

  /// Gives the owner a fade from a ghost, if there is one, and from the fields of a frozen pose.
  Fade& add(const Playback& owner, Slot ghost, std::span<const FadeField> frozen);
  /// Lets go of both sides, which frees those that have expired.
  void remove(std::uint32_t index);
  /// Matches the fields of its sides anew.
  void match(Fade& fade, std::span<const FadeField> frozen);
  void clear();
  /// For more fades, between timelines of up to so many fields and tracks.
  void reserve(std::size_t fades, std::size_t fields, std::size_t tracks);
  [[nodiscard]] std::size_t reserved() const { return reserved_; }

  /// How far it has got, from 0 to 1.
  [[nodiscard]] float progress(const Fade& fade) const;
  /// The share of an additive playback's offset that counts.
  [[nodiscard]] float layerWeight(const Playback& playback);
  /// The moment at which it is over, as things stand.
  [[nodiscard]] Flicks endOf(const Fade& fade) const;
  /// How many of its touches the owner must read at its start, so that no field which both sides drive jumps later.
  [[nodiscard]] static std::uint32_t sharedTouches(const Fade& fade);

  /// Works out `shown`, with both sides where their playheads are.
  void blend(Fade& fade);
  /// The same from the poses as they are, for a fade whose sides have read no more since it was last blended.
  void blendPoses(Fade& fade, float weight) const;
  /// The blended pose, as the outgoing side of another fade. Lasts until the next call.
  std::span<const FadeField> freeze(Fade& fade);
  /// The fields that are frozen already, as `add` and `match` take them.
  [[nodiscard]] static std::vector<FadeField> frozenFieldsOf(const Fade& fade);
  /// Stops writing to an entity that has died.
  void forget(Fade& fade, Entity entity);

 private:
  void poseOf(const Playback& playback, float* pose);

  Stage& stage_;
  std::vector<Fade> fades_;
  std::vector<std::uint32_t> free_;
  std::size_t reserved_ = 0;
  std::size_t reservedFields_ = 0;
  std::size_t reservedTracks_ = 0;
  std::vector<FadeField> frozen_;
};

}  // namespace tween::detail
