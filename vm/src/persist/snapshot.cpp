#include "persist/snapshot.hpp"

#include <map>

#include "format/sort.hpp"
#include "persist/checkpoint.hpp"
#include "persist/snapshot_format.hpp"
#include "persist/survivors.hpp"
#include "timeline/eases.hpp"

namespace tween::detail {
namespace {

/// Numbers things in the order in which they first come.
template <class Key>
class Numbering {
 public:
  /// `add` returns the number of a new one.
  template <class Add>
  std::uint32_t of(const Key& key, Add add) {
    const auto [entry, isNew] = numbers_.try_emplace(key);
    if (isNew) entry->second = static_cast<std::uint32_t>(add());
    return entry->second;
  }

 private:
  std::map<Key, std::uint32_t> numbers_;
};

class Saver {
 public:
  explicit Saver(Runtime& runtime) : runtime_(runtime), core_(runtime.core) {}

  Snapshot take() && {
    snapshot_.now = core_.now;
    snapshot_.serial = core_.playbacks.state().serial;
    snapshot_.seed = core_.playbacks.state().seed;
    snapshot_.generation = runtime_.launcher.generation();
    snapshot_.clocks.assign(core_.clocks.states().begin(), core_.clocks.states().end());
    numberPlaybacks();
    snapshot_.playbacks.reserve(ids_.size());
    for (const PlaybackId id : ids_) add(core_.playbacks[id]);
    addClaimsAndMutes();
    addCells();
    for (const auto& [id, skip] : runtime_.skips) snapshot_.skipped.push_back({savedId(id), skip});
    const std::optional<End>& end = runtime_.dispatcher.announced();
    if (end && end->entity != kNoEntity) snapshot_.announced = {*end};
    return std::move(snapshot_);
  }

 private:
  std::uint32_t numberOf(const HostField& field) {
    return fields_.of(&field, [&] {
      snapshot_.fields.push_back({field.component->name(), field.name});
      return snapshot_.fields.size() - 1;
    });
  }

  void numberPlaybacks() {
    core_.playbacks.forEach([&](PlaybackId id) {
      if (core_.playbacks[id].link.isBuiltIn) return;
      ids_.push_back(id);
      snapshot_.handleIds.push_back(static_cast<PlaybackId>(core_.playbacks.handleOf(id).id >> 32));
    });
    const bool isDense = ids_.empty() || ids_.back() < 16 * ids_.size() + 256;
    if (isDense && snapshot_.handleIds == ids_) snapshot_.handleIds.clear();
  }
  [[nodiscard]] PlaybackId savedId(PlaybackId id) const {
    if (snapshot_.handleIds.empty() || id == kNoPlayback) return id;
    return static_cast<PlaybackId>(std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin());
  }

  /// Whether an older layer writes the field. Any other claim is there only because a stack happened to be.
  [[nodiscard]] bool keepsOut(const Stack& stack, const Claim& claim) const {
    bool found = false;
    for (const Layer& layer : core_.arena[stack.bases.list]) {
      if (found || layer.serial >= claim.serial) break;
      if (layer.kind() == Layer::Kind::kVacant) continue;
      const Playback playback = core_.playbacks[layer.id];
      if (layer.kind() == Layer::Kind::kFade) {
        for (const FadeField& it : core_.arena[runtime_.mixer.fades().of(playback).fields])
          found |= it.entity == stack.entity && it.field->id == claim.field;
        continue;
      }
      // One that is only primed makes the claims yield when it starts.
      if (playback.record.phase() == Phase::kWaiting) continue;
      forEachTrack(playback, layer, stack.entity, [&](std::size_t, const LinkedTrack& track) {
        for (std::size_t i = 0; i < track.run.width; ++i) found |= track.run.fields[i]->id == claim.field;
      });
    }
    return found;
  }

