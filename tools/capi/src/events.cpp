#include "convert.hpp"

using namespace tween;
using namespace tween::capi;

namespace {

using capi::toC;

tween_end toC(const End& end) {
  return {.struct_size = sizeof(tween_end),
          .handle = end.handle.id,
          .entity = end.entity,
          .state = static_cast<std::int32_t>(end.state),
          .time = secondsOf(end.time),
          .tag = end.tag.id};
}

template <class Notice, class Struct>
tween_status listen(tween_vm* vm, void (Vm::*method)(std::function<void(const Notice&)>),
                    void (*callback)(const Struct*, void*), void* user) {
  return guarded({TWEEN_NEED(vm)}, [&] {
    std::function<void(const Notice&)> translated = [callback, user](const Notice& notice) {
      const Struct given = toC(notice);
      callback(&given, user);
    };
    (vm->vm.*method)(callback != nullptr ? std::move(translated) : nullptr);
    return TWEEN_OK;
  });
}

/// Gives `add` a function that calls the C one. Only one with a `release` allocates.
template <class Callback, class Add>
tween_status addCallback(Callback callback, void* user, tween_fn release, Add add) {
  const auto call = [callback, user](const auto&... notice) {
    [&](const auto&... given) { callback(&given..., user); }(toC(notice)...);
  };
  if (release == nullptr) return statusOf(add(call));
  struct Owner {
    void* user = nullptr;
    tween_fn release = nullptr;
    ~Owner() {
      if (release != nullptr) release(user);
    }
  };
  const auto owner = std::make_shared<Owner>();
  TWEEN_TRY(statusOf(add([call, owner](const auto&... notice) { call(notice...); })));
  owner->user = user;
  owner->release = release;
  return TWEEN_OK;
}

template <class Notice, class Struct>
tween_status copyAt(std::span<const Notice> list, std::size_t index, std::string_view what, Struct* out) {
  TWEEN_TRY(checkIndex(index, list.size(), what));
  return writeStruct(toC(list[index]), out);
}

}  // namespace

tween_status tween_vm_on_event(tween_vm* vm, tween_event_fn callback, void* user) {
  return listen(vm, &Vm::onEvent, callback, user);
}

tween_status tween_vm_on_end(tween_vm* vm, tween_end_fn callback, void* user) {
  return listen(vm, &Vm::onEnd, callback, user);
}

tween_status tween_vm_on_playback_finish(tween_vm* vm, tween_handle handle, tween_fn callback, void* user,
                                         tween_fn release) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(callback)}, [&] {
    return addCallback(callback, user, release,
                       [&](const auto& call) { return vm->vm.onFinish(Handle{handle}, call); });
  });
}

tween_status tween_vm_on_playback_end(tween_vm* vm, tween_handle handle, tween_end_fn callback, void* user,
                                      tween_fn release) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(callback)}, [&] {
    return addCallback(callback, user, release, [&](const auto& call) {
      return vm->vm.onEnd(Handle{handle}, std::function<void(const End&)>(call));
    });
  });
}

tween_status tween_vm_on_playback_event(tween_vm* vm, tween_handle handle, tween_event_fn callback, void* user,
                                        tween_fn release) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(callback)}, [&] {
    return addCallback(callback, user, release, [&](const auto& call) { return vm->vm.onEvent(Handle{handle}, call); });
  });
}

tween_status tween_vm_on_tag_end(tween_vm* vm, tween_tag tag, tween_fn callback, void* user, tween_fn release) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(callback)}, [&] {
    return addCallback(callback, user, release,
                       [&](const auto& call) { return vm->vm.onEnd(Tag{tag}, std::function<void()>(call)); });
  });
}

tween_status tween_vm_after(tween_vm* vm, double length, tween_fn callback, void* user, tween_fn release,
                            const tween_play_options* options, tween_handle* handle) {
  return guarded({TWEEN_NEED(vm)}, [&] {
    PlayOptions translated;
    SmallVector<Argument> arguments;
    TWEEN_TRY(readPlayOptions(options, translated, arguments));
    if (!arguments->empty()) return fail(TWEEN_ERROR_INVALID_ARGUMENT, "a timer takes no arguments");
    return addCallback(
        callback != nullptr ? callback : [](void*) {}, user, release,
        [&](const auto& call) {
          Result<Handle> timer = vm->vm.after(length, call, translated);
          if (timer && handle != nullptr) *handle = timer->id;
          return timer;
        });
  });
}

size_t tween_vm_event_count(const tween_vm* vm) { return vm != nullptr ? vm->vm.events().size() : 0; }

tween_status tween_vm_event_at(const tween_vm* vm, size_t index, tween_event* event) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(event)}, [&] { return copyAt(vm->vm.events(), index, "event", event); });
}

size_t tween_vm_end_count(const tween_vm* vm) { return vm != nullptr ? vm->vm.ends().size() : 0; }

tween_status tween_vm_end_at(const tween_vm* vm, size_t index, tween_end* end) {
  return guarded({TWEEN_NEED(vm), TWEEN_NEED(end)}, [&] { return copyAt(vm->vm.ends(), index, "end", end); });
}
