#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/component.hpp"
#include "plan/lockstep_plan.hpp"
#include "plan/segments.hpp"
#include "timeline/timing.hpp"

// Linking resolves a timeline's names against the host's bindings, and plans what playing, starting and ending it must
// do. That happens once for each timeline and Vm, so that a playback only follows the plan.

namespace tween::detail {

/// Where in the host a track's values belong. A role is one of a playback's entities: 0 is the one played on, and the
/// entity parameters follow.
struct Destination {
  std::uint32_t role = 0;
  FieldRun run;

  friend bool operator==(const Destination&, const Destination&) = default;
};

struct LinkedTrack : Destination {
  /// The place of its first field, when the fields of all tracks are counted in order.
  std::uint32_t column = 0;
  /// For each field, the register that holds the value read.
  std::array<std::uint32_t, 4> reads{};
  format::TrackKind kind = format::TrackKind::kPlain;
};

struct Role {
  /// Those that the timeline drives on this entity, sorted by id.
  std::vector<const HostField*> fields;
  /// The tracks that they are in, as places in TimelineData::touches.
  std::vector<std::uint32_t> touches;
  /// Its tracks that are overlays, as places in TimelineData::overlays.
  std::vector<std::uint32_t> overlays;

  [[nodiscard]] bool acts() const { return !fields.empty() || !overlays.empty(); }
};

/// One field of each component of each role, with which `play` asks whether the entity is alive.
struct Probe {
  const HostField* field = nullptr;
  /// The entity parameter, or kNone for the entity played on.
  std::uint32_t parameter = format::kNone;
};

/// The room that Vm::reserve has been asked for.
struct Reservation {
  /// So many of a timeline's reserved playbacks have room to be in stacks, even if none is expected to meet another.
  static constexpr std::size_t kFewLayers = 32;

  std::size_t playbacks = 0;
  std::size_t fades = 0;
  std::size_t events = 0;
  std::size_t ends = 0;
  /// Whether there is room for all its playbacks to be in stacks.
  bool isForStacks = false;
};

/// A program as one Vm knows it.
struct ProgramLink {
  std::shared_ptr<const ProgramData> program;
  /// For each timeline: its Link, or kNone until it is first used.
  std::vector<std::uint32_t> timelines;
  /// The same for the timeline as it is played with a weight.
  std::vector<std::uint32_t> weighted;
  /// For each curve that a linked timeline uses and that needs no register: its ease id. Negative otherwise.
  std::vector<float> easeIds;
  bool isInUse = true;  ///< As Links::collect last found.
};

/// A timeline as one Vm knows it.
struct Link {
  const TimelineData* data = nullptr;
  const format::Timeline* code = nullptr;
  ProgramLink* program = nullptr;
  /// Has `data` and `code`, unless they are the program's.
  std::shared_ptr<Variant> variant;
  /// For one with other times than the timeline's own: the link that has those.
  Link* parent = nullptr;
  std::uint32_t index = 0;
  std::uint32_t channel = 0;  ///< 0 for none.
  /// The Host::version at which everything that it needs was last found to be bound.
  std::uint64_t checkedAt = 0;
  std::size_t playbacks = 0;
  /// What follows is copied from the timeline, since each step of a playback asks for it.
  Flicks cycleLength = 0;
  bool isAdditive = false;
  /// It is not additive, has no `track`, overlay or spring, and names just the entity that it is played on.
  bool isOrdinary = false;
  bool hasTrackers = false;
  bool hasEvents = false;
  bool hasOverlays = false;
  /// A spring in it may inherit a velocity.
  bool inherits = false;
  /// It is one of those of Variables, so its entities are not the host's.
  bool isBuiltIn = false;

  std::vector<LinkedTrack> tracks;
  std::vector<LinkedTrack> overlays;  ///< For format::Timeline::overlays.
  std::vector<Role> roles;
  std::vector<Probe> probes;
  /// For each tracker, the fields of the entity that it follows.
  std::vector<std::array<const HostField*, 4>> followed;
  /// A variant gets them when it first comes to the pool.
  std::vector<Segment> segments;
  /// For a variant in lockstep: Timetable::numbers, without and with pingPong.
  std::array<std::vector<double>, 2> times;
  /// How many links have it as their parent.
  std::size_t variants = 0;
  /// For its overlays, without and with pingPong. Null if they must go lane by lane.
  std::array<std::shared_ptr<const LockstepPlan>, 2> overlayPlans;
  Reservation reserved;

  /// Of its plain tracks.
  [[nodiscard]] std::size_t fieldCount() const { return data->plainFields; }
  [[nodiscard]] const Link& root() const { return parent != nullptr ? *parent : *this; }
  /// The track at a place in TimelineData::overlays.
  [[nodiscard]] const LinkedTrack& overlay(std::size_t place) const { return overlays[data->overlays[place].track]; }
  /// For one of its playbacks that is in a stack, while the Vm has so many stacks.
  [[nodiscard]] bool isBeyondReserve(std::size_t stacks) const {
    return playbacks > reserved.playbacks || (!reserved.isForStacks && stacks > Reservation::kFewLayers);
  }
  /// The track at a place in TimelineData::touches.
  [[nodiscard]] const LinkedTrack& touched(std::size_t touch) const { return tracks[data->touches[touch].track]; }
};

void planOverlays(Link& link);
Error unbound(const Link& link, const HostField& field, const std::string& where);
/// For a timeline with a follower, which cannot do something.
Error refuseFollower(const Link& link, const char* what);

/// Whether two roles drive a field in common.
bool overlap(const Role& a, const Role& b);

}  // namespace tween::detail
