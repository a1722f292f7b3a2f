#include "runtime/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace tween::detail {
namespace {

std::uint64_t eventsLeftAt(const Playback& playback, Flicks time, std::uint32_t fired) {
  const std::uint64_t count = playback.events().count(time, time);
  return count - std::min<std::uint64_t>(count, fired);
}

}  // namespace

void Dispatcher::process(const Playback& due) {
  const bool mayHaveEnded = core_.playbacks.specialise(due, [this](const Playback& playback) {
    if (playback.isGone(0)) bury(playback.id);
    if (playback.record.owesEnd()) return true;
    if (lifecycle_.isDueToStart(playback)) {
      lifecycle_.start(playback);
    } else if (playback.has(kWantsPrime) && playback.record.isUnderWay()) {
      mixer_.prime(playback.id);
    }
    if (playback.has(kInFade) && !serveFade(playback.id)) return false;
    return !playback.isMoving() || arrive(playback);
  });
  if (mayHaveEnded) deliverEnds(due.id);
}

HWY_NOINLINE void Dispatcher::bury(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  if (playback.record.isUnderWay()) lifecycle_.cancel(playback);
}

HWY_NOINLINE bool Dispatcher::serveFade(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  if (playback.isFadingOut()) mixer_.settle(playback);
  const Fade* fade = mixer_.fades().ownedBy(playback);
  if (fade != nullptr && mixer_.fades().endOf(*fade) <= core_.now) lifecycle_.completeFade(playback);
  if (playback.record.isFree()) return false;
  if (!playback.isMoving() || lifecycle_.arrivalOf(playback) <= core_.now) return true;
  lifecycle_.reschedule(playback);
  return false;
}

void Dispatcher::deliverOverdue() {
  Hooks& hooks = core_.hooks;
  const bool hasCalledHooks = hooks.awaitsTick() && outbox_.resume();
  if (announced_) {
    const End end = *announced_;
    const PlaybackId id = core_.playbacks.find(end.handle);
    mixer_.settleEntity(end.entity);
    sendEnd(end, hasCalledHooks ? kNoPlayback : id, 0);
  }
  if (!hooks.awaitsTick() && hooks.watched().empty()) return;
  hooks.beginTick([this](Tag tag) { return core_.playbacks.isBusy(tag); });
  outbox_.callDueHooks(0);
}

bool Dispatcher::arrive(const Playback& playback) {
  const Flicks time = playback.record.stop;
  if (time < 0 && playback.record.reads < playback.timeline().touches.size())
    lifecycle_.moveTo(playback.id, {{time, {}}});
  return playback.link.hasEvents && playback.record.fired != kAllFired ? passEvents(playback.id)
                                                                       : leaveInstant(playback);
}

HWY_NOINLINE HWY_FLATTEN bool Dispatcher::passEvents(PlaybackId id) {
  // A callback cannot free a playback that was under way: its end would still be owing.
  if (fireEvents(id))
    return core_.playbacks.specialise(core_.playbacks[id], [this](const Playback& it) { return leaveInstant(it); });
  reschedule(id);
  return false;
}

HWY_NOINLINE void Dispatcher::reschedule(PlaybackId id) { lifecycle_.reschedule(core_.playbacks[id]); }

bool Dispatcher::fireEvents(PlaybackId id) {
  const Record& record = core_.playbacks.record(id);
  const Flicks time = record.stop;
  const std::int64_t cycles = record.cycles;
  const std::uint32_t fired = record.fired;
  const bool backwards = record.has(kBackwards);
  std::uint32_t next = 0;
  const auto fire = [&](const format::Emit& emit, const Substep& substep, std::span<const std::int64_t> periods) {
    if (next++ < fired) return true;
    const Playback playback = core_.playbacks[id];
    playback.record.fired = next;
    if (callsOnEventOf(id) && !outbox_.isFull())
      core_.playbacks.specialise(playback, [&](const Playback& it) { settleFor(it, substep, it.entity(emit.entity)); });
    if (!isAlive(playback, 0)) return false;
    const bool isHeard = emit.entity == 0 || isAlive(playback, emit.entity);
    isHeard ? send(playback, emit, periods, time, next, nullptr) : outbox_.passOver();
    const Record& after = core_.playbacks.record(id);
    return after.isMoving() && !after.owesEnd() && after.stop == time && after.fired == next &&
           after.has(kBackwards) == backwards && after.cycles == cycles && !outbox_.mustStop();
  };
  return core_.playbacks[id].events().visit(time, backwards, fire);
}

