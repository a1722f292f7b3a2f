#pragma once

#include <vector>

#include "mix/fades.hpp"
#include "mix/stacks.hpp"

namespace tween::detail {

/// Where a playhead is to go, if that is not simply the present.
struct Move {
  Playhead to;
  /// The tracks from this place in TimelineData::touches on are written even if the way does not touch them.
  std::size_t forcedFrom = format::kNone;
  /// It takes no time, as in a seek, so all its writes are for the present moment.
  bool isLeap = false;
  /// The playback ends there.
  bool isLast = false;
};

/// The scalar mixer: evaluates, combines and stores for one playback or entity at one moment. The runtime calls it for
/// whatever happens between sweeps, and tests use it as the oracle for the sweep and the recipes.
///
/// mixer.cpp has the writes to bases, offsets.cpp what is added to them, overlays.cpp what is shown over that,
/// membership.cpp who is in which stack, takeovers.cpp who may no longer write, velocities.cpp what springs
/// inherit, and pose_fades.cpp the crossfades of clips.
class Mixer {
 public:
  explicit Mixer(Core& core) : core_(core), stacks_(core.arena), fades_(core) {}

  Stacks& stacks() { return stacks_; }
  Fades& fades() { return fades_; }

  // ---- Settling

  /// Makes its writes up to the present. One that is there already writes nothing, so what the host has written stays.
  void settle(const Playback& playback);
  void settle(const Playback& playback, const Move& move);
  /// The same for all that write to an entity.
  void settleEntity(Entity entity);
  /// The same, for the entity of a playback that is settled itself.
  void settleOthers(const Playback& playback);
  /// For one whose arguments or targets have changed: updates what the next write of its tweens will use.
  void refresh(PlaybackId id);
  /// Does a stack's part in a tick, in which every tween under way writes again.
  void tick(StackId stack);
  /// Whether its writes for a playhead have been made. Within a tick, one whose time stands still has to make them
  /// again for each moment, as it would if a tick ended there.
  [[nodiscard]] bool isWritten(const Playback& playback, const Playhead& present) const {
    if (!playback.isAt(present)) return false;
    return core_.now <= core_.tickBegin || !playback.isMoving() ||
           (playback.timeMap().rate != 0 && !core_.clocks.isStopped(playback.clock()));
  }
  [[nodiscard]] Playhead presentOf(const Playback& playback) const;
  /// Whether no stack takes part in its writes.
  static bool isDirect(const Playback& playback) {
    return playback.roles() == 1 && !playback.isAdditive() && !playback.hasOverlays() && !playback.has(kInFade) &&
           !playback.isIn(kStacked);
  }

  /// Makes its first reads up to this many of TimelineData::touches.
  void read(const Playback& playback, std::uint32_t count);
  /// The bases of a track's fields, as they stand. An additive playback that has joined is a layer on them from now on.
  void readBases(const Playback& playback, const LinkedTrack& track, Parts& values);
  /// Writes a track's values as a seek would.
  void rewrite(const Playback& playback, const LinkedTrack& track, const Parts& values, bool isMoving);
  /// Reads the tracks that begin with a `from`, and shows that.
  void prime(PlaybackId id);

  // ---- Membership

  /// For a playback that is about to write, or to write again. It joins the stack of each entity that has one or now
  /// needs one; on any other entity it writes directly.
  void join(const Playback& playback);
  /// The reverse. An additive playback's offset goes out of its fields, or with `fold` stays in their bases.
  void leave(const Playback& playback, bool fold);
  /// Just the bookkeeping of those two, for a playback that is restored or reloaded. They write nothing.
  void place(const Playback& playback);
  void unplace(const Playback& playback);
  /// A claim is made only where writers meet, so one from before a playback came to a field must not count against it.
  void yieldClaim(const Playback& playback, std::uint32_t role, const HostField& field);
  /// Says that the recipes of its stacks may no longer fit.
  void invalidate(const Playback& playback) {
    if (!isDirect(playback)) markStacksDirty(playback.id);
  }

