#pragma once

#include <vector>

#include "mix/mixer.hpp"

// One playback apart from any table. Snapshots and reloads both take playbacks out and put them back in this form.

namespace tween::detail {

/// All that there is to one playback, lifted out of its table: what a snapshot stores, and what a reload rewrites.
struct SavedPlayback {
  struct Named {
    Entity entity = 0;
    bool isGone = false;
  };

  Phase phase = Phase::kFree;
  std::uint64_t serial = 0;
  std::uint32_t generation = 0;
  std::uint32_t flags = 0;  ///< Those of kSavedFlags.
  std::int64_t cycles = 1;
  std::uint16_t clock = 0;
  TimeMap timeMap;
  std::int16_t rounding = 0;
  Playhead playhead;
  Flicks stop = 0;
  std::uint32_t fired = 0;
  std::uint32_t reads = 0;
  std::vector<Named> entities;
  /// Those of ease parameters mean nothing here. An additive playback has three more for each of its fields: the base,
  /// what was stored, and its own value.
  std::vector<float> registers;
  /// For each ease parameter.
  std::vector<Ease> eases;
  Weight weight;
  Tag tag;

  [[nodiscard]] bool has(Flags any) const { return (flags & any) != 0; }
  void set(Flags flag, bool value) { flags = value ? flags | flag : flags & ~flag; }
  [[nodiscard]] bool isUnderWay() const { return phase == Phase::kWaiting || phase == Phase::kRunning; }
};

/// How many SavedPlayback::registers there are.
std::size_t savedRegisters(const TimelineData& timeline);
SavedPlayback capture(const Core& core, Mixer& mixer, const Playback& playback);
/// Puts one that fits the link under a vacant id. It is in no fade, and the mixer and the agenda do not know it yet.
Playback install(Core& core, PlaybackId id, Link& link, const SavedPlayback& saved);

}  // namespace tween::detail
