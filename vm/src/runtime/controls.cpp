#include "runtime/controls.hpp"

#include <algorithm>

#include "format/floats.hpp"
#include "format/names.hpp"
#include "playback/parameters.hpp"
#include "timeline/arguments.hpp"

namespace tween::detail {

bool Controls::pause(const Playback& playback) {
  if (!playback.record.isUnderWay() || playback.has(kPaused)) return false;
  mixer_.settle(playback);
  playback.pause(core_.clockTime(playback));
  if (Fade* fade = mixer_.fades().ownedBy(playback)) {
    fade->begin -= core_.clockTime(playback);
    fade->isPaused = true;
    if (fade->outgoing != kNoPlayback) {
      const Playback outgoing = core_.playbacks[fade->outgoing];
      outgoing.pause(core_.clockTime(outgoing));
      lifecycle_.reschedule(outgoing);
    }
    mixer_.invalidate(playback);
  }
  lifecycle_.reschedule(playback);
  return true;
}

void Controls::rejoin(const Playback& playback) {
  // What the others have written up to now comes first, whether a tick has ended since or not.
  mixer_.place(playback);
  mixer_.settle(playback);
  mixer_.join(playback);
}

bool Controls::resume(const Playback& playback) {
  if (!playback.has(kPaused) || !playback.record.isUnderWay()) return false;
  if (playback.record.phase() == Phase::kRunning || playback.has(kJoined) || playback.has(kInFade)) rejoin(playback);
  if (core_.isTicking()) lifecycle_.look(playback.id);
  playback.resume(core_.clockTime(playback));
  if (playback.isAdditive()) mixer_.refresh(playback.id);
  if (Fade* fade = mixer_.fades().ownedBy(playback)) {
    fade->begin += core_.clockTime(playback);
    fade->isPaused = false;
    if (fade->outgoing != kNoPlayback) {
      const Playback outgoing = core_.playbacks[fade->outgoing];
      outgoing.resume(core_.clockTime(outgoing));
      if (core_.isTicking()) lifecycle_.look(outgoing.id);
      lifecycle_.reschedule(outgoing);
    }
    mixer_.invalidate(playback);
  }
  lifecycle_.reschedule(playback);
  return true;
}

bool Controls::cancel(const Playback& playback) {
  if (playback.record.isUnderWay()) {
    lifecycle_.cancel(playback);
    return true;
  }
  if (mixer_.fades().ownedBy(playback) != nullptr) lifecycle_.dropFade(playback.id);
  return false;
}

void Controls::release(const Playback& playback) {
  playback.record.isKept() ? lifecycle_.release(playback) : playback.record.clear(kKeep);
}

void Controls::displaceOthers(const Playback& playback, std::uint64_t queuedBefore) {
  lifecycle_.clearQueue(playback.entity(), playback.link.channel, queuedBefore);
  const PlaybackId holder = lifecycle_.holderOf(playback.entity(), playback.link.channel);
  if (holder != kNoPlayback && holder != playback.id) lifecycle_.evict(core_.playbacks[holder]);
}

Result<> Controls::revive(const Playback& playback) {
  const std::optional<std::uint32_t> chain = outbox_.extendChain();
  if (!chain) return Error(ErrorCode::kLimit);
  displaceOthers(playback, ~std::uint64_t{0});
  rejoin(playback);
  if (core_.isTicking() && !playback.isIn(kTracking)) lifecycle_.look(playback.id);
  core_.playbacks.bringToFront(playback, 0);
  Record& record = playback.record;
  record.moveTo(Phase::kRunning);
  record.chain = *chain;
  record.stop = playback.position();
  record.fired = kAllFired;
  playback.anchor(core_.clockTime(playback));
  mixer_.restack(playback);
  if (playback.isAdditive() && !playback.has(kLayered)) mixer_.unfold(playback);
  return {};
}

void Controls::wake(const Playback& playback) {
  // With all before it gone, its turn has come.
  if (playback.has(kQueued)) displaceOthers(playback, playback.record.serial);
  if (!core_.isTicking() || playback.has(kPaused)) lifecycle_.look(playback.id);
  if (playback.record.phase() == Phase::kWaiting) {
    playback.anchor(core_.clockTime(playback));
    if (Fade* fade = mixer_.fades().ownedBy(playback)) fade->begin = std::min(fade->begin, playback.timeMap().anchor);
    return lifecycle_.start(playback);
  }
  playback.has(kPaused) ? rejoin(playback) : mixer_.settle(playback);
}

void Controls::leap(const Playback& playback, Flicks time, bool isLast) {
  lifecycle_.moveTo(playback.id, {.to = {time, {}}, .isLeap = true, .isLast = isLast});
  playback.anchor(core_.clockTime(playback));
  playback.record.rounding = 0;
  Lifecycle::aim(playback, time);
}

Result<> Controls::seek(const Playback& playback, Time time) {
  if (!isValid(time))
    return Error(ErrorCode::kInvalidArgument, "the time to seek to is not finite, or is past 100 years");
  if (playback.timeline().hasFollowers) return refuseFollower(playback.link, "be sought");
  const bool goesBelowZero = playback.record.cycles == kForever && playback.has(kBelowZero);
  const Flicks to = std::clamp(time.flicks(), goesBelowZero ? -kMaxTime : 0, playback.length());
  if (playback.record.phase() == Phase::kFinished) {
    if (to == playback.position()) return {};
    if (Result<> revived = revive(playback); !revived) return revived;
  }
  wake(playback);
  leap(playback, to, false);
  lifecycle_.reschedule(playback);
  return {};
}

Result<> Controls::seekLabel(const Playback& playback, std::string_view label) {
  const auto& labels = playback.code().labels;
  const auto found =
      std::find_if(labels.begin(), labels.end(), [&](const format::Label& it) { return it.name == label; });
  if (found == labels.end()) {
    return Error(ErrorCode::kNotFound, inQuotes(playback.code().name) + " has no label called " + inQuotes(label) +
                                           format::suggestion(label, labels, &format::Label::name));
  }
  const format::Repeat repeat = playback.repeat();
  const Playhead playhead = playback.playheadAt(core_.now, core_.clocks);
  const CycleTime at = split(repeat, playhead.time, playhead.substep.endingSide);
  return seek(playback,
              Time::fromFlicks(at.cycle * repeat.length + (at.mirrored ? repeat.length - found->time : found->time)));
}

bool Controls::finish(const Playback& playback) {
  if (!playback.record.isUnderWay()) return false;
  wake(playback);
  const Record& record = playback.record;
  if (playback.link.hasEvents && record.fired != kAllFired) {
    skips_.emplace(playback.id, Skip{record.stop, playback.end(), record.fired, playback.has(kBackwards)});
  }
  leap(playback, playback.end(), true);
  if (Fade* fade = mixer_.fades().ownedBy(playback)) {
    fade->begin = playback.timeMap().anchor - fade->length;
    lifecycle_.completeFade(playback);
  }
  lifecycle_.complete(playback);
  lifecycle_.reschedule(playback);
  return true;
}

Result<> Controls::setSpeed(const Playback& playback, double speed) {
  if (!format::isFinite(speed)) return Error(ErrorCode::kInvalidArgument, "the speed is not finite");
  if (speed == playback.speed()) return {};
  Record& record = playback.record;
  const bool turns = speed != 0 && (speed < 0) != playback.has(kBackwards);
  if (turns || record.phase() != Phase::kRunning) return redirect(playback.id, speed, turns);
  core_.playbacks.specialise(playback, [&](const Playback& it) {
    mixer_.settle(it);
    changeSpeed(it, speed, false);
  });
  // The time at which it is due has moved, if it has a stop.
  if (record.stop != kNever && record.stop != -kNever) reschedule(playback.id);
  return {};
}

HWY_NOINLINE void Controls::reschedule(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  lifecycle_.reschedule(playback);
}

void Controls::changeSpeed(const Playback& playback, double speed, bool turns) {
  Record& record = playback.record;
  const Flicks clockTime = core_.clockTime(playback);
  const int remainder =
      playback.has(kPaused) || playback.position() == record.stop ? 0 : playback.timeMap().remainder(clockTime);
  playback.setSpeed(speed);
  playback.anchor(clockTime);
  if (turns) Lifecycle::aim(playback, playback.position());
  if (speed == 0 || playback.has(kPaused) || playback.position() == record.stop) return;
  int rounding = record.rounding;
  playback.columns.anchorLocal[playback.lane] += takeWholeFlick(rounding, remainder, playback.has(kBackwards));
  record.setRounding(rounding);
}

void Controls::moveStart(const Playback& playback) {
  playback.startFrom(playback.has(kSynced) ? std::min(playback.position(), playback.length()) : playback.beginning());
  if (playback.showsOverlays()) mixer_.restack(playback);
}

HWY_NOINLINE Result<> Controls::redirect(PlaybackId id, double speed, bool turns) {
  const Playback playback = core_.playbacks[id];
  Record& record = playback.record;
  if (turns && playback.timeline().hasFollowers) return refuseFollower(playback.link, "run backwards");
  if (record.phase() == Phase::kFinished && turns && playback.length() != 0) {
    if (Result<> revived = revive(playback); !revived) return revived;
  }
  if (record.phase() != Phase::kRunning) {
    playback.setSpeed(speed);
    if (record.phase() == Phase::kWaiting) moveStart(playback);
    return {};
  }
  mixer_.settle(playback);
  if (playback.isAtStop()) {
    // It turns away from the events that are left here.
    if (playback.has(kPaused)) mixer_.join(playback);
    lifecycle_.moveTo(playback.id, {.to = {playback.position(), {}}, .isLeap = true});
  }
  changeSpeed(playback, speed, true);
  lifecycle_.reschedule(playback);
  return {};
}

Result<> Controls::setTimes(const Playback& playback, std::int64_t times) {
  Record& record = playback.record;
  if (const auto repeat = chooseRepeat(playback.code(), times, playback.repeat().pingPong); !repeat)
    return repeat.error();
  if (record.phase() == Phase::kWaiting) {
    record.cycles = times;
    moveStart(playback);
    return {};
  }

  const format::Repeat old = playback.repeat();
  const Playhead playhead = playback.playheadAt(core_.now, core_.clocks);
  Flicks shift = 0;
  if (playhead.time < 0 && times != kForever) {
    // A finite playback has no cycles before 0, so this one becomes the first.
    if (playback.timeline().carries) {
      return Error(ErrorCode::kNotAllowed, inQuotes(playback.code().name) +
                                               " has run back past 0 and accumulates, so it can only stay endless");
    }
    const Flicks period = old.length * (old.pingPong ? 2 : 1);
    shift = -floorDivide(playhead.time, period) * period;
  }
  const std::int64_t cycles = std::max(times, split(old, playhead.time + shift, playhead.substep.endingSide).cycle + 1);
  if (cycles == old.cycles) return {};
  if (record.phase() == Phase::kFinished) {
    if (playback.has(kBackwards) && cycles != kForever) {
      record.cycles = cycles;
      playback.anchor(core_.clockTime(playback));
      return {};
    }
    if (Result<> revived = revive(playback); !revived) return revived;
  }

  mixer_.settle(playback);
  const bool wasAtStop = playback.isAtStop();
  const std::uint64_t firedHere = playback.events().count(playhead.time, playhead.time);
  record.cycles = cycles;
  playback.setPlayhead({playhead.time + shift, playback.playhead().substep});
  const Flicks base = playback.timeMap().base;
  if (shift != 0 || (cycles != kForever && (base < 0 || base > playback.length())))
    playback.anchor(core_.clockTime(playback));
  record.stop = playback.position();
  if (!wasAtStop && !playback.has(kBackwards) && playhead.time == format::totalLength(old)) {
    // What was its end is now the beginning of a cycle too, with jumps and events of its own.
    record.fired = static_cast<std::uint32_t>(firedHere);
    playback.setSubstep({kLastOrder - 1, true});
  } else if (!wasAtStop) {
    Lifecycle::aim(playback, playback.position());
  }
  lifecycle_.reschedule(playback);
  return {};
}

Result<> Controls::setArgument(const Playback& playback, std::string_view name, const Value& value) {
  const TimelineData& timeline = playback.timeline();
  const Result<std::size_t> parameter = findParameter(timeline, name);
  if (!parameter) return parameter.error();
  const Type type = timeline.parameters[*parameter].type;
  const std::uint32_t place = timeline.places[*parameter];
  if (Result<> fits = checkArgument(timeline, *parameter, value, core_.environment); !fits) return fits;
  if (type == Type::kEntity && playback.link.roles[place].acts()) {
    return Error(ErrorCode::kNotAllowed,
                 "the entity " + inQuotes(name) + " cannot change: " + inQuotes(timeline.code->name) + " acts on it");
  }
  const Registers registers = playback.registers();
  Parts numbers{};
  if (isNumeric(type)) copyNumbers(core_.kernels, type, value, numbers.data());
  const std::size_t count = isNumeric(type) ? format::registersOf(type) : 0;
  const auto isTimed = [&](std::uint32_t it) {
    return it >= place && it < place + count && registers[it] != numbers[it - place];
  };
  if (type == Type::kTime ? !hasArgument(core_, playback, *parameter, value)
                          : std::ranges::any_of(timeline.keyRegisters, isTimed)) {
    return Error(ErrorCode::kNotAllowed, "the argument " + inQuotes(name) + " cannot change: the times or springs of " +
                                             inQuotes(timeline.code->name) + " depend on it, so play it again");
  }
  // The values that are worked out from it are tried on a copy.
  if (float* const copy = core_.scratch.data(); timeline.layout.derived < timeline.layout.count) {
    for (std::size_t i = 0; i < timeline.layout.reads; ++i) copy[i] = registers[i];
    std::copy_n(numbers.begin(), count, copy + (count > 0 ? place : 0));
    const Evaluator trial(core_.kernels, core_.environment, timeline, {copy}, copy + timeline.layout.count);
    if (Result<> finite = trial.setUp(); !finite) return finite;
  }

  mixer_.settle(playback);
  if (type == Type::kEntity) core_.playbacks.retarget(playback, place, value.entity());
  if (type == Type::kEase) core_.eases.release(std::exchange(registers[place], core_.eases.add(value.ease())));
  for (std::size_t i = 0; i < count; ++i) registers[place + i] = numbers[i];
  static_cast<void>(core_.evaluator(playback).setUp());
  playback.dropRows();
  if (playback.has(kInFade)) mixer_.invalidate(playback);
  if (core_.isTicking()) lifecycle_.look(playback.id);
  if (playback.isAdditive()) mixer_.refresh(playback.id);
  if (playback.record.phase() == Phase::kRunning && type != Type::kEntity) showArguments(playback);
  if (!playback.isMoving()) mixer_.restack(playback);
  return {};
}

void Controls::showArguments(const Playback& playback) {
  const Playhead playhead = playback.playhead();
  const bool mayMirror = playback.has(kPingPong) || playback.code().blocks.size() > playback.link.tracks.size();
  bool writes = playback.has(kPaused);
  if (writes) {
    lifecycle_.look(playback.id);
    rejoin(playback);
  }
  for (std::size_t touch = 0; mayMirror && touch < playback.record.reads; ++touch) {
    const TrackTimes times = playback.times(playback.timeline().touches[touch].track);
    Cursor cursor;
    Cursor next;
    times.locate(playhead, cursor);
    if (cursor.moving || !cursor.mirrored || playback.isBlended()) continue;
    times.locate({playhead.time + 1, {}}, next);
    if (!next.moving || next.instruction != cursor.instruction) continue;
    mixer_.rewrite(playback, playback.link.touched(touch), core_.valueAt(playback, touch, cursor), false);
    writes = true;
  }
  if (writes) mixer_.settle(playback, {.to = playhead, .isLeap = true});
}

Result<> Controls::setWeight(const Playback& playback, double weight, Time over) {
  if (Result<> fits = checkWeight(weight); !fits) return fits;
  if (!isSpan(over)) return badTime("the time in which a weight moves");
  if (!playback.link.tracks.empty()) {
    return Error(ErrorCode::kNotAllowed, inQuotes(playback.code().name) +
                                             " has plain statements, so it has a weight only if it is played with one");
  }
  if (!playback.hasOverlays()) return {};
  const auto to = static_cast<float>(weight);
  core_.playbacks.weight(playback) =
      over.flicks() == 0
          ? Weight{to, to}
          : Weight{core_.weightOf(playback), to, core_.clocks.timeAt(playback.clock(), core_.now), over.flicks()};
  mixer_.restack(playback);
  return {};
}

Result<> Controls::setRate(Clock clock, double rate) {
  if (Result<> known = core_.clocks.check(clock); !known) return known;
  if (clock.id == 0) return Error(ErrorCode::kNotAllowed, "the Vm's own clock has no rate: scale dt, or add a clock");
  if (!format::isFinite(rate) || rate < 0)
    return Error(ErrorCode::kInvalidArgument, "a clock's rate must be finite, and 0 or more");
  const auto id = static_cast<std::uint16_t>(clock.id);
  if (rate == core_.clocks.rate(id)) return {};

  core_.clocks.noteUse(clock);
  const auto forEachOnClock = [&](auto visit) {
    core_.clocks.forEachFrom(id, [&](std::uint16_t it) { core_.playbacks.forEachOnClock(it, visit); });
  };
  // The mixer works out the moments of past writes from the rates, so those are to be made first.
  if (core_.isTicking()) forEachOnClock([&](const Playback& playback) { mixer_.settle(playback); });
  core_.clocks.setRate(id, rate, core_.now);
  forEachOnClock([&](const Playback& playback) { lifecycle_.reschedule(playback); });
  return {};
}

void Controls::choose(Entity entity) {
  chosen_.clear();
  core_.playbacks.forEachNaming(entity, [&](const Playback& playback, std::uint32_t role) {
    if (role == 0 && !playback.link.isBuiltIn) chosen_.push_back(playback.id);
    return true;
  });
  if (entity != kNoEntity) return;
  core_.playbacks.forEach([&](PlaybackId id) {
    if (core_.playbacks[id].link.isBuiltIn) chosen_.push_back(id);
  });
}

void Controls::choose(Tag tag) {
  chosen_.clear();
  core_.playbacks.tags().forEach(tag, [&](PlaybackId id) { chosen_.push_back(id); });
}

void Controls::choose(Every /*all*/) {
  chosen_.clear();
  core_.playbacks.forEach([&](PlaybackId id) { chosen_.push_back(id); });
}

void Controls::discard(const Playback& playback) {
  cancel(playback);
  if (!playback.record.isFree()) release(playback);
}

void Controls::remove(Entity entity) {
  mixer_.forget(entity);
  choose(entity);
  forEachChosen([&](const Playback& playback) {
    if (playback.link.isBuiltIn) mixer_.forget(playback.entity());
    discard(playback);
  });
}

}  // namespace tween::detail
