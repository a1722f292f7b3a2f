#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

// Storage for the syntax tree and the checked model. Both have several short lists for each statement, which as vectors
// would cost more in allocation and bookkeeping than in content.

namespace tween {

/// Items in an Arena. It is only a pointer, because the count lies just before the items.
template <class T>
class List {
 public:
  List() = default;

  [[nodiscard]] std::size_t size() const {
    std::size_t count = 0;
    if (!empty()) std::memcpy(&count, reinterpret_cast<const std::byte*>(items_) - sizeof count, sizeof count);
    return count;
  }
  [[nodiscard]] bool empty() const { return items_ == nullptr; }
  [[nodiscard]] const T* data() const { return items_; }
  [[nodiscard]] const T* begin() const { return items_; }
  [[nodiscard]] const T* end() const { return items_ + size(); }
  [[nodiscard]] const T& back() const { return items_[size() - 1]; }
  const T& operator[](std::size_t i) const { return items_[i]; }

 private:
  friend class Arena;
  explicit List(const T* items) : items_(items) {}

  const T* items_ = nullptr;
};

/// Keeps copies of things until it is destroyed. Moving it moves none of them, and leaves it unfit for use.
class Arena {
 public:
  Arena() = default;
  Arena(Arena&&) = default;
  Arena& operator=(Arena&&) = default;

  template <class T>
  const T* keep(const T& item) {
    return new (allocate<T>(sizeof(T))) T(item);
  }

  template <std::ranges::contiguous_range Items, class T = std::ranges::range_value_t<Items>>
  List<T> list(const Items& items) {
    const std::size_t count = items.size();
    if (count == 0) return {};
    std::byte* place = allocate<T>(kAlignment + count * sizeof(T)) + kAlignment;
    std::memcpy(place - sizeof count, &count, sizeof count);
    auto* first = reinterpret_cast<T*>(place);
    std::uninitialized_copy_n(items.data(), count, first);
    return List<T>(first);
  }

 private:
  static constexpr std::size_t kAlignment = 8;
  static constexpr std::size_t kBlockBytes = 32 << 10;

  struct Free {
    void operator()(std::byte* block) const { ::operator delete(block); }
  };

  template <class T>
  std::byte* allocate(std::size_t bytes) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
    // Something large gets a block of its own, so that no block is left more than an eighth empty.
    if (bytes > kBlockBytes / 8) return addBlock(bytes);
    if (bytes > left_) {
      next_ = addBlock(kBlockBytes);
      left_ = kBlockBytes;
    }
    left_ -= bytes;
    return std::exchange(next_, next_ + bytes);
  }

  std::byte* addBlock(std::size_t bytes) {
    std::unique_ptr<std::byte, Free> block(static_cast<std::byte*>(::operator new(bytes)));
    return blocks_.emplace_back(std::move(block)).get();
  }

  std::vector<std::unique_ptr<std::byte, Free>> blocks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
};

}  // namespace tween
