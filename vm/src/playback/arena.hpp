#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "format/bytecode.hpp"
#include "host/room.hpp"

namespace tween::detail {

struct alignas(64) CacheLine {
  std::byte bytes[64];
};

/// A list whose items lie in an Arena. It holds no pointer, so a copy of the arena and of the list is a deep copy.
template <class T>
struct List {
  static_assert(std::is_trivially_copyable_v<T>);

  std::uint32_t block = 0;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;

  [[nodiscard]] bool empty() const { return size == 0; }
};

/// One run of memory for the many small lists of stacks, fades and recipes. Vm::reserve can set it aside in one piece,
/// and a checkpoint copies it in one piece. A block is known by its offset in 4-byte words, and its size is a power of
/// two. Taking a block can move them all, which ends every pointer and span.
class Arena {
 public:
  Arena() { free_.fill(format::kNone); }

  HWY_NOINLINE std::uint32_t take(std::size_t bytes) {
    const std::size_t size = sizeFor(bytes);
    std::uint32_t& first = free_[static_cast<std::size_t>(std::countr_zero(size))];
    if (first != format::kNone) return std::exchange(first, *at<std::uint32_t>(first));
    const std::size_t alignment = std::min(size, sizeof(CacheLine));
    const std::size_t begin = (used_ + alignment - 1) / alignment * alignment;
    used_ = begin + size;
    lines_.resize((used_ + sizeof(CacheLine) - 1) / sizeof(CacheLine));
    return static_cast<std::uint32_t>(begin / 4);
  }
  void giveBack(std::uint32_t block, std::size_t bytes) {
    *at<std::uint32_t>(block) = std::exchange(free_[static_cast<std::size_t>(std::countr_zero(sizeFor(bytes)))], block);
  }
  template <class T>
  [[nodiscard]] T* at(std::size_t block) const {
    return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(lines_.data()) + 4 * block);
  }

  template <class T>
  std::span<T> operator[](const List<T>& list) const {
    return {at<T>(list.block), list.size};
  }
  /// `items` must lie outside the arena.
  template <class T>
  void assign(List<T>& list, std::span<const T> items) {
    list.size = 0;
    makeRoom(list, items.size());
    list.size = static_cast<std::uint32_t>(items.size());
    std::copy(items.begin(), items.end(), at<T>(list.block));
  }
  template <class T>
  void insert(List<T>& list, std::size_t index, T item) {
    assert(index <= list.size);
    makeRoom(list, std::size_t{list.size} + 1);
    T* const items = at<T>(list.block);
    std::copy_backward(items + index, items + list.size, items + list.size + 1);
    items[index] = item;
    ++list.size;
  }
  template <class T, class Test>
  void eraseIf(List<T>& list, Test test) {
    T* const items = at<T>(list.block);
    list.size = static_cast<std::uint32_t>(std::remove_if(items, items + list.size, test) - items);
  }
  template <class T>
  void release(List<T>& list) {
    if (list.capacity > 0) giveBack(list.block, list.capacity * sizeof(T));
    list = {};
  }

  void reserve(Room& room, std::size_t bytes) { room.make(lines_, bytes / sizeof(CacheLine)); }
  static std::size_t sizeFor(std::size_t bytes) { return std::bit_ceil(std::max<std::size_t>(bytes, 16)); }

 private:
  template <class T>
  void makeRoom(List<T>& list, std::size_t count) {
    if (count <= list.capacity) return;
    const List<T> larger{take(count * sizeof(T)), list.size,
                         static_cast<std::uint32_t>(sizeFor(count * sizeof(T)) / sizeof(T))};
    std::copy_n(at<T>(list.block), list.size, at<T>(larger.block));
    release(list);
    list = larger;
  }

  mutable std::vector<CacheLine> lines_;  // As with a pointer, what a const arena leads to can change.
  std::size_t used_ = 0;
  /// For each size, the first block that is free. Each holds the offset of the next.
  std::array<std::uint32_t, 40> free_{};
};

/// Objects that keep their index while they last. Those that are gone make way for new ones.
template <class T>
class Slab {
 public:
  HWY_NOINLINE std::uint32_t add(const T& item) {
    ++count_;
    if (free_.empty()) {
      items_.push_back(item);
      free_.reserve(items_.capacity());
      return static_cast<std::uint32_t>(items_.size() - 1);
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    items_[index] = item;
    return index;
  }
  /// Leaves a default T in its place.
  HWY_NOINLINE void remove(std::uint32_t index) {
    items_[index] = T();
    --count_;
    free_.push_back(index);
  }
  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  /// One more than the highest index that there has been.
  [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(items_.size()); }
  [[nodiscard]] std::size_t count() const { return count_; }
  void reserve(Room& room, std::size_t count) {
    room.make(items_, count);
    room.make(free_, count);
  }

 private:
  std::vector<T> items_;
  std::vector<std::uint32_t> free_;
  std::size_t count_ = 0;
};

}  // namespace tween::detail