  /// In an order that does not depend on how the Vm has numbered its stacks and fields.
  void addClaimsAndMutes() {
    std::map<std::tuple<Entity, std::string_view, std::string_view>, const Claim*> claims;
    std::map<std::tuple<Entity, std::string_view, std::string_view, PlaybackId>, const HostField*> mutes;
    Stacks& stacks = runtime_.mixer.stacks();
    stacks.forEach([&](StackId id) {
      for (const Claim& claim : core_.arena[stacks[id].claims]) {
        const HostField& field = core_.host.field(claim.field);
        if (claim.moment == core_.now && keepsOut(stacks[id], claim))
          claims[{stacks[id].entity, field.component->name(), field.name}] = &claim;
      }
      for (const Mute& mute : core_.arena[stacks[id].mutes]) {
        const HostField& field = core_.host.field(mute.field);
        if (runtime_.mixer.isLive(mute))
          mutes[{stacks[id].entity, field.component->name(), field.name, mute.id}] = &field;
      }
    });
    for (const auto& [key, claim] : claims)
      snapshot_.claims.push_back({std::get<0>(key), numberOf(core_.host.field(claim->field)), claim->serial});
    for (const auto& [key, field] : mutes)
      snapshot_.mutes.push_back({std::get<0>(key), numberOf(*field), savedId(std::get<3>(key))});
  }

  void addCells() {
    std::map<std::tuple<Entity, std::string_view, std::string_view>, std::pair<const Cell*, const Digits*>> cells;
    Stacks& stacks = runtime_.mixer.stacks();
    stacks.forEach([&](StackId id) {
      if (stacks[id].overlays.count == 0 && stacks[id].digits.empty()) return;
      for (const Cell& cell : core_.arena[stacks[id].cells]) {
        const HostField& field = core_.host.field(cell.field);
        cells[{stacks[id].entity, field.component->name(), field.name}] = {&cell,
                                                                           stacks.find(stacks[id].digits, field)};
      }
    });
    for (const auto& [key, found] : cells) {
      const auto [cell, digits] = found;
      snapshot_.cells.push_back(
          {std::get<0>(key), numberOf(core_.host.field(cell->field)), cell->base, cell->stored, {}});
      if (digits == nullptr) continue;
      for (const FieldBytes& bytes : {digits->base, digits->stored}) {
        const auto number = std::bit_cast<std::array<std::uint8_t, 8>>(bytes);
        snapshot_.cells.back().digits.insert(snapshot_.cells.back().digits.end(), number.begin(), number.end());
      }
    }
  }

  void add(const Playback& playback) {
    snapshot_.ids.resize(savedId(playback.id));
    snapshot_.ids.push_back(1);
    const std::uint64_t fingerprint = playback.timeline().program->fingerprint;
    Snapshot::Playback& saved = snapshot_.playbacks.emplace_back();
    saved.program = programs_.of(fingerprint, [&] {
      snapshot_.programs.push_back(fingerprint);
      return snapshot_.programs.size() - 1;
    });
    saved.timeline = static_cast<std::uint32_t>(playback.timeline().index);
    saved.saved = capture(core_, runtime_.mixer, playback);
    for (const Ease& ease : saved.saved.eases) {
      saved.eases.push_back(
          eases_.of({Access::curves(ease), Access::index(ease)}, [&] { return appendEase(snapshot_.curves, ease); }));
    }

    if (playback.link.variant != nullptr)
      snapshot_.variants.push_back({savedId(playback.id), playback.timeline().isWeighted, playback.timeline().key});
    if (saved.saved.tag) snapshot_.tags.push_back({savedId(playback.id), saved.saved.tag});
    if (saved.saved.weight != Weight()) snapshot_.weights.push_back({savedId(playback.id), saved.saved.weight});
    const Fade* fade = runtime_.mixer.fades().ownedBy(playback);
    if (fade == nullptr) return;
    for (const FrozenOverlay& it : core_.arena[fade->overlays]) {
      snapshot_.frozenOverlays.push_back(
          {savedId(playback.id), it.entity, it.kind, {}, {it.values.data(), it.values.data() + it.run.width}});
      for (const HostField* field : it.run.all()) snapshot_.frozenOverlays.back().fields.push_back(numberOf(*field));
    }
    snapshot_.fades.push_back({savedId(fade->owner),
                               savedId(fade->outgoing),
                               fade->begin,
                               fade->length,
                               fade->leavingFrom,
                               fade->blendedAt == core_.now,
                               {}});
    for (const FadeField& it : runtime_.mixer.fades().freeze(*fade, false)) {
      snapshot_.fades.back().frozen.push_back({it.entity, numberOf(*it.field), it.kind, it.from, it.rest});
    }
  }

