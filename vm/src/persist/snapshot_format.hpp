#pragma once

#include <string>
#include <vector>

#include "format/serialize.hpp"
#include "mix/fades.hpp"
#include "persist/saved_playback.hpp"
#include "runtime/dispatcher.hpp"

// A snapshot is a Snapshot in the envelope of archive.hpp, written member by member as the transfers below say.
// Version 2 adds members at the end, and flags. A snapshot that needs none of them is written as version 1.

namespace tween {

template <class Archive>
void transfer(Archive& archive, End& it) {
  std::int64_t flicks = it.time.flicks();
  archive(it.handle.id, it.entity, flicks, it.state, it.tag.id);
  if (flicks != it.time.flicks()) it.time = Time::fromFlicks(flicks);
}

}  // namespace tween

namespace tween::detail {

inline constexpr format::Envelope kSnapshotEnvelope{{0x89, 'T', 'W', 'S'}, 2, "snapshot"};

struct Snapshot {
  struct FieldName {
    std::string component;
    std::string field;
  };
  struct Playback {
    std::uint32_t program = 0;  ///< In `programs`.
    std::uint32_t timeline = 0;
    SavedPlayback saved;               ///< Without its eases.
    std::vector<std::uint32_t> eases;  ///< In `curves`.
    PlaybackId id = 0;
  };
  struct Frozen {
    Entity entity = 0;
    std::uint32_t field = 0;  ///< In `fields`.
    FadeField::Kind kind = FadeField::Kind::kPlain;
    float from = 0;
    float rest = 0;
  };
  struct Fade {
    PlaybackId owner = kNoPlayback;
    PlaybackId outgoing = kNoPlayback;
    Flicks begin = 0;
    Flicks length = 1;
    float leavingFrom = 0;
    bool isBlended = false;
    std::vector<Frozen> frozen;
  };
  struct Claim {
    Entity entity = 0;
    std::uint32_t field = 0;
    std::uint64_t serial = 0;
  };
  struct Mute {
    Entity entity = 0;
    std::uint32_t field = 0;
    PlaybackId id = kNoPlayback;
  };
  /// Of a playback that has other times than its timeline, or whose plain statements are an overlay.
  struct Variant {
    PlaybackId id = kNoPlayback;
    bool isWeighted = false;
    TimingKey key;
  };
  struct Weighed {
    PlaybackId id = kNoPlayback;
    Weight weight;
  };
  /// Of a stack with overlays. An additive playback has those of its own fields too.
  struct Cell {
    Entity entity = 0;
    std::uint32_t field = 0;
    float base = 0;
    float stored = 0;
    std::vector<std::uint8_t> digits;  ///< None, or the 16 bytes of its Digits.
  };
  struct FrozenOverlay {
    PlaybackId owner = kNoPlayback;
    Entity entity = 0;
    format::TrackKind kind = format::TrackKind::kPlain;
    std::vector<std::uint32_t> fields;
    std::vector<float> values;
  };
  struct Tagged {
    PlaybackId id = kNoPlayback;
    Tag tag;
  };
  struct Skipped {
    PlaybackId id = kNoPlayback;
    Skip skip;
  };

  Flicks now = 0;
  std::uint64_t serial = 0;
  std::uint32_t generation = 0;
  std::vector<ClockState> clocks;
  std::vector<std::uint64_t> programs;  ///< Their fingerprints.
  std::vector<FieldName> fields;
  CurveSet curves;
  /// A byte for each id, 1 if it is in use. That way no id can ask for more memory than the snapshot's size allows.
  std::vector<std::uint8_t> ids;
  std::vector<Playback> playbacks;  ///< One for each id in use. `id` is not stored.
  std::vector<Fade> fades;
  std::vector<Claim> claims;
  std::vector<Skipped> skipped;

  // From version 2 on.
  /// If a burst has left most ids unused, the playbacks are numbered anew, and this has the id in each one's handle.
  std::vector<PlaybackId> handleIds;
  /// At most one: see Dispatcher::announced.
  std::vector<End> announced;
  std::vector<Mute> mutes;
  std::vector<Variant> variants;  ///< Sorted by id.
  std::vector<Weighed> weights;   ///< Those that are not simply 1.
  std::vector<Cell> cells;
  std::vector<FrozenOverlay> frozenOverlays;  ///< Sorted by owner.
  std::uint64_t seed = 0;
  std::vector<Tagged> tags;
};

template <class Archive>
void transfer(Archive& archive, ClockState& it) {
  archive(it.parent, it.rate, it.timeMap.anchor, it.timeMap.base, it.rounding);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::FieldName& it) {
  archive(it.component, it.field);
}

template <class Archive>
void transfer(Archive& archive, SavedPlayback::Named& it) {
  archive(it.entity, it.isGone);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Playback& playback) {
  SavedPlayback& it = playback.saved;
  archive(playback.program, playback.timeline, it.phase, it.serial, it.generation, it.flags, it.cycles, it.clock,
          it.timeMap.anchor, it.timeMap.base, it.timeMap.rate, it.rounding, it.playhead.time, it.playhead.substep.order,
          it.playhead.substep.endingSide, it.stop, it.fired, it.reads, it.entities, it.registers, playback.eases);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Frozen& it) {
  archive(it.entity, it.field, it.kind, it.from, it.rest);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Fade& it) {
  archive(it.owner, it.outgoing, it.begin, it.length, it.leavingFrom, it.isBlended, it.frozen);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Claim& it) {
  archive(it.entity, it.field, it.serial);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Mute& it) {
  archive(it.entity, it.field, it.id);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Variant& it) {
  archive(it.id, it.isWeighted, it.key);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Weighed& it) {
  archive(it.id, it.weight.from, it.weight.to, it.weight.begin, it.weight.length);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Cell& it) {
  archive(it.entity, it.field, it.base, it.stored, it.digits);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::FrozenOverlay& it) {
  archive(it.owner, it.entity, it.kind, it.fields, it.values);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Tagged& it) {
  archive(it.id, it.tag.id);
}

template <class Archive>
void transfer(Archive& archive, Snapshot::Skipped& it) {
  archive(it.id, it.skip.from, it.skip.to, it.skip.fired, it.skip.backwards);
}

template <class Archive>
void transfer(Archive& archive, Snapshot& it) {
  archive(it.now, it.serial, it.generation, it.clocks, it.programs, it.fields, it.curves.curves, it.curves.constants,
          it.curves.externEases, it.ids, it.playbacks, it.fades, it.claims, it.skipped);
  if (archive.version() >= 2)
    archive(it.handleIds, it.announced, it.mutes, it.variants, it.weights, it.cells, it.frozenOverlays, it.seed,
            it.tags);
}

/// Decodes a snapshot, and checks all that playing relies on but the host's bindings. Fills in each playback's id,
/// eases, weight and tag, and links its timeline from among the programs.
Result<> openSnapshot(std::span<const std::uint8_t> bytes, std::span<const Program> programs, Links& links,
                      Snapshot& snapshot, std::vector<Link*>& played);

}  // namespace tween::detail
