// The scalar mixer's cells, and its additive layers: offsets over the bases that the cells hold.

#include "format/floats.hpp"
#include "mix/mixer.hpp"

namespace tween::detail {

void Mixer::takeAsBase(Stack& stack, Cell& cell, float stored) {
  cell.base = cell.stored = stored;
  // A double keeps only a float's digits once an offset has moved it. It must not matter whether a tick saw that.
  const HostField& field = core_.host.field(cell.field);
  if (field.isFinerThanFloat() && !field.additiveOutput)
    field.component->write(stack.entity, FieldRun::of(field), {stored});
}

Digits* Mixer::digitsOf(const Stack& stack, const Cell& cell) const {
  if (stack.digits.empty()) return nullptr;
  const HostField& field = core_.host.field(cell.field);
  return field.isFinerThanFloat() ? stacks_.find(stack.digits, field) : nullptr;
}

void Mixer::setBase(const Stack& stack, Cell& cell, float base) const {
  cell.base = base;
  if (Digits* digits = digitsOf(stack, cell)) digits->base = bytesFor(core_.host.field(cell.field), base);
}

void Mixer::store(const Stack& stack, Cell& cell, float shown) const {
  const HostField& field = core_.host.field(cell.field);
  if (Digits* digits = digitsOf(stack, cell)) {
    const FieldBytes bytes = shown == cell.base ? digits->base : bytesFor(field, shown);
    if (bytes != std::exchange(digits->stored, bytes)) field.component->writeBytes(stack.entity, field, bytes);
    cell.stored = loadConverted(bytes.data(), field.type);
    return;
  }
  // Read back, since the field may be an integer. One that has not changed is left alone, since it may be a double.
  const FieldRun run = FieldRun::of(field);
  Parts value{shown};
  if (!format::sameBits(shown, cell.stored) && field.component->write(stack.entity, run, value) &&
      field.component->read(stack.entity, run, value))
    cell.stored = value[0];
}

bool Mixer::look(Stack& stack, Cell& cell) {
  const HostField& field = core_.host.field(cell.field);
  if (!field.isBound) return false;
  if (Digits* digits = digitsOf(stack, cell)) {
    FieldBytes bytes{};
    if (!field.component->readBytes(stack.entity, field, bytes)) return false;
    const float stored = loadConverted(bytes.data(), field.type);
    if (bytes == digits->stored && format::sameBits(stored, cell.stored)) return true;
    digits->base = digits->stored = bytes;
    cell.base = cell.stored = stored;
    return stack.isUnshown = true;
  }
  Parts stored;
  if (!field.component->read(stack.entity, FieldRun::of(field), stored)) return false;
  if (format::sameBits(stored[0], cell.stored)) return true;
  takeAsBase(stack, cell, stored[0]);
  stack.isUnshown = true;
  return true;
}

float Mixer::baseOf(StackId id, const HostField& field, float stored, bool addsCell) {
  Stack& stack = stacks_[id];
  if (Cell* cell = stacks_.find(stack.cells, field)) {
    look(stack, *cell);
    return cell->base;
  }
  if (!addsCell) return stored;
  const std::size_t place = stacks_.placeOf(stack.cells, field);
  core_.arena.insert(stack.cells, place, {field.id});
  takeAsBase(stack, core_.arena[stack.cells][place], stored);
  stacks_.markDirty(id);
  return stored;
}

Parts Mixer::withOffset(const Playback& playback, const LinkedTrack& track, Parts base, float weight) const {
  Parts read{};
  Parts value{};
  for (std::size_t i = 0; i < track.run.width; ++i) {
    read[i] = playback.registers()[track.reads[i]];
    value[i] = playback.output(track.column + i);
  }
  if (weight < 0) {
    std::swap(read, value);
    weight = 1;
  }
  if (track.kind == format::TrackKind::kDiscrete) weight = Fades::isHeavier(weight, playback.isFadingOut()) ? 1 : 0;
  if (track.kind == format::TrackKind::kQuat) return core_.kernels.addRotation(base, read, value, weight);
  // Over the very value that it read, a layer gives exactly what it would if it were not additive.
  for (std::size_t i = 0; i < track.run.width; ++i)
    base[i] = weight == 1 && base[i] == read[i] ? value[i] : base[i] + (value[i] - read[i]) * weight;
  return base;
}

bool Mixer::mayShowLater(const Stack& stack) const {
  if (core_.isHostLooking || !(stack.offsets.isDeep() || stack.overlays.isDeep())) return false;
  // A field that rounds must have been written before it is read again.
  const std::span<const Cell> cells = core_.arena[stack.cells];
  return std::all_of(cells.begin(), cells.end(), [&](const Cell& cell) {
    const HostField& field = core_.host.field(cell.field);
    return field.type == FieldType::kFloat && field.component->hasAddresses();
  });
}

void Mixer::show(StackId id, PlaybackId frozen) {
  Stack& stack = stacks_[id];
  const std::span<Cell> cells = core_.arena[stack.cells];
  sums_.resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const bool isAlive = look(stack, cells[i]);
    const HostField& field = core_.host.field(cells[i].field);
    // With an additive output the field itself holds the base.
    if (field.additiveOutput) cells[i].base = roundedFor(field, cells[i].base);
    sums_[i] = {cells[i].base, isAlive};
  }
  for (const Layer& layer : core_.arena[stack.offsets.list]) {
    if (layer.kind() == Layer::Kind::kVacant || !core_.playbacks.record(layer.id).has(kLayered)) continue;
    const Playback playback = core_.playbacks[layer.id];
    const float weight = fades_.offsetWeight(playback);
    forEachTrack(playback, layer, stack.entity, [&](std::size_t touch, const LinkedTrack& track) {
      if (!playback.hasRead(touch)) return;
      std::array<Sum*, 4> sums{};
      Parts values{};
      for (std::size_t i = 0; i < track.run.width; ++i) {
        const Cell* cell = stacks_.find(stack.cells, *track.run.fields[i]);
        assert(cell != nullptr);
        sums[i] = &sums_[static_cast<std::size_t>(cell - cells.data())];
        if (!sums[i]->isAlive) return noteGone(playback.id, track.role);
        values[i] = sums[i]->value;
      }
      values = withOffset(playback, track, values, weight);
      for (std::size_t i = 0; i < track.run.width; ++i) *sums[i] = {values[i], true, true};
    });
  }

