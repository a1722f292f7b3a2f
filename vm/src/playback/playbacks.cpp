#include "playback/playbacks.hpp"

#include <utility>

namespace tween::detail {

Playback Playbacks::add(Link& link, bool pingPong) {
  if (free_ == kNoSlot) return addAt(static_cast<Slot>(records_.size()), link, pingPong);
  return addAt(std::exchange(free_, records_[free_].next), link, pingPong);
}

Playback Playbacks::addAt(Slot slot, Link& link, bool pingPong) {
  growBuckets(++count_);
  if (slot >= records_.size()) records_.resize(slot + 1);
  const Home home = tables_.choose(link, pingPong);
  ++link.playbacks;
  Record& record = records_[slot];
  record = Record();
  record.link = link.index;
  record.place = link.tables[static_cast<std::size_t>(home)]->add();
  record.phase = Phase::kWaiting;
  record.home = home;
  record.pingPong = pingPong;
  const Playback playback = (*this)[slot];
  playback.page.cold->slot[playback.lane] = slot;
  playback.dropRows();
  if (pingPong) playback.page.pingPong |= laneBit(playback.lane);
  return playback;
}

void Playbacks::fetchLane(Slot slot, std::size_t registers) const {
  if (records_[slot].phase == Phase::kFree) return;
  const Playback it = (*this)[slot];
  prefetch(&it.columns.anchorClock[it.lane]);
  prefetch(&it.columns.anchorLocal[it.lane]);
  prefetch(&it.columns.rate[it.lane]);
  prefetch(&it.columns.position[it.lane]);
  prefetch(&it.page.cold->due[it.lane]);
  prefetch(&it.page.cold->slot[it.lane]);
  prefetch(&it.columns.clock[it.lane]);
  prefetch(&it.entity());
  prefetch(&it.table.gone(&it.columns, 0));
  const Registers all = it.registers();
  for (std::size_t i = 0; i < std::min<std::size_t>(it.link.registers, registers); ++i) prefetch(&all[i]);
}

void Playbacks::fetchEntity(Slot slot) const {
  if (records_[slot].phase == Phase::kFree) return;
  const Playback it = (*this)[slot];
  prefetch(&buckets_[it.entity()]);
  const Component* component = it.link.plain.component;
  if (component != nullptr && component->array() != nullptr) prefetch(component->address(it.entity()));
}

void Playbacks::enter(const Playback& playback) {
  for (std::uint32_t number = 0; number < playback.timeline().entities; ++number) {
    const Entity entity = playback.entity(number);
    if (EntityIndex* index = indexFor(playback.link, number)) {
      playback.table.nodes(playback.page.cold, number)[playback.lane] = index->add(entity, playback.slot, number);
    } else {
      chain(playback, entity);
    }
  }
}

void Playbacks::retarget(const Playback& playback, std::uint32_t number, Entity entity) {
  std::uint32_t& node = playback.table.nodes(playback.page.cold, number)[playback.lane];
  watched_.remove(node);
  node = watched_.add(entity, playback.slot, number);
  playback.entity(number) = entity;
  playback.setGone(number, false);
}

void Playbacks::vacate(Slot slot) {
  const Playback playback = (*this)[slot];
  for (std::uint32_t number = 0; number < playback.timeline().entities; ++number) {
    if (EntityIndex* index = indexFor(playback.link, number)) {
      index->remove(playback.table.nodes(playback.page.cold, number)[playback.lane]);
    } else {
      unchain(playback, playback.entity());
    }
  }
  forEachEaseRegister(playback.timeline(), [&](std::size_t place) { eases_.release(playback.registers()[place]); });
  leaveTable(playback);
}

void Playbacks::unchain(const Playback& playback, Entity entity) {
  Slot* previous = &buckets_[entity];
  while (*previous != playback.slot) previous = &records_[*previous].next;
  *previous = playback.record.next;
}

void Playbacks::leaveTable(const Playback& playback) {
  playback.table.remove(playback.record.place);
  playback.record.phase = Phase::kFree;
  --playback.link.playbacks;
  --count_;
  expired_ -= playback.record.expired;
}

void Playbacks::freeChained(Slot slot, Entity entity) {
  const Playback playback = (*this)[slot];
  unchain(playback, entity);
  leaveTable(playback);
  playback.record.next = std::exchange(free_, slot);
}

void Playbacks::free(Slot slot) {
  vacate(slot);
  records_[slot].next = std::exchange(free_, slot);
}

void Playbacks::expire(Slot slot) {
  Record& record = records_[slot];
  if (!record.hasFade()) return free(slot);
  record.expired = 1;
  ++expired_;
}

void Playbacks::leaveFade(Slot slot) {
  records_[slot].fade = format::kNone;
  if (records_[slot].expired != 0) free(slot);
}

void Playbacks::clear() {
  // The newest are at the heads of the chains.
  for (auto slot = static_cast<Slot>(records_.size()); slot-- > 0;) {
    if (records_[slot].phase != Phase::kFree) vacate(slot);
  }
}

void Playbacks::rebuildFreeList() {
  free_ = kNoSlot;
  for (auto slot = static_cast<Slot>(records_.size()); slot-- > 0;) {
    if (records_[slot].phase == Phase::kFree) records_[slot].next = std::exchange(free_, slot);
  }
}

void Playbacks::growBuckets(std::size_t count) {
  if (!buckets_.growFor(count)) return;
  forEach([&](Slot slot) {
    const Playback playback = (*this)[slot];
    if (indexFor(playback.link, 0) == nullptr) chain(playback, playback.entity());
  });
}

void Playbacks::reserve(const Link& link, std::size_t more) {
  reserved_ += more;
  records_.reserve(reserved_);
  growBuckets(reserved_);
  for (std::size_t number = 0; number < link.data->entities; ++number) {
    if (EntityIndex* index = indexFor(link, number)) index->reserve(more);
  }
  for (const ParameterInfo& parameter : link.data->parameters) {
    if (parameter.type == Type::kEase) eases_.reserve(more);
  }
}

void Playbacks::compact() {
  // A little in each tick, so that no tick is slow for it.
  constexpr int kMovesPerTick = 256;
  for (const auto& table : tables_.all()) {
    for (int moves = 0; moves < kMovesPerTick && table->isSparse(); ++moves) {
      const std::uint32_t place = table->moveLast();
      records_[table->pageOf(place).cold->slot[place % kPageLanes]].place = place;
    }
  }
}

}  // namespace tween::detail