  Runtime& runtime_;
  const Core& core_;
  Snapshot snapshot_;
  std::vector<PlaybackId> ids_;  ///< Of all the playbacks, in rising order.
  Numbering<std::uint64_t> programs_;
  Numbering<const HostField*> fields_;
  Numbering<std::pair<const CurveSet*, std::uint32_t>> eases_;
};

bool fitsVersion1(const Snapshot& it) {
  const auto hasDiscrete = [](const Snapshot::Fade& fade) {
    return std::ranges::count(fade.frozen, FadeField::Kind::kDiscrete, &Snapshot::Frozen::kind) > 0;
  };
  return it.seed == 0 && it.tags.empty() && it.handleIds.empty() && it.announced.empty() && it.mutes.empty() &&
         it.variants.empty() && it.weights.empty() && it.cells.empty() && it.frozenOverlays.empty() &&
         std::ranges::none_of(it.fades, hasDiscrete) &&
         std::ranges::all_of(it.playbacks, [](auto& each) { return each.saved.flags <= kVersion1Flags; }) &&
         format::fitsVersion1(it.curves.curves);
}

Result<> checkHost(const Core& core, Link& link, const SavedPlayback& saved) {
  if (Result<> bound = core.links.check(link); !bound) return bound;
  for (const Ease& ease : saved.eases) {
    if (Result<> supplied = checkEase(ease, core.environment); !supplied) return supplied;
  }
  return {};
}

void restoreFade(Runtime& runtime, const Snapshot& snapshot, const Snapshot::Fade& saved,
                 std::span<const HostField* const> fields) {
  std::vector<FadeField> frozen;
  frozen.reserve(saved.frozen.size());
  for (const Snapshot::Frozen& it : saved.frozen) {
    frozen.push_back({.entity = it.entity,
                      .field = fields[it.field],
                      .from = it.from,
                      .rest = it.rest,
                      .kind = it.kind,
                      .isFrozen = true});
  }
  std::vector<FrozenOverlay> overlays;
  const auto& all = snapshot.frozenOverlays;
  for (auto next = std::ranges::lower_bound(all, saved.owner, {}, &Snapshot::FrozenOverlay::owner);
       next != all.end() && next->owner == saved.owner; ++next) {
    const Snapshot::FrozenOverlay& it = *next;
    overlays.push_back({it.entity, {fields[it.fields[0]]->component, it.fields.size()}, {}, it.kind});
    for (std::size_t i = 0; i < it.fields.size(); ++i) {
      overlays.back().run.fields[i] = fields[it.fields[i]];
      overlays.back().values[i] = it.values[i];
    }
  }
  const Flicks blendedAt = saved.isBlended ? runtime.core.now : kNever;
  runtime.mixer.beginFade({saved.owner, saved.outgoing, saved.begin, saved.length, saved.leavingFrom, blendedAt},
                          frozen, overlays);
}

void restoreCell(Mixer& mixer, const Snapshot::Cell& saved, const HostField& field) {
  Stacks& stacks = mixer.stacks();
  const StackId id = stacks.find(saved.entity);
  Cell* const cell = id != kNoStack ? stacks.find(stacks[id].cells, field) : nullptr;
  if (cell == nullptr) return;
  *cell = {field.id, saved.base, saved.stored};
  // Digits outlast their overlay if an offset keeps the cell.
  if (!saved.digits.empty()) mixer.cover(id, FieldRun::of(field));
  Digits* digits = stacks.find(stacks[id].digits, field);
  if (digits == nullptr) return;
  *digits = {field.id, bytesFor(field, saved.base), bytesFor(field, saved.stored)};
  for (std::size_t i = 0; i < saved.digits.size(); ++i)
    (i < sizeof(FieldBytes) ? digits->base : digits->stored)[i % sizeof(FieldBytes)] = std::byte{saved.digits[i]};
}

void restoreHandles(Playbacks& playbacks, const Snapshot& snapshot) {
  std::vector<MovedHandle>& moved = playbacks.state().moved;
  for (std::size_t i = 0; i < snapshot.handleIds.size(); ++i) {
    const Snapshot::Playback& it = snapshot.playbacks[i];
    if (snapshot.handleIds[i] != it.id) moved.push_back({it.saved.generation, snapshot.handleIds[i], it.id});
  }
  format::sort(moved, [](const auto& a, const auto& b) { return a.generation < b.generation; });
}

}  // namespace

std::vector<std::uint8_t> save(Runtime& runtime) {
  const Snapshot snapshot = Saver(runtime).take();
  format::Writer writer(fitsVersion1(snapshot) ? 1 : kSnapshotEnvelope.version);
  writer(snapshot);
  return format::seal({kSnapshotEnvelope.magic, writer.version(), kSnapshotEnvelope.noun}, writer.bytes());
}

Result<> restore(Runtime& runtime, std::span<const std::uint8_t> bytes, std::span<const Program> programs) {
  Core& core = runtime.core;
  Snapshot snapshot;
  std::vector<Link*> played;
  if (Result<> opened = openSnapshot(bytes, programs, core.links, snapshot, played); !opened) return opened;
  for (std::size_t i = 0; i < played.size(); ++i) {
    if (Result<> supplied = checkHost(core, *played[i], snapshot.playbacks[i].saved); !supplied) return supplied;
  }

  // Nothing fails from here on.
  Survivors survivors(runtime, snapshot);
  takeHooks(core);
  CheckpointState(snapshot.now, snapshot.clocks).install(runtime);
  core.playbacks.state().serial = snapshot.serial;
  core.playbacks.state().seed = snapshot.seed;
  runtime.launcher.passGeneration(snapshot.generation);
  for (std::size_t i = 0; i < played.size(); ++i)
    install(core, snapshot.playbacks[i].id, *played[i], snapshot.playbacks[i].saved);
  survivors.putBack();
  restoreHandles(core.playbacks, snapshot);
  std::vector<const HostField*> fields;
  fields.reserve(snapshot.fields.size());
  for (const Snapshot::FieldName& name : snapshot.fields)
    fields.push_back(&core.host.component(name.component).field(name.field));
  for (const Snapshot::Fade& fade : snapshot.fades) restoreFade(runtime, snapshot, fade, fields);
  for (const Snapshot::Claim& claim : snapshot.claims)
    runtime.mixer.restoreClaim(claim.entity, *fields[claim.field], claim.serial);
  for (const Snapshot::Mute& it : snapshot.mutes)
    runtime.mixer.mute(core.playbacks[it.id], it.entity, *fields[it.field]);
  for (const Snapshot::Skipped& it : snapshot.skipped) runtime.skips.emplace(it.id, it.skip);
  if (!snapshot.announced.empty()) runtime.dispatcher.announced() = snapshot.announced[0];
  for (const Snapshot::Playback& it : snapshot.playbacks) {
    const Playback playback = core.playbacks[it.id];
    if (it.saved.has(kExpired)) core.playbacks.expire(it.id);
    if (it.saved.phase == Phase::kRunning || playback.has(kLayered)) runtime.mixer.place(playback);
    if (playback.has(kLayered)) runtime.mixer.restoreCells(playback);
    if (playback.hasOverlays() && !playback.has(kInFade)) runtime.mixer.stackOverlays(playback);
    runtime.lifecycle.reschedule(playback);
  }
  for (const Snapshot::Cell& it : snapshot.cells) restoreCell(runtime.mixer, it, *fields[it.field]);
  putHooksBack(runtime, nullptr);
  return {};
}

}  // namespace tween::detail
