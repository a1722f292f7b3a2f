#include "mix/stacks.hpp"

namespace tween::detail {

StackId Stacks::add(Entity entity) {
  assert(find(entity) == kNoStack);
  if (state_.byEntity.growFor(state_.stacks.count() + 1))
    forEach([&](StackId id) { joinRing(state_.byEntity[(*this)[id].entity], id, true, ringOf()); });
  const StackId id = state_.stacks.add({.entity = entity, .exists = true});
  joinRing(state_.byEntity[entity], id, true, ringOf());
  markDirty(id);
  return id;
}

void Stacks::clear(StackId id) {
  Stack& stack = (*this)[id];
  for (Layers* layers : {&stack.bases, &stack.offsets, &stack.overlays}) {
    arena_.release(layers->list);
    layers->count = 0;
  }
  arena_.release(stack.cells);
  arena_.release(stack.digits);
  arena_.release(stack.claims);
  arena_.release(stack.mutes);
}

void Stacks::remove(StackId id) {
  assert((*this)[id].recipe == format::kNone);
  clear(id);
  leaveRing(state_.byEntity[(*this)[id].entity], id, ringOf());
  state_.stacks.remove(id);
}

std::size_t Stacks::countUpTo(const Layers& layers, std::uint64_t serial) const {
  const std::span<Layer> all = arena_[layers.list];
  const auto isWithin = [&](const Layer& layer) { return layer.serial <= serial; };
  if (all.empty() || isWithin(all.back())) return all.size();
  return static_cast<std::size_t>(std::partition_point(all.begin(), all.end(), isWithin) - all.begin());
}

Layer* Stacks::findLayer(const Layers& layers, std::size_t end, const Playback& playback, Layer::Kind kind) const {
  for (const std::span<Layer> all = arena_[layers.list]; end > 0 && all[end - 1].serial == playback.record.serial;
       --end) {
    if (all[end - 1].id == playback.id && all[end - 1].kind() == kind) return &all[end - 1];
  }
  return nullptr;
}

void Stacks::addLayer(StackId id, const Playback& playback, std::uint32_t role, Layer::Kind kind) {
  Layers& layers = (*this)[id].layersOf(kind);
  const std::size_t end = countUpTo(layers, playback.record.serial);
  markDirty(id);
  if (Layer* known = findLayer(layers, end, playback, kind)) {
    known->role = Layer::kSeveralRoles;
    return;
  }
  const Layer layer{playback.record.serial, playback.id, std::min(role, Layer::kSeveralRoles),
                    static_cast<std::uint8_t>(kind)};
  if (Layer* vacant = findLayer(layers, end, playback, Layer::Kind::kVacant)) {
    *vacant = layer;
  } else {
    arena_.insert(layers.list, end, layer);
  }
  ++layers.count;
}

void Stacks::removeLayer(StackId id, const Playback& playback, Layer::Kind kind) {
  Layers& layers = (*this)[id].layersOf(kind);
  Layer* layer = findLayer(layers, countUpTo(layers, playback.record.serial), playback, kind);
  if (layer == nullptr) return;
  markDirty(id);
  layer->kindBits = static_cast<std::uint8_t>(Layer::Kind::kVacant);
  // Closing up only when half are vacant keeps the cost of each removal constant.
  if (2 * --layers.count <= layers.list.size)
    arena_.eraseIf(layers.list, [](const Layer& it) { return it.kind() == Layer::Kind::kVacant; });
}

void Stacks::reserve(Room& room, std::size_t stacks) {
  state_.stacks.reserve(room, stacks);
  state_.byEntity.reserve(room, stacks);
  room.make(state_.dirty, stacks);
}

}  // namespace tween::detail
