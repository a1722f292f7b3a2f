#include "runtime/launcher.hpp"

#include <algorithm>

#include "format/floats.hpp"
#include "playback/parameters.hpp"

namespace tween::detail {
namespace {

/// The time in `repeat` that is as far through its cycle as another playback is through its own.
Flicks timeInPhase(const Playback& other, const format::Repeat& repeat, bool backwards) {
  const format::Repeat from = other.repeat();
  if (from.length == 0 || from.length == kNever || repeat.length == kNever) return 0;
  const CycleTime at = split(from, other.position());
  const Flicks rest = other.position() - at.cycle * from.length;
  const double share = static_cast<double>(rest) / static_cast<double>(from.length);
  const auto halfFlicks = static_cast<Flicks>(2 * share * static_cast<double>(repeat.length));
  const Flicks within = from.length == repeat.length ? rest : std::min((halfFlicks + 1) / 2, repeat.length);
  if (backwards && repeat.cycles != kForever) return (repeat.cycles - 1) * repeat.length + within;
  return within + (at.mirrored && repeat.pingPong && repeat.cycles > 1 ? repeat.length : 0);
}

/// Gives a playback the speed at which all of it takes exactly this long.
void stretch(const Playback& playback, Flicks length) {
  if (playback.length() == 0) return;
  const double rate = rateToCover(playback.length(), length);
  playback.setRate(playback.record.backwards ? -rate : rate);
  playback.record.nudged = false;
  if (length == 0) playback.columns.anchorLocal[playback.lane] = playback.end();
}

}  // namespace

Result<> Launcher::checkOptions(const Link& link, const format::Repeat& repeat, const PlayOptions& options) const {
  if (!format::isFinite(options.speed)) return Error(ErrorCode::kInvalidArgument, "the speed is not finite");
  if (!isSpan(options.delay)) return badTime("the delay");
  if (!isSpan(options.fade)) return badTime("the fade");
  if (options.length && !isSpan(*options.length)) return badTime("the length ('for')");
  if (options.length && format::totalLength(repeat) == kNever) {
    return Error(ErrorCode::kNotAllowed,
                 inQuotes(link.code->name) + " is endless, so no speed gives it a length ('for')");
  }
  return stage_.clocks.check(options.clock);
}

bool Launcher::areAlive(const Link& link, const Arguments& arguments, std::span<const Entity> entities) {
  const TimelineData& timeline = *link.data;
  std::size_t parameter = 0;
  for (const TrackLink& probe : link.probes) {
    const auto isAlive = [&](Entity entity) { return probe.run.component->isAlive(entity, *probe.run.fields[0]); };
    if (probe.entity == 0) {
      if (!std::all_of(entities.begin(), entities.end(), isAlive)) return false;
      continue;
    }
    while (timeline.parameters[parameter].type != Type::kEntity || timeline.places[parameter] != probe.entity) {
      parameter = (parameter + 1) % timeline.parameters.size();
    }
    if (!isAlive(arguments[parameter]->entity())) return false;
  }
  return true;
}

Result<> Launcher::play(const Timeline& timeline, std::span<const Entity> entities, Time stagger,
                        std::span<const Argument> arguments, const PlayOptions& options, std::span<Handle> handles) {
  if (!timeline) return playable(timeline).error();
  Link& link = stage_.links.of(timeline);
  if (Result<> bound = stage_.links.check(link, stage_.environment()); !bound) return bound;
  const Arguments matched(*link.data, arguments);
  if (Result<> fits = matched.check(stage_.environment(), true); !fits) return fits;
  const auto valueOf = [&](std::size_t parameter) -> const Value& { return *matched[parameter]; };
  if (Result<> finite = stage_.tryArguments(*link.data, valueOf); !finite) return finite;
  const Result<format::Repeat> repeat = chooseRepeat(*link.code, options.times, options.pingPong);
  if (!repeat) return repeat.error();
  if (Result<> fits = checkOptions(link, *repeat, options); !fits) return fits;

  if (!handles.empty() && handles.size() != entities.size()) {
    return Error(ErrorCode::kInvalidArgument, "there must be one handle for each entity, or none");
  }
  if (!isSpan(stagger)) return badTime("the stagger");
  if (stagger.flicks() > 0 &&
      entities.size() > 1 + static_cast<std::uint64_t>((kMaxTime - options.delay.flicks()) / stagger.flicks())) {
    return badTime("the last entity's delay");
  }
  if (!areAlive(link, matched, entities)) return Error(ErrorCode::kDeadEntity);
  const Result<std::uint32_t> chain = outbox_.extendChain();
  if (!chain) return chain.error();

  stage_.makeRoomFor(*link.data);
  const Launch call{link, matched, options, *repeat, *chain};
  for (std::size_t i = 0; i < entities.size(); ++i) {
    const Handle handle = launch(call, entities[i], options.delay.flicks() + static_cast<Flicks>(i) * stagger.flicks());
    if (!handles.empty()) handles[i] = handle;
  }
  return {};
}

Handle Launcher::launch(const Launch& call, Entity entity, Flicks delay) {
  const PlayOptions& options = call.options;
  const Flicks fadeLength = options.fade.flicks();
  std::optional<Flicks> synced;
  Outgoing outgoing;
  if (const Slot slot = call.link.channel != 0 ? lifecycle_.holderOf(entity, call.link.channel) : kNoSlot;
      slot != kNoSlot) {
    if (fadeLength > 0) stage_.playbacks.fetchLane(slot, kFetchedRegisters);
    const Playback holder = stage_.playbacks[slot];
    if (fadeLength > 0 && isSamePlay(call, holder)) return holder.handle();
    mixer_.settle(holder);
    if (options.sync && holder.record.isUnderWay()) synced = timeInPhase(holder, call.repeat, options.speed < 0);
    if (fadeLength > 0) {
      outgoing = fadeOut(holder, delay, fadeLength);
    } else {
      lifecycle_.evict(holder);
    }
  }

  const Playback playback = stage_.playbacks.add(call.link, call.repeat.pingPong);
  Record& record = playback.record;
  name(record);
  record.cycles = call.repeat.cycles;
  record.chain = call.chain;
  record.keep = options.keep;
  record.wantsPrime = options.prime;
  record.synced = synced.has_value();
  playback.setClock(static_cast<std::uint16_t>(options.clock.id));
  playback.columns.anchorClock[playback.lane] = stage_.clockTime(playback) + delay;
  playback.setSpeed(options.speed);
  playback.setCut({0, false});
  playback.startFrom(synced.value_or(playback.beginning()));
  if (options.length) stretch(playback, options.length->flicks());
  playback.entity() = entity;
  takeArguments(playback, call.arguments);
  stage_.playbacks.enter(playback);

  if (fadeLength > 0) {
    Fade& fade = mixer_.fades().add(playback, outgoing.ghost, outgoing.frozen);
    fade.begin = playback.motion().anchor;
    fade.length = fadeLength;
    mixer_.admit(playback);
  }
  if (!playback.code().chases.empty()) {
    mixer_.mix(playback);
    if (stage_.isTicking()) stage_.look(playback);
  }
  stage_.agenda.schedule(playback, options.prime ? stage_.now : std::max(lifecycle_.startOf(playback), stage_.now));
  return playback.handle();
}

void Launcher::takeArguments(const Playback& playback, const Arguments& arguments) {
  const TimelineData& timeline = playback.timeline();
  // A snapshot stores them all, and its bytes are not to depend on who had the lane before.
  for (std::size_t i = timeline.layout.reads; i < playback.link.registers; ++i) playback.registers()[i] = 0;
  for (std::size_t i = 0; i < timeline.parameters.size(); ++i) storeArgument(stage_, playback, i, *arguments[i]);
  forEachChase(timeline, playback.registers(), [](const format::Chase&, const ChaseState& state) { state.clear(); });
  if (!timeline.code->derived.empty()) stage_.evaluator(playback).setUp();
}

bool Launcher::isSamePlay(const Launch& call, const Playback& holder) const {
  if (&holder.link != &call.link || !holder.record.isUnderWay()) return false;
  for (std::size_t i = 0; i < holder.timeline().parameters.size(); ++i) {
    if (!hasArgument(stage_, holder, i, *call.arguments[i])) return false;
  }
  return true;
}

Launcher::Outgoing Launcher::fadeOut(const Playback& holder, Flicks delay, Flicks length) {
  Record& record = holder.record;
  Fades& fades = mixer_.fades();
  if (lifecycle_.isDueToStart(holder)) lifecycle_.start(holder);
  if (record.phase != Phase::kRunning || (record.hasFade() && !holder.code().additive)) {
    const auto frozen = record.hasFade() ? fades.freeze(fades[record.fade]) : std::span<const FadeField>();
    lifecycle_.evict(holder);
    return {kNoSlot, frozen};
  }

  // It runs on as a ghost, which is off the agenda, and so must have read everything by now.
  mixer_.mix(holder);
  mixer_.admit(holder);
  if (!stage_.isTicking() && holder.isInInstant()) stage_.look(holder);
  mixer_.read(holder, static_cast<std::uint32_t>(holder.timeline().touches.size()));
  const float weight = fades.layerWeight(holder);
  if (record.hasFade()) fades.remove(record.fade);
  if (record.paused) {
    holder.resume(stage_.clockTime(holder));
    holder.setSpeed(0);
  }
  record.phase = Phase::kCancelled;
  record.owesCancel = 1;
  if (holder.code().additive) {
    Fade& fade = fades.add(holder, kNoSlot, {});
    fade.begin = stage_.clockTime(holder) + delay;
    fade.length = length;
    fade.leavingFrom = weight;
  }
  lifecycle_.reschedule(holder);
  return {holder.code().additive ? kNoSlot : holder.slot, {}};
}

}  // namespace tween::detail
