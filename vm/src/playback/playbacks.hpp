#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "host/ease_table.hpp"
#include "kernels/prefetch.hpp"
#include "playback/hooks.hpp"
#include "playback/playback.hpp"
#include "playback/tags.hpp"

// The runtime and a restore add and remove playbacks here. All other parts only look them up.

namespace tween::detail {

/// A playback whose id is no longer the one in its handle. See Snapshot::moved.
struct MovedHandle {
  std::uint32_t generation = 0;
  PlaybackId handleId = 0;
  PlaybackId id = 0;
};

/// How much of a playback's overlays shows. It moves linearly on the playback's clock.
struct Weight {
  float from = 1;
  float to = 1;
  Flicks begin = 0;
  Flicks length = 0;

  [[nodiscard]] bool hasArrived(Flicks clockTime) const { return clockTime - begin >= length; }
  [[nodiscard]] float at(Flicks clockTime) const {
    return hasArrived(clockTime) ? to : from + (to - from) * fractionOf(clockTime - begin, length);
  }
  friend bool operator==(const Weight&, const Weight&) = default;
};

/// Holds the playbacks, and finds them by handle, by entity, by clock and by tag.
class Playbacks {
 public:
  /// A node of the index of entities for a role from 1 on. That of role 0 is the record itself.
  struct RoleNode {
    Ring ring;
    PlaybackId id = kNoPlayback;
    std::uint32_t role = 0;
    bool inFront = false;
  };
  struct State {
    std::vector<Record> records;
    /// A new playback takes the record that was freed last; if there is none, the first free one from `unlisted` on.
    PlaybackId free = kNoPlayback;
    PlaybackId unlisted = 0;
    std::uint64_t serial = 0;
    std::uint64_t seed = 0;  ///< With the serial, it seeds the plays that give no seed.
    std::size_t count = 0;
    std::size_t expired = 0;
    std::size_t queued = 0;
    Buckets byEntity;
    Slab<RoleNode> roleNodes;
    /// For each clock but the Vm's own: its first playback. Empty while no playback has used one.
    std::vector<PlaybackId> byClock;
    std::vector<Ring> clockRings;
    std::vector<MovedHandle> moved;  ///< Sorted by generation.
    std::vector<Weight> weights;     ///< By id, as far as there have been playbacks with overlays.
    Tags tags;
  };

  Playbacks(Tables& tables, EaseTable& eases, Hooks& hooks) : tables_(tables), eases_(eases), hooks_(hooks) {}

  HWY_INLINE Playback operator[](PlaybackId id) const {
    Record& record = state_.records[id];
    assert(!record.isFree());
    const Home& home = tables_[record.home];
    Page& page = home.table->pageOf(record.place);
    return {id, record, *home.link, *home.table, page, *page.columns, record.place % kPageLanes};
  }
  /// Calls `act(playback)`. Within a flattened function, the compiler makes a second copy of that same code for
  /// ordinary playbacks, without the tests for what they lack. So `act` must not give one any of the rare flags.
  template <class Act>
  HWY_INLINE auto specialise(Playback playback, Act act) const {
    if (!playback.link.isOrdinary || playback.record.has(Playback::kRareFlags)) return actGenerally(playback.id, act);
    playback.isOrdinary = true;
    return act(playback);
  }
  [[nodiscard]] Record& record(PlaybackId id) const { return state_.records[id]; }
  [[nodiscard]] Weight& weight(const Playback& playback) const {
    assert(playback.link.hasOverlays);
    return state_.weights[playback.id];
  }
  [[nodiscard]] Tags& tags() const { return state_.tags; }
  /// Whether a playback with the tag has an end that is yet to be delivered.
  [[nodiscard]] bool isBusy(Tag tag) const {
    return tags().any(tag, [&](PlaybackId id) { return record(id).isUnderWay() || record(id).owesEnd(); });
  }
  void fetchRecord(PlaybackId id) const { prefetch(&state_.records[id]); }
  void fetchBucket(Entity entity) const { prefetch(&state_.byEntity[entity]); }

  [[nodiscard]] Handle handleOf(PlaybackId id) const {
    const std::uint32_t generation = record(id).generation;
    const MovedHandle* moved = state_.moved.empty() ? nullptr : findMoved(generation);
    return {std::uint64_t{moved != nullptr ? moved->handleId : id} << 32 | generation};
  }
  /// kNoPlayback if the handle is stale.
  [[nodiscard]] PlaybackId find(Handle handle) const {
    const auto generation = static_cast<std::uint32_t>(handle.id);
    auto id = static_cast<PlaybackId>(handle.id >> 32);
    if (const MovedHandle* moved = state_.moved.empty() ? nullptr : findMoved(generation))
      id = moved->handleId == id ? moved->id : kNoPlayback;
    if (id >= state_.records.size()) return kNoPlayback;
    const Record& found = record(id);
    return found.generation == generation && !found.isFree() && !found.has(kExpired) ? id : kNoPlayback;
  }
  /// Without those that have expired.
  [[nodiscard]] std::size_t count() const { return state_.count - state_.expired; }

  /// Gives a record a lane. The caller fills in the columns, and then calls `index`.
  Playback add(Link& link, const Record& record, PlaybackId id = kNoPlayback);
  /// Makes it known under its entities and its clock.
  void index(const Playback& playback);
  /// Its handle is stale from now on. It goes as soon as no fade holds it.
  void expire(PlaybackId id);
  /// For one that a fade has just let go of.
  void freeIfExpired(PlaybackId id) {
    if (record(id).has(kExpired)) free(id);
  }
  void dequeue(const Playback& playback) {
    assert(playback.has(kQueued));
    playback.record.clear(kQueued);
    --state_.queued;
  }
  /// For a reload: frees it, but keeps its id for `add`.
  void vacate(const Playback& playback);
  /// Changes an entity that it only follows.
  void retarget(const Playback& playback, std::uint32_t role, Entity entity);

