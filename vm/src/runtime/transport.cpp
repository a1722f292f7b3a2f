#include "runtime/transport.hpp"

#include <algorithm>

#include "eval/arguments.hpp"
#include "format/floats.hpp"
#include "playback/parameters.hpp"

namespace tween::detail {

bool Transport::pause(const Playback& playback) {
  if (!playback.record.isUnderWay() || playback.record.paused) return false;
  mixer_.settle(playback);
  if (Fade* fade = mixer_.fades().ownedBy(playback)) {
    fade->begin -= stage_.clockTime(playback);
    if (fade->ghost != kNoSlot) stage_.playbacks[fade->ghost].pause(stage_.clockTime(stage_.playbacks[fade->ghost]));
  }
  playback.pause(stage_.clockTime(playback));
  lifecycle_.reschedule(playback);
  return true;
}

bool Transport::resume(const Playback& playback) {
  if (!playback.record.paused || !playback.record.isUnderWay()) return false;
  playback.resume(stage_.clockTime(playback));
  if (Fade* fade = mixer_.fades().ownedBy(playback)) {
    fade->begin += stage_.clockTime(playback);
    if (fade->ghost != kNoSlot) {
      const Playback ghost = stage_.playbacks[fade->ghost];
      ghost.resume(stage_.clockTime(ghost));
      mixer_.admit(ghost);
    }
  }
  if (playback.record.isInPlay() || playback.record.mixed) mixer_.enter(playback);
  lifecycle_.reschedule(playback);
  return true;
}

bool Transport::cancel(const Playback& playback) {
  if (playback.record.isUnderWay()) {
    lifecycle_.cancel(playback);
    return true;
  }
  if (mixer_.fades().ownedBy(playback) != nullptr) lifecycle_.dropFade(playback);
  return false;
}

void Transport::release(const Playback& playback) {
  const bool goesNow = playback.record.isKept() && !playback.record.owes();
  playback.record.keep = false;
  if (goesNow) stage_.playbacks.expire(playback.slot);
}

Result<> Transport::revive(const Playback& playback) {
  const Result<std::uint32_t> chain = outbox_.extendChain();
  if (!chain) return chain.error();
  const Slot holder =
      playback.link.channel != 0 ? lifecycle_.holderOf(playback.entity(), playback.link.channel) : kNoSlot;
  if (holder != kNoSlot && holder != playback.slot) lifecycle_.evict(stage_.playbacks[holder]);
  Record& record = playback.record;
  record.chain = *chain;
  record.phase = Phase::kRunning;
  record.target = playback.position();
  record.fired = kAllFired;
  playback.anchor(stage_.clockTime(playback));
  mixer_.enter(playback);
  if (playback.code().additive && record.layered == 0) mixer_.addLayer(playback, true);
  return {};
}

void Transport::wake(const Playback& playback) {
  if (!stage_.isTicking() && !playback.code().chases.empty()) stage_.look(playback);
  if (playback.record.phase == Phase::kWaiting) {
    playback.anchor(stage_.clockTime(playback));
    if (Fade* fade = mixer_.fades().ownedBy(playback)) fade->begin = std::min(fade->begin, playback.motion().anchor);
    return lifecycle_.start(playback);
  }
  if (playback.record.paused) mixer_.enter(playback);
  mixer_.settle(playback);
}

void Transport::leap(const Playback& playback, Flicks time, bool isLast) {
  lifecycle_.moveTo(playback, {.to = {time, {}}, .isLeap = true, .isLast = isLast});
  playback.anchor(stage_.clockTime(playback));
  playback.record.carry = 0;
  Lifecycle::aim(playback, time);
}

Result<> Transport::seek(const Playback& playback, Time time) {
  if (!isValid(time))
    return Error(ErrorCode::kInvalidArgument, "the time to seek to is not finite, or is past 100 years");
  const bool goesBelowZero = playback.record.cycles == kForever && playback.record.belowZero;
  const Flicks to = std::clamp(time.flicks(), goesBelowZero ? -kMaxTime : 0, playback.length());
  if (playback.record.phase == Phase::kFinished) {
    if (to == playback.position()) return {};
    if (Result<> revived = revive(playback); !revived) return revived;
  }
  wake(playback);
  leap(playback, to, false);
  lifecycle_.reschedule(playback);
  return {};
}

Result<> Transport::seekLabel(const Playback& playback, std::string_view label) {
  const auto& labels = playback.code().labels;
  const auto found =
      std::find_if(labels.begin(), labels.end(), [&](const format::Label& it) { return it.name == label; });
  if (found == labels.end()) {
    return Error(ErrorCode::kNotFound, inQuotes(playback.code().name) + " has no label called " + inQuotes(label));
  }
  const format::Repeat repeat = playback.repeat();
  const Mark mark = playback.markAt(stage_.now, stage_.clocks);
  const CycleTime at = split(repeat, mark.time, mark.cut.endingSide);
  return seek(playback,
              Time::fromFlicks(at.cycle * repeat.length + (at.mirrored ? repeat.length - found->time : found->time)));
}

bool Transport::finish(const Playback& playback) {
  if (!playback.record.isUnderWay()) return false;
  wake(playback);
  const Record& record = playback.record;
  if (!playback.timeline().events.empty() && record.fired != kAllFired) {
    skips_.emplace(playback.slot, Skip{record.target, playback.end(), record.fired, record.backwards});
  }
  leap(playback, playback.end(), true);
  if (Fade* fade = mixer_.fades().ownedBy(playback)) {
    fade->begin = playback.motion().anchor - fade->length;
    lifecycle_.completeFade(playback);
  }
  lifecycle_.complete(playback);
  lifecycle_.reschedule(playback);
  return true;
}

Result<> Transport::setSpeed(const Playback& playback, double speed) {
  if (!format::isFinite(speed)) return Error(ErrorCode::kInvalidArgument, "the speed is not finite");
  if (speed == playback.speed()) return {};
  Record& record = playback.record;
  const bool turns = speed != 0 && (speed < 0) != record.backwards;
  if (record.phase == Phase::kFinished && turns && playback.length() != 0) {
    if (Result<> revived = revive(playback); !revived) return revived;
  }
  if (record.phase != Phase::kRunning) {
    playback.setSpeed(speed);
    if (record.phase == Phase::kWaiting) playback.startFrom(record.synced ? playback.position() : playback.beginning());
    return {};
  }

  mixer_.settle(playback);
  if (turns && playback.isInInstant()) {
    // It turns away from the events that are left here.
    record.paused ? mixer_.enter(playback) : mixer_.admit(playback);
    lifecycle_.moveTo(playback, {.to = {playback.position(), {}}, .isLeap = true});
  }
  const Flicks clockTime = stage_.clockTime(playback);
  const int remainder =
      record.paused || playback.position() == record.target ? 0 : playback.motion().remainder(clockTime);
  playback.setSpeed(speed);
  playback.anchor(clockTime);
  if (turns) Lifecycle::aim(playback, playback.position());
  if (speed != 0 && !record.paused && playback.position() != record.target) {
    int carry = record.carry;
    playback.columns.anchorLocal[playback.lane] += takeCarry(carry, remainder, record.backwards);
    record.setCarry(carry);
  }
  lifecycle_.reschedule(playback);
  return {};
}

Result<> Transport::setTimes(const Playback& playback, std::int64_t times) {
  Record& record = playback.record;
  if (const auto repeat = chooseRepeat(playback.code(), times, playback.repeat().pingPong); !repeat)
    return repeat.error();
  if (record.phase == Phase::kWaiting) {
    record.cycles = times;
    playback.startFrom(record.synced ? std::min(playback.position(), playback.length()) : playback.beginning());
    return {};
  }

  const format::Repeat old = playback.repeat();
  const Mark mark = playback.markAt(stage_.now, stage_.clocks);
  Flicks shift = 0;
  if (mark.time < 0 && times != kForever) {
    // A finite playback has no cycles before 0, so this one becomes the first.
    if (playback.timeline().carries) {
      return Error(ErrorCode::kNotAllowed, inQuotes(playback.code().name) +
                                               " has run back past 0 and accumulates, so it can only stay endless");
    }
    const Flicks period = old.length * (old.pingPong ? 2 : 1);
    shift = -floorDivide(mark.time, period) * period;
  }
  const std::int64_t cycles = std::max(times, split(old, mark.time + shift, mark.cut.endingSide).cycle + 1);
  if (cycles == old.cycles) return {};
  if (record.phase == Phase::kFinished) {
    if (record.backwards && cycles != kForever) {
      record.cycles = cycles;
      playback.anchor(stage_.clockTime(playback));
      return {};
    }
    if (Result<> revived = revive(playback); !revived) return revived;
  }

  mixer_.settle(playback);
  const bool wasInInstant = playback.isInInstant();
  const std::uint64_t firedHere = playback.events().count(mark.time, mark.time);
  record.cycles = cycles;
  playback.setMark({mark.time + shift, playback.mark().cut});
  const Flicks base = playback.motion().base;
  if (shift != 0 || (cycles != kForever && (base < 0 || base > playback.length())))
    playback.anchor(stage_.clockTime(playback));
  record.target = playback.position();
  if (!wasInInstant && !record.backwards && mark.time == format::totalLength(old)) {
    // What was its end is now the beginning of a cycle too, with jumps and events of its own.
    record.fired = static_cast<std::uint32_t>(firedHere);
    playback.setCut({kLastOrder - 1, true});
  } else if (!wasInInstant) {
    Lifecycle::aim(playback, playback.position());
  }
  lifecycle_.reschedule(playback);
  return {};
}

Result<> Transport::setArgument(const Playback& playback, std::string_view name, const Value& value) {
  const TimelineData& timeline = playback.timeline();
  const Result<std::size_t> parameter = findParameter(timeline, name);
  if (!parameter) return parameter.error();
  if (Result<> fits = checkArgument(timeline, *parameter, value, stage_.environment()); !fits) return fits;
  const Type type = timeline.parameters[*parameter].type;
  const std::uint32_t place = timeline.places[*parameter];
  if (type == Type::kEntity && !playback.link.fieldsByEntity[place].empty()) {
    return Error(ErrorCode::kNotAllowed,
                 "the entity " + inQuotes(name) + " cannot change: " + inQuotes(timeline.code->name) + " acts on it");
  }
  const auto valueOf = [&](std::size_t i) { return i == *parameter ? value : argumentOf(stage_, playback, i); };
  if (Result<> finite = stage_.tryArguments(timeline, valueOf); !finite) return finite;

  mixer_.settle(playback);
  if (type == Type::kEntity) {
    stage_.playbacks.retarget(playback, place, value.entity());
  } else {
    const float oldEase = type == Type::kEase ? playback.registers()[place] : 0;
    storeArgument(stage_, playback, *parameter, value);
    stage_.eases.release(oldEase);
    stage_.evaluator(playback).setUp();
    playback.dropRows();
  }
  if (stage_.isTicking()) stage_.look(playback);
  return {};
}

Result<> Transport::setRate(Clock clock, double rate) {
  if (Result<> known = stage_.clocks.check(clock); !known) return known;
  if (clock.id == 0) return Error(ErrorCode::kNotAllowed, "the Vm's own clock has no rate: scale dt, or add a clock");
  if (!format::isFinite(rate) || rate < 0)
    return Error(ErrorCode::kInvalidArgument, "a clock's rate must be finite, and 0 or more");
  const auto id = static_cast<std::uint16_t>(clock.id);
  if (rate == stage_.clocks.rate(id)) return {};

  const auto forEachOnClock = [&](auto visit) {
    for (const auto& table : stage_.tables.all()) {
      for (const Page& page : table->hasClocks ? table->pages() : std::span<Page>()) {
        forEachLane(page.used, [&](std::size_t lane) {
          if (stage_.clocks.descendsFrom(page.columns->clock[lane], id)) visit(stage_.playbacks[page.cold->slot[lane]]);
        });
      }
    }
  };
  // The mixer works out the moments of past writes from the rates, so those are to be made first.
  if (stage_.isTicking()) forEachOnClock([&](const Playback& playback) { mixer_.settle(playback); });
  stage_.clocks.setRate(id, rate, stage_.now);
  forEachOnClock([&](const Playback& playback) { lifecycle_.reschedule(playback); });
  return {};
}

void Transport::remove(Entity entity) {
  chosen_.clear();
  stage_.playbacks.forEachNaming(entity, [&](Slot slot, std::uint32_t number) {
    const Playback playback = stage_.playbacks[slot];
    playback.setGone(number);
    if (playback.record.hasFade()) mixer_.fades().forget(mixer_.fades()[playback.record.fade], entity);
    if (number == 0) chosen_.push_back(slot);
  });
  forEachChosen([&](const Playback& playback) {
    cancel(playback);
    if (playback.record.phase != Phase::kFree) release(playback);
  });
}

}  // namespace tween::detail
