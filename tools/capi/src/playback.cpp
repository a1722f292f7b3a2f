// Playing, control and queries.

#include "convert.hpp"

using namespace tween;
using namespace tween::capi;

static_assert(TWEEN_FOREVER == kForever);
static_assert(TWEEN_STATE_CANCELLED == static_cast<int>(State::kCancelled));
static_assert(TWEEN_ERROR_LIMIT == static_cast<int>(ErrorCode::kLimit));

namespace {

tween_status readPlayOptions(const tween_play_options* options, PlayOptions& out, SmallVector<Argument>& arguments) {
  tween_play_options given = TWEEN_PLAY_OPTIONS_INIT;
  TWEEN_TRY(readStruct(options, given));
  TWEEN_TRY(checkFlags(given.flags, TWEEN_PLAY_PING_PONG | TWEEN_PLAY_NO_PING_PONG | TWEEN_PLAY_PRIME |
                                        TWEEN_PLAY_SYNC | TWEEN_PLAY_KEEP | TWEEN_PLAY_TAKE_OVER | TWEEN_PLAY_RESTART |
                                        TWEEN_PLAY_QUEUE | TWEEN_PLAY_CUT | TWEEN_PLAY_WEIGHT | TWEEN_PLAY_SEED));
  TWEEN_TRY(readCommon(given, out));
  if ((given.flags & TWEEN_PLAY_SEED) != 0) out.seed = given.seed;
  out.speed = given.speed;
  out.delay = given.delay;
  if (given.length != -1) out.length = given.length;
  out.fade = given.fade;
  out.sync = (given.flags & TWEEN_PLAY_SYNC) != 0;
  out.keep = (given.flags & TWEEN_PLAY_KEEP) != 0;
  out.takeOver = (given.flags & TWEEN_PLAY_TAKE_OVER) != 0;
  out.restart = (given.flags & TWEEN_PLAY_RESTART) != 0;
  out.queue = (given.flags & TWEEN_PLAY_QUEUE) != 0;
  out.cut = (given.flags & TWEEN_PLAY_CUT) != 0;
  out.clock = {given.clock};
  return readArguments(given.arguments, given.argument_count, arguments);
}

/// Calls a method that returns a Result or nothing.
template <class Method, class... Arguments>
tween_status call(tween_vm* vm, Method method, Arguments... arguments) {
  return guarded({TWEEN_NEED(vm)}, [&]() -> tween_status {
    if constexpr (std::is_void_v<decltype((vm->vm.*method)(arguments...))>) {
      (vm->vm.*method)(arguments...);
      return TWEEN_OK;
    } else {
      return statusOf((vm->vm.*method)(arguments...));
    }
  });
}

tween_status callForAll(tween_vm* vm, std::size_t (Vm::*method)(Entity), Entity entity, std::size_t* changed) {
  return guarded({TWEEN_NEED(vm)}, [&] {
    const std::size_t count = (vm->vm.*method)(entity);
    if (changed != nullptr) *changed = count;
    return TWEEN_OK;
  });
}

}  // namespace

tween_status tween_vm_create(const tween_vm_options* options, tween_vm** vm) {
  return guarded({TWEEN_NEED(vm)}, [&]() -> tween_status {
    tween_vm_options given = TWEEN_VM_OPTIONS_INIT;
    TWEEN_TRY(readStruct(options, given));
    if (given.handle_seed < -1 || given.handle_seed > UINT32_MAX) {
      return fail(TWEEN_ERROR_INVALID_ARGUMENT, "handle_seed must be -1, or from 0 to 4294967295");
    }
    VmOptions translated{.maxEventsPerTick = given.max_events_per_tick, .seed = given.seed};
    if (given.handle_seed >= 0) translated.handleSeed = static_cast<std::uint32_t>(given.handle_seed);
    *vm = new tween_vm{Vm(translated)};
    return TWEEN_OK;
  });
}

void tween_vm_destroy(tween_vm* vm) { delete vm; }

tween_status tween_vm_play(tween_vm* vm, const tween_timeline* timeline, tween_entity entity,
                           const tween_play_options* options, tween_handle* handle) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(timeline)}, [&] {
    PlayOptions translated;
    SmallVector<Argument> arguments;
    TWEEN_TRY(readPlayOptions(options, translated, arguments));
    const Result<Handle> played = vm->vm.play(timeline->timeline, entity, *arguments, translated);
    if (played && handle != nullptr) *handle = played->id;
    return statusOf(played);
  });
}

tween_status tween_vm_play_many(tween_vm* vm, const tween_timeline* timeline, const tween_entity* entities,
                                size_t count, double stagger, const tween_play_options* options,
                                tween_handle* handles) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(timeline), TWEEN_NEED_ARRAY(entities, count)}, [&]() -> tween_status {
    PlayOptions translated;
    SmallVector<Argument> arguments;
    TWEEN_TRY(readPlayOptions(options, translated, arguments));
    SmallVector<Handle, 64> made;
    made->resize(handles != nullptr ? count : 0);
    TWEEN_TRY(statusOf(vm->vm.playMany(timeline->timeline, {entities, count}, stagger, *arguments, translated, *made)));
    std::ranges::transform(*made, handles, &Handle::id);
    return TWEEN_OK;
  });
}

tween_status tween_vm_reserve(tween_vm* vm, const tween_timeline* timeline, size_t count,
                              const tween_reserve_options* options) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(timeline)}, [&] {
    tween_reserve_options given = TWEEN_RESERVE_OPTIONS_INIT;
    TWEEN_TRY(readStruct(options, given));
    TWEEN_TRY(checkFlags(given.flags, TWEEN_PLAY_WEIGHT));
    ReserveOptions translated{.fades = given.fades, .weighted = given.flags != 0};
    if (given.events >= 0) translated.events = static_cast<std::size_t>(given.events);
    return statusOf(vm->vm.reserve(timeline->timeline, count, translated));
  });
}