  /// `timing` has the sides and the times. The fade writes for its sides from now on.
  void beginFade(const Fade& timing, std::span<const FadeField> frozen, std::span<const FrozenOverlay> overlays = {});
  /// Lets go of both sides, which frees those that have expired.
  void endFade(PlaybackId id);
  /// For a reload, which changes a fade's owner in between.
  void unstackFade(const Playback& owner);
  void stackFade(const Playback& owner, std::span<const FadeField> frozen);

  /// Says that one of a playback's entities has been found dead. If it is its own, the agenda will cancel it.
  void noteGone(PlaybackId id, std::uint32_t role);
  /// The same for a layer, if it has a field in this component.
  void noteGone(const Layer& layer, Entity entity, const Component* component);
  /// Whether that has happened since the last call.
  bool takeDeaths() { return std::exchange(hasDeaths_, false); }
  /// Has every playback stop acting on an entity, without touching it.
  void forget(Entity entity);

  // ---- Crossfades of clips

  /// Whether nothing else bears on the entities of a fade between clips.
  bool isAloneOnPoses(const Fade& fade);
  [[nodiscard]] bool canWritePose(const Fade& fade) const;
  /// Blends and writes a fade for which both of those hold. Any thread may. Returns false if an entity is dead.
  [[nodiscard]] bool writePose(const Fade& fade, float weight) const;
  /// Adds what that has written to the lists of changes.
  void notePose(const Fade& fade);

  // ---- Takeovers

  void mute(const Playback& playback, Entity entity, const HostField& field);
  /// Whether its playback may yet write.
  [[nodiscard]] bool isLive(const Mute& mute) const;
  /// Drops those that are not. Returns whether one is left whose playback has yet to join the stack.
  bool tidyMutes(Stack& stack);

  // ---- Overlays

  /// For a playback whose overlays may have begun or ceased to show. No stack may be shown in between.
  void restack(const Playback& playback) {
    if (playback.hasOverlays()) restackOverlays(playback.id);
  }
  /// Just the bookkeeping, in two halves.
  void unstackOverlays(const Playback& playback);
  void stackOverlays(const Playback& playback);
  /// A `track` in an overlay has a state, so it cannot begin from what lies beneath now. It takes the base at the
  /// start.
  void readForOverlays(PlaybackId id);
  /// Makes sure that some fields have cells, and digits if they need them.
  void cover(StackId id, const FieldRun& run);
  /// What the overlays of a fade's sides show now. It lasts until the next call.
  std::span<const FrozenOverlay> freezeOverlays(const Playback& owner);

  // ---- Velocities

  /// For a play that is about to displace another, whose velocities would be gone by its start. Puts them in the
  /// registers that it will begin with, beside the bases that they go with.
  void captureVelocities(const Link& link, std::span<const Entity> roles, float* registers);

  // ---- Additive offsets

  /// For one that has joined again: takes the offset that it left in the bases out of them, and makes it a layer.
  void unfold(const Playback& playback);
  /// Copies a playback's cells into its outputs for a snapshot, and back.
  void saveCells(const Playback& playback);
  void restoreCells(const Playback& playback);
  void restoreClaim(Entity entity, const HostField& field, std::uint64_t serial);
  /// Writes each base plus its offsets, through its overlays. What one of those shows may be kept for freezeOverlays.
  void show(StackId id, PlaybackId frozen = kNoPlayback);

  /// For so many fields on one entity.
  void reserve(Room& room, std::size_t layers, std::size_t fields);
  /// After the sweep has looked at the targets: what was settled for the present moment has yet to follow them.
  void noteLook() { ++looks_; }
  [[nodiscard]] bool isBetweenSteps() const { return touched_.empty() && writes_.empty(); }
  /// After a restore.
  void forgetSearches() { ++epoch_; }