  void reserve(Room& room, std::size_t playbacks, std::size_t roleNodes);
  /// So that as many as there is room for can be on any of so many clocks.
  void reserveForClocks(Room& room, std::size_t clocks, std::size_t playbacks = 0);
  State& state() { return state_; }
  [[nodiscard]] const State& state() const { return state_; }

  template <class Visit>
  void forEach(Visit visit) const {
    for (PlaybackId id = 0; id < state_.records.size(); ++id) {
      if (!record(id).isFree()) visit(id);
    }
  }
  template <class Visit>
  void forEachOnClock(std::uint16_t clock, Visit visit) const {
    if (clock >= state_.byClock.size()) return;
    walkRing(state_.byClock[clock], clockRingOf(), [&](PlaybackId id) { return visit((*this)[id]), true; });
  }
  /// Calls `visit(playback, role)` for each role that names an entity, until that returns false.
  template <class Visit>
  void forEachNaming(Entity entity, Visit visit) const {
    walkRing(state_.byEntity[entity], ringOf(), [&](std::uint32_t node) {
      const Playback playback = (*this)[idOf(node)];
      return playback.entity(roleOf(node)) != entity || visit(playback, roleOf(node));
    });
  }
  /// Calls `visit(playback, role)` for the roles on an entity that are busy: that hold a channel there, or write to
  /// the host directly. They are few however many name the entity, and are kept in the front of its ring.
  template <class Visit>
  void forEachBusy(Entity entity, PlaybackId except, Visit visit) {
    std::uint32_t& first = state_.byEntity[entity];
    int idle = 0;
    walkRing(first, ringOf(), [&](std::uint32_t node) {
      if (!isInFront(node)) return false;
      const Record& it = record(idOf(node));
      if (idOf(node) == except) return true;
      if (it.isUnderWay() || it.has(kInFade | kJoined)) {
        const Playback playback = (*this)[idOf(node)];
        const std::uint32_t role = roleOf(node);
        if (writesDirectly(playback, role) || (role == 0 && playback.link.channel != 0)) {
          if (playback.entity(role) == entity) visit(playback, role);
          return true;
        }
      }
      // One or two that are about to start or to go are not worth moving.
      if (++idle > 2) move(first, node, false);
      return true;
    });
  }
  /// Whether no other role names the entity that it was played on. It may say false even so.
  static bool isAlone(const Playback& playback) { return playback.record.ring.next == playback.id; }
  /// For a role that is about to be busy.
  void bringToFront(const Playback& playback, std::uint32_t role) {
    const std::uint32_t node = nodeOf(playback, role);
    if (!isInFront(node)) move(state_.byEntity[playback.entity(role)], node, true);
  }
  static bool writesDirectly(const Playback& playback, std::uint32_t role) {
    return playback.has(kJoined) && !playback.isStacked(role) && !playback.link.roles[role].fields.empty() &&
           !playback.isGone(role);
  }

 private:
  /// Marks a node as one of State::roleNodes.
  static constexpr std::uint32_t kRoleNode = 0x80000000;

  struct RingOf {
    State& state;
    Ring& operator()(std::uint32_t node) const {
      return node < kRoleNode ? state.records[node].ring : state.roleNodes[node - kRoleNode].ring;
    }
  };
  struct ClockRingOf {
    State& state;
    Ring& operator()(PlaybackId id) const { return state.clockRings[id]; }
  };
  template <class Act>
  HWY_NOINLINE auto actGenerally(PlaybackId id, Act act) const {
    return act((*this)[id]);
  }
  [[nodiscard]] RingOf ringOf() const { return {state_}; }
  [[nodiscard]] ClockRingOf clockRingOf() const { return {state_}; }
  [[nodiscard]] RoleNode& roleNode(std::uint32_t node) const { return state_.roleNodes[node - kRoleNode]; }
  [[nodiscard]] PlaybackId idOf(std::uint32_t node) const { return node < kRoleNode ? node : roleNode(node).id; }
  [[nodiscard]] std::uint32_t roleOf(std::uint32_t node) const { return node < kRoleNode ? 0 : roleNode(node).role; }
  [[nodiscard]] bool isInFront(std::uint32_t node) const {
    return node < kRoleNode ? record(node).has(kInFront) : roleNode(node).inFront;
  }
  static std::uint32_t nodeOf(const Playback& playback, std::uint32_t role) {
    return role == 0 ? playback.id : playback.table.nodes(playback.page, role)[playback.lane];
  }
  void move(std::uint32_t& first, std::uint32_t node, bool inFront);
  [[nodiscard]] const MovedHandle* findMoved(std::uint32_t generation) const;
  PlaybackId takeId();
  /// What only some playbacks have: more entities, a clock, eases.
  void indexRest(PlaybackId id);
  void vacateRest(PlaybackId id);
  void addOverlays(PlaybackId id, Link& link);
  void rehash();
  void free(PlaybackId id);

  Tables& tables_;
  EaseTable& eases_;
  Hooks& hooks_;
  mutable State state_;  // Views of a const Playbacks can still change them.
};

/// Calls `visit` with the place of each ease parameter's register.
template <class Visit>
void forEachEaseRegister(const TimelineData& timeline, Visit visit) {
  for (std::size_t i = 0; timeline.hasEaseParameters && i < timeline.parameters.size(); ++i) {
    if (timeline.parameters[i].type == Type::kEase) visit(timeline.places[i]);
  }
}

}  // namespace tween::detail
