// Settling: from playheads to ordered writes. membership.cpp decides who is mixed, and reads.cpp has the first reads.

#include "mix/mixer.hpp"

#include <algorithm>
#include <tuple>

namespace tween::detail {
namespace {

bool isAdvancing(const Record& record) {
  return !record.paused && (record.phase == Phase::kRunning || record.isGhost());
}

/// Returns false if it comes to an entity that has no address.
bool storeShown(const Fade& fade) {
  Entity entity = 0;
  const Component* component = nullptr;
  std::byte* address = nullptr;
  for (const FadeField& it : fade.fields) {
    const HostField& field = *it.field;
    if (!it.isShown || !field.isBound) continue;
    if (it.entity != entity || field.component != component) {
      entity = it.entity;
      component = field.component;
      address = component->hasAddresses() ? component->address(entity) : nullptr;
      if (address == nullptr) return false;
      if (component->listsChanges()) field.component->noteChange(entity);
    }
    storeField(address, field, it.shown);
  }
  return true;
}

}  // namespace

Mark Mixer::presentMark(const Playback& playback) const {
  if (!playback.record.isGhost() || playback.record.paused) return playback.markAt(stage_.now, stage_.clocks);
  const Flicks time = playback.motion().at(stage_.clockTime(playback));
  return {playback.record.backwards ? std::max(time, playback.end()) : std::min(time, playback.end()), {}};
}

void Mixer::settleAlone(const Playback& playback, const Move& move) {
  if (move.isLast && stage_.land(playback)) return;
  stage_.advance(playback, move.to, move.forcedFrom, [&](std::uint32_t track, const Parts& values, Flicks, bool) {
    stage_.write(playback, playback.link.tracks[track], values);
  });
}

void Mixer::settle(const Playback& playback) {
  if (playback.record.mixed) return settleGroup(playback, nullptr, Occasion::kCall);
  const Mark present = playback.markAt(stage_.now, stage_.clocks);
  if (!stage_.isWritten(playback, present)) settleAlone(playback, {present});
}

void Mixer::settle(const Playback& playback, const Move& move) {
  if (playback.record.mixed) return settleGroup(playback, &move, Occasion::kCall);
  settleAlone(playback, move);
}

void Mixer::settleEntity(Entity entity) {
  Slot mixed = kNoSlot;
  stage_.playbacks.forEachDrivingIf(
      entity, [](const Record& record) { return record.isInPlay(); },
      [&](Slot slot, std::uint32_t) {
        if (stage_.playbacks.record(slot).mixed) {
          mixed = slot;
        } else {
          settle(stage_.playbacks[slot]);
        }
      });
  if (mixed != kNoSlot) settleGroup(stage_.playbacks[mixed], nullptr, Occasion::kLook);
}

void Mixer::settleForReads(const Playback& playback, std::size_t first, std::size_t end) {
  for (std::size_t touch = first; touch < end; ++touch) {
    const TrackLink& link = playback.link.tracks[playback.timeline().touches[touch].track];
    for (std::size_t i = 0; i < link.run.width; ++i)
      wanted_.push_back({playback.entity(link.entity), link.run.fields[i]});
  }
  settleGroup(playback, nullptr, Occasion::kLook);
}

void Mixer::settleGroup(const Playback& playback, const Move* move, Occasion occasion) {
  claims_.moveTo(stage_.now);
  findGroup(playback);
  gatherLayers();
  writes_.clear();
  const Slot moved = move != nullptr ? playback.slot : kNoSlot;
  std::size_t writers = 0;
  bool hasLayerMoved = false;
  for (const Slot slot : group_) {
    const Playback member = stage_.playbacks[slot];
    writers += member.record.isGhost() ? 0U : 1U;
    if (slot != moved && !isAdvancing(member.record)) continue;
    const Move way = slot == moved ? *move : Move{presentMark(member)};
    const bool isRepeat = slot != moved && occasion != Occasion::kTick && stage_.isWritten(member, way.to);
    advanceMember(member, way, isRepeat);
    hasLayerMoved = hasLayerMoved || (!isRepeat && member.record.layered != 0);
    if (!isRepeat && member.record.hasFade()) fades_[member.record.fade].blendedAt = kNever;
  }

  const bool isAlone = writers == 1 && groupLayers_.empty() && claims_.at(stage_.now).empty();
  for (const Slot slot : group_) {
    const Record& record = stage_.playbacks.record(slot);
    if (!record.hasFade() || fades_[record.fade].owner != slot || (record.paused && slot != moved)) continue;
    Fade& fade = fades_[record.fade];
    const bool isRepeat = std::exchange(fade.blendedAt, stage_.now) == stage_.now && occasion != Occasion::kTick;
    hasLayerMoved = hasLayerMoved || (!isRepeat && record.layered != 0);
    isAlone && !isRepeat ? writeFade(fade) : addFadeWrites(fade, isRepeat);
  }
  dropIdleRepeats();
  applyWrites(writers > 1);
  if (!groupLayers_.empty() && (occasion != Occasion::kCall || hasLayerMoved || !writes_.empty()))
    layers_.show(groupLayers_);
}

void Mixer::gatherLayers() {
  groupLayers_.clear();
  for (const Slot slot : group_) {
    if (stage_.playbacks.record(slot).layered != 0)
      groupLayers_.push_back({slot, fades_.layerWeight(stage_.playbacks[slot])});
  }
  std::sort(groupLayers_.begin(), groupLayers_.end(), [&](const Layers::Layer& a, const Layers::Layer& b) {
    return stage_.playbacks.record(a.slot).serial < stage_.playbacks.record(b.slot).serial;
  });
  layers_.gather(groupLayers_);
}

void Mixer::advanceMember(const Playback& playback, const Move& move, bool isRepeat) {
  if (playback.record.hasFade() && !playback.code().additive) {
    // Its fade evaluates it.
    if (!playback.code().chases.empty()) stage_.followChases(playback, playback.mark(), move.to);
    return playback.setMark(move.to);
  }
  stage_.advance(
      playback, move.to, move.forcedFrom, [&](std::uint32_t track, const Parts& values, Flicks time, bool isMoving) {
        if (playback.code().additive) return Layers::setValue(playback, playback.code().tracks[track], values);
        const TrackLink& link = playback.link.tracks[track];
        if (playback.isGone(link.entity)) return;
        const Flicks moment =
            move.isLeap || isMoving ? stage_.now : std::min(playback.momentOf(time, stage_.clocks), stage_.now);
        for (std::size_t i = 0; i < link.run.width; ++i) {
          writes_.push_back({moment, playback.record.serial, static_cast<std::uint32_t>(writes_.size()), values[i],
                             playback.entity(link.entity), link.run.fields[i], playback.slot, !isMoving || move.isLast,
                             isRepeat});
        }
      });
}

void Mixer::addFadeWrites(Fade& fade, bool isRepeat) {
  fades_.blend(fade);
  const bool isLast = fades_.progress(fade) == 1;
  const std::uint64_t serial = stage_.playbacks.record(fade.owner).serial;
  for (const FadeField& field : fade.fields) {
    if (!field.isShown || !field.field->isBound) continue;
    writes_.push_back({stage_.now, serial, static_cast<std::uint32_t>(writes_.size()), field.shown, field.entity,
                       field.field, fade.owner, isLast, isRepeat});
  }
}

void Mixer::writeFade(Fade& fade) {
  fades_.blend(fade);
  if (!storeShown(fade)) addFadeWrites(fade, false);
}

void Mixer::dropIdleRepeats() {
  if (std::any_of(writes_.begin(), writes_.end(), [](const Write& write) { return write.isRepeat; })) {
    for (const Write& write : writes_) {
      if (!write.isRepeat) wanted_.push_back({write.entity, write.field});
    }
    std::sort(wanted_.begin(), wanted_.end());
    std::erase_if(writes_, [&](const Write& write) {
      return write.isRepeat && !std::binary_search(wanted_.begin(), wanted_.end(), FieldOf{write.entity, write.field});
    });
  }
  wanted_.clear();
}

bool Mixer::put(Entity entity, const HostField& field, float value) {
  float* base = layers_.base(entity, field);
  if (base == nullptr) return field.component->write(entity, FieldRun::of(field), {value});
  *base = value;
  return true;
}

void Mixer::applyWrites(bool hasRivals) {
  const auto isBefore = [](const Write& a, const Write& b) {
    return std::tie(a.moment, a.serial, a.sequence) < std::tie(b.moment, b.serial, b.sequence);
  };
  if (!std::is_sorted(writes_.begin(), writes_.end(), isBefore)) std::sort(writes_.begin(), writes_.end(), isBefore);
  for (const Write& write : writes_) {
    const Claims::Claim claim{write.entity, write.field, write.serial};
    if (claims_.forbids(claim)) continue;
    if (write.isLast && write.moment == stage_.now && hasRivals) claims_.add(claim);
    if (put(write.entity, *write.field, write.value)) continue;
    const Playback playback = stage_.playbacks[write.slot];
    stage_.noteDead(playback, write.entity);
    if (Fade* fade = fades_.ownedBy(playback)) fades_.forget(*fade, write.entity);
  }
}

void Mixer::look() {
  if (!hasChasers_) return;
  listed_.forEach([&](Slot slot) {
    const Record& record = stage_.playbacks.record(slot);
    if (record.phase == Phase::kFree || record.paused || stage_.links[record.link].code->chases.empty()) return;
    stage_.look(stage_.playbacks[slot]);
  });
}

void Mixer::fetchAfter(Slot slot) const {
  const Slot next = listed_.from(slot + 1);
  if (next == kNoSlot || poser_.isLent(next)) return;
  if (const Slot later = listed_.from(next + 1); later != kNoSlot) stage_.playbacks.fetchRecord(later);
  const Record& record = stage_.playbacks.record(next);
  if (record.phase == Phase::kFree || record.settled != 0) return;
  stage_.playbacks.fetchLane(next, kFetchedRegisters);
  if (!record.hasFade()) return;
  const Fade& fade = fades_[record.fade];
  for (std::size_t i = 0; i < std::min(fade.fields.size(), kFetchedRegisters); ++i) prefetch(&fade.fields[i]);
  if (fade.ghost != kNoSlot)
    stage_.playbacks.fetchLane(fade.owner == next ? fade.ghost : fade.owner, kFetchedRegisters);
}

void Mixer::settleAll() {
  claims_.moveTo(stage_.now);
  // Settling mixes no more, so the list holds still.
  listed_.keepIf([&](Slot slot) {
    if (poser_.isLent(slot)) return true;
    fetchAfter(slot);
    Record& record = stage_.playbacks.record(slot);
    if (record.phase != Phase::kFree && record.mixed && record.settled == 0 && record.isInPlay()) {
      settleGroup(stage_.playbacks[slot], nullptr, Occasion::kTick);
      for (const Slot member : group_)
        stage_.playbacks.record(member).settled = member > slot && listed_.has(member) ? 1 : 0;
      unmixGroup();
      const bool isJustAFade = record.hasFade() && group_.size() == (fades_[record.fade].ghost != kNoSlot ? 2U : 1U);
      if (isJustAFade && claims_.at(stage_.now).empty()) poser_.lend(record.fade);
    }
    record.settled = 0;
    const bool needsTicks = record.layered != 0 || (!record.paused && (record.isUnderWay() || record.hasFade()));
    return record.phase != Phase::kFree && record.mixed && needsTicks;
  });
  settleLent();
}

void Mixer::settleLent() {
  poser_.forEach([&](Fade& fade, float progress) {
    fade.blendedAt = stage_.now;
    fades_.blendPoses(fade, progress);
    if (!storeShown(fade)) settleGroup(stage_.playbacks[fade.owner], nullptr, Occasion::kTick);
  });
}

}  // namespace tween::detail