 private:
  struct Write {
    Flicks moment = 0;
    std::uint64_t serial = 0;
    std::uint32_t sequence = 0;
    float value = 0;
    const HostField* field = nullptr;
    StackId stack = kNoStack;
    PlaybackId id = kNoPlayback;
    /// It will not be made again, so it needs a claim.
    bool isLast = false;
    /// It was made before, and is only here in case another write to its field should lose to it.
    bool isRepeat = false;
    /// It should have been made at its moment, which has passed.
    bool isOverdue = false;
  };
  /// For each field: what the last search for its newest tween has found.
  struct Search {
    StackId stack = kNoStack;
    Flicks moment = 0;
    std::uint64_t epoch = 0;
    std::uint64_t step = 0;
    /// No newer layer has a tween under way on it.
    std::uint64_t serial = 0;
  };
  class OverlaySums;
  struct Writers;

  /// Which playbacks that are at the present already write again.
  enum class Rewrite : std::uint8_t { kNone, kStandingStill, kAll };

  // A step of the mixer collects writes to stacks, and `flush` ends it.
  template <bool kIsDirect>
  void advance(const Playback& playback, const Move& move);
  void advanceTo(PlaybackId id, Playhead to);
  void settleInStacks(PlaybackId id);
  void settleInStacks(PlaybackId id, Move move);
  /// A fade that goes on writes all its fields whenever it is next settled. That will do if it has them to itself.
  bool mayBlendLater(const Playback& playback);
  void writeDirectly(const Playback& playback, const LinkedTrack& track, const Parts& values);
  void write(const Playback& playback, const LinkedTrack& track, const Parts& values, Flicks time, bool isMoving,
             const Move& move);
  void bringUp(const Playback& side, Rewrite again);
  void catchUpSides(const Fade& fade, Rewrite again);
  void catchUp(const Playback& playback, Rewrite again);
  void catchUp(Layers& layers, Rewrite again);
  /// Returns false if it must go field by field.
  bool writeAsPose(const Fade& fade);
  bool addFadeWrites(const Fade& fade, StackId only = kNoStack, const HostField* repeated = nullptr);
  /// Makes sure that the step has the newest tween that is under way on a field, if there is one.
  void repeatNewest(StackId id, const HostField& field);
  bool repeat(StackId id, const Layer& layer, const HostField& field);
  /// Unless its playback is muted on that field.
  void add(Write write) {
    write.sequence = static_cast<std::uint32_t>(writes_.size());
    if (!stacks_.isMuted(stacks_[write.stack], write.serial, *write.field)) writes_.push_back(write);
  }
  StackId touch(StackId id);
  void flush();
  void apply(const Write& write);
  /// Returns false if the write loses to a claim.
  bool claim(const Write& write);

  /// For an entity that turns out to be dead.
  void readDefaults(PlaybackId id, const LinkedTrack& track, Parts& values);
  void readTrack(const Playback& playback, std::size_t touch);
  /// Mutes the older playbacks on the fields at these places in TimelineData::touches.
  void takeOver(PlaybackId id, std::size_t first, std::size_t end);
  void settleForReads(PlaybackId id, std::size_t first, std::size_t end);
  /// Takes a write by the host as the new base. Returns false if the entity is dead.
  bool look(Stack& stack, Cell& cell);
  /// Null unless the field has them, and is still bound as a type that needs them.
  [[nodiscard]] Digits* digitsOf(const Stack& stack, const Cell& cell) const;
  void setBase(const Stack& stack, Cell& cell, float base) const;
  void store(const Stack& stack, Cell& cell, float shown) const;
  void takeAsBase(Stack& stack, Cell& cell, float stored);
  /// `stored` is what the host's memory holds.
  float baseOf(StackId id, const HostField& field, float stored, bool addsCell);
  [[nodiscard]] Parts withOffset(const Playback& playback, const LinkedTrack& track, Parts base, float weight) const;
  /// Adds a playback's offset to the bases, or with -1 takes it out.
  void shiftBases(const Playback& playback, float weight);
  [[nodiscard]] bool mayShowLater(const Stack& stack) const;

