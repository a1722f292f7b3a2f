#include "runtime/shortcuts.hpp"

#include "format/floats.hpp"

namespace tween::detail {
namespace {

/// Whether there is an argument for each parameter, in their order, with all its numbers.
bool areInOrder(std::span<const ParameterInfo> parameters, std::span<const Argument> arguments) {
  if (arguments.size() != parameters.size()) return false;
  bool hasNames = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    hasNames |= !arguments[i].name.empty();
    if (hasNames && (arguments[i].name.empty() || arguments[i].name != parameters[i].name)) return false;
    const std::span<const float> numbers = arguments[i].value.numbers();
    if (numbers.size() != format::registersOf(parameters[i].type) || misfitOf(parameters[i].type, numbers) != nullptr)
      return false;
  }
  return true;
}

void fillRegisters(const Kernels& kernels, const Playback& playback, std::span<const Argument> arguments) {
  const Registers registers = playback.registers();
  const ParameterInfo* parameter = playback.timeline().parameters.data();
  std::size_t next = 0;
  for (const Argument& argument : arguments) {
    const std::span<const float> given = argument.value.numbers();
    if ((parameter++)->type == Type::kQuat) {
      for (const float number : kernels.normalize({given[0], given[1], given[2], given[3]})) registers[next++] = number;
    } else {
      for (const float number : given) registers[next++] = number;
    }
  }
  for (const std::size_t count = playback.link.registers; next < count; ++next) registers[next] = 0;
}

HWY_NOINLINE void normalizeReads(const Kernels& kernels, const Playback& playback) {
  const TimelineData& timeline = playback.timeline();
  for (const FirstTouch& touch : std::span(timeline.touches).first(playback.link.plain.firstTouches)) {
    const format::Track& track = playback.code().tracks[touch.track];
    Parts values{};
    for (std::size_t i = 0; i < track.fields.size(); ++i)
      values[i] = playback.registers()[timeline.layout.reads + track.fields[i]];
    storeRead(kernels, timeline, playback.registers(), track, values);
  }
}

}  // namespace

bool Shortcuts::areUsual(const PlayOptions& options, Flicks length) const {
  if (options.times || options.pingPong || options.prime || options.sync || options.fade != Time()) return false;
  if (options.length && (length == kNever || *options.length == Time() || !isSpan(*options.length))) return false;
  return format::isFinite(options.speed) && options.speed > 0 && isSpan(options.delay) &&
         stage_.clocks.has(options.clock);
}

HWY_NOINLINE void Shortcuts::clearChannel(Entity entity, std::uint32_t channel) {
  const Slot holder = lifecycle_.holderOf(entity, channel);
  if (holder == kNoSlot) return;
  mixer_.settle(stage_.playbacks[holder]);
  lifecycle_.evict(stage_.playbacks[holder]);
}

HWY_FLATTEN bool Shortcuts::play(const Timeline& timeline, Entity entity, std::span<const Argument> arguments,
                                 const PlayOptions& options, Handle& handle) {
  const TimelineData* const data = Access::data(timeline).get();
  if (data == nullptr || data->code == nullptr) return false;
  Link& link = stage_.links.of(timeline);
  const Component* const component = link.plain.component;
  const format::Repeat repeat = link.code->repeat;
  const Flicks length = format::totalLength(repeat);
  if (component == nullptr || link.checkedAt != stage_.host.version() || link.tables[0] == nullptr ||
      !areUsual(options, length) || !areInOrder(data->parameters, arguments) || component->address(entity) == nullptr) {
    return false;
  }
  const std::optional<std::uint32_t> chain = outbox_.tryExtendChain();
  if (!chain) return false;
  if (link.channel != 0) clearChannel(entity, link.channel);

  const Playback playback = stage_.playbacks.add(link, repeat.pingPong);
  Record& record = playback.record;
  record.cycles = repeat.cycles;
  record.chain = *chain;
  record.keep = options.keep;
  record.nudged = !options.length && needsNudge(options.speed);
  launcher_.name(record);
  playback.setRate(options.length ? rateToCover(length, options.length->flicks()) : rateFor(options.speed));
  const auto clock = static_cast<std::uint16_t>(options.clock.id);
  const Flicks anchor = stage_.clocks.timeAt(clock, stage_.now) + options.delay.flicks();
  playback.setClock(clock);
  playback.columns.anchorClock[playback.lane] = anchor;
  playback.startFrom(0);
  playback.entity() = entity;
  fillRegisters(stage_.kernels, playback, arguments);
  stage_.playbacks.chain(playback, entity);
  stage_.agenda.schedule(playback, std::max(stage_.clocks.momentOf(clock, anchor), stage_.now));
  handle = playback.handle();
  return true;
}