void Dispatcher::settleFor(const Playback& playback, const Substep& substep, Entity entity) {
  const Move move{{playback.record.stop, {substep.order, substep.endingSide}}};
  const Playhead& playhead = move.to;
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  std::uint32_t count = playback.record.reads;
  for (Cursor cursor; count < touches.size() && touches[count].time <= playhead.time; ++count) {
    playback.times(touches[count].track).locate(playhead, cursor);
    if (cursor.instruction == nullptr) break;
  }
  mixer_.read(playback, count);
  const bool isPast = playback.position() == playhead.time && playback.playhead().substep.isWhole();
  const bool isBehind = !isPast && !playback.isAt(playhead);
  if (isBehind) mixer_.settle(playback, move);
  const bool isSettled =
      isBehind && playback.timeMap().rate != 0 && playback.clock() == 0 && entity == playback.entity();
  isSettled ? mixer_.settleOthers(playback) : mixer_.settleEntity(entity);
}

HWY_INLINE bool Dispatcher::leaveInstant(const Playback& playback) {
  assert(playback.isMoving());
  const Flicks time = playback.record.stop;
  mixer_.read(playback, Lifecycle::touchesBy(playback, time));
  if (time == playback.end() && (playback.timeMap().rate != 0 || playback.length() == 0)) {
    mixer_.settle(playback, {.to = {time, {}}, .isLast = true});
    playback.isGone(0) ? bury(playback.id) : lifecycle_.complete(playback);
    return true;
  }

  // A playhead that has not been settled to this instant is left where it is, for the sweep to bring across.
  if (playback.position() == time && !playback.playhead().substep.isWhole()) {
    if (playback.timeline().hasJumps || !Mixer::isDirect(playback) || time == playback.end()) {
      settleTo(playback.id, {time, {}});
    } else {
      playback.setSubstep({});
      playback.putIn(kUnwritten);
    }
  }
  Lifecycle::aim(playback, time);
  if (outbox_.isFull()) countRestOfTick(playback.id, time);
  lifecycle_.reschedule(playback);
  return false;
}

HWY_NOINLINE void Dispatcher::settleTo(PlaybackId id, Playhead to) {
  const Playback playback = core_.playbacks[id];
  mixer_.settle(playback, {to});
}

HWY_NOINLINE void Dispatcher::countRestOfTick(PlaybackId id, Flicks time) {
  const Playback playback = core_.playbacks[id];
  const Flicks reach = playback.timeMap().at(core_.clocks.timeAt(playback.clock(), core_.tickEnd));
  const Flicks stop = Lifecycle::nextStopButEvents(playback, time);
  const bool backwards = playback.has(kBackwards);
  const Flicks last = backwards ? std::max(reach, stop + 1) : std::min(reach, stop - 1);
  if (backwards ? last >= time : last <= time) return;
  outbox_.drop(backwards ? playback.events().count(last, time - 1) : playback.events().count(time + 1, last));
  Lifecycle::aim(playback, last);
}

void Dispatcher::deliverEnds(PlaybackId id) {
  if (!skips_.empty()) deliverSkipped(id);
  const std::uint64_t serial = core_.playbacks.record(id).serial;
  if (core_.playbacks.record(id).owesEnd()) deliverEnd(core_.playbacks[id]);

  const Record& record = core_.playbacks.record(id);
  if (record.isFree() || record.serial != serial) return;  // The callback has released it.
  const std::uint32_t chain = record.chain;
  if (record.isSpent()) {
    core_.playbacks.expire(id);
  } else if (record.isKept() && !record.owesEnd() && core_.playbacks[id].isGone(0)) {
    lifecycle_.release(core_.playbacks[id]);
  }
  if (!record.isFree()) reschedule(id);
  if (!core_.hooks.hasRetired() && !core_.hooks.hasOrphans()) return;
  core_.hooks.lineUpOrphans();
  outbox_.callDueHooks(chain);
}

void Dispatcher::deliverEnd(const Playback& playback) {
  assert(playback.record.owesEnd());
  const bool isFinished = playback.has(kOwesComplete);
  const State state = isFinished ? State::kFinished : State::kCancelled;
  playback.record.clear(isFinished ? kOwesComplete : kOwesCancel);
  const End end{core_.playbacks.handleOf(playback.id), playback.hostEntity(), Time::fromFlicks(core_.now), state,
                core_.playbacks.tags().of(playback.id)};
  const std::uint32_t chain = playback.record.chain;
  const std::uint32_t name = isFinished ? playback.code().onComplete : playback.code().onCancel;
  const PlaybackId id = playback.id;
  if (outbox_.showsEnds() || (name != format::kNone && outbox_.showsEvents()) || core_.hooks.has(id) || end.tag)
    playback.has(kJoined) ? mixer_.settleEntity(playback.entity()) : mixer_.settleOthers(playback);
  if (name != format::kNone) {
    Event event{.name = playback.timeline().module().events[name],
                .entity = end.entity,
                .backwards = isFinished && playback.has(kBackwards)};
    announced_ = end;
    send(playback, event, playback.position(), isFinished ? kOnComplete : kOnCancel);
  }
  if (name == format::kNone && !core_.hooks.has(id) && !end.tag) return outbox_.send(end, chain);
  sendEnd(end, id, chain);
}

