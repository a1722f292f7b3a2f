#include "schedule/store_plan.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tween::detail {
namespace {

bool isContinuedBy(const StorePlan::Store& store, const HostField& field) {
  return store.width < 4 && store.first->type == FieldType::kFloat && field.type == FieldType::kFloat &&
         field.offset == store.first->offset + store.width * sizeof(float);
}

}  // namespace

StorePlan::StorePlan(std::vector<TrackLink> targets) : targets_(std::move(targets)) {
  std::size_t columns = 0;
  std::size_t fields = 0;
  for (std::size_t track = 0; track < targets_.size(); ++track) {
    const TrackLink& target = targets_[track];
    const bool joins = track > 0 && targets_[track - 1].entity == target.entity &&
                       targets_[track - 1].run.component == target.run.component &&
                       columns + target.run.width <= kMaxColumns;
    if (!joins) batches_.push_back({.firstTrack = track});
    batches_.back().endTrack = track + 1;
    columns = (joins ? columns : 0) + target.run.width;
    fields += target.run.width;
  }
  stores_.resize(fields);
}

void StorePlan::update(std::uint64_t version) {
  if (std::exchange(version_, version) == version) return;
  Store* next = stores_.data();
  for (Batch& batch : batches_) {
    batch.stores = {next, plan(batch, next)};
    next += batch.stores.size();
  }
}

std::size_t StorePlan::plan(const Batch& batch, Store* stores) const {
  std::uint8_t columns = 0;
  for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
    for (std::size_t i = 0; i < targets_[track].run.width; ++i, ++columns) {
      stores[columns] = {targets_[track].run.fields[i]};
      stores[columns].columns.fill(columns);
      stores[columns].tracks.fill(static_cast<std::uint8_t>(track - batch.firstTrack));
    }
  }
  std::sort(stores, stores + columns, [](const Store& a, const Store& b) {
    return std::tie(a.first->offset, a.columns[0]) < std::tie(b.first->offset, b.columns[0]);
  });

  std::size_t count = 1;
  for (const Store& single : std::span(stores + 1, stores + columns)) {
    Store& last = stores[count - 1];
    if (isContinuedBy(last, *single.first)) {
      last.columns[last.width] = single.columns[0];
      last.tracks[last.width++] = single.tracks[0];
    } else {
      stores[count++] = single;
    }
  }
  return count;
}

}  // namespace tween::detail
