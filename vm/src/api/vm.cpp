#include "tween/vm.hpp"

#include <algorithm>

#include "runtime/reload.hpp"
#include "runtime/runtime.hpp"
#include "runtime/snapshot.hpp"

namespace tween {
namespace {

using detail::Flicks;
using detail::kNever;
using detail::Phase;
using detail::Playback;
using detail::Runtime;
using detail::Slot;

Result<> bindStorage(Runtime& runtime, std::string_view name, detail::Storage storage, std::span<const Field> fields,
                     const BindOptions& options) {
  detail::Component& component = runtime.stage.host.component(name);
  if (Result<> fits = component.check(storage, fields); !fits) return fits;
  if (Result<> suffices = runtime.stage.links.checkNewBinding(component, fields); !suffices) return suffices;
  runtime.stage.host.bind(component, std::move(storage), fields, options);
  return {};
}

Error emptyFunction(std::string_view name) {
  return Error(ErrorCode::kInvalidArgument, "the extern " + detail::inQuotes(name) + " is given an empty function");
}

/// Does something to a playback that is under way or kept. Any other is as good as gone.
template <class Act>
Result<> control(Runtime& runtime, Handle handle, Act act) {
  const Slot slot = runtime.stage.playbacks.find(handle);
  if (slot == detail::kNoSlot) return Error(ErrorCode::kStaleHandle);
  const Playback playback = runtime.stage.playbacks[slot];
  if (!playback.record.isUnderWay() && !playback.record.isKept()) return Error(ErrorCode::kStaleHandle);
  if constexpr (std::is_same_v<decltype(act(playback)), Result<>>) {
    return act(playback);
  } else {
    act(playback);
    return {};
  }
}

bool hasEnd(const Playback& playback) { return playback.end() != kNever && playback.end() != -kNever; }

Time timeOrForever(Flicks time) { return time > detail::kMaxTime ? Time::forever() : Time::fromFlicks(time); }

State stateOf(const Runtime& runtime, const Playback& playback) {
  const detail::Record& record = playback.record;
  if (!record.isUnderWay()) return record.phase == Phase::kFinished ? State::kFinished : State::kCancelled;
  if (record.paused) return State::kPaused;
  return record.phase == Phase::kRunning || runtime.lifecycle.isDueToStart(playback) ? State::kPlaying
                                                                                     : State::kWaiting;
}

}  // namespace

Vm::Vm(const VmOptions& options) : runtime_(std::make_unique<Runtime>(options)) {}
Vm::Vm(Vm&& other) noexcept = default;
Vm& Vm::operator=(Vm&& other) noexcept = default;
Vm::~Vm() = default;

Result<> Vm::bind(std::string_view component, StridedArray array, std::span<const Field> fields,
                  const BindOptions& options) {
  return bindStorage(*runtime_, component, array, fields, options);
}

Result<> Vm::bind(std::string_view component, AddressCallback addresses, std::span<const Field> fields,
                  const BindOptions& options) {
  return bindStorage(*runtime_, component, std::move(addresses), fields, options);
}

Result<> Vm::bind(std::string_view component, Accessors accessors, std::span<const std::string_view> fields,
                  const BindOptions& options) {
  std::vector<Field> numbered;
  numbered.reserve(fields.size());
  for (const std::string_view name : fields) numbered.push_back({name, numbered.size()});
  return bindStorage(*runtime_, component, std::move(accessors), numbered, options);
}

Result<> Vm::rebind(std::string_view component, StridedArray array) {
  if (detail::Component* found = runtime_->stage.host.find(component)) return found->rebind(array);
  return Error(ErrorCode::kUnbound, "the component " + detail::inQuotes(component) + " is not bound");
}

Result<> Vm::registerEase(std::string_view name, EaseFunction function) {
  if (!function) return emptyFunction(name);
  runtime_->stage.host.supply(name).ease = std::move(function);
  return {};
}

Result<> Vm::registerInterpolator(std::string_view name, Interpolator interpolator) {
  if (!interpolator) return emptyFunction(name);
  runtime_->stage.host.supply(name).interpolator = std::move(interpolator);
  return {};
}

std::span<const Entity> Vm::changes(std::string_view component) const {
  const detail::Component* found = runtime_->stage.host.find(component);
  return found != nullptr ? found->changes() : std::span<const Entity>();
}

Result<Handle> Vm::play(const Timeline& timeline, Entity entity, const PlayOptions& options) {
  return play(timeline, entity, std::span<const Argument>(), options);
}

Result<Handle> Vm::play(const Timeline& timeline, Entity entity, std::span<const Argument> arguments,
                        const PlayOptions& options) {
  Handle handle;
  if (runtime_->shortcuts.play(timeline, entity, arguments, options, handle)) return handle;
  const Result<> played = runtime_->launcher.play(timeline, {&entity, 1}, {}, arguments, options, {&handle, 1});
  if (!played) return played.error();
  return handle;
}

Result<> Vm::playMany(const Timeline& timeline, std::span<const Entity> entities, Time stagger,
                      std::span<const Argument> arguments, const PlayOptions& options, std::span<Handle> handles) {
  return runtime_->launcher.play(timeline, entities, stagger, arguments, options, handles);
}

Result<> Vm::reserve(const Timeline& timeline, std::size_t count, const ReserveOptions& options) {
  return runtime_->reserve(timeline, count, options);
}

Result<TickReport> Vm::tick(Time dt) { return runtime_->tick(dt); }
Time Vm::now() const { return Time::fromFlicks(runtime_->stage.now); }

Result<> Vm::pause(Handle handle) {
  return control(*runtime_, handle, [&](const Playback& it) { runtime_->transport.pause(it); });
}

Result<> Vm::resume(Handle handle) {
  return control(*runtime_, handle, [&](const Playback& it) { runtime_->transport.resume(it); });
}

Result<> Vm::cancel(Handle handle) {
  return control(*runtime_, handle, [&](const Playback& it) {
    if (!runtime_->transport.cancel(it)) runtime_->transport.release(it);
  });
}

Result<> Vm::finish(Handle handle) {
  return control(*runtime_, handle, [&](const Playback& it) -> Result<> {
    if (!hasEnd(it))
      return Error(ErrorCode::kNotAllowed, detail::inQuotes(it.code().name) + " is endless, so it cannot be finished");
    runtime_->transport.finish(it);
    return {};
  });
}

Result<> Vm::release(Handle handle) {
  return control(*runtime_, handle, [&](const Playback& it) { runtime_->transport.release(it); });
}

Result<> Vm::setSpeed(Handle handle, double speed) {
  return control(*runtime_, handle, [&](const Playback& it) { return runtime_->transport.setSpeed(it, speed); });
}

Result<> Vm::seek(Handle handle, Time time) {
  return control(*runtime_, handle, [&](const Playback& it) { return runtime_->transport.seek(it, time); });
}

Result<> Vm::seekLabel(Handle handle, std::string_view label) {
  return control(*runtime_, handle, [&](const Playback& it) { return runtime_->transport.seekLabel(it, label); });
}

Result<> Vm::setTimes(Handle handle, std::int64_t times) {
  return control(*runtime_, handle, [&](const Playback& it) { return runtime_->transport.setTimes(it, times); });
}

Result<> Vm::setArgument(Handle handle, std::string_view parameter, const Value& value) {
  return control(*runtime_, handle,
                 [&](const Playback& it) { return runtime_->transport.setArgument(it, parameter, value); });
}

std::size_t Vm::pauseAll(Entity entity) {
  return runtime_->transport.forAll(entity, [&](const Playback& it) { return runtime_->transport.pause(it); });
}

std::size_t Vm::resumeAll(Entity entity) {
  return runtime_->transport.forAll(entity, [&](const Playback& it) { return runtime_->transport.resume(it); });
}

std::size_t Vm::cancelAll(Entity entity) {
  return runtime_->transport.forAll(entity, [&](const Playback& it) { return runtime_->transport.cancel(it); });
}

std::size_t Vm::finishAll(Entity entity) {
  return runtime_->transport.forAll(entity,
                                    [&](const Playback& it) { return hasEnd(it) && runtime_->transport.finish(it); });
}

void Vm::remove(Entity entity) { runtime_->transport.remove(entity); }
void Vm::settle(Entity entity) { runtime_->mixer.settleEntity(entity); }

Result<PlaybackInfo> Vm::info(Handle handle) const {
  const detail::Stage& stage = runtime_->stage;
  const Slot slot = stage.playbacks.find(handle);
  if (slot == detail::kNoSlot) return Error(ErrorCode::kStaleHandle);
  const Playback playback = stage.playbacks[slot];
  const detail::Mark mark = playback.markAt(stage.now, stage.clocks);
  const detail::Progress progress =
      detail::progressOf(playback.code(), playback.repeat(), mark.time, mark.cut.endingSide);
  const State state = stateOf(*runtime_, playback);
  const bool isHeadingForEnd =
      (state == State::kWaiting || state == State::kPlaying) && (playback.speed() != 0 || playback.length() == 0);
  return PlaybackInfo{
      .state = state,
      .entity = playback.entity(),
      .timeline = playback.code().name,
      .elapsed = Time::fromFlicks(mark.time),
      .length = timeOrForever(playback.length()),
      .progress = playback.length() == 0 && state != State::kFinished ? 0 : progress.fraction,
      .speed = playback.speed(),
      .direction = playback.record.backwards != progress.at.mirrored ? -1 : 1,
      .cycle = progress.at.cycle,
      .step = progress.step,
      .endsAt = timeOrForever(isHeadingForEnd ? std::max(playback.momentOf(playback.end(), stage.clocks), stage.now)
                                              : kNever)};
}

bool Vm::isAnimating(Entity entity) const {
  const detail::Playbacks& playbacks = runtime_->stage.playbacks;
  bool found = false;
  const auto test = [&](Slot slot, std::uint32_t number) {
    found = found || (playbacks.record(slot).isUnderWay() && !playbacks[slot].isGone(number));
  };
  playbacks.forEachPlayedOn(entity, test);
  playbacks.forEachDriving(entity, test);
  return found;
}

std::size_t Vm::playbackCount() const { return runtime_->stage.playbacks.count(); }

bool Vm::isIdle() const {
  const detail::Playbacks& playbacks = runtime_->stage.playbacks;
  for (Slot slot = 0; slot < playbacks.slots(); ++slot) {
    const detail::Record& record = playbacks.record(slot);
    if (record.phase == Phase::kFree) continue;
    if (record.owes() || (record.isUnderWay() && record.wantsPrime)) return false;
    if (!record.paused && (record.isUnderWay() || record.hasFade())) return false;
  }
  return true;
}

Result<Clock> Vm::addClock(Clock parent) { return runtime_->stage.clocks.add(parent, runtime_->stage.now); }
Result<> Vm::setRate(Clock clock, double rate) { return runtime_->transport.setRate(clock, rate); }

Result<double> Vm::rate(Clock clock) const {
  if (const Result<> known = runtime_->stage.clocks.check(clock); !known) return known.error();
  return runtime_->stage.clocks.rate(static_cast<std::uint16_t>(clock.id));
}

void Vm::onEvent(std::function<void(const Event&)> callback) { runtime_->outbox.onEvent(std::move(callback)); }
void Vm::onEnd(std::function<void(const End&)> callback) { runtime_->outbox.onEnd(std::move(callback)); }
std::span<const Event> Vm::events() const { return runtime_->outbox.events(); }
std::span<const End> Vm::ends() const { return runtime_->outbox.ends(); }

void Vm::setParallelFor(ParallelFor parallelFor) { runtime_->sweep.setParallelFor(std::move(parallelFor)); }

Result<std::vector<std::uint8_t>> Vm::save() const {
  if (const Result<> rest = runtime_->requireRest("save"); !rest) return rest.error();
  return detail::save(*runtime_);
}

Result<> Vm::restore(std::span<const std::uint8_t> snapshot, std::span<const Program> programs) {
  if (Result<> rest = runtime_->requireRest("restore"); !rest) return rest;
  return detail::restore(*runtime_, snapshot, programs);
}

Result<ReloadReport> Vm::reload(const Program& old, const Program& replacement) {
  if (const Result<> rest = runtime_->requireRest("reload"); !rest) return rest.error();
  return detail::reload(*runtime_, old, replacement);
}

}  // namespace tween
