#include "schedule/page_addresses.hpp"

#include <algorithm>

namespace tween::detail {

void PageAddresses::lookUp() {
  const Entity* entities = table_.entities(page_.columns, entity_);
  const Lanes wanted = page_.active & ~dead_;
  const auto count = static_cast<std::size_t>(std::bit_width(wanted));

  if (const StridedArray* array = component_->array()) {
    auto* const data = static_cast<std::byte*>(array->data);
    const std::size_t stride = array->stride;
    const std::size_t size = array->count;
    Lanes dead = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (entities[lane] < size) [[likely]] {
        addresses_[lane] = data + entities[lane] * stride;
      } else {
        dead |= laneBit(lane);
      }
    }
    dead_ |= dead;
    return;
  }

  if ((wanted & (wanted + 1)) == 0) {
    std::fill_n(addresses_, count, nullptr);
    if (count > 0) component_->resolve({entities, count}, {addresses_, count});
    // Only a null address less one has its top bit set where the address has not.
    std::uintptr_t nulls = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto address = reinterpret_cast<std::uintptr_t>(addresses_[lane]);
      nulls |= (address - 1) & ~address;
    }
    if (std::countl_zero(nulls) > 0) return;
  } else {
    // The host is asked only about entities that are being played on.
    Entity packed[kPageLanes];
    void* found[kPageLanes] = {};
    std::size_t next = 0;
    forEachLane(wanted, [&](std::size_t lane) { packed[next++] = entities[lane]; });
    component_->resolve({packed, next}, {found, next});
    next = 0;
    forEachLane(wanted, [&](std::size_t lane) { addresses_[lane] = found[next++]; });
  }
  forEachLane(wanted, [&](std::size_t lane) { dead_ |= addresses_[lane] == nullptr ? laneBit(lane) : 0; });
}

void PageAddresses::noteDead(std::uint32_t entity, Lanes lanes) {
  table_.gone(page_.columns, entity) |= lanes;
  if (entity == 0) page_.dead |= lanes;
}

void PageAddresses::writeByAccessors(const StorePlan::Batch& batch, const Column* columns, const Lanes* written) {
  for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
    const TrackLink& target = table_.shape().tracks[track].target;
    const Entity* entities = table_.entities(page_.columns, target.entity);
    forEachLane(written[track] & ~table_.gone(page_.columns, target.entity), [&](std::size_t lane) {
      Parts values{};
      for (std::size_t i = 0; i < target.run.width; ++i) values[i] = columns[i].lanes[lane];
      if (!target.run.component->write(entities[lane], target.run, values)) noteDead(target.entity, laneBit(lane));
    });
    columns += target.run.width;
  }
}

}  // namespace tween::detail
