// The calls for gameplay code: variables, a playback's own callbacks, tags, scopes and coroutines.

#include <algorithm>
#include <tuple>

#include "format/sort.hpp"
#include "runtime/runtime.hpp"
#include "tween/await.hpp"

namespace tween {
namespace {

template <class Callback>
Result<> addHook(detail::Runtime& runtime, Handle handle, Callback& callback) {
  detail::Core& core = runtime.core;
  const detail::PlaybackId id = core.playbacks.find(handle);
  if (id == detail::kNoPlayback) return Error(ErrorCode::kStaleHandle);
  if (!callback) return Error(ErrorCode::kInvalidArgument, "the callback is empty");
  const Tag tag = core.playbacks.tags().of(id);
  if (tag && core.scopes.isClosed(tag)) return Error(ErrorCode::kStaleHandle);
  core.hooks.add(id, tag, std::move(callback));
  return {};
}

template <class Which>
std::vector<Handle> handlesOf(detail::Runtime& runtime, Which which) {
  std::vector<Handle> found;
  runtime.controls.forAll(which, [&](const detail::Playback& it) {
    if (it.record.isUnderWay()) found.push_back(runtime.core.playbacks.handleOf(it.id));
    return true;
  });
  return found;
}

}  // namespace

Result<Handle> Vm::playTo(const detail::Aim& aim, Time length, const ToOptions& options) {
  return runtime_->variables.to(aim, length, options);
}

Result<Handle> Vm::playSpring(const detail::Aim& aim, const SpringOptions& options) {
  return runtime_->variables.spring(aim, options);
}

void Vm::settleVariable(const void* variable) { settle(detail::Anywhere::entityAt(variable)); }

Result<Handle> Vm::after(Time length, std::function<void()> callback, const PlayOptions& options) {
  Result<Handle> timer = runtime_->variables.after(length, options);
  if (timer && callback) addHook(*runtime_, *timer, callback).value();
  return timer;
}

Result<> Vm::onFinish(Handle handle, std::function<void()> callback) { return addHook(*runtime_, handle, callback); }

Result<> Vm::onEnd(Handle handle, std::function<void(const End&)> callback) {
  return addHook(*runtime_, handle, callback);
}

Result<> Vm::onEvent(Handle handle, std::function<void(const Event&)> callback) {
  return addHook(*runtime_, handle, callback);
}

Result<> Vm::onEnd(Tag tag, std::function<void()> callback) {
  detail::Core& core = runtime_->core;
  if (!tag) return Error(ErrorCode::kInvalidArgument, "the tag is 0, which is none");
  if (!callback) return Error(ErrorCode::kInvalidArgument, "the callback is empty");
  if (core.scopes.isClosed(tag)) return Error(ErrorCode::kNotAllowed, "the tag is that of a Scope that has gone");
  core.hooks.add(detail::kNoPlayback, tag, std::move(callback));
  core.hooks.watch(tag, State::kFinished);
  return {};
}

Result<> Vm::beginTick(Time dt) { return runtime_->beginTick(dt, true); }

bool Vm::continueTick() {
  const bool hasStopped = runtime_->step();
  runtime_->destroyRetiredHooks();
  return hasStopped;
}

bool Vm::isFading(Entity entity) const {
  bool found = false;
  runtime_->core.playbacks.forEachNaming(entity, [&](const detail::Playback& it, std::uint32_t /*role*/) {
    found = it.has(detail::kInFade);
    return !found;
  });
  return found;
}

bool Vm::isAnimating(Tag tag) const {
  const detail::Playbacks& playbacks = runtime_->core.playbacks;
  return playbacks.tags().any(tag, [&](detail::PlaybackId id) { return playbacks.record(id).isUnderWay(); });
}

std::vector<Handle> Vm::handles() const { return handlesOf(*runtime_, detail::Controls::Every()); }
std::vector<Handle> Vm::handles(Entity entity) const { return handlesOf(*runtime_, entity); }
std::vector<Handle> Vm::handles(Tag tag) const { return handlesOf(*runtime_, tag); }

std::vector<LayerInfo> Vm::layers(Entity entity) const {
  const detail::Playbacks& playbacks = runtime_->core.playbacks;
  std::vector<LayerInfo> found;
  playbacks.forEachNaming(entity, [&](const detail::Playback& it, std::uint32_t role) {
    const auto add = [&](const detail::LinkedTrack& track, LayerInfo::Kind kind) {
      detail::Parts shown{};
      if (track.role != role || !track.run.component->read(entity, track.run, shown)) return;
      for (std::size_t i = 0; i < track.run.width; ++i)
        found.push_back(
            {track.run.component->name(), track.run.fields[i]->name, kind, playbacks.handleOf(it.id), shown[i]});
    };
    if (!it.record.isUnderWay() || it.isGone(role) || it.link.isBuiltIn) return true;
    for (const detail::LinkedTrack& track : it.link.tracks)
      add(track, it.link.isAdditive ? LayerInfo::Kind::kAdditive : LayerInfo::Kind::kBase);
    for (const detail::LinkedTrack& track : it.link.overlays) add(track, LayerInfo::Kind::kOverlay);
    return true;
  });
  format::sortBy(found, [&](const LayerInfo& it) {
    return std::tuple(it.component, it.field, it.kind, playbacks.record(playbacks.find(it.handle)).serial);
  });
  return found;
}

Scope::Scope(Vm& vm) : runtime_(detail::Access::runtime(vm).self) {
  detail::Core& core = detail::Access::runtime(vm).core;
  tag_ = core.scopes.open(core.playbacks.tags());
}

Scope::Scope(Scope&& other) noexcept : runtime_(std::move(other.runtime_)), tag_(std::exchange(other.tag_, {})) {}

Scope& Scope::operator=(Scope&& other) noexcept {
  Scope old(std::move(other));
  std::swap(runtime_, old.runtime_);
  std::swap(tag_, old.tag_);
  return *this;
}

Scope::~Scope() {
  detail::Runtime* const runtime = runtime_ != nullptr ? *runtime_ : nullptr;
  if (runtime == nullptr) return;
  runtime->closeScope(tag_, false);
  runtime->destroyRetiredHooks();
}

namespace detail {

Wait::Wait(Vm& vm, Cause cause) : runtime_(Access::runtime(vm).self), cause_(std::move(cause)) {}

Wait::~Wait() {
  if (!hook_ || *runtime_ == nullptr) return;
  Runtime& runtime = **runtime_;
  runtime.core.hooks.abandon(*this);
  const PlaybackId timer = cause_.kind == For::kTime ? runtime.core.playbacks.find(cause_.handle) : kNoPlayback;
  if (timer != kNoPlayback) runtime.controls.discard(runtime.core.playbacks[timer]);
}

bool Wait::await_suspend(std::coroutine_handle<> coroutine) {
  coroutine_ = coroutine;
  outcome_ = State::kCancelled;
  if (*runtime_ == nullptr) return false;
  Core& core = (*runtime_)->core;
  Tag tag = cause_.options.tag;
  PlaybackId id = kNoPlayback;
  if (cause_.kind == For::kTag) {
    if (core.scopes.isClosed(tag)) return false;
    outcome_ = State::kFinished;
    if (!core.playbacks.isBusy(tag)) return false;
  } else if (cause_.kind == For::kTime) {
    const Result<Handle> timer = (*runtime_)->variables.after(cause_.length, cause_.options);
    // Not at once, or a loop of these would never give the tick back.
    if (!timer) return core.hooks.defer(*this), true;
    id = core.playbacks.find(cause_.handle = *timer);
  } else {
    id = core.playbacks.find(cause_.handle);
    if (id == kNoPlayback) return false;
    tag = core.playbacks.tags().of(id);
    const Record& record = core.playbacks.record(id);
    if (cause_.kind == For::kEnd && record.phase() == Phase::kFinished) outcome_ = State::kFinished;
    if ((!record.isUnderWay() && !record.owesEnd()) || core.scopes.isClosed(tag)) return false;
  }
  core.hooks.add(id, tag, this);
  return true;
}

}  // namespace detail
}  // namespace tween