bool Shortcuts::isAnyInPlayOn(Entity entity) const {
  bool found = false;
  stage_.playbacks.forEachDrivingIf(
      entity, [](const Record& record) { return record.isInPlay(); }, [&](Slot, std::uint32_t) { found = true; });
  return found;
}

HWY_FLATTEN bool Shortcuts::start(const Playback& playback) {
  Record& record = playback.record;
  const PlainLink& plain = playback.link.plain;
  const Entity entity = playback.entity();
  if (playback.position() != 0 || record.target != 0 || record.reads != 0 || record.primed || record.hasFade() ||
      playback.mark().cut.isWhole() || lifecycle_.startOf(playback) > stage_.now ||
      !mixer_.claims().at(stage_.now).empty() || isAnyInPlayOn(entity)) {
    return false;
  }
  const std::byte* const address = plain.component->address(entity);
  if (address == nullptr) return false;

  const Registers registers = playback.registers();
  for (const PlainLink::Field& field : std::span(plain.fields.data(), plain.firstFields))
    registers[field.read] = loadField(address, *field.host);
  if (plain.readsRotations) normalizeReads(stage_.kernels, playback);
  record.phase = Phase::kRunning;
  record.reads = plain.firstTouches;
  record.target = std::min(playback.length(), plain.nextTouch);
  record.fired = 0;
  playback.setCut({});
  playback.page.unwritten |= laneBit(playback.lane);
  playback.page.active |= laneBit(playback.lane);
  ++playback.table.activeCount;
  const Flicks arrival = stage_.clocks.momentOf(playback.clock(), playback.motion().reaches(record.target, false));
  stage_.agenda.schedule(playback, std::clamp(arrival, stage_.now, kNever));
  return true;
}

HWY_FLATTEN bool Shortcuts::end(const Playback& playback) {
  Record& record = playback.record;
  const PlainLink& plain = playback.link.plain;
  const Flicks length = playback.code().repeat.length;
  if (!plain.hasLandings || record.cycles != 1 || record.target != length || record.keep || record.hasFade() ||
      record.reads != playback.timeline().touches.size() || !playback.mark().cut.isWhole() ||
      playback.motion().rate == 0) {
    return false;
  }
  const Entity entity = playback.entity();
  std::byte* const address = plain.component->address(entity);
  if (address == nullptr) return false;

  const Frame frame{.curves = {.constants = playback.timeline().module().constants.data()},
                    .registers = playback.registers()};
  const Flicks position = playback.position();
  bool hasWritten = false;
  for (const PlainLink::Field& field : plain.fields) {
    if (field.landsAt <= position) continue;
    storeField(address, *field.host, frame[field.landing]);
    hasWritten = true;
  }
  if (hasWritten && plain.component->listsChanges()) plain.component->noteChange(entity);
  playback.setMark({length, {}});
  record.phase = Phase::kFinished;
  playback.deactivate();

  const Slot slot = playback.slot;
  const End ended{playback.handle(), entity, Time::fromFlicks(stage_.now), State::kFinished};
  if (outbox_.callsOnEnd() && isAnyInPlayOn(entity)) mixer_.settleEntity(entity);
  // No call can revive or free a playback that has finished and is not kept.
  outbox_.send(ended, record.chain);
  stage_.playbacks.freeChained(slot, entity);
  return true;
}

}  // namespace tween::detail
