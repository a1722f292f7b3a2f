// How playbacks and crossfades come into stacks, and go out of them.

#include "mix/mixer.hpp"

namespace tween::detail {
namespace {

Layer::Kind kindOf(const Playback& playback) {
  return playback.isAdditive() ? Layer::Kind::kAdditive : Layer::Kind::kBase;
}

}  // namespace

StackId Mixer::openStack(Entity entity) {
  if (const StackId known = stacks_.find(entity); known != kNoStack) return known;
  const StackId stack = stacks_.add(entity);
  core_.playbacks.forEachBusy(entity, kNoPlayback, [&](const Playback& playback, std::uint32_t role) {
    if (Playbacks::writesDirectly(playback, role)) addLayer(stack, playback, role);
  });
  return stack;
}

void Mixer::addLayer(StackId stack, Playback playback, std::uint32_t role) {
  if (playback.isStacked(role)) return;
  playback.setStacked(role, true);
  playback.table.addOutputs(playback.page);
  stacks_.addLayer(stack, playback, role, kindOf(playback));
}

void Mixer::place(const Playback& playback) {
  if (playback.has(kJoined) || playback.isBlended()) return;
  playback.record.set(kJoined);
  const bool hasItsEntityToItself = isDirect(playback) && Playbacks::isAlone(playback) && playback.has(kInFront) &&
                                    stacks_.find(playback.entity()) == kNoStack &&
                                    core_.tables.scheduler() != Scheduler::kMixer;
  if (!hasItsEntityToItself) placeRoles(playback.id);
}

HWY_NOINLINE void Mixer::placeRoles(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  for (std::uint32_t role = 0; role < playback.roles(); ++role) {
    const Role& own = playback.link.roles[role];
    if (own.fields.empty() || playback.isGone(role)) continue;
    const Entity entity = playback.entity(role);
    bool needsStack =
        playback.isAdditive() || stacks_.find(entity) != kNoStack || core_.tables.scheduler() == Scheduler::kMixer;
    const auto lookForRival = [&](const Playback& other, std::uint32_t otherRole) {
      const bool isOther = other.id != playback.id || otherRole != role;
      needsStack |= isOther && Playbacks::writesDirectly(other, otherRole) && overlap(own, other.link.roles[otherRole]);
    };
    if (!needsStack)
      core_.playbacks.forEachBusy(entity, playback.roles() == 1 ? playback.id : kNoPlayback, lookForRival);
    needsStack ? addLayer(openStack(entity), playback, role) : core_.playbacks.bringToFront(playback, role);
  }
}

void Mixer::join(const Playback& playback) {
  place(playback);
  if (!isDirect(playback)) yieldClaims(playback.id);
}

HWY_NOINLINE void Mixer::markStacksDirty(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  forEachStack(playback, [&](StackId stack) { stacks_.markDirty(stack); });
}

HWY_NOINLINE void Mixer::yieldClaims(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  ++epoch_;
  for (std::uint32_t role = 0; role < playback.roles(); ++role) {
    const StackId stack = stackOf(playback, role);
    if (stack == kNoStack || stacks_[stack].claims.empty()) continue;
    for (const HostField* field : playback.link.roles[role].fields) yieldClaim(playback, role, *field);
  }
}

void Mixer::yieldClaim(const Playback& playback, std::uint32_t role, const HostField& field) {
  const StackId stack = stackOf(playback, role);
  Claim* claim = stack != kNoStack ? stacks_.find(stacks_[stack].claims, field) : nullptr;
  const std::uint64_t serial = playback.record.serial;
  if (claim == nullptr || claim->moment != core_.now || claim->serial <= serial) return;
  // One that is starting must read what the claim has left. Yielding would only let in the tween of a later playback,
  // or for an additive one, which writes no base, that of any.
  const bool isStarting = playback.record.reads == 0;
  if (!isStarting || !(playback.isAdditive() || isTweenedBetween(stacks_[stack], serial, *claim)))
    claim->serial = serial;
}

bool Mixer::isTweenedBetween(const Stack& stack, std::uint64_t serial, const Claim& claim) {
  const std::span<const Layer> layers = core_.arena[stack.bases.list];
  const HostField* const field = &core_.host.field(claim.field);
  bool found = false;
  for (std::size_t end = stacks_.countUpTo(stack.bases, claim.serial - 1);
       !found && end > 0 && layers[end - 1].serial > serial; --end) {
    const Layer& layer = layers[end - 1];
    if (layer.kind() == Layer::Kind::kVacant || stacks_.isMuted(stack, layer.serial, *field)) continue;
    const Playback playback = core_.playbacks[layer.id];
    if (layer.kind() == Layer::Kind::kFade) {
      for (const FadeField& it : core_.arena[fades_.of(playback).fields]) {
        found |= it.entity == stack.entity && it.field == field && !playback.has(kPaused) &&
                 (it.goesOut() || it.comesIn(playback));
      }
    } else if (playback.isAdvancing()) {
      forEachTrack(playback, layer, stack.entity, [&](std::size_t touch, const LinkedTrack& track) {
        const auto last = track.run.fields.begin() + track.run.width;
        if (touch >= playback.record.reads || std::find(track.run.fields.begin(), last, field) == last) return;
        Cursor cursor;
        playback.times(playback.timeline().touches[touch].track).locate(presentOf(playback), cursor);
        found |= cursor.moving;
      });
    }
  }
  return found;
}

void Mixer::unplace(const Playback& playback) {
  playback.record.clear(kJoined);
  playback.record.clear(kLayered);
  for (std::uint32_t role = 0; role < playback.roles(); ++role) {
    if (playback.isStacked(role)) stacks_.removeLayer(stacks_.find(playback.entity(role)), playback, kindOf(playback));
    playback.setStacked(role, false);
  }
  playback.putIn(kContested, false);
}

void Mixer::leave(const Playback& playback, bool fold) {
  if (!isDirect(playback)) leaveStacks(playback.id, fold);
  playback.record.clear(kJoined);
}

HWY_NOINLINE void Mixer::leaveStacks(PlaybackId id, bool fold) {
  const Playback playback = core_.playbacks[id];
  if (playback.has(kLayered)) {
    // The writes to the bases up to now come first.
    forEachStack(playback, [&](StackId stack) { catchUp(stacks_[touch(stack)].bases, Rewrite::kStandingStill); });
    flush();
    saveCells(playback);
    if (fold) shiftBases(playback, 1);
    forEachStack(playback, [&](StackId stack) { stacks_[touch(stack)].isUnshown = true; });
  }
  unplace(playback);
  if (!touched_.empty()) flush();
}

HWY_NOINLINE void Mixer::beginFade(const Fade& timing, std::span<const FadeField> frozen,
                                   std::span<const FrozenOverlay> overlays) {
  if (timing.outgoing != kNoPlayback) leave(core_.playbacks[timing.outgoing], false);
  Fade& fade = fades_.add(timing);
  const Playback owner = core_.playbacks[timing.owner];
  for (const FrozenOverlay& it : overlays) {
    if (actsOn(owner, it.entity)) core_.arena.insert(fade.overlays, fade.overlays.size, it);
  }
  stackFade(owner, frozen);
  for (const PlaybackId side : {timing.owner, timing.outgoing}) {
    if (side == kNoPlayback || !isCovering(core_.playbacks[side])) continue;
    unstackOverlays(core_.playbacks[side]);
    stackOverlays(core_.playbacks[side]);
  }
}

void Mixer::stackFade(const Playback& owner, std::span<const FadeField> frozen) {
  Fade& fade = fades_.of(owner);
  fades_.match(fade, frozen);
  for (const PlaybackId id : {fade.owner, fade.outgoing}) {
    if (id == kNoPlayback || !core_.playbacks[id].isBlended()) continue;
    const Playback side = core_.playbacks[id];
    assert(!side.has(kJoined));
    side.putIn(kFading);
    side.putIn(kPoseFading, false);
    side.table.addOutputs(side.page);
    side.dropRows();
  }
  forEachEntity(fade, [&](Entity entity) {
    const StackId stack = openStack(entity);
    stacks_.addLayer(stack, owner, 0, Layer::Kind::kFade);
    stacks_[stack].bases.settledAt = kNever;
  });
  ++epoch_;
}

void Mixer::unstackFade(const Playback& owner) {
  forEachEntity(fades_.of(owner),
                [&](Entity entity) { stacks_.removeLayer(stacks_.find(entity), owner, Layer::Kind::kFade); });
}

HWY_NOINLINE void Mixer::endFade(PlaybackId id) {
  const Playback owner = core_.playbacks[id];
  const PlaybackId outgoing = fades_.of(owner).outgoing;
  const bool wasCovering = isCovering(owner) || (outgoing != kNoPlayback && isCovering(core_.playbacks[outgoing]));
  invalidate(owner);
  unstackFade(owner);
  fades_.remove(owner);
  // It carries on where its fade left off, so unlike a newcomer it is bound by the claims that there are.
  if (owner.record.phase() == Phase::kRunning) place(owner);
  for (const PlaybackId sideId : {outgoing, id}) {
    if (sideId == kNoPlayback) continue;
    const Playback side = core_.playbacks[sideId];
    side.putIn(kFading, false);
    side.putIn(kPoseFading, false);
    side.updateLanes();
    if (wasCovering) restackOverlays(sideId);
    core_.playbacks.freeIfExpired(sideId);
  }
}

HWY_NOINLINE void Mixer::noteGone(PlaybackId id, std::uint32_t role) {
  const Playback playback = core_.playbacks[id];
  playback.setGone(role);
  invalidate(playback);
  if (role != 0 || !playback.record.isUnderWay()) return;
  core_.agenda.schedule(playback, core_.now);
  hasDeaths_ = true;
}

void Mixer::noteDead(const Playback& playback, Entity entity) {
  for (std::uint32_t role = 0; role < playback.roles(); ++role) {
    if (playback.entity(role) == entity) noteGone(playback.id, role);
  }
}

void Mixer::noteGone(const Layer& layer, Entity entity, const Component* component) {
  const Playback playback = core_.playbacks[layer.id];
  if (layer.kind() != Layer::Kind::kFade) {
    return forEachTrack(playback, layer, entity, [&](std::size_t, const LinkedTrack& track) {
      if (track.run.component == component && (playback.isAdvancing() || playback.has(kLayered)))
        noteGone(playback.id, track.role);
    });
  }
  const std::span<const FadeField> fields = core_.arena[fades_.of(playback).fields];
  const auto isLost = [&](const FadeField& it) { return it.entity == entity && it.field->component == component; };
  if (!playback.has(kPaused) && std::any_of(fields.begin(), fields.end(), isLost))
    forgetInFade(fades_.of(playback), entity);
}

void Mixer::forgetInFade(Fade& fade, Entity entity) {
  core_.arena.eraseIf(fade.fields, [&](const FadeField& field) { return field.entity == entity; });
  if (const StackId stack = stacks_.find(entity); stack != kNoStack)
    stacks_.removeLayer(stack, core_.playbacks[fade.owner], Layer::Kind::kFade);
  for (const PlaybackId side : {fade.owner, fade.outgoing}) {
    if (side != kNoPlayback) noteDead(core_.playbacks[side], entity);
  }
}

void Mixer::forget(Entity entity) {
  core_.playbacks.forEachNaming(entity, [&](const Playback& playback, std::uint32_t role) {
    if (playback.has(kLayered)) saveCells(playback);
    playback.setGone(role);
    playback.setStacked(role, false);
    if (playback.has(kInFade)) forgetInFade(fades_.of(playback), entity);
    return true;
  });
  if (const StackId stack = stacks_.find(entity); stack != kNoStack) {
    stacks_.clear(stack);
    stacks_.markDirty(stack);
  }
}

void Mixer::restoreClaim(Entity entity, const HostField& field, std::uint64_t serial) {
  claim({.moment = core_.now, .serial = serial, .field = &field, .stack = openStack(entity), .isLast = true});
}

}  // namespace tween::detail
