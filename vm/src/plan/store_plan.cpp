#include "plan/store_plan.hpp"

#include <hwy/base.h>

#include <algorithm>

namespace tween::detail {

std::size_t joinStores(std::span<Store> stores) {
  std::sort(stores.begin(), stores.end(), [](const Store& a, const Store& b) {
    if (a.first->component != b.first->component) return std::less<>()(a.first->component, b.first->component);
    return a.first->offset != b.first->offset ? a.first->offset < b.first->offset : a.columns[0] < b.columns[0];
  });
  const auto isContinuedBy = [](const Store& store, const HostField& field) {
    return store.width < 4 && store.first->component == field.component && store.first->type == FieldType::kFloat &&
           field.type == FieldType::kFloat && field.offset == store.first->offset + store.width * sizeof(float);
  };
  std::size_t count = 0;
  for (const Store& single : stores) {
    if (count > 0 && isContinuedBy(stores[count - 1], *single.first)) {
      Store& last = stores[count - 1];
      last.columns[last.width++] = single.columns[0];
    } else {
      stores[count++] = single;
    }
  }
  return count;
}

StorePlan::StorePlan(std::span<const LinkedTrack> tracks) {
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const FieldRun& run = tracks[i].run;
    const bool joins = i > 0 && tracks[i - 1].role == tracks[i].role && tracks[i - 1].run.component == run.component &&
                       batches_.back().columns + run.width <= kMaxColumns;
    if (!joins)
      batches_.push_back(
          {.firstTrack = i, .firstColumn = tracks[i].column, .role = tracks[i].role, .component = run.component});
    Batch& batch = batches_.back();
    batch.endTrack = i + 1;
    for (std::size_t k = 0; k < run.width; ++k)
      batch.trackOf[batch.columns++] = static_cast<std::uint8_t>(i - batch.firstTrack);
    fields_.insert(fields_.end(), run.fields.data(), run.fields.data() + run.width);
  }
  stores_.resize(fields_.size());
}

void StorePlan::plan(std::uint64_t version) {
  version_ = version;
  hasAddresses_ = true;
  for (Batch& batch : batches_) {
    const std::span<Store> stores = std::span(stores_).subspan(batch.firstColumn, batch.columns);
    bool isOneRun = batch.columns >= 4;
    for (std::size_t i = 0; i < stores.size(); ++i) {
      const HostField& field = *fields_[batch.firstColumn + i];
      stores[i] = Store::of(field, i);
      isOneRun &= field.type == FieldType::kFloat && field.offset == stores[0].first->offset + i * sizeof(float);
    }
    batch.run = isOneRun ? std::optional(stores[0].first->offset) : std::nullopt;
    batch.stores = stores.first(joinStores(stores));
    hasAddresses_ = hasAddresses_ && stores[0].first->component->hasAddresses();
  }
}

bool StorePlan::write(const Batch& batch, const float* pose, Entity entity) {
  std::byte* const component = batch.component->address(entity);
  if (component == nullptr) return false;
  const float* const values = pose + batch.firstColumn;
  if (batch.run) {
    // The last quad may overlap the one before.
    std::byte* const to = component + *batch.run;
    const std::size_t last = batch.columns - 4;
    for (std::size_t i = 0; i < kMaxColumns - 4; i += 4) {
      if (i < last) std::memcpy(to + i * sizeof(float), values + i, sizeof(Parts));
    }
    std::memcpy(to + last * sizeof(float), values + last, sizeof(Parts));
    return true;
  }
  for (const Store store : batch.stores) {
    for (std::size_t i = 0; i < store.width; ++i)
      storeField(component + i * sizeof(float), *store.first, values[store.columns[i]]);
  }
  return true;
}

HWY_FLATTEN bool StorePlan::writeAll(const float* pose, const Entity* entities, std::size_t stride) const {
  bool areAlive = true;
  for (const Batch& batch : batches()) areAlive &= write(batch, pose, entities[batch.role * stride]);
  return areAlive;
}

}  // namespace tween::detail