tween_status tween_vm_tick(tween_vm* vm, double dt, tween_tick_report* report) {
  return guarded({TWEEN_NEED(vm)}, [&] {
    TWEEN_TRY(checkSize(report));
    const Result<TickReport> result = vm->vm.tick(dt);
    TWEEN_TRY(statusOf(result));
    return writeStruct({.dropped_events = result->droppedEvents, .cut_chains = result->cutChains}, report);
  });
}

double tween_vm_now(const tween_vm* vm) { return vm != nullptr ? secondsOf(vm->vm.now()) : 0; }

tween_status tween_vm_pause(tween_vm* vm, tween_handle handle) { return call(vm, &Vm::pause, Handle{handle}); }
tween_status tween_vm_resume(tween_vm* vm, tween_handle handle) { return call(vm, &Vm::resume, Handle{handle}); }
tween_status tween_vm_cancel(tween_vm* vm, tween_handle handle) { return call(vm, &Vm::cancel, Handle{handle}); }
tween_status tween_vm_finish(tween_vm* vm, tween_handle handle) { return call(vm, &Vm::finish, Handle{handle}); }
tween_status tween_vm_release(tween_vm* vm, tween_handle handle) { return call(vm, &Vm::release, Handle{handle}); }

tween_status tween_vm_set_speed(tween_vm* vm, tween_handle handle, double speed) {
  return call(vm, &Vm::setSpeed, Handle{handle}, speed);
}

tween_status tween_vm_seek(tween_vm* vm, tween_handle handle, double time) {
  return call(vm, &Vm::seek, Handle{handle}, Time(time));
}

tween_status tween_vm_seek_label(tween_vm* vm, tween_handle handle, const char* label) {
  return guarded({TWEEN_NEED(label)}, [&] { return call(vm, &Vm::seekLabel, Handle{handle}, label); });
}

tween_status tween_vm_set_times(tween_vm* vm, tween_handle handle, int64_t times) {
  return call(vm, &Vm::setTimes, Handle{handle}, times);
}

tween_status tween_vm_set_argument(tween_vm* vm, tween_handle handle, const tween_argument* argument) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(argument)}, [&] {
    SmallVector<Argument> translated;
    TWEEN_TRY(readArguments(argument, 1, translated));
    TWEEN_TRY(refuseNull({TWEEN_NEED(argument->name)}));
    return statusOf(vm->vm.setArgument({handle}, argument->name, translated->front().value));
  });
}

tween_status tween_vm_set_weight(tween_vm* vm, tween_handle handle, double weight, double over) {
  return call(vm, &Vm::setWeight, Handle{handle}, weight, Time(over));
}

tween_status tween_vm_pause_all(tween_vm* vm, tween_entity entity, size_t* changed) {
  return callForAll(vm, &Vm::pauseAll, entity, changed);
}

tween_status tween_vm_resume_all(tween_vm* vm, tween_entity entity, size_t* changed) {
  return callForAll(vm, &Vm::resumeAll, entity, changed);
}

tween_status tween_vm_cancel_all(tween_vm* vm, tween_entity entity, size_t* changed) {
  return callForAll(vm, &Vm::cancelAll, entity, changed);
}

tween_status tween_vm_finish_all(tween_vm* vm, tween_entity entity, size_t* changed) {
  return callForAll(vm, &Vm::finishAll, entity, changed);
}

tween_status tween_vm_remove(tween_vm* vm, tween_entity entity) { return call(vm, &Vm::remove, entity); }
tween_status tween_vm_settle(tween_vm* vm, tween_entity entity) { return call(vm, &Vm::settle, entity); }

tween_status tween_vm_add_clock(tween_vm* vm, tween_clock parent, tween_clock* clock) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(clock)}, [&] {
    const Result<Clock> added = vm->vm.addClock({parent});
    if (added) *clock = added->id;
    return statusOf(added);
  });
}

tween_status tween_vm_set_rate(tween_vm* vm, tween_clock clock, double rate) {
  return call(vm, &Vm::setRate, Clock{clock}, rate);
}

tween_status tween_vm_rate(const tween_vm* vm, tween_clock clock, double* rate) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(rate)}, [&] {
    const Result<double> found = vm->vm.rate({clock});
    if (found) *rate = *found;
    return statusOf(found);
  });
}

tween_status tween_vm_info(const tween_vm* vm, tween_handle handle, tween_playback_info* info) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(info)}, [&] {
    const Result<PlaybackInfo> result = vm->vm.info({handle});
    TWEEN_TRY(statusOf(result));
    const PlaybackInfo& found = *result;
    return writeStruct({.timeline = cString(found.timeline),
                        .entity = found.entity,
                        .state = static_cast<std::int32_t>(found.state),
                        .direction = found.direction,
                        .elapsed = secondsOf(found.elapsed),
                        .length = secondsOf(found.length),
                        .progress = found.progress,
                        .speed = found.speed,
                        .ends_at = secondsOf(found.endsAt),
                        .cycle = found.cycle,
                        .step = found.step,
                        .weight = found.weight},
                       info);
  });
}

bool tween_vm_is_animating(const tween_vm* vm, tween_entity entity) {
  return vm != nullptr && vm->vm.isAnimating(entity);
}

size_t tween_vm_playback_count(const tween_vm* vm) { return vm != nullptr ? vm->vm.playbackCount() : 0; }

bool tween_vm_is_idle(const tween_vm* vm) { return vm == nullptr || vm->vm.isIdle(); }
