#include "runtime/snapshot.hpp"

#include <map>

#include "access.hpp"
#include "runtime/snapshot_format.hpp"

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
  explicit Saver(Runtime& runtime) : runtime_(runtime), stage_(runtime.stage) {}

  Snapshot take() && {
    snapshot_.now = stage_.now;
    snapshot_.serial = stage_.playbacks.newestSerial();
    snapshot_.stamp = runtime_.launcher.stamp();
    snapshot_.clocks = stage_.clocks.states();
    snapshot_.playbacks.reserve(stage_.playbacks.count());
    stage_.playbacks.forEach([&](Slot slot) { add(stage_.playbacks[slot]); });
    for (const Claims::Claim& claim : runtime_.mixer.claims().at(stage_.now)) {
      snapshot_.claims.push_back({claim.entity, numberOf(*claim.field), claim.serial});
    }
    for (const auto& [slot, skip] : runtime_.skips) snapshot_.skipped.push_back({slot, skip});
    snapshot_.curves = {std::move(curves_.curves), std::move(curves_.constants), std::move(curves_.externEases)};
    return std::move(snapshot_);
  }

 private:
  std::uint32_t numberOf(const HostField& field) {
    return fields_.of(&field, [&] {
      snapshot_.fields.push_back({field.component->name(), field.name});
      return snapshot_.fields.size() - 1;
    });
  }

  void add(const Playback& playback) {
    snapshot_.slots.resize(playback.slot);
    snapshot_.slots.push_back(1);
    const std::uint64_t fingerprint = playback.timeline().program->fingerprint;
    Snapshot::Playback& saved = snapshot_.playbacks.emplace_back();
    saved.program = programs_.of(fingerprint, [&] {
      snapshot_.programs.push_back(fingerprint);
      return snapshot_.programs.size() - 1;
    });
    saved.timeline = static_cast<std::uint32_t>(playback.timeline().index);
    saved.image = capture(stage_, playback);
    for (const Ease& ease : saved.image.eases) {
      saved.eases.push_back(
          eases_.of({Access::curves(ease), Access::index(ease)}, [&] { return appendEase(curves_, ease); }));
    }

    const Fade* fade = runtime_.mixer.fades().ownedBy(playback);
    if (fade == nullptr) return;
    snapshot_.fades.push_back(
        {fade->owner, fade->ghost, fade->begin, fade->length, fade->leavingFrom, fade->blendedAt == stage_.now, {}});
    for (const FadeField& it : Fades::frozenFieldsOf(*fade)) {
      snapshot_.fades.back().frozen.push_back({it.entity, numberOf(*it.field), it.kind, it.from, it.rest});
    }
  }

  Runtime& runtime_;
  const Stage& stage_;
  Snapshot snapshot_;
  format::Module curves_;
  Numbering<std::uint64_t> programs_;
  Numbering<const HostField*> fields_;
  Numbering<std::pair<const CurveSet*, std::uint32_t>> eases_;
};

Result<> checkHost(Stage& stage, const Timeline& timeline, const Image& image) {
  Link& link = stage.links.of(timeline);
  if (Result<> bound = stage.links.check(link, stage.environment()); !bound) return bound;
  for (const Ease& ease : image.eases) {
    if (Result<> supplied = checkEase(ease, stage.environment()); !supplied) return supplied;
  }
  return {};
}

void restoreFade(Runtime& runtime, const Snapshot::Fade& saved, std::span<const HostField* const> fields) {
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
  Fade& fade = runtime.mixer.fades().add(runtime.stage.playbacks[saved.owner], saved.ghost, frozen);
  fade.begin = saved.begin;
  fade.length = saved.length;
  fade.leavingFrom = saved.leavingFrom;
  fade.blendedAt = saved.isBlended ? runtime.stage.now : kNever;
}

}  // namespace

std::vector<std::uint8_t> save(Runtime& runtime) {
  format::Writer writer;
  writer(Saver(runtime).take());
  return format::seal(kSnapshotEnvelope, writer.bytes());
}

Result<> restore(Runtime& runtime, std::span<const std::uint8_t> bytes, std::span<const Program> programs) {
  Stage& stage = runtime.stage;
  Snapshot snapshot;
  std::vector<Timeline> timelines;
  if (Result<> opened = openSnapshot(bytes, programs, snapshot, timelines); !opened) return opened;
  for (std::size_t i = 0; i < timelines.size(); ++i) {
    if (Result<> supplied = checkHost(stage, timelines[i], snapshot.playbacks[i].image); !supplied) return supplied;
  }

  // Nothing fails from here on.
  stage.playbacks.clear();
  runtime.mixer.clear();
  runtime.skips.clear();
  stage.now = snapshot.now;
  stage.clocks.restore(snapshot.clocks, snapshot.now);
  stage.playbacks.setNewestSerial(snapshot.serial);
  runtime.launcher.passStamp(snapshot.stamp);

  for (std::size_t i = 0; i < timelines.size(); ++i) {
    install(stage, snapshot.playbacks[i].slot, stage.links.of(timelines[i]), snapshot.playbacks[i].image);
  }
  stage.playbacks.rebuildFreeList();
  std::vector<const HostField*> fields;
  fields.reserve(snapshot.fields.size());
  for (const Snapshot::FieldName& name : snapshot.fields)
    fields.push_back(&stage.host.component(name.component).field(name.field));
  for (const Snapshot::Fade& fade : snapshot.fades) restoreFade(runtime, fade, fields);
  runtime.mixer.claims().moveTo(stage.now);
  for (const Snapshot::Claim& claim : snapshot.claims)
    runtime.mixer.claims().add({claim.entity, fields[claim.field], claim.serial});
  for (const Snapshot::Skipped& it : snapshot.skipped) runtime.skips.emplace(it.slot, it.skip);
  for (const Snapshot::Playback& it : snapshot.playbacks) {
    if (it.image.has(Image::kExpired)) stage.playbacks.expire(it.slot);
    runtime.lifecycle.adopt(stage.playbacks[it.slot]);
  }
  return {};
}

}  // namespace tween::detail
