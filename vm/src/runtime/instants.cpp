#include "runtime/instants.hpp"

#include <algorithm>
#include <utility>

namespace tween::detail {
namespace {

std::uint64_t stir(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

std::uint64_t eventsLeftAt(const Playback& playback, Flicks time, std::uint32_t fired) {
  const std::uint64_t count = playback.events().count(time, time);
  return count - std::min<std::uint64_t>(count, fired);
}

}  // namespace

void Instants::process(const Playback& playback) {
  const Slot slot = playback.slot;
  Record& record = playback.record;
  if (record.isUnderWay() && playback.isGone(0)) lifecycle_.cancel(playback);
  if (record.owes()) return deliverEnds(slot);

  if (record.phase == Phase::kWaiting) {
    if (lifecycle_.isDueToStart(playback)) {
      lifecycle_.start(playback);
    } else if (record.wantsPrime) {
      mixer_.prime(playback);
    }
  }
  if (const Fade* fade = mixer_.fades().ownedBy(playback)) {
    if (mixer_.fades().endOf(*fade) <= stage_.now) lifecycle_.completeFade(playback);
    if (record.phase == Phase::kFree) return;
    if (record.isMoving() && lifecycle_.arrivalOf(playback) > stage_.now) return lifecycle_.reschedule(playback);
  }
  if (record.isMoving()) return arrive(playback);
  deliverEnds(slot);
}

void Instants::recover(Slot slot) {
  const std::optional<End> end = std::exchange(announcing_, std::nullopt);
  Record& record = stage_.playbacks.record(slot);
  if (record.phase == Phase::kFree || record.expired != 0) return;
  if (end && stage_.playbacks.find(end->handle) == slot) {
    record.owesComplete |= end->state == State::kFinished ? 1 : 0;
    record.owesCancel |= end->state == State::kCancelled ? 1 : 0;
    record.chain = kAnnounced;
    lifecycle_.reschedule(stage_.playbacks[slot]);
  } else if (!record.isUnderWay() && !record.owes() && !record.isKept()) {
    stage_.playbacks.expire(slot);
  }
}

void Instants::arrive(const Playback& playback) {
  const Slot slot = playback.slot;
  const Flicks time = playback.record.target;
  if (time < 0 && playback.record.reads < playback.timeline().touches.size()) lifecycle_.moveTo(playback, {{time, {}}});
  if (playback.timeline().events.empty() || playback.record.fired == kAllFired) return leaveInstant(playback);

  // A callback cannot free a playback that was under way: its end would still be owing.
  if (fireEvents(slot)) return leaveInstant(stage_.playbacks[slot]);
  lifecycle_.reschedule(stage_.playbacks[slot]);
}

bool Instants::fireEvents(Slot slot) {
  const Record before = stage_.playbacks.record(slot);
  std::uint32_t next = 0;
  const auto fire = [&](const format::Emit& emit, Cut cut) {
    if (next++ < before.fired) return true;
    const Playback playback = stage_.playbacks[slot];
    playback.record.fired = next;
    if (outbox_.callsOnEvent() && !outbox_.isFull()) settleFor(playback, cut, playback.entity(emit.entity));
    if (!isAlive(playback, 0)) return false;
    const bool isHeard = emit.entity == 0 || isAlive(playback, emit.entity);
    isHeard ? send(playback, emit, before.target, next, nullptr) : outbox_.passOver();
    const Record& after = stage_.playbacks.record(slot);
    return after.isMoving() && !after.owes() && after.target == before.target && after.fired == next &&
           after.backwards == before.backwards && after.cycles == before.cycles;
  };
  return stage_.playbacks[slot].events().visit(before.target, before.backwards, fire);
}

void Instants::settleFor(const Playback& playback, Cut cut, Entity entity) {
  const Mark mark{playback.record.target, cut};
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  std::uint32_t count = playback.record.reads;
  for (Place place; count < touches.size() && touches[count].time <= mark.time; ++count) {
    playback.times(touches[count].track).locate(mark, place);
    if (place.instruction == nullptr) break;
  }
  mixer_.read(playback, count);
  const bool isPast = playback.position() == mark.time && playback.mark().cut.isWhole();
  if (!isPast && !playback.isAt(mark)) mixer_.settle(playback, {mark});
  mixer_.settleEntity(entity);
}

void Instants::leaveInstant(const Playback& playback) {
  const Flicks time = playback.record.target;
  mixer_.read(playback, Lifecycle::touchesBy(playback, time));
  if (time == playback.end() && (playback.motion().rate != 0 || playback.length() == 0)) {
    mixer_.settle(playback, {.to = {time, {}}, .isLast = true});
    playback.isGone(0) ? lifecycle_.cancel(playback) : lifecycle_.complete(playback);
    return deliverEnds(playback.slot);
  }

  // A playhead that has not been settled to this instant is left where it is, for the scheduler to bring across.
  if (playback.position() == time && !playback.mark().cut.isWhole()) {
    if (playback.timeline().hasJumps || playback.record.mixed || time == playback.end()) {
      mixer_.settle(playback, {{time, {}}});
    } else {
      playback.setCut({});
      playback.page.unwritten |= laneBit(playback.lane);
    }
  }
  Lifecycle::aim(playback, time);
  if (outbox_.isFull()) countRestOfTick(playback, time);
  lifecycle_.reschedule(playback);
}

void Instants::countRestOfTick(const Playback& playback, Flicks time) {
  const Flicks reach = playback.motion().at(stage_.clocks.timeAt(playback.clock(), stage_.tickEnd));
  const Flicks stop = Lifecycle::nextStop(playback, time);
  const bool backwards = playback.record.backwards;
  const Flicks last = backwards ? std::max(reach, stop + 1) : std::min(reach, stop - 1);
  if (backwards ? last >= time : last <= time) return;
  outbox_.drop(backwards ? playback.events().count(last, time - 1) : playback.events().count(time + 1, last));
  Lifecycle::aim(playback, last);
}

void Instants::deliverEnds(Slot slot) {
  for (auto skip = skips_.lower_bound(slot); skip != skips_.end() && skip->first == slot;) {
    deliverSkipped(slot, skip->second);
    skip = skips_.erase(skip);
  }
  const Handle handle = stage_.playbacks[slot].handle();
  if (Record& record = stage_.playbacks.record(slot); record.owesComplete != 0) {
    record.owesComplete = 0;
    deliverEnd(stage_.playbacks[slot], State::kFinished);
  } else if (record.owesCancel != 0) {
    record.owesCancel = 0;
    deliverEnd(stage_.playbacks[slot], State::kCancelled);
  }

  const Record& record = stage_.playbacks.record(slot);
  if (record.phase == Phase::kFree || record.stamp != static_cast<std::uint32_t>(handle.id))
    return;  // It was released.
  const bool stays = record.isUnderWay() || record.owes() || record.expired != 0 ||
                     (record.isKept() && !stage_.playbacks[slot].isGone(0));
  if (stays || record.hasFade()) lifecycle_.reschedule(stage_.playbacks[slot]);
  if (!stays) stage_.playbacks.expire(slot);
}

void Instants::deliverEnd(const Playback& playback, State state) {
  const End end{playback.handle(), playback.entity(), Time::fromFlicks(stage_.now), state};
  const bool isAnnounced = playback.record.chain == kAnnounced;
  if (isAnnounced) playback.record.chain = 0;
  const std::uint32_t chain = playback.record.chain;
  const bool isFinished = state == State::kFinished;
  const std::uint32_t name = isFinished ? playback.code().onComplete : playback.code().onCancel;
  if (outbox_.callsOnEnd() || (name != format::kNone && outbox_.callsOnEvent())) mixer_.settleEntity(end.entity);
  if (name != format::kNone && !isAnnounced) {
    Event event{.name = playback.timeline().module().events[name],
                .entity = end.entity,
                .backwards = isFinished && playback.record.backwards};
    announcing_ = end;
    send(playback, event, playback.position(), isFinished ? kOnComplete : kOnCancel);
    announcing_.reset();
  }
  outbox_.send(end, chain);
}

void Instants::deliverSkipped(Slot slot, Skip& skip) {
  const Events events = stage_.playbacks[slot].events();
  const auto isWithin = [&] { return skip.backwards ? skip.from >= skip.to : skip.from <= skip.to; };
  while (isWithin() && !outbox_.isFull()) {
    std::uint32_t next = 0;
    events.visit(skip.from, skip.backwards, [&](const format::Emit& emit, Cut) {
      if (next++ < skip.fired) return true;
      skip.fired = next;
      const Playback playback = stage_.playbacks[slot];
      if (outbox_.callsOnEvent()) mixer_.settleEntity(playback.entity(emit.entity));
      isAlive(playback, emit.entity) ? send(playback, emit, skip.from, next, &skip) : outbox_.passOver();
      return true;
    });
    skip.from = skip.backwards ? events.previous(skip.from - 1) : events.next(skip.from + 1);
    skip.fired = 0;
  }
  if (!isWithin()) return;
  outbox_.drop(eventsLeftAt(stage_.playbacks[slot], skip.from, skip.fired));
  outbox_.drop(skip.backwards ? events.count(skip.to, skip.from - 1) : events.count(skip.from + 1, skip.to));
}

bool Instants::isAlive(const Playback& playback, std::uint32_t number) {
  if (playback.isGone(number)) return false;
  const auto& fields = playback.link.fieldsByEntity[number];
  if (fields.empty() || fields[0]->component->isAlive(playback.entity(number), *fields[0])) return true;
  stage_.noteGone(playback, number);
  return false;
}

void Instants::send(const Playback& playback, const format::Emit& emit, Flicks time, std::uint32_t ordinal,
                    const Skip* skip) {
  Event event = eventOf(playback.timeline().module(), emit, stage_.evaluator(playback).frame());
  event.entity = playback.entity(emit.entity);
  event.backwards = skip != nullptr ? skip->backwards : playback.record.backwards;
  event.skipped = skip != nullptr;
  send(playback, event, time, ordinal);
}

void Instants::send(const Playback& playback, Event& event, Flicks time, std::uint32_t ordinal) {
  if (outbox_.isFull()) return outbox_.drop(1);
  event.handle = playback.handle();
  event.time = Time::fromFlicks(stage_.now);
  event.id = playback.record.serial;
  for (const std::uint64_t word :
       {std::uint64_t{0}, event.entity, static_cast<std::uint64_t>(stage_.now), static_cast<std::uint64_t>(time),
        std::uint64_t{playback.timeline().index} << 33 | std::uint64_t{ordinal} << 1 | (event.backwards ? 1 : 0)}) {
    event.id = stir(event.id, word);
  }
  outbox_.send(event, playback.record.chain);
}

}  // namespace tween::detail