HWY_NOINLINE void Dispatcher::sendEnd(const End& end, PlaybackId id, std::uint32_t chain) {
  Hooks& hooks = core_.hooks;
  // In case a callback throws.
  if (end.tag && hooks.listensTo(end.tag)) hooks.watch(end.tag, end.state);
  announced_ = end;
  // The callback for its last event may have released it, and played another.
  if (hooks.has(id) && core_.playbacks.find(end.handle) == id) outbox_.callHooks(id, end, chain);
  announced_.reset();
  outbox_.send(end, chain);
  if (!end.tag || !hooks.listensTo(end.tag) || core_.playbacks.isBusy(end.tag)) return;
  hooks.lineUp(end.tag, end.state);
  outbox_.callDueHooks(chain);
}

HWY_NOINLINE void Dispatcher::deliverSkipped(PlaybackId id) {
  for (auto skip = skips_.lower_bound(id); skip != skips_.end() && skip->first == id; skip = skips_.erase(skip))
    deliverSkipped(id, skip->second);
}

void Dispatcher::deliverSkipped(PlaybackId id, Skip& skip) {
  const Events events = core_.playbacks[id].events();
  const auto isWithin = [&] { return skip.backwards ? skip.from >= skip.to : skip.from <= skip.to; };
  while (isWithin() && !outbox_.isFull()) {
    std::uint32_t next = 0;
    events.visit(
        skip.from, skip.backwards, [&](const format::Emit& emit, Substep, std::span<const std::int64_t> periods) {
          if (next++ < skip.fired) return true;
          skip.fired = next;
          const Playback playback = core_.playbacks[id];
          if (callsOnEventOf(id)) mixer_.settleEntity(playback.entity(emit.entity));
          isAlive(playback, emit.entity) ? send(playback, emit, periods, skip.from, next, &skip) : outbox_.passOver();
          return true;
        });
    skip.from = skip.backwards ? events.previous(skip.from - 1) : events.next(skip.from + 1);
    skip.fired = 0;
  }
  if (!isWithin()) return;
  outbox_.drop(eventsLeftAt(core_.playbacks[id], skip.from, skip.fired));
  outbox_.drop(skip.backwards ? events.count(skip.to, skip.from - 1) : events.count(skip.from + 1, skip.to));
}

bool Dispatcher::isAlive(const Playback& playback, std::uint32_t role) {
  if (playback.isGone(role)) return false;
  const Role& own = playback.link.roles[role];
  if (!own.acts()) return true;
  const HostField& field = *(own.fields.empty() ? playback.link.overlay(own.overlays[0]).run.fields[0] : own.fields[0]);
  if (field.component->isAlive(playback.entity(role), field)) return true;
  mixer_.noteGone(playback.id, role);
  return false;
}

void Dispatcher::send(const Playback& playback, const format::Emit& emit, std::span<const std::int64_t> periods,
                      Flicks time, std::uint32_t ordinal, const Skip* skip) {
  Event event = core_.evaluator(playback).eventOf(emit, periods);
  event.entity = playback.entity(emit.entity);
  event.backwards = skip != nullptr ? skip->backwards : playback.has(kBackwards);
  event.skipped = skip != nullptr;
  send(playback, event, time, ordinal);
}

void Dispatcher::send(const Playback& playback, Event& event, Flicks time, std::uint32_t ordinal) {
  if (outbox_.isFull()) return outbox_.drop(1);
  event.handle = core_.playbacks.handleOf(playback.id);
  event.time = Time::fromFlicks(core_.now);
  event.tag = core_.playbacks.tags().of(playback.id);
  event.id = playback.record.serial;
  for (const std::uint64_t word :
       {std::uint64_t{0}, event.entity, static_cast<std::uint64_t>(core_.now), static_cast<std::uint64_t>(time),
        std::uint64_t{playback.timeline().index} << 33 | std::uint64_t{ordinal} << 1 | (event.backwards ? 1 : 0)}) {
    event.id = stir(event.id, word);
  }
  outbox_.send(event, playback.id, playback.record.chain);
}

}  // namespace tween::detail
