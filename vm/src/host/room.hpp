#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

// The one way in which Vm::reserve takes memory. Each part's `reserve` is handed a Room.

namespace tween::detail {

/// Sets aside memory for Vm::reserve. The VM is built without exceptions too, so it cannot undo an allocation that
/// fails halfway. Every part therefore states its needs twice: to a trial, which only adds them up, and then for real.
class Room {
 public:
  explicit Room(bool isTrial) : isTrial_(isTrial) {}

  [[nodiscard]] bool isTrial() const { return isTrial_; }

  template <class T>
  void make(std::vector<T>& items, std::size_t count) {
    if (count <= items.capacity()) return;
    bytes_ += std::uint64_t{count} * sizeof(T);
    if (!isTrial_) items.reserve(count);
  }

  /// Whether the allocator can give all that has been asked for.
  [[nodiscard]] bool isAvailable() const {
    if (bytes_ > PTRDIFF_MAX) return false;
    void* const memory = ::operator new(static_cast<std::size_t>(bytes_), std::nothrow);
    ::operator delete(memory);
    return memory != nullptr;
  }

 private:
  bool isTrial_;
  std::uint64_t bytes_ = 0;
};

}  // namespace tween::detail
