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
  TickScope(Stage& stage, Outbox& outbox, Flicks end) : stage_(stage), outbox_(outbox) {
    stage.tickBegin = stage.now;
    stage.tickEnd = end;
    outbox.beginTick();
  }
  TickScope(const TickScope&) = delete;
  TickScope& operator=(const TickScope&) = delete;
  ~TickScope() {
    stage_.tickBegin = stage_.tickEnd = kNever;
    stage_.agenda.close();
    outbox_.endTick();
  }

 private:
  Stage& stage_;
  Outbox& outbox_;
};

/// The same for the playback that the callback was for.
class VisitScope {
 public:
  VisitScope(Instants& instants, Slot slot) : instants_(instants), slot_(slot) {}
  VisitScope(const VisitScope&) = delete;
  VisitScope& operator=(const VisitScope&) = delete;
  ~VisitScope() {
    if (slot_ != kNoSlot) instants_.recover(slot_);
  }

  void leave() { slot_ = kNoSlot; }

 private:
  Instants& instants_;
  Slot slot_;
};

}  // namespace

Runtime::Runtime(const VmOptions& options)
    : outbox(options.maxEventsPerTick),
      launcher(stage, mixer, lifecycle, outbox, options.handleSeed ? *options.handleSeed : seedFor(this)) {}

Result<> Runtime::requireRest(const char* call) const {
  if (!stage.isTicking()) return {};
  return Error(ErrorCode::kNotAllowed, std::string(call) + " cannot be called from inside a callback");
}

template <class After>
void Runtime::drainAgenda(After after) {
  stage.agenda.drain(stage.tickEnd, stage.now, [&](const Playback& playback) {
    VisitScope scope(instants_, playback.slot);
    if (!shortcuts.process(playback)) instants_.process(playback);
    scope.leave();
    after(playback.slot);
  });
  stage.now = stage.tickEnd;
}

Result<TickReport> Runtime::tick(Time dt) {
  if (Result<> rest = requireRest("tick"); !rest) return rest.error();
  if (!isSpan(dt)) return badTime("dt");
  if (dt.flicks() > kMaxTime - stage.now)
    return Error(ErrorCode::kLimit, "a Vm's time cannot pass the limit of 100 years");

  const TickScope scope(stage, outbox, stage.now + dt.flicks());
  if (stage.links.needsSweep()) stage.links.sweep([&](const Link& link) { stage.tables.forget(link); });
  mixer.look();
  drainAgenda([](Slot) {});
  sweep.run();
  mixer.settleAll();
  buryDead();
  stage.playbacks.compact();
  stage.host.publishChanges();
  return outbox.report();
}

/// Cancels the playbacks whose entities the writes found dead. Whatever their callbacks start has missed the sweep.
void Runtime::buryDead() {
  if (!stage.takeDeaths()) return;
  drainAgenda([&](Slot slot) {
    if (stage.playbacks.record(slot).isMoving()) mixer.settle(stage.playbacks[slot]);
  });
}

Result<> Runtime::reserve(const Timeline& timeline, std::size_t count, const ReserveOptions& options) {
  if (!timeline) return playable(timeline).error();
  constexpr std::size_t kMost = std::size_t{1} << 28;
  if (std::max({count, options.fades, options.events.value_or(0)}) > kMost - std::min(reserved_, kMost)) {
    return Error(ErrorCode::kLimit, "room can be reserved for at most 268435456 playbacks");
  }
  Link& link = stage.links.of(timeline);
  // The outgoing side of a fade is a playback too.
  const std::size_t more = count + options.fades;
  reserved_ += more;
  link.reserved += more;
  stage.makeRoomFor(*link.data);
  stage.tables.reserve(link, more);
  stage.playbacks.reserve(link, more);
  stage.agenda.reserve(reserved_);
  mixer.reserve(link, count, options.fades);
  outbox.reserve(link, count, options.events);
  transport.reserve();
  for (const TrackLink& probe : link.probes) probe.run.component->reserveChanges(more);
  return {};
}

}  // namespace tween::detail
