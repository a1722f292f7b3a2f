#include "runtime/lifecycle.hpp"

#include <algorithm>

#include "playback/parameters.hpp"

namespace tween::detail {

HWY_NOINLINE Flicks Lifecycle::dueForFade(PlaybackId id) const {
  const Playback playback = core_.playbacks[id];
  const Fade* fade = mixer_.fades().ownedBy(playback);
  const Flicks due = fade != nullptr ? mixer_.fades().endOf(*fade) : kNever;
  if (!playback.isFadingOut() || playback.has(kPaused)) return due;
  // The sweep would take one that is fading out past its end, and cannot take it out of an instant.
  if (!playback.playhead().substep.isWhole()) return core_.now;
  return playback.position() == playback.end() ? due : std::min(due, playback.momentOf(playback.end(), core_.clocks));
}

void Lifecycle::reschedule(const Playback& playback) {
  const Record& record = playback.record;
  Flicks due = kNever;
  if (!record.isUnderWay()) {
    if (record.owesEnd() || record.isSpent()) due = core_.now;
  } else if (record.owesEnd() || playback.has(kWantsPrime) || playback.isGone(0)) {
    due = core_.now;
  } else if (!playback.has(kPaused)) {
    due = record.phase() == Phase::kWaiting ? startOf(playback) : arrivalOf(playback);
  }
  if (playback.has(kInFade)) due = std::min(due, dueForFade(playback.id));
  if (playback.updateLanes()) mixer_.invalidate(playback);
  core_.agenda.schedule(playback, std::clamp(due, core_.now, kNever));
}

HWY_NOINLINE void Lifecycle::look(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  if (!playback.hasTrackers()) return;
  for (const format::Tracker& tracker : playback.code().trackers) {
    if (core_.isTicking() && tracker.entity != format::kNone) mixer_.settleEntity(playback.entity(tracker.entity));
  }
  lookAtTargets(core_.kernels, playback);
}

void Lifecycle::start(const Playback& playback) {
  assert(playback.record.phase() == Phase::kWaiting);
  if (!core_.isTicking()) look(playback.id);
  if (playback.has(kWantsPrime)) mixer_.prime(playback.id);
  if (playback.hasOverlays() && playback.hasTrackers() && !playback.has(kHasPrimed))
    mixer_.readForOverlays(playback.id);
  playback.record.moveTo(Phase::kRunning);
  mixer_.join(playback);
  mixer_.restack(playback);
  if (playback.has(kInFade) || playback.position() != 0 || playback.has(kBackwards)) startAhead(playback.id);
}

HWY_NOINLINE void Lifecycle::startAhead(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  if (const Fade* fade = mixer_.fades().ownedBy(playback)) mixer_.read(playback, mixer_.fades().sharedTouches(*fade));
  if (playback.position() == 0 && !playback.has(kBackwards)) return;

  // It begins part of the way through, so every track that lies behind it shows its value.
  mixer_.read(playback, touchesBy(playback, playback.position()));
  mixer_.settle(playback, {.to = {playback.position(), {}}, .forcedFrom = 0, .isLeap = true});
}

std::uint32_t Lifecycle::touchesBy(const Playback& playback, Flicks time) {
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  std::uint32_t count = playback.record.reads;
  while (count < touches.size() && (time < 0 || touches[count].time <= time)) ++count;
  return count;
}

HWY_NOINLINE void Lifecycle::moveTo(PlaybackId id, Move move) {
  const Playback playback = core_.playbacks[id];
  // Below 0 lies the end of a cycle, and so the far side of every track that has not been read.
  if (move.to.time < 0) move.forcedFrom = playback.record.reads;
  mixer_.read(playback, touchesBy(playback, move.to.time));
  mixer_.settle(playback, move);
}

Flicks Lifecycle::nextStopButEvents(const Playback& playback, Flicks time) {
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  const Flicks end = playback.end();
  if (playback.record.reads == touches.size()) return end;
  if (playback.has(kBackwards)) return std::max(end, std::min(time - 1, Flicks{-1}));
  return std::min(end, std::max(time + 1, touches[playback.record.reads].time));
}

void Lifecycle::aim(const Playback& playback, Flicks time) {
  Record& record = playback.record;
  const bool isAtEnd = time == playback.end();
  record.stop = nextStopButEvents(playback, time);
  record.fired = isAtEnd ? kAllFired : 0;
  if (!playback.link.hasEvents) return;
  record.stop = playback.has(kBackwards) ? std::max(record.stop, playback.events().previous(time - 1))
                                         : std::min(record.stop, playback.events().next(time + 1));
}

void Lifecycle::complete(const Playback& playback) {
  Record& record = playback.record;
  assert(playback.position() == playback.end());
  record.moveTo(Phase::kFinished);
  record.clear(kPaused);
  record.set(kOwesComplete);
  if (playback.updateLanes()) mixer_.invalidate(playback);
  if (!playback.has(kInFade)) mixer_.leave(playback, true);
  mixer_.restack(playback);
  if (core_.playbacks.state().queued > 0) advanceQueue(playback.entity(), playback.link.channel);
}

void Lifecycle::cancel(const Playback& playback) {
  // What it leaves in its fields has no claim, so all that it covers must be brought up first.
  const bool wasLooking = std::exchange(core_.isHostLooking, true);
  mixer_.settle(playback);
  core_.isHostLooking = wasLooking;
  mixer_.leave(playback, false);
  const bool wasQueued = playback.has(kQueued);
  if (wasQueued) core_.playbacks.dequeue(playback);
  Record& record = playback.record;
  record.moveTo(Phase::kCancelled);
  record.clear(kPaused);
  record.set(kOwesCancel);
  playback.has(kInFade) ? mixer_.endFade(playback.id) : mixer_.restack(playback);
  reschedule(playback);
  if (!wasQueued && core_.playbacks.state().queued > 0) advanceQueue(playback.entity(), playback.link.channel);
}

HWY_NOINLINE void Lifecycle::completeFade(Playback owner) {
  mixer_.settle(owner, {.to = owner.playheadAt(core_.now, core_.clocks), .isLeap = owner.has(kPaused)});
  if (!owner.record.isUnderWay()) mixer_.leave(owner, owner.record.phase() == Phase::kFinished);
  mixer_.endFade(owner.id);
}

HWY_NOINLINE void Lifecycle::dropFade(PlaybackId id) {
  const Playback owner = core_.playbacks[id];
  assert(!owner.record.isUnderWay());
  mixer_.settle(owner);
  mixer_.leave(owner, owner.record.phase() == Phase::kFinished);
  const bool stays = !owner.has(kExpired);
  mixer_.endFade(owner.id);
  if (stays) reschedule(owner);
}

void Lifecycle::release(const Playback& playback) {
  playback.record.clear(kKeep);
  if (playback.record.isUnderWay()) return;
  mixer_.restack(playback);
  if (playback.record.isSpent()) core_.playbacks.expire(playback.id);
}

PlaybackId Lifecycle::holderOf(Entity entity, std::uint32_t channel) {
  PlaybackId holder = kNoPlayback;
  if (channel == 0) return holder;
  core_.playbacks.forEachBusy(entity, kNoPlayback, [&](const Playback& it, std::uint32_t role) {
    if (role != 0 || it.link.channel != channel || it.has(kQueued)) return;
    const bool isFadingIn = it.record.phase() == Phase::kFinished && it.isBlended();
    if (it.record.isUnderWay() || (isFadingIn && holder == kNoPlayback)) holder = it.id;
  });
  return holder;
}

void Lifecycle::evict(const Playback& holder) {
  holder.record.isUnderWay() ? core_.playbacks.specialise(holder, [this](const Playback& it) { cancel(it); })
                             : dropFade(holder.id);
}

void Lifecycle::dequeue(const Playback& playback) {
  core_.playbacks.dequeue(playback);
  if (!playback.has(kPaused)) playback.columns.anchorClock[playback.lane] += core_.clockTime(playback);
  reschedule(playback);
}

HWY_NOINLINE void Lifecycle::advanceQueue(Entity entity, std::uint32_t channel) {
  PlaybackId first = kNoPlayback;
  bool isHeld = channel == 0;
  core_.playbacks.forEachBusy(entity, kNoPlayback, [&](const Playback& it, std::uint32_t role) {
    if (role != 0 || it.link.channel != channel || !it.record.isUnderWay()) return;
    isHeld |= !it.has(kQueued);
    if (first == kNoPlayback || it.record.serial < core_.playbacks.record(first).serial) first = it.id;
  });
  if (!isHeld && first != kNoPlayback) dequeue(core_.playbacks[first]);
}

HWY_NOINLINE void Lifecycle::cancelQueued(Entity entity, std::uint32_t channel, std::uint64_t before) {
  for (PlaybackId found = 0; found != kNoPlayback;) {
    found = kNoPlayback;
    core_.playbacks.forEachNaming(entity, [&](const Playback& it, std::uint32_t role) {
      if (role == 0 && it.link.channel == channel && it.has(kQueued) && it.record.serial < before) found = it.id;
      return found == kNoPlayback;
    });
    if (found != kNoPlayback) cancel(core_.playbacks[found]);
  }
}

}  // namespace tween::detail
