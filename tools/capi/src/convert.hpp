#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "boundary.hpp"
#include "tween/vm.hpp"

// The opaque types, and the values that both the VM and immediate mode translate.

// NOLINTBEGIN(readability-identifier-naming): these are the C names.
struct tween_timeline {
  tween::Timeline timeline;
};

struct tween_program {
  explicit tween_program(tween::Program loaded);

  tween::Program program;
  std::vector<tween_timeline> timelines;
};

struct tween_ease {
  tween::Ease ease;
};

struct tween_vm {
  tween::Vm vm;
};
// NOLINTEND(readability-identifier-naming)

namespace tween::capi {

/// Gives out `room` for the one request that is of just its size. Apple's systems have std::pmr only from macOS 14 on.
template <class T>
struct RoomAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name.

  explicit RoomAllocator(std::span<std::byte> given) : room(given) {}
  template <class Other>
  RoomAllocator(const RoomAllocator<Other>& other) : room(other.room) {}

  T* allocate(std::size_t count) {
    return count * sizeof(T) == room.size() ? reinterpret_cast<T*>(room.data()) : std::allocator<T>().allocate(count);
  }
  void deallocate(T* items, std::size_t count) {
    if (count * sizeof(T) != room.size()) std::allocator<T>().deallocate(items, count);
  }
  bool operator==(const RoomAllocator& other) const { return room.data() == other.room.data(); }

  std::span<std::byte> room;
};

/// A vector whose first `kInline` elements lie on the stack, so that translating a usual call allocates nothing.
template <class T, std::size_t kInline = 16>
class SmallVector {
 public:
  SmallVector() { items_.reserve(kInline); }
  SmallVector(const SmallVector&) = delete;
  SmallVector& operator=(const SmallVector&) = delete;

  auto& operator*() { return items_; }
  auto* operator->() { return &items_; }

 private:
  alignas(T) std::array<std::byte, kInline * sizeof(T)> room_;
  std::vector<T, RoomAllocator<T>> items_{RoomAllocator<T>(room_)};
};

/// Hands over a new object made from the result's value.
template <class Opaque, class T>
tween_status create(Result<T> result, Opaque** out) {
  TWEEN_TRY(statusOf(result));
  *out = new Opaque{*std::move(result)};
  return TWEEN_OK;
}

tween_status readArguments(const tween_argument* arguments, std::size_t count, SmallVector<Argument>& out);

tween_status readPlayOptions(const tween_play_options* options, PlayOptions& out, SmallVector<Argument>& arguments);

/// Sets the members that PlayOptions and SampleOptions have in common.
template <class Given, class Options>
tween_status readCommon(const Given& given, Options& out) {
  const std::uint32_t flags = given.flags;
  constexpr std::uint32_t kBoth = TWEEN_PLAY_PING_PONG | TWEEN_PLAY_NO_PING_PONG;
  if ((flags & kBoth) == kBoth) {
    return fail(TWEEN_ERROR_INVALID_ARGUMENT, "TWEEN_PLAY_PING_PONG and TWEEN_PLAY_NO_PING_PONG exclude each other");
  }
  if ((flags & kBoth) != 0) out.pingPong = (flags & TWEEN_PLAY_PING_PONG) != 0;
  if (given.times != 0) out.times = given.times;
  if ((flags & TWEEN_PLAY_WEIGHT) != 0) out.weight = given.weight;
  out.index = given.index;
  if (given.count != 0) out.count = given.count;
  out.prime = (flags & TWEEN_PLAY_PRIME) != 0;
  return TWEEN_OK;
}

double secondsOf(Time time);
tween_event toC(const Event& event);
EaseFunction easeFunction(tween_ease_fn ease, void* user);
Interpolator interpolatorFunction(tween_interpolator_fn interpolator, void* user);

/// The address of a list, with its size in `size`.
template <class T>
const T* listOf(std::span<const T> items, std::size_t* size) {
  if (size != nullptr) *size = items.size();
  return items.data();
}

}  // namespace tween::capi
