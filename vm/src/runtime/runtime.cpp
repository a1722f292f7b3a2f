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
  TickScope(Runtime& runtime, Flicks end) : runtime_(runtime) {
    runtime.core.tickBegin = runtime.core.now;
    runtime.core.tickEnd = end;
    runtime.outbox.beginTick();
    if (const auto& owed = runtime.dispatcher.announced()) announced_ = runtime.core.playbacks.find(owed->handle);
  }
  TickScope(const TickScope&) = delete;
  TickScope& operator=(const TickScope&) = delete;
  ~TickScope() {
    Core& core = runtime_.core;
    core.tickBegin = core.tickEnd = kNever;
    core.isHostLooking = true;
    // If it was the callback for an end that threw, that playback has nothing left to do.
    PlaybackId last = core.agenda.close();
    if (last == kNoPlayback) last = announced_;
    if (last != kNoPlayback && !runtime_.dispatcher.announced() && !core.playbacks.record(last).isFree() &&
        core.playbacks.record(last).isSpent())
      core.playbacks.expire(last);
    runtime_.outbox.endTick();
  }

 private:
  Runtime& runtime_;
  /// The playback whose end this tick delivers before it opens the agenda.
  PlaybackId announced_ = kNoPlayback;
};

}  // namespace

Runtime::Runtime(const VmOptions& options)
    : outbox(core, options.maxEventsPerTick),
      launcher(core, mixer, lifecycle, outbox, options.handleSeed ? *options.handleSeed : seedFor(this)) {
  core.playbacks.state().seed = options.seed;
}

Result<TickReport> Runtime::tick(Time dt) {
  if (Result<> rest = requireRest("tick"); !rest) return rest.error();
  if (!isSpan(dt)) return badTime("dt");
  if (dt.flicks() > kMaxTime - core.now)
    return Error(ErrorCode::kLimit, "a Vm's time cannot pass the limit of 100 years");

  const TickScope scope(*this, core.now + dt.flicks());
  if (core.links.isTimeToCollect()) collectPrograms();
  sweep.look();
  mixer.noteLook();
  dispatcher.deliverAnnounced();
  drainAgenda(false);

  combiner.prepare();
  sweep.evaluate();
  combiner.run();
  const auto settle = [&](const Playback& playback) {
    mixer.settle(playback, {mixer.presentOf(playback)});
    if (playback.updateLanes()) mixer.invalidate(playback);
  };
  sweep.finish(settle, [&](const Playback& playback) { mixer.noteGone(playback.id, 0); });
  combiner.state().sweptAt = core.now;

  // This cancels the playbacks whose entities the writes found dead. What their callbacks start has missed the sweep.
  if (mixer.takeDeaths()) drainAgenda(true);
  compact();
  for (Component* component : core.host.listing()) component->publishChanges();
  return outbox.report();
}

HWY_FLATTEN void Runtime::drainAgenda(bool settles) {
  core.isHostLooking = false;
  core.agenda.drain(core.tickEnd, core.now, [&](const Playback& playback) {
    const PlaybackId id = playback.id;
    dispatcher.process(playback);
    if (settles) settleLate(id);
  });
  core.now = core.tickEnd;
  core.isHostLooking = true;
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

void Runtime::collectPrograms() {
  core.links.collect([&](const Link& link) { core.tables.forget(link); });
}

}  // namespace tween::detail
