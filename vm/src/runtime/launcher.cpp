#include "runtime/launcher.hpp"

#include <algorithm>

#include "format/floats.hpp"
#include "playback/parameters.hpp"

namespace tween::detail {
namespace {

/// The time in `repeat` that is as far through its cycle as another playback is through its own.
HWY_NOINLINE Flicks timeInPhase(Playback other, const format::Repeat& repeat, bool backwards) {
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

/// One whose message goes without saying.
HWY_NOINLINE Error bare(ErrorCode code) { return Error(code); }

}  // namespace

HWY_NOINLINE void Launcher::makeRoomFor(const TimelineData& timeline) {
  core_.makeRoomFor(timeline);
  registers_.resize(core_.scratch.size());
  roles_.resize(std::max<std::size_t>(roles_.size(), timeline.entities));
}

Result<> Launcher::checkOptions(const Link& link, const format::Repeat& repeat, const PlayOptions& options) const {
  if (!format::isFinite(options.speed)) return Error(ErrorCode::kInvalidArgument, "the speed is not finite");
  if (!isSpan(options.delay)) return badTime("the delay");
  if (!isSpan(options.fade)) return badTime("the fade");
  if (options.length && !isSpan(*options.length)) return badTime("the length ('for')");
  if (options.length && format::totalLength(repeat) == kNever) {
    return Error(ErrorCode::kNotAllowed,
                 inQuotes(link.code->name) + " is endless, so no speed gives it a length ('for')");
  }
  if (options.queue && link.channel == 0)
    return Error(ErrorCode::kNotAllowed, inQuotes(link.code->name) + " has no channel, so it cannot be queued");
  if (options.queue && (options.sync || options.fade.flicks() > 0))
    return Error(ErrorCode::kInvalidArgument, "a play that is queued displaces nothing, so it cannot fade or sync");
  if (options.tag && core_.scopes.isClosed(options.tag))
    return Error(ErrorCode::kNotAllowed, "the tag is that of a Scope that has gone");
  if (options.speed < 0 && link.data->hasFollowers) return refuseFollower(link, "run backwards");
  return core_.clocks.check(options.clock);
}

bool Launcher::areAlive(const Link& link, const Arguments& arguments, std::span<const Entity> entities,
                        bool isPartial) {
  for (const Probe& probe : link.probes) {
    const auto isAlive = [&](Entity entity) { return probe.field->component->isAlive(entity, *probe.field); };
    if (probe.parameter != format::kNone && !isPartial && !isAlive(arguments[probe.parameter]->entity())) return false;
    for (const Entity entity : entities) {
      if (probe.parameter == format::kNone && !isAlive(entity)) return false;
    }
  }
  return true;
}

HWY_NOINLINE Result<> Launcher::checkFields(const Link& link, const Arguments& arguments,
                                            std::span<const Entity> entities) {
  const TimelineData& timeline = *link.data;
  for (const auto* tracks : {&link.tracks, &link.overlays}) {
    for (const LinkedTrack& track : *tracks) {
      Entity named = 0;
      for (std::size_t i = 0; i < timeline.parameters.size(); ++i) {
        if (timeline.parameters[i].type == Type::kEntity && timeline.places[i] == track.role)
          named = arguments[i]->entity();
      }
      for (const Entity entity : track.role == 0 ? entities : std::span(&named, 1)) {
        if (const HostField* field = track.run.component->findMissing(entity, track.run))
          return unbound(link, *field, " for the array of entity " + std::to_string(entity));
      }
    }
  }
  return {};
}

Result<> Launcher::prepare(Launch& call, Link& root, const PlayOptions& options, const Place& place) {
  float* const registers = registers_.data();
  if (root.code->hasPlace) fillPlace(*root.data, place, registers);
  call.link = &root;
  if (!root.data->key.empty()) {
    const Result<Link*> retimed = core_.links.retimed(root, call.arguments, registers);
    if (!retimed) return retimed.error();
    call.link = *retimed;
  }
  const Link& link = *call.link;
  if (Result<> fits = fillRest(core_.kernels, core_.environment, *link.data, registers); !fits) return fits;
  format::Repeat repeat = link.code->repeat;
  if (options.times || options.pingPong) {
    const Result<format::Repeat> chosen = chooseRepeat(*link.code, options.times, options.pingPong);
    if (!chosen) return chosen.error();
    repeat = *chosen;
  }
  if (Result<> fits = checkOptions(link, repeat, options); !fits) return fits;
  plan(call, repeat, options);
  return {};
}

Result<> Launcher::play(const Timeline& timeline, std::span<const Entity> entities, Time stagger,
                        std::span<const Argument> arguments, const PlayOptions& options, std::span<Handle> handles,
                        std::uint32_t index, std::uint32_t count) {
  if (const TimelineData* data = Access::data(timeline).get(); data == nullptr || data->code == nullptr)
    return playable(timeline).error();
  if (Result<> fits = options.weight ? checkWeight(*options.weight) : Result<>(); !fits) return fits;
  Link& link = options.weight ? core_.links.weighted(core_.links.of(timeline)) : core_.links.of(timeline);
  if (Result<> bound = core_.links.check(link); !bound) return bound;
  const Arguments matched(*link.data, arguments);
  if (link.data->workingFloats() > registers_.size()) makeRoomFor(*link.data);
  if (Result<> fits = matched.fill(core_.kernels, core_.environment, registers_.data()); !fits) return fits;

  // If the place matters, each is checked before any is played. The first comes last, and so is ready.
  const bool hasPlace = link.code->hasPlace;
  const Playbacks::State& state = core_.playbacks.state();
  const std::uint64_t seed = hasPlace ? options.seed.value_or(stir(stir(0, ~state.seed), state.serial)) : 0;
  const auto placeOf = [&](std::size_t i) { return Place{index + static_cast<std::uint32_t>(i), count, seed}; };
  Launch call{matched};
  for (std::size_t i = hasPlace && !entities.empty() ? entities.size() : 1; i-- > 0;) {
    if (Result<> fits = prepare(call, link, options, placeOf(i)); !fits) return fits;
  }
  if (!handles.empty() && handles.size() != entities.size()) {
    return Error(ErrorCode::kInvalidArgument, "there must be one handle for each entity, or none");
  }
  if (!isSpan(stagger)) return badTime("the stagger");
  if (stagger.flicks() > 0 &&
      entities.size() > 1 + static_cast<std::uint64_t>((kMaxTime - options.delay.flicks()) / stagger.flicks())) {
    return badTime("the last entity's delay");
  }
  if (Result<> bound = core_.host.hasGaps() ? checkFields(link, matched, entities) : Result<>(); !bound) return bound;
  if (!areAlive(link, matched, entities, options.partial)) return bare(ErrorCode::kDeadEntity);
  const std::optional<std::uint32_t> chain = outbox_.extendChain();
  if (!chain) return bare(ErrorCode::kLimit);

  core_.clocks.noteUse(options.clock);
  call.record.chain = *chain;
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (i > 0 && (hasPlace || call.link->inherits)) prepare(call, link, options, placeOf(i)).value();
    const Handle handle = launch(call, entities[i], options.delay.flicks() + static_cast<Flicks>(i) * stagger.flicks());
    if (!handles.empty()) handles[i] = handle;
  }
  return {};
}

void Launcher::plan(Launch& call, const format::Repeat& repeat, const PlayOptions& options) {
  const Flicks length = format::totalLength(repeat);
  const bool backwards = options.speed < 0;
  const bool isStretched = options.length && length != 0;
  const Flicks stretchedTo = options.length.value_or(Time()).flicks();
  const double rate = isStretched ? rateToCover(length, stretchedTo) : 0;
  call.timeMap = {0, backwards && length != kNever ? length : 0,
                  isStretched ? (backwards ? -rate : rate) : rateFor(options.speed)};
  call.fade = options.fade.flicks();
  call.clock = static_cast<std::uint16_t>(options.clock.id);
  call.tag = options.tag;
  call.isPartial = options.partial;
  call.syncs = options.sync;
  call.channelFade = call.fade == 0 && !options.cut ? call.link->code->channelFade : 0;
  call.restarts = options.restart || call.channelFade > 0;
  call.isInstant = isStretched && stretchedTo == 0;
  call.weight = static_cast<float>(options.weight.value_or(1));
  call.record.cycles = repeat.cycles;
  call.record.flags = 0;
  const auto flagIf = [](bool holds, Flags flags) { return holds ? flags : 0; };
  call.record.set(flagIf(repeat.pingPong, kPingPong) | flagIf(options.keep, kKeep) |
                  flagIf(options.prime, kWantsPrime) | flagIf(backwards, kBackwards | kBelowZero) |
                  flagIf(!isStretched && needsNudge(options.speed), kNudged) | flagIf(options.queue, kQueued) |
                  flagIf(options.takeOver || call.link->code->takesOver, kTakesOver));
}

Handle Launcher::launch(const Launch& call, Entity entity, Flicks delay) {
  Record record = call.record;
  record.stop = call.timeMap.base;
  Outgoing outgoing;
  Flicks fade = call.fade;
  const PlaybackId id = lifecycle_.holderOf(entity, call.link->channel);
  if (record.has(kQueued)) {
    record.set(kQueued, id != kNoPlayback && core_.playbacks.record(id).isUnderWay());
  } else if (id != kNoPlayback) {
    if (call.link->inherits && delay == 0) captureVelocities(call, entity);
    lifecycle_.clearQueue(entity, call.link->channel);
    const Playback holder = core_.playbacks[id];
    fade += call.channelFade;
    if (fade > 0 && !call.restarts && isSamePlay(*call.link, call.arguments, holder))
      return core_.playbacks.handleOf(id);
    if (call.syncs || fade > 0) settle(id);
    if (call.syncs && holder.record.isUnderWay()) {
      record.stop =
          timeInPhase(holder, {call.link->cycleLength, record.cycles, record.has(kPingPong)}, record.has(kBackwards));
      record.set(kSynced);
    }
    if (fade > 0) {
      outgoing = fadeOut(holder.id, delay, fade);
    } else {
      lifecycle_.evict(holder);
    }
  }

  record.serial = ++core_.playbacks.state().serial;
  record.generation = newGeneration();
  const Flicks anchor = (record.has(kQueued) ? 0 : core_.clocks.timeAt(call.clock, core_.now)) + delay;
  const Playback playback = core_.playbacks.add(*call.link, record);
  playback.columns.clock[playback.lane] = call.clock;
  playback.columns.anchorClock[playback.lane] = anchor;
  playback.columns.anchorLocal[playback.lane] = call.isInstant ? playback.end() : record.stop;
  playback.columns.position[playback.lane] = record.stop;
  playback.setRate(call.timeMap.rate);
  playback.entity() = entity;
  takeArguments(playback, call.arguments);
  if (call.isPartial) leaveOutRoles(playback.id);
  core_.playbacks.index(playback);
  if (call.tag) core_.playbacks.tags().add(playback.id, call.tag);
  if (playback.hasOverlays()) core_.playbacks.weight(playback) = {call.weight, call.weight};

  if (fade > 0) fadeIn(playback.id, outgoing, fade);
  if (call.link->hasTrackers) beginTracking(playback.id);
  const Flicks start = record.has(kWantsPrime) ? core_.now
                       : record.has(kQueued)   ? kNever
                                               : core_.clocks.momentOf(call.clock, anchor);
  core_.agenda.schedule(playback, std::max(start, core_.now));
  return {std::uint64_t{playback.id} << 32 | record.generation};
}

HWY_NOINLINE void Launcher::captureVelocities(const Launch& call, Entity entity) {
  const TimelineData& timeline = *call.link->data;
  roles_.resize(std::max<std::size_t>(roles_.size(), timeline.entities));
  roles_[0] = entity;
  for (std::size_t i = 0; i < timeline.parameters.size(); ++i) {
    if (timeline.parameters[i].type == Type::kEntity) roles_[timeline.places[i]] = call.arguments[i]->entity();
  }
  mixer_.captureVelocities(*call.link, roles_, registers_.data());
}

HWY_NOINLINE void Launcher::leaveOutRoles(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  for (const Probe& probe : playback.link.probes) {
    const std::uint32_t role = probe.parameter != format::kNone ? playback.timeline().places[probe.parameter] : 0;
    if (role != 0 && !probe.field->component->isAlive(playback.entity(role), *probe.field)) playback.setGone(role);
  }
}

HWY_NOINLINE void Launcher::beginTracking(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  playback.updateLanes();
  if (core_.isTicking()) lifecycle_.look(playback.id);
}

HWY_NOINLINE void Launcher::settle(PlaybackId id) {
  const Playback playback = core_.playbacks[id];
  mixer_.settle(playback);
}

HWY_NOINLINE void Launcher::fadeIn(PlaybackId id, Outgoing outgoing, Flicks length) {
  const Playback playback = core_.playbacks[id];
  mixer_.beginFade({playback.id, outgoing.id, playback.timeMap().anchor, length}, outgoing.frozen, outgoing.overlays);
  if (outgoing.id != kNoPlayback) lifecycle_.reschedule(core_.playbacks[outgoing.id]);
}

void Launcher::takeArguments(const Playback& playback, const Arguments& arguments) {
  const TimelineData& timeline = playback.timeline();
  const Registers registers = playback.registers();
  registers.assign(registers_.data(), timeline.layout.count);
  for (std::size_t i = 0; (timeline.hasEaseParameters || timeline.entities > 1) && i < timeline.parameters.size();
       ++i) {
    if (timeline.parameters[i].type == Type::kEntity) playback.entity(timeline.places[i]) = arguments[i]->entity();
    if (timeline.parameters[i].type == Type::kEase)
      registers[timeline.places[i]] = core_.eases.add(arguments[i]->ease());
  }
}

HWY_NOINLINE bool Launcher::isSamePlay(const Link& link, Arguments arguments, Playback holder) const {
  if (&holder.link.root() != &link.root() || !holder.record.isUnderWay()) return false;
  for (std::size_t i = 0; i < holder.timeline().parameters.size(); ++i) {
    if (!hasArgument(core_, holder, i, *arguments[i])) return false;
  }
  return true;
}

HWY_NOINLINE Launcher::Outgoing Launcher::fadeOut(PlaybackId id, Flicks delay, Flicks length) {
  const Playback holder = core_.playbacks[id];
  Record& record = holder.record;
  Fades& fades = mixer_.fades();
  if (lifecycle_.isDueToStart(holder)) lifecycle_.start(holder);
  if (record.phase() != Phase::kRunning || holder.isBlended()) {
    const auto overlays = record.has(kInFade) ? mixer_.freezeOverlays(holder) : std::span<const FrozenOverlay>();
    const auto frozen = record.has(kInFade) ? fades.freeze(fades.of(holder), true) : std::span<const FadeField>();
    lifecycle_.evict(holder);
    return {kNoPlayback, frozen, overlays};
  }

  // It runs on with no more stops, so it must have read everything by now.
  if (core_.isTicking() ? record.has(kPaused) : holder.isAtStop()) lifecycle_.look(holder.id);
  mixer_.read(holder, static_cast<std::uint32_t>(holder.timeline().touches.size()));
  const float weight = fades.offsetWeight(holder);
  if (record.has(kInFade)) mixer_.endFade(holder.id);
  if (record.has(kPaused)) {
    holder.resume(core_.clockTime(holder));
    holder.setSpeed(0);
    if (holder.link.isAdditive) mixer_.refresh(holder.id);
  }
  record.moveTo(Phase::kCancelled);
  record.set(kOwesCancel);
  if (!holder.link.isAdditive) return {holder.id, {}};
  mixer_.beginFade({holder.id, kNoPlayback, core_.clockTime(holder) + delay, length, weight}, {});
  mixer_.invalidate(holder);
  lifecycle_.reschedule(holder);
  return {};
}

}  // namespace tween::detail
