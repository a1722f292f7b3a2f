#include "plan/store_plan.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "format/sort.hpp"

namespace tween::detail {
namespace {

/// Of 4 to 16 floats. The last quad may overlap the one before.
HWY_INLINE void copyRun(const float* values, std::size_t count, std::byte* to) {
  const auto copyQuad = [=](std::size_t first) {
    std::memcpy(to + first * sizeof(float), values + first, sizeof(Parts));
  };
  static_assert(StorePlan::kMaxColumns == 16);
  copyQuad(0);
  if (count > 8) copyQuad(4);
  if (count > 12) copyQuad(8);
  copyQuad(count - 4);
}

}  // namespace

std::size_t joinStores(std::span<Store> stores) {
  format::sort(stores, [](const Store& a, const Store& b) {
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
  for (const Batch& batch : batches_) roles_.push_back(batch.role);
}

void StorePlan::plan(std::uint64_t version) {
  version_ = version;
  hasAddresses_ = true;
  areAlike_ = !batches_.empty();
  for (Batch& batch : batches_) {
    const std::span<Store> stores = std::span(stores_).subspan(batch.firstColumn, batch.columns);
    bool isOneRun = batch.columns >= 4;
    for (std::size_t i = 0; i < stores.size(); ++i) {
      const HostField& field = *fields_[batch.firstColumn + i];
      stores[i] = Store::of(field, i);
      isOneRun &= field.type == FieldType::kFloat && field.offset == stores[0].first->offset + i * sizeof(float);
    }
    batch.run = isOneRun ? std::optional(stores[0].first->offset) : std::nullopt;
    areAlike_ &= isOneRun && batch.run == batches_[0].run && batch.columns == batches_[0].columns &&
                 batch.component == batches_[0].component;
    batch.stores = stores.first(joinStores(stores));
    hasAddresses_ = hasAddresses_ && stores[0].first->component->hasAddresses();
  }
}

HWY_NOINLINE bool StorePlan::write(const Batch& batch, const float* pose, Entity entity) {
  std::byte* const component = batch.component->address(entity);
  if (component == nullptr) return false;
  const float* const values = pose + batch.firstColumn;
  if (batch.run) return copyRun(values, batch.columns, component + *batch.run), true;
  for (const Store store : batch.stores) {
    for (std::size_t i = 0; i < store.width; ++i)
      storeField(component + i * sizeof(float), *store.first, values[store.columns[i]]);
  }
  return true;
}

bool StorePlan::writeAll(const float* pose, const Entity* entities, std::size_t stride) const {
  bool areAlive = true;
  if (const StridedArray* const found = areAlike_ ? batches_[0].component->array() : nullptr) {
    // Copies, since for all the compiler knows any store could change these.
    const StridedArray array = *found;
    const std::size_t columns = batches_[0].columns;
    const std::size_t offset = batches_[0].run.value_or(0);
    const float* values = pose;
    for (const std::uint32_t role : roles_) {
      if (const Entity entity = entities[role * stride]; entity < array.count) [[likely]] {
        std::byte* const to = static_cast<std::byte*>(array.data) + entity * array.stride + offset;
        copyRun(values, columns, to);
      } else {
        areAlive &= write(batches_[static_cast<std::size_t>(values - pose) / columns], pose, entity);
      }
      values += columns;
    }
    return areAlive;
  }
  for (const Batch& batch : batches()) areAlive &= write(batch, pose, entities[batch.role * stride]);
  return areAlive;
}

}  // namespace tween::detail
