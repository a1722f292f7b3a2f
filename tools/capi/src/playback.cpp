// Playing, control and queries.

#include "convert.hpp"

using namespace tween;
using namespace tween::capi;

static_assert(TWEEN_FOREVER == kForever && TWEEN_NO_ENTITY == kNoEntity);
static_assert(TWEEN_STATE_CANCELLED == static_cast<int>(State::kCancelled));
static_assert(TWEEN_ERROR_LIMIT == static_cast<int>(ErrorCode::kLimit));

namespace {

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

template <class Which>
tween_status callForAll(tween_vm* vm, std::size_t (Vm::*method)(std::type_identity_t<Which>), Which which,
                        std::size_t* changed) {
  return guarded({TWEEN_NEED(vm)}, [&] {
    const std::size_t count = (vm->vm.*method)(which);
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

tween_status tween_vm_begin_tick(tween_vm* vm, double dt) { return call(vm, &Vm::beginTick, Time(dt)); }

tween_status tween_vm_continue_tick(tween_vm* vm, bool* stopped) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(stopped)}, [&] {
    *stopped = vm->vm.continueTick();
    return TWEEN_OK;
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

tween_status tween_vm_pause_tag(tween_vm* vm, tween_tag tag, size_t* changed) {
  return callForAll(vm, &Vm::pauseAll, Tag{tag}, changed);
}

tween_status tween_vm_resume_tag(tween_vm* vm, tween_tag tag, size_t* changed) {
  return callForAll(vm, &Vm::resumeAll, Tag{tag}, changed);
}

tween_status tween_vm_cancel_tag(tween_vm* vm, tween_tag tag, size_t* changed) {
  return callForAll(vm, &Vm::cancelAll, Tag{tag}, changed);
}

tween_status tween_vm_finish_tag(tween_vm* vm, tween_tag tag, size_t* changed) {
  return callForAll(vm, &Vm::finishAll, Tag{tag}, changed);
}

tween_status tween_vm_remove(tween_vm* vm, tween_entity entity) { return call(vm, &Vm::remove, entity); }
tween_status tween_vm_settle(tween_vm* vm, tween_entity entity) {
  return call<void (Vm::*)(Entity)>(vm, &Vm::settle, entity);
}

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
                        .weight = found.weight,
                        .tag = found.tag.id},
                       info);
  });
}

bool tween_vm_is_animating(const tween_vm* vm, tween_entity entity) {
  return vm != nullptr && vm->vm.isAnimating(entity);
}

bool tween_vm_is_tag_animating(const tween_vm* vm, tween_tag tag) {
  return vm != nullptr && vm->vm.isAnimating(Tag{tag});
}

bool tween_vm_is_fading(const tween_vm* vm, tween_entity entity) { return vm != nullptr && vm->vm.isFading(entity); }

tween_tag tween_tag_of(const char* name) { return name != nullptr ? Tag::of(name).id : 0; }

tween_status tween_vm_handles(const tween_vm* vm, const tween_entity* entity, const tween_tag* tag,
                              tween_handle* handles, size_t capacity, size_t* total) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED_ARRAY(handles, capacity), TWEEN_NEED(total)}, [&] {
    std::vector<Handle> found = entity != nullptr ? vm->vm.handles(*entity)
                                : tag != nullptr  ? vm->vm.handles(Tag{*tag})
                                                  : vm->vm.handles();
    if (entity != nullptr && tag != nullptr)
      std::erase_if(found, [&](Handle it) { return vm->vm.info(it)->tag.id != *tag; });
    std::ranges::transform(std::span(found).first(std::min(capacity, found.size())), handles, &Handle::id);
    *total = found.size();
    return TWEEN_OK;
  });
}

size_t tween_vm_playback_count(const tween_vm* vm) { return vm != nullptr ? vm->vm.playbackCount() : 0; }

bool tween_vm_is_idle(const tween_vm* vm) { return vm == nullptr || vm->vm.isIdle(); }
