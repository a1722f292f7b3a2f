#include "runtime/runtime.hpp"

#include <chrono>

namespace tween::detail {
namespace {

/// Differs between Vms, even if one takes the other's memory.
std::uint32_t seedFor(const void* address) {
  const auto time = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  return static_cast<std::uint32_t>((time ^ reinterpret_cast<std::uintptr_t>(address) << 20) * 0x9E3779B97F4A7C15 >>
                                    32);
}

/// Leaves the Vm at rest even if a callback throws. Its time is then that event's, and the next tick goes on from
/// there.
class TickScope {
 public:
  explicit TickScope(Runtime& runtime) : runtime_(&runtime) {}
  TickScope(const TickScope&) = delete;
  TickScope& operator=(const TickScope&) = delete;
  ~TickScope() {
    if (runtime_ != nullptr) runtime_->endTick();
  }
  /// The tick goes on in a later call.
  void leaveOpen() { runtime_ = nullptr; }

 private:
  Runtime* runtime_;
};

}  // namespace

Runtime::Runtime(const VmOptions& options)
    : outbox(core, options.maxEventsPerTick),
      launcher(core, mixer, lifecycle, outbox, options.handleSeed ? *options.handleSeed : seedFor(this)) {
  core.playbacks.state().seed = options.seed;
}

Result<> Runtime::beginTick(Time dt, bool isStepping) {
  if (Result<> rest = requireRest("tick"); !rest) return rest;
  if (!isSpan(dt)) return badTime("dt");
  if (dt.flicks() > kMaxTime - core.now)
    return Error(ErrorCode::kLimit, "a Vm's time cannot pass the limit of 100 years");
  core.tickBegin = core.now;
  core.tickEnd = core.now + dt.flicks();
  outbox.beginTick(isStepping);
  const std::optional<End>& owed = dispatcher.announced();
  announced_ = owed ? core.playbacks.find(owed->handle) : kNoPlayback;
  stage_ = Stage::kLook;
  isStopped_ = isStepping;
  return {};
}

void Runtime::endTick() {
  core.tickBegin = core.tickEnd = kNever;
  core.isHostLooking = true;
  // If it was the callback for an end that threw, that playback has nothing left to do.
  PlaybackId last = core.agenda.close();
  if (last == kNoPlayback) last = announced_;
  if (last != kNoPlayback && !dispatcher.announced() && !core.playbacks.record(last).isFree() &&
      core.playbacks.record(last).isSpent())
    core.playbacks.expire(last);
  outbox.endTick();
}

Result<TickReport> Runtime::tick(Time dt) {
  if (const Result<> begun = beginTick(dt, false); !begun) return begun.error();
  const TickScope scope(*this);
  advance();
  return outbox.report();
}

bool Runtime::step() {
  if (!std::exchange(isStopped_, false)) return false;
  TickScope scope(*this);
  outbox.goOn();
  if (advance()) return false;
  outbox.stop();
  scope.leaveOpen();
  return isStopped_ = true;
}

bool Runtime::advance() {
  if (stage_ == Stage::kLook) {
    stage_ = Stage::kAgenda;
    if (core.links.isTimeToCollect()) collectPrograms();
    sweep.look();
    mixer.noteLook();
    dispatcher.deliverOverdue();
    if (outbox.mustStop()) return false;
  }
  if (stage_ == Stage::kAgenda) {
    if (!drainAgenda(false)) return false;
    evaluate();
    stage_ = mixer.takeDeaths() ? Stage::kDeaths : Stage::kOver;
  }
  // This cancels the playbacks whose entities the writes found dead. What their callbacks start has missed the sweep.
  if (stage_ == Stage::kDeaths && !drainAgenda(true)) return false;
  compact();
  for (Component* component : core.host.listing()) component->publishChanges();
  return true;
}

void Runtime::evaluate() {
  combiner.prepare();
  sweep.evaluate();
  combiner.run();
  const auto settle = [&](const Playback& playback) {
    mixer.settle(playback, {mixer.presentOf(playback)});
    if (playback.updateLanes()) mixer.invalidate(playback);
  };
  sweep.finish(settle, [&](const Playback& playback) { mixer.noteGone(playback.id, 0); });
  combiner.state().sweptAt = core.now;
}

HWY_NOINLINE HWY_FLATTEN bool Runtime::drainAgenda(bool settles) {
  core.isHostLooking = false;
  const bool isOver = core.agenda.drain(core.tickEnd, core.now, [&](const Playback& playback) {
    const PlaybackId id = playback.id;
    dispatcher.process(playback);
    if (settles) settleLate(id);
    return !outbox.mustStop();
  });
  if (isOver) core.now = core.tickEnd;
  core.isHostLooking = true;
  return isOver;
}

HWY_NOINLINE void Runtime::settleLate(PlaybackId id) {
  core.isHostLooking = true;
  if (core.playbacks.record(id).isMoving()) mixer.settle(core.playbacks[id]);
}

void Runtime::compact() {
  // A little in each tick, so that no tick is slow for it.
  constexpr int kMovesPerTick = 256;
  for (const auto& table : core.tables.all()) {
    for (int moves = 0; moves < kMovesPerTick && table->isSparse(); ++moves) {
      const std::uint32_t place = table->moveLast();
      const PlaybackId id = table->pageOf(place).cold->id[place % kPageLanes];
      core.playbacks.record(id).place = place;
      mixer.invalidate(core.playbacks[id]);
    }
  }
}

void Runtime::closeScope(Tag tag, bool isRestored) {
  core.scopes.close(tag);
  core.hooks.retire(tag);
  controls.forAll(tag, [&](const Playback& playback) {
    core.hooks.retire(playback.id);
    if (isRestored && playback.link.isBuiltIn && playback.record.isUnderWay()) mixer.forget(playback.entity());
    controls.discard(playback);
    return true;
  });
}

void Runtime::close() {
  *self = nullptr;
  // What a callback holds may call the Vm as it goes.
  while (true) {
    core.hooks.retireTags([](Tag) { return true; });
    if (!core.hooks.hasRetired()) return;
    core.hooks.destroyRetired();
  }
}

void Runtime::collectPrograms() {
  core.links.collect([&](const Link& link) { core.tables.forget(link); });
}

}  // namespace tween::detail
