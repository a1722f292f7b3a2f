#include "playback/playbacks.hpp"

namespace tween::detail {

namespace {

template <class T>
HWY_NOINLINE void grow(std::vector<T>& items, std::size_t index, const T& value = {}) {
  if (index >= items.size()) items.resize(index + 1, value);
}

}  // namespace

PlaybackId Playbacks::takeId() {
  if (state_.free != kNoPlayback) return std::exchange(state_.free, record(state_.free).ring.next);
  while (state_.unlisted < state_.records.size() && !record(state_.unlisted).isFree()) ++state_.unlisted;
  return state_.unlisted++;
}

Playback Playbacks::add(Link& link, const Record& record, PlaybackId id) {
  if (state_.byEntity.growFor(state_.count + state_.roleNodes.count() + link.data->entities)) rehash();
  if (id == kNoPlayback) id = takeId();
  if (id >= state_.records.size()) grow(state_.records, id);
  const bool pingPong = record.has(kPingPong);
  const std::uint32_t home = tables_.choose(link, pingPong);
  Table& table = *tables_[home].table;
  const std::uint32_t place = table.add();
  Record& added = state_.records[id];
  assert(added.isFree());
  added = record;
  added.home = home;
  added.place = place;
  added.set(kInFront);
  ++link.playbacks;
  ++state_.count;
  if (record.has(kQueued)) ++state_.queued;
  Page& page = table.pageOf(place);
  const Playback playback{id, added, link, table, page, *page.columns, place % kPageLanes};
  playback.page.cold->id[playback.lane] = id;
  if (playback.table.plan() == nullptr) {
    playback.putIn(kStale);
    playback.putIn(kMirroring, pingPong);
  } else if (link.parent != nullptr) {
    const std::vector<double>& times = link.times[pingPong ? 1 : 0];
    for (std::size_t i = 0; i < times.size(); ++i) table.times(page)[i * table.stride() + playback.lane] = times[i];
  }
  if (link.hasOverlays) addOverlays(id, link);
  if (link.isAdditive && !link.tracks.empty()) {
    playback.table.addOutputs(playback.page);
    for (std::size_t column = 0; column < playback.table.outputColumns(); ++column) playback.output(column) = 0;
  }
  return playback;
}

HWY_NOINLINE void Playbacks::addOverlays(PlaybackId id, Link& link) {
  grow(state_.weights, id);
  state_.weights[id] = {};
  // Most variants have a playback or two, and for those a plan would cost more than it saves.
  constexpr std::size_t kWorthPlanning = 8;
  if (link.playbacks == kWorthPlanning && link.parent != nullptr && link.parent->overlayPlans[0] &&
      !link.overlayPlans[0])
    planOverlays(link);
}

void Playbacks::index(const Playback& playback) {
  joinRing(state_.byEntity[playback.entity()], playback.id, true, ringOf());
  if (playback.roles() > 1 || playback.clock() != 0) indexRest(playback.id);
}

HWY_NOINLINE void Playbacks::indexRest(PlaybackId id) {
  const Playback playback = (*this)[id];
  for (std::uint32_t role = 1; role < playback.roles(); ++role) {
    const std::uint32_t node = kRoleNode + state_.roleNodes.add({.id = playback.id, .role = role});
    playback.table.nodes(playback.page, role)[playback.lane] = node;
    joinRing(state_.byEntity[playback.entity(role)], node, false, ringOf());
  }
  const std::size_t clock = playback.clock();
  if (clock == 0) return;
  playback.table.hasClocks = true;
  grow(state_.byClock, clock, kNoPlayback);
  grow(state_.clockRings, playback.id);
  joinRing(state_.byClock[clock], playback.id, false, clockRingOf());
}

void Playbacks::vacate(const Playback& playback) {
  leaveRing(state_.byEntity[playback.entity()], playback.id, ringOf());
  if (playback.roles() > 1 || playback.clock() != 0 || playback.timeline().hasEaseParameters) vacateRest(playback.id);
  if (tags().of(playback.id)) tags().remove(playback.id);
  playback.table.remove(playback.record.place);
  playback.record.moveTo(Phase::kFree);
  --playback.link.playbacks;
  --state_.count;
  if (playback.has(kExpired | kQueued)) --(playback.has(kExpired) ? state_.expired : state_.queued);
}

HWY_NOINLINE void Playbacks::vacateRest(PlaybackId id) {
  const Playback playback = (*this)[id];
  for (std::uint32_t role = 1; role < playback.roles(); ++role) {
    leaveRing(state_.byEntity[playback.entity(role)], nodeOf(playback, role), ringOf());
    state_.roleNodes.remove(nodeOf(playback, role) - kRoleNode);
  }
  if (playback.clock() != 0) leaveRing(state_.byClock[playback.clock()], playback.id, clockRingOf());
  forEachEaseRegister(playback.timeline(), [&](std::size_t place) { eases_.release(playback.registers()[place]); });
}

void Playbacks::free(PlaybackId id) {
  assert(!record(id).isUnderWay() && !record(id).owesEnd());
  vacate((*this)[id]);
  record(id).ring.next = std::exchange(state_.free, id);
}

void Playbacks::expire(PlaybackId id) {
  if (hooks_.has(id)) hooks_.retire(id);
  if (!record(id).has(kInFade)) return free(id);
  state_.expired += !record(id).has(kExpired) ? 1 : 0;
  record(id).set(kExpired);
}

void Playbacks::retarget(const Playback& playback, std::uint32_t role, Entity entity) {
  assert(!playback.link.roles[role].acts());
  const std::uint32_t node = nodeOf(playback, role);
  leaveRing(state_.byEntity[playback.entity(role)], node, ringOf());
  joinRing(state_.byEntity[entity], node, false, ringOf());
  playback.entity(role) = entity;
  playback.setGone(role, false);
}

HWY_NOINLINE void Playbacks::move(std::uint32_t& first, std::uint32_t node, bool inFront) {
  leaveRing(first, node, ringOf());
  joinRing(first, node, inFront, ringOf());
  if (node < kRoleNode) {
    record(node).set(kInFront, inFront);
  } else {
    roleNode(node).inFront = inFront;
  }
}

HWY_NOINLINE void Playbacks::rehash() {
  forEach([&](PlaybackId id) {
    const Playback playback = (*this)[id];
    for (std::uint32_t role = 0; role < playback.roles(); ++role) {
      const std::uint32_t node = nodeOf(playback, role);
      joinRing(state_.byEntity[playback.entity(role)], node, isInFront(node), ringOf());
    }
  });
}

HWY_NOINLINE const MovedHandle* Playbacks::findMoved(std::uint32_t generation) const {
  const auto found = std::partition_point(state_.moved.begin(), state_.moved.end(),
                                          [&](const MovedHandle& it) { return it.generation < generation; });
  return found != state_.moved.end() && found->generation == generation ? &*found : nullptr;
}

void Playbacks::reserve(Room& room, std::size_t playbacks, std::size_t roleNodes) {
  room.make(state_.records, playbacks);
  state_.roleNodes.reserve(room, roleNodes);
  state_.byEntity.reserve(room, playbacks + roleNodes);
}

void Playbacks::reserveForClocks(Room& room, std::size_t clocks, std::size_t playbacks) {
  if (clocks <= 1) return;
  room.make(state_.byClock, std::bit_ceil(clocks));
  room.make(state_.clockRings, std::max(playbacks, state_.records.capacity()));
}

}  // namespace tween::detail