  void addOverlays(const Stack& stack, PlaybackId frozen);
  void restackOverlays(PlaybackId id);
  /// Whether it may be an overlay layer of some stack.
  bool isCovering(const Playback& playback) {
    return playback.hasOverlays() || (playback.has(kInFade) && !fades_.of(playback).overlays.empty());
  }

  /// Fills in the velocities of the springs at these places in TimelineData::touches, which are about to be read.
  void inherit(PlaybackId id, std::size_t first, std::size_t end);
  /// Of some bases, in a second of the Vm's time.
  Parts velocitiesOf(Entity entity, const FieldRun& run, PlaybackId except, Parts& bases);
  void offerTracks(const Playback& playback, std::uint32_t role, Writers& writers);
  void offerFade(const Playback& owner, Entity entity, Writers& writers);
  bool isMuted(const Playback& playback, Entity entity, const HostField& field);

  /// Makes the entity's stack if it has none, with all that have been writing to it directly.
  StackId openStack(Entity entity);
  void addLayer(StackId stack, Playback playback, std::uint32_t role);
  void markStacksDirty(PlaybackId id);
  void placeRoles(PlaybackId id);
  void yieldClaims(PlaybackId id);
  /// Whether a layer that is newer than a serial, and older than a claim, has a tween under way on the claim's field.
  bool isTweenedBetween(const Stack& stack, std::uint64_t serial, const Claim& claim);
  void leaveStacks(PlaybackId id, bool fold);
  void forgetInFade(Fade& fade, Entity entity);
  void noteDead(const Playback& playback, Entity entity);
  /// kNoStack if the role writes directly.
  [[nodiscard]] StackId stackOf(const Playback& playback, std::uint32_t role) const {
    return playback.isStacked(role) || playback.isBlended() ? stacks_.find(playback.entity(role)) : kNoStack;
  }
  /// Those that it is in, by itself or through its fade. One may come more than once.
  template <class Visit>
  void forEachStack(const Playback& playback, Visit visit) {
    for (std::uint32_t role = 0; role < playback.roles(); ++role) {
      const bool mayBeIn = playback.isStacked(role) || (isCovering(playback) && !playback.isGone(role));
      if (const StackId stack = mayBeIn ? stacks_.find(playback.entity(role)) : kNoStack; stack != kNoStack)
        visit(stack);
    }
    if (playback.has(kInFade)) forEachEntity(fades_.of(playback), [&](Entity entity) { visit(stacks_.find(entity)); });
  }
  template <class Visit>
  void forEachEntity(const Fade& fade, Visit visit) const {
    // By index, since `visit` may make the arena grow.
    for (std::size_t i = 0; i < fade.fields.size;) {
      const std::span<const FadeField> fields = core_.arena[fade.fields];
      const Entity entity = fields[i].entity;
      while (i < fields.size() && fields[i].entity == entity) ++i;
      visit(entity);
    }
  }

  Core& core_;
  Stacks stacks_;
  Fades fades_;
  bool hasDeaths_ = false;

  /// The playback that this step moves, if any.
  PlaybackId moved_ = kNoPlayback;
  std::vector<Write> writes_;
  std::vector<StackId> touched_;
  std::vector<Search> searches_;
  std::vector<PlaybackId> muted_;
  std::uint64_t step_ = 0;
  std::uint64_t looks_ = 0;
  /// Goes up whenever a tween may have come under way without a write.
  std::uint64_t epoch_ = 1;
  /// The fade whose blend this step has at hand.
  const Fade* blendedFade_ = nullptr;
  std::span<const float> blended_;
  /// Where in a fade's fields those of one stack lie, as this step has last found.
  struct {
    std::uint64_t step = 0;
    StackId stack = kNoStack;
    PlaybackId owner = kNoPlayback;
    std::size_t first = 0;
    std::size_t end = 0;
  } stretch_;
  /// For `show`: one for each cell.
  struct Sum {
    float value = 0;
    bool isAlive = false;
    bool hasLayer = false;
    std::array<float, 2> banks{};
  };
  std::vector<Sum> sums_;
  std::vector<FrozenOverlay> frozenOverlays_;
};

}  // namespace tween::detail
