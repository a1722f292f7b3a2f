#pragma once

#include <span>

#include "runtime/lifecycle.hpp"
#include "runtime/outbox.hpp"
#include "timeline/arguments.hpp"

// Vm::play ends up here. A call is checked as a whole before anything changes. The playback is then left waiting on the
// agenda, which starts it.

namespace tween::detail {

/// Makes playbacks, and displaces what was on their channels.
class Launcher {
 public:
  Launcher(Core& core, Mixer& mixer, Lifecycle& lifecycle, Outbox& outbox, std::uint32_t firstGeneration)
      : core_(core), mixer_(mixer), lifecycle_(lifecycle), outbox_(outbox), generation_(firstGeneration) {}

  /// As Vm::playMany. The first entity has this index, among so many.
  Result<> play(const Timeline& timeline, std::span<const Entity> entities, Time stagger,
                std::span<const Argument> arguments, const PlayOptions& options, std::span<Handle> handles,
                std::uint32_t index, std::uint32_t count);

  void makeRoomFor(const TimelineData& timeline);
  /// The generation of the newest handle.
  [[nodiscard]] std::uint32_t generation() const { return generation_; }
  std::uint32_t newGeneration() {
    return generation_ += generation_ == format::kNone ? 2 : 1;
  }  // A handle of 0 is none.
  /// Goes on from another generation, if that is ahead: no handle is given out twice.
  void passGeneration(std::uint32_t generation) {
    generation_ = static_cast<std::int32_t>(generation - generation_) > 0 ? generation : generation_;
  }

 private:
  /// A call that has been checked.
  struct Launch {
    const Arguments& arguments;
    Link* link = nullptr;
    /// All of each playback's record that does not depend on its entity.
    Record record{Phase::kWaiting};
    /// With an anchor of 0.
    TimeMap timeMap;
    Flicks fade = 0;
    std::uint16_t clock = 0;
    bool syncs = false;
    bool restarts = false;
    /// The timeline's own, for a play that displaces another and says nothing.
    Flicks channelFade = 0;
    /// It is played `for` no time, and so is at its end at once.
    bool isInstant = false;
    bool isPartial = false;
    float weight = 1;
    Tag tag;
  };
  /// What a displaced playback leaves to a crossfade.
  struct Outgoing {
    PlaybackId id = kNoPlayback;
    std::span<const FadeField> frozen;
    std::span<const FrozenOverlay> overlays;
  };

  [[nodiscard]] Result<> checkOptions(const Link& link, const format::Repeat& repeat, const PlayOptions& options) const;
  [[nodiscard]] static bool areAlive(const Link& link, const Arguments& arguments, std::span<const Entity> entities,
                                     bool isPartial);
  /// Where the arrays of a component differ in their fields.
  static Result<> checkFields(const Link& link, const Arguments& arguments, std::span<const Entity> entities);
  /// Finds the link for a place, fills in the rest of the registers, and checks the options against its times.
  Result<> prepare(Launch& call, Link& root, const PlayOptions& options, const Place& place);
  static void plan(Launch& call, const format::Repeat& repeat, const PlayOptions& options);
  Handle launch(const Launch& call, Entity entity, Flicks delay);
  [[nodiscard]] bool isSamePlay(const Link& link, Arguments arguments, Playback holder) const;
  void captureVelocities(const Launch& call, Entity entity);
  /// Those whose entities are dead.
  void leaveOutRoles(PlaybackId id);
  void beginTracking(PlaybackId id);
  void settle(PlaybackId id);
  void fadeIn(PlaybackId id, Outgoing outgoing, Flicks length);
  Outgoing fadeOut(PlaybackId id, Flicks delay, Flicks length);
  void takeArguments(const Playback& playback, const Arguments& arguments);

  Core& core_;
  Mixer& mixer_;
  Lifecycle& lifecycle_;
  Outbox& outbox_;
  std::uint32_t generation_;
  /// Those that the playbacks of the call under way begin with.
  std::vector<float> registers_;
  std::vector<Entity> roles_;
};

}  // namespace tween::detail
