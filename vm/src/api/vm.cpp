#include "tween/vm.hpp"

#include <algorithm>
#include <cmath>

#include "persist/checkpoint.hpp"
#include "persist/reload.hpp"
#include "persist/snapshot.hpp"
#include "runtime/reserve.hpp"
#include "runtime/runtime.hpp"

namespace tween {
namespace {

using detail::Flicks;
using detail::kNever;
using detail::Phase;
using detail::Playback;
using detail::PlaybackId;
using detail::Runtime;

Result<> bindStorage(Runtime& runtime, std::string_view name, detail::Storage storage, std::span<const Field> fields,
                     const BindOptions& options) {
  detail::Component& component = runtime.core.host.component(name);
  if (Result<> fits = component.check(storage, fields, options.first); !fits) return fits;
  if (Result<> suffices = runtime.core.links.checkNewBinding(component, storage, fields, options.first); !suffices)
    return suffices;
  runtime.core.host.bind(component, std::move(storage), fields, options);
  return {};
}

Error emptyFunction(std::string_view name) {
  return Error(ErrorCode::kInvalidArgument, "the extern " + detail::inQuotes(name) + " is given an empty function");
}

/// Does something to a playback that is under way or kept. Any other is as good as gone.
template <class Act>
Result<> control(Runtime& runtime, Handle handle, Act act) {
  const PlaybackId id = runtime.core.playbacks.find(handle);
  if (id == detail::kNoPlayback) return Error(ErrorCode::kStaleHandle);
  const Playback playback = runtime.core.playbacks[id];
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

/// To the nearest flick, within the Vm's limit.
Time scaled(Time time, double factor) {
  constexpr auto kLimit = static_cast<double>(detail::kMaxTime);
  return Time::fromFlicks(std::llround(std::clamp(static_cast<double>(time.flicks()) * factor, -kLimit, kLimit)));
}

HWY_NOINLINE Result<> setStretchedSpeed(Runtime& runtime, PlaybackId id, detail::Variables::Variable& variable,
                                        double speed) {
  if (speed == variable.speed) return {};
  Result<> set = runtime.controls.setSpeed(runtime.core.playbacks[id], speed / variable.stretch);
  if (set) variable.speed = speed;
  return set;
}

/// For a call that may leave callbacks to be destroyed.
struct Retiring {
  Runtime& runtime;
  ~Retiring() { runtime.destroyRetiredHooks(); }
};

template <class Which>
std::size_t pauseEach(Runtime& runtime, Which which) {
  return runtime.controls.forAll(which, [&](const Playback& it) { return runtime.controls.pause(it); });
}

template <class Which>
std::size_t resumeEach(Runtime& runtime, Which which) {
  return runtime.controls.forAll(which, [&](const Playback& it) { return runtime.controls.resume(it); });
}

template <class Which>
std::size_t cancelEach(Runtime& runtime, Which which) {
  return runtime.controls.forAll(which, [&](const Playback& it) { return runtime.controls.cancel(it); });
}

template <class Which>
std::size_t finishEach(Runtime& runtime, Which which) {
  return runtime.controls.forAll(which, [&](const Playback& it) { return hasEnd(it) && runtime.controls.finish(it); });
}

State stateOf(const Runtime& runtime, const Playback& playback) {
  const detail::Record& record = playback.record;
  if (!record.isUnderWay()) return record.phase() == Phase::kFinished ? State::kFinished : State::kCancelled;
  if (record.has(detail::kPaused)) return State::kPaused;
  return record.phase() == Phase::kRunning || runtime.lifecycle.isDueToStart(playback) ? State::kPlaying
                                                                                       : State::kWaiting;
}

}  // namespace

Checkpoint::Checkpoint() noexcept = default;
Checkpoint::Checkpoint(Checkpoint&& other) noexcept = default;
Checkpoint& Checkpoint::operator=(Checkpoint&& other) noexcept = default;
Checkpoint::~Checkpoint() = default;

Vm::Vm(const VmOptions& options) : runtime_(std::make_unique<Runtime>(options)) {}
Vm::Vm(Vm&& other) noexcept = default;

Vm& Vm::operator=(Vm&& other) noexcept {
  if (runtime_ != nullptr && this != &other) runtime_->close();
  runtime_ = std::move(other.runtime_);
  return *this;
}

Vm::~Vm() {
  if (runtime_ != nullptr) runtime_->close();
}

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

Result<> Vm::rebind(std::string_view component, StridedArray array) { return rebind(component, array, 0); }

Result<> Vm::rebind(std::string_view component, StridedArray array, Entity first) {
  if (detail::Component* found = runtime_->core.host.find(component)) return found->rebind(array, first);
  return Error(ErrorCode::kUnbound, "the component " + detail::inQuotes(component) + " is not bound");
}

Result<> Vm::registerEase(std::string_view name, EaseFunction function) {
  if (!function) return emptyFunction(name);
  runtime_->core.supply(name).ease = std::move(function);
  return {};
}

Result<> Vm::registerInterpolator(std::string_view name, Interpolator interpolator) {
  if (!interpolator) return emptyFunction(name);
  runtime_->core.supply(name).interpolator = std::move(interpolator);
  return {};
}

std::span<const Entity> Vm::changes(std::string_view component) const {
  const detail::Component* found = runtime_->core.host.find(component);
  return found != nullptr ? found->changes() : std::span<const Entity>();
}

Result<Handle> Vm::play(const Timeline& timeline, Entity entity, const PlayOptions& options) {
  return play(timeline, entity, std::span<const Argument>(), options);
}

HWY_NOINLINE HWY_FLATTEN Result<Handle> Vm::play(const Timeline& timeline, Entity entity,
                                                 std::span<const Argument> arguments, const PlayOptions& options) {
  Handle handle;
  const Result<> played = runtime_->launcher.play(timeline, {&entity, 1}, {}, arguments, options, {&handle, 1},
                                                  options.index, options.count);
  if (!played) return played.error();
  return handle;
}

Result<> Vm::playMany(const Timeline& timeline, std::span<const Entity> entities, Time stagger,
                      std::span<const Argument> arguments, const PlayOptions& options, std::span<Handle> handles) {
  return runtime_->launcher.play(timeline, entities, stagger, arguments, options, handles, 0,
                                 static_cast<std::uint32_t>(std::max<std::size_t>(entities.size(), 1)));
}

Result<> Vm::reserve(const Timeline& timeline, std::size_t count, const ReserveOptions& options) {
  return detail::reserve(*runtime_, timeline, count, options);
}

Result<TickReport> Vm::tick(Time dt) {
  const Retiring retiring{*runtime_};
  return runtime_->tick(dt);
}

Time Vm::now() const { return Time::fromFlicks(runtime_->core.now); }

Result<> Vm::pause(Handle handle) {
  return control(*runtime_, handle, [&](const Playback& it) { runtime_->controls.pause(it); });
}

Result<> Vm::resume(Handle handle) {
  return control(*runtime_, handle, [&](const Playback& it) { runtime_->controls.resume(it); });
}

Result<> Vm::cancel(Handle handle) {
  const Retiring retiring{*runtime_};
  return control(*runtime_, handle, [&](const Playback& it) {
    if (!runtime_->controls.cancel(it)) runtime_->controls.release(it);
  });
}

Result<> Vm::finish(Handle handle) {
  return control(*runtime_, handle, [&](const Playback& it) -> Result<> {
    if (!hasEnd(it))
      return Error(ErrorCode::kNotAllowed, detail::inQuotes(it.code().name) + " is endless, so it cannot be finished");
    runtime_->controls.finish(it);
    return {};
  });
}

Result<> Vm::release(Handle handle) {
  const Retiring retiring{*runtime_};
  return control(*runtime_, handle, [&](const Playback& it) { runtime_->controls.release(it); });
}

HWY_FLATTEN Result<> Vm::setSpeed(Handle handle, double speed) {
  return control(*runtime_, handle, [&](const Playback& it) {
    if (detail::Variables::Variable* stretched = runtime_->variables.stretched(it))
      return setStretchedSpeed(*runtime_, it.id, *stretched, speed);
    return runtime_->controls.setSpeed(it, speed);
  });
}

Result<> Vm::seek(Handle handle, Time time) {
  return control(*runtime_, handle, [&](const Playback& it) {
    const auto* stretched = runtime_->variables.stretched(it);
    return runtime_->controls.seek(
        it, stretched != nullptr && detail::isValid(time) ? scaled(time, 1 / stretched->stretch) : time);
  });
}

Result<> Vm::seekLabel(Handle handle, std::string_view label) {
  return control(*runtime_, handle, [&](const Playback& it) { return runtime_->controls.seekLabel(it, label); });
}

Result<> Vm::setTimes(Handle handle, std::int64_t times) {
  return control(*runtime_, handle, [&](const Playback& it) { return runtime_->controls.setTimes(it, times); });
}

Result<> Vm::setArgument(Handle handle, std::string_view parameter, const Value& value) {
  return control(*runtime_, handle,
                 [&](const Playback& it) { return runtime_->controls.setArgument(it, parameter, value); });
}

Result<> Vm::setWeight(Handle handle, double weight, Time over) {
  return control(*runtime_, handle, [&](const Playback& it) { return runtime_->controls.setWeight(it, weight, over); });
}

std::size_t Vm::pauseAll(Entity entity) { return pauseEach(*runtime_, entity); }
std::size_t Vm::resumeAll(Entity entity) { return resumeEach(*runtime_, entity); }
std::size_t Vm::cancelAll(Entity entity) { return cancelEach(*runtime_, entity); }
std::size_t Vm::finishAll(Entity entity) { return finishEach(*runtime_, entity); }
std::size_t Vm::pauseAll(Tag tag) { return pauseEach(*runtime_, tag); }
std::size_t Vm::resumeAll(Tag tag) { return resumeEach(*runtime_, tag); }
std::size_t Vm::cancelAll(Tag tag) { return cancelEach(*runtime_, tag); }
std::size_t Vm::finishAll(Tag tag) { return finishEach(*runtime_, tag); }

void Vm::remove(Entity entity) {
  runtime_->controls.remove(entity);
  runtime_->destroyRetiredHooks();
}

void Vm::settle(Entity entity) { runtime_->mixer.settleEntity(entity); }

Result<PlaybackInfo> Vm::info(Handle handle) const {
  const detail::Core& core = runtime_->core;
  const PlaybackId id = core.playbacks.find(handle);
  if (id == detail::kNoPlayback) return Error(ErrorCode::kStaleHandle);
  const Playback playback = core.playbacks[id];
  const detail::Playhead playhead = playback.playheadAt(core.now, core.clocks);
  const detail::Progress progress =
      detail::progressOf(playback.code(), playback.repeat(), playhead.time, playhead.substep.endingSide);
  const State state = stateOf(*runtime_, playback);
  const bool isHeadingForEnd = (state == State::kWaiting || state == State::kPlaying) &&
                               !playback.has(detail::kQueued) && (playback.speed() != 0 || playback.length() == 0);
  PlaybackInfo info{.state = state,
                    .entity = playback.hostEntity(),
                    .timeline = playback.timeline().original().code->name,
                    .elapsed = Time::fromFlicks(playhead.time),
                    .length = timeOrForever(playback.length()),
                    .progress = playback.length() == 0 && state != State::kFinished ? 0 : progress.fraction,
                    .speed = playback.speed(),
                    .direction = playback.has(detail::kBackwards) != progress.at.mirrored ? -1 : 1,
                    .cycle = progress.at.cycle,
                    .step = progress.step,
                    .endsAt = timeOrForever(
                        isHeadingForEnd ? std::max(playback.momentOf(playback.end(), core.clocks), core.now) : kNever),
                    .weight = core.weightOf(playback),
                    .labels = playback.timeline().labels,
                    .tag = core.playbacks.tags().of(id)};
  if (const auto* stretched = runtime_->variables.stretched(playback)) {
    info.elapsed = scaled(info.elapsed, stretched->stretch);
    if (info.length != Time::forever()) info.length = scaled(info.length, stretched->stretch);
    info.speed = stretched->speed;
  }
  return info;
}

bool Vm::isAnimating(Entity entity) const {
  bool found = entity == kNoEntity && !handles(entity).empty();
  if (found) return true;
  runtime_->core.playbacks.forEachNaming(entity, [&](const Playback& it, std::uint32_t role) {
    found =
        it.record.isUnderWay() && !it.isGone(role) && !it.link.isBuiltIn && (role == 0 || it.link.roles[role].acts());
    return !found;
  });
  return found;
}

std::size_t Vm::playbackCount() const { return runtime_->core.playbacks.count(); }

bool Vm::isIdle() const {
  const detail::Core& core = runtime_->core;
  for (PlaybackId id = 0; id < core.playbacks.state().records.size(); ++id) {
    const detail::Record& record = core.playbacks.record(id);
    if (record.isFree()) continue;
    if (core.isWeightMoving(core.playbacks[id])) return false;
    if (record.owesEnd() || (record.isUnderWay() && record.has(detail::kWantsPrime))) return false;
    if (!record.has(detail::kPaused | detail::kQueued) && (record.isUnderWay() || record.has(detail::kInFade)))
      return false;
  }
  const auto isDue = [&](const auto& it) { return core.hooks.listensTo(it.tag) && !core.playbacks.isBusy(it.tag); };
  return core.isTicking() || (!runtime_->dispatcher.announced() && !core.hooks.awaitsTick() &&
                              std::ranges::none_of(core.hooks.watched(), isDue));
}

Result<Clock> Vm::addClock(Clock parent) {
  detail::Core& core = runtime_->core;
  Result<Clock> clock = core.clocks.add(parent, core.now);
  detail::Room room(false);
  if (clock) core.playbacks.reserveForClocks(room, core.clocks.count());
  return clock;
}

Result<> Vm::setRate(Clock clock, double rate) { return runtime_->controls.setRate(clock, rate); }

Result<double> Vm::rate(Clock clock) const {
  if (const Result<> known = runtime_->core.clocks.check(clock); !known) return known.error();
  return runtime_->core.clocks.rate(static_cast<std::uint16_t>(clock.id));
}

void Vm::onEvent(std::function<void(const Event&)> callback) { runtime_->outbox.onEvent(std::move(callback)); }
void Vm::onEnd(std::function<void(const End&)> callback) { runtime_->outbox.onEnd(std::move(callback)); }
std::span<const Event> Vm::events() const { return runtime_->outbox.events(); }
std::span<const End> Vm::ends() const { return runtime_->outbox.ends(); }

void Vm::setParallelFor(ParallelFor parallelFor) { runtime_->jobs.setParallelFor(std::move(parallelFor)); }

Result<std::vector<std::uint8_t>> Vm::save() const {
  if (const Result<> rest = runtime_->requireRest("save"); !rest) return rest.error();
  return detail::save(*runtime_);
}

Result<> Vm::restore(std::span<const std::uint8_t> snapshot, std::span<const Program> programs) {
  if (Result<> rest = runtime_->requireRest("restore"); !rest) return rest;
  const Retiring retiring{*runtime_};
  return detail::restore(*runtime_, snapshot, programs);
}

Result<> Vm::save(Checkpoint& checkpoint) const {
  if (Result<> rest = runtime_->requireRest("save"); !rest) return rest;
  if (checkpoint.state_ == nullptr) checkpoint.state_ = std::make_unique<detail::CheckpointState>();
  checkpoint.state_->save(*runtime_);
  runtime_->destroyRetiredHooks();
  return {};
}

Result<> Vm::restore(const Checkpoint& checkpoint) {
  if (Result<> rest = runtime_->requireRest("restore"); !rest) return rest;
  if (checkpoint.state_ == nullptr)
    return Error(ErrorCode::kInvalidArgument, "nothing has been saved in the checkpoint");
  const Retiring retiring{*runtime_};
  return checkpoint.state_->restore(*runtime_);
}

Result<ReloadReport> Vm::reload(const Program& old, const Program& replacement) {
  if (const Result<> rest = runtime_->requireRest("reload"); !rest) return rest.error();
  const Retiring retiring{*runtime_};
  return detail::reload(*runtime_, old, replacement);
}

}  // namespace tween