  if (stack.overlays.count > 0) addOverlays(stack, frozen);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!sums_[i].isAlive) continue;
    Cell& cell = cells[i];
    const HostField& field = core_.host.field(cell.field);
    if (field.additiveOutput) field.component->writeAdditiveOutput(stack.entity, field, sums_[i].value - cell.base);
    store(stack, cell, field.additiveOutput ? cell.base : sums_[i].value);
  }
  stack.isUnshown = false;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (sums_[i].hasLayer) cells[kept++] = cells[i];
  }
  stack.cells.size = static_cast<std::uint32_t>(kept);
  if (kept == cells.size()) return;
  core_.arena.eraseIf(
      stack.digits, [&](const Digits& it) { return stacks_.find(stack.cells, core_.host.field(it.field)) == nullptr; });
  stacks_.markDirty(id);
}

void Mixer::shiftBases(const Playback& playback, float weight) {
  forEachReadTrack(playback, [&](const LinkedTrack& track) {
    Stack& stack = stacks_[stackOf(playback, track.role)];
    std::array<Cell*, 4> cells{};
    Parts bases{};
    for (std::size_t i = 0; i < track.run.width; ++i) {
      cells[i] = stacks_.find(stack.cells, *track.run.fields[i]);
      if (!look(stack, *cells[i])) return;
      bases[i] = cells[i]->base;
    }
    bases = withOffset(playback, track, bases, weight);
    for (std::size_t i = 0; i < track.run.width; ++i) setBase(stack, *cells[i], bases[i]);
    stack.bases.settledAt = kNever;  // A tween that stands still writes over this, however deep the stack.
  });
}

void Mixer::unfold(const Playback& playback) {
  assert(playback.has(kJoined) && !playback.has(kLayered));
  forEachReadTrack(playback, [&](const LinkedTrack& track) {
    Parts stored{};
    if (!track.run.component->read(playback.entity(track.role), track.run, stored))
      return noteGone(playback.id, track.role);
    for (std::size_t i = 0; i < track.run.width; ++i)
      baseOf(stackOf(playback, track.role), *track.run.fields[i], stored[i], true);
  });
  shiftBases(playback, -1);
  playback.record.set(kLayered);
  forEachStack(playback, [&](StackId stack) { show(stack); });
}

void Mixer::saveCells(const Playback& playback) {
  forEachReadTrack(playback, [&](const LinkedTrack& track) {
    const Stack& stack = stacks_[stackOf(playback, track.role)];
    for (std::size_t i = 0; i < track.run.width; ++i) {
      const Cell& cell = *stacks_.find(stack.cells, *track.run.fields[i]);
      playback.output(track.column + i, kBaseOutput) = cell.base;
      playback.output(track.column + i, kStoredOutput) = cell.stored;
    }
  });
}

void Mixer::restoreCells(const Playback& playback) {
  forEachReadTrack(playback, [&](const LinkedTrack& track) {
    for (std::size_t i = 0; i < track.run.width; ++i) {
      Stack& stack = stacks_[stackOf(playback, track.role)];
      const HostField& field = *track.run.fields[i];
      if (stacks_.find(stack.cells, field) != nullptr) continue;
      core_.arena.insert(
          stack.cells, stacks_.placeOf(stack.cells, field),
          {field.id, playback.output(track.column + i, kBaseOutput), playback.output(track.column + i, kStoredOutput)});
    }
  });
}

}  // namespace tween::detail
