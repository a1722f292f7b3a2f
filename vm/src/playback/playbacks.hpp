#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "playback/entity_index.hpp"
#include "playback/playback.hpp"
#include "schedule/prefetch.hpp"

namespace tween::detail {

/// How many registers are worth fetching for a playback that is about to be evaluated.
inline constexpr std::size_t kFetchedRegisters = 32;

/// Holds the playbacks, and finds them by handle or by entity.
class Playbacks {
 public:
  Playbacks(Links& links, Tables& tables, EaseTable& eases) : links_(links), tables_(tables), eases_(eases) {}

  HWY_INLINE Playback operator[](Slot slot) const {
    Record& record = records_[slot];
    Link& link = links_[record.link];
    Table& table = *link.tables[static_cast<std::size_t>(record.home)];
    Page& page = table.pageOf(record.place);
    return {slot, record, link, table, page, *page.columns, record.place % kPageLanes};
  }
  [[nodiscard]] Record& record(Slot slot) const { return records_[slot]; }
  /// Brings a playback into the cache, which takes two steps: its state is spread over many lines, and where they are
  /// is in its record.
  void fetchRecord(Slot slot) const { prefetch(&records_[slot]); }
  void fetchLane(Slot slot, std::size_t registers) const;
  /// A third step, for a plain one: what its entity leads to.
  void fetchEntity(Slot slot) const;
  /// kNoSlot if the handle is stale.
  [[nodiscard]] Slot find(Handle handle) const {
    const std::uint64_t slot = handle.id >> 32;
    if (slot >= records_.size()) return kNoSlot;
    const Record& found = records_[slot];
    const bool matches =
        found.phase != Phase::kFree && found.expired == 0 && found.stamp == static_cast<std::uint32_t>(handle.id);
    return matches ? static_cast<Slot>(slot) : kNoSlot;
  }
  [[nodiscard]] std::size_t slots() const { return records_.size(); }
  /// Without those that have expired.
  [[nodiscard]] std::size_t count() const { return count_ - expired_; }

  [[nodiscard]] std::uint64_t newestSerial() const { return serial_; }
  void setNewestSerial(std::uint64_t serial) { serial_ = serial; }

  /// A waiting playback with a lane. The caller fills in the columns, and then calls `enter`.
  Playback add(Link& link, bool pingPong);
  /// Makes it known under its entities.
  void enter(const Playback& playback);
  /// The same for a plain one: see PlainLink.
  void chain(const Playback& playback, Entity entity) {
    playback.record.next = std::exchange(buckets_[entity], playback.slot);
  }
  /// Frees a plain one that is in no fade.
  void freeChained(Slot slot, Entity entity);
  /// Its handle is stale from now on. It goes as soon as no fade holds it.
  void expire(Slot slot);
  /// Takes it out of its fade.
  void leaveFade(Slot slot);
  /// Changes an entity that it only tracks.
  void retarget(const Playback& playback, std::uint32_t number, Entity entity);

  /// For snapshots and reloads: frees the slot, but keeps it from others until `addAt` or `rebuildFreeList`.
  void vacate(Slot slot);
  Playback addAt(Slot slot, Link& link, bool pingPong);
  void rebuildFreeList();
  /// Vacates them all.
  void clear();

  void reserve(const Link& link, std::size_t more);
  /// Moves some playbacks from the ends of sparse tables into their gaps.
  void compact();

  template <class Visit>
  void forEach(Visit visit) const {
    for (Slot slot = 0; slot < records_.size(); ++slot) {
      if (records_[slot].phase != Phase::kFree) visit(slot);
    }
  }
  // These call `visit(slot, number)`, where the number says which of the playback's entities this is.

  /// Those that drive fields of the entity.
  template <class Visit>
  void forEachDriving(Entity entity, Visit visit) const {
    forEachInChain(entity, visit);
    driven_.forEach(entity, visit);
  }
  /// The same for those whose record passes a test, which is cheaper than finding out their entity. One that has no
  /// fields of its own there counts too while it is fading from another's.
  template <class Test, class Visit>
  void forEachDrivingIf(Entity entity, Test test, Visit visit) const {
    for (Slot slot = buckets_[entity]; slot != kNoSlot; slot = records_[slot].next) {
      if (test(records_[slot]) && (*this)[slot].entity() == entity) visit(slot, 0U);
    }
    driven_.forEach(entity, [&](Slot slot, std::uint32_t number) {
      if (test(records_[slot])) visit(slot, number);
    });
    fieldless_.forEach(entity, [&](Slot slot, std::uint32_t number) {
      if (records_[slot].hasFade() && test(records_[slot])) visit(slot, number);
    });
  }
  /// Those that were played on it.
  template <class Visit>
  void forEachPlayedOn(Entity entity, Visit visit) const {
    forEachInChain(entity, visit);
    fieldless_.forEach(entity, visit);
  }
  template <class Visit>
  void forEachNaming(Entity entity, Visit visit) const {
    forEachDriving(entity, visit);
    fieldless_.forEach(entity, visit);
    watched_.forEach(entity, visit);
  }

 private:
  template <class Visit>
  void forEachInChain(Entity entity, Visit& visit) const {
    for (Slot slot = buckets_[entity]; slot != kNoSlot; slot = records_[slot].next) {
      if ((*this)[slot].entity() == entity) visit(slot, 0U);
    }
  }
  /// Null for the entity played on if it has fields, which is the common case: that is chained through the records.
  EntityIndex* indexFor(const Link& link, std::size_t number) {
    if (link.fieldsByEntity[number].empty()) return number == 0 ? &fieldless_ : &watched_;
    return number == 0 ? nullptr : &driven_;
  }
  void growBuckets(std::size_t count);
  void unchain(const Playback& playback, Entity entity);
  void leaveTable(const Playback& playback);
  void free(Slot slot);

  Links& links_;
  Tables& tables_;
  EaseTable& eases_;
  mutable std::vector<Record> records_;  // Views of a const Playbacks can still change them.
  Slot free_ = kNoSlot;
  std::uint64_t serial_ = 0;
  std::size_t count_ = 0;
  std::size_t expired_ = 0;
  std::size_t reserved_ = 0;
  Buckets buckets_;
  EntityIndex driven_;
  EntityIndex fieldless_;
  EntityIndex watched_;
};

/// Calls `visit` with the place of each ease parameter's register.
template <class Visit>
void forEachEaseRegister(const TimelineData& timeline, Visit visit) {
  for (std::size_t i = 0; timeline.hasEaseParameters && i < timeline.parameters.size(); ++i) {
    if (timeline.parameters[i].type == Type::kEase) visit(timeline.places[i]);
  }
}

}  // namespace tween::detail
