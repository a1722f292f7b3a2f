#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernels/prefetch.hpp"
#include "playback/table.hpp"

namespace tween::detail {

/// While a page is worked on, fetches the components that the next will write, and the columns of the one after that.
/// It is done a little at a time, since too many requests at once would stall the processor.
class Lookahead {
 public:
  /// `step` will be called about this many times for each page.
  HWY_INLINE Lookahead(const Table& table, std::size_t steps)
      : table_(table),
        first_(table.shape().tracks.data()),
        array_(table.shape().tracks.empty() ? nullptr : first_->run.component->array()),
        steps_(std::max<std::size_t>(steps, 1)) {
    isNeeded_ =
        table.count * (table.hotBytes() / kPageLanes + (array_ != nullptr ? array_->stride : 0)) >= kCachedBytes;
  }

  [[nodiscard]] bool isNeeded() const { return isNeeded_; }
  /// For the first of these pages.
  HWY_NOINLINE void aimAt(std::span<const Page> pages) {
    page_ = components_ = {};
    scattered_ = {};
    if (pages.size() > 2 && pages[2][kActive] != 0) {
      const auto begin = reinterpret_cast<std::uintptr_t>(pages[2].columns);
      const std::size_t bytes = std::min(table_.hotBytes(), kMostBytes);
      page_ = {begin, begin + bytes, bytes / steps_ + 1};
    }
    if (array_ == nullptr || pages.size() < 2 || pages[1][kActive] == 0) return;

    const std::span<const Entity> entities(table_.entities(pages[1], first_->role), table_.stride());
    const std::size_t bytes = entities.size() * array_->stride;
    if (entities.back() - entities[0] + 1 == entities.size() && array_->stride <= 64) {
      components_ = {addressOf(entities[0]), addressOf(entities[0]) + bytes, bytes / steps_ + 1};
    } else {
      scattered_ = entities;
    }
  }

  HWY_INLINE void step() {
    if (isNeeded_) fetchSome();
  }

 private:
  HWY_NOINLINE void fetchSome() {
    page_.step();
    components_.step();
    if (scattered_.empty()) return;
    const std::size_t count = std::min(scattered_.size(), kPageLanes / steps_ + 1);
    for (const Entity entity : scattered_.first(count)) fetch(addressOf(entity) + first_->run.fields[0]->offset);
    scattered_ = scattered_.subspan(count);
  }

  /// Of a page: a longer one is read in runs that the processor foresees by itself.
  static constexpr std::size_t kMostBytes = 32 << 10;
  /// A table that takes up less, with its components, is likely to be in the cache.
  static constexpr std::size_t kCachedBytes = 1 << 20;

  struct Stretch {
    std::uintptr_t next = 0;
    std::uintptr_t end = 0;
    std::size_t share = 0;

    HWY_INLINE void step() {
      std::uintptr_t at = next;
      for (const std::uintptr_t stop = std::min(end, at + share); at < stop; at += 256) {
        for (std::size_t line = 0; line < 256; line += 64) fetch(at + line);
      }
      next = at;
    }
  };

  // Addresses are numbers here, since an entity may lie beyond its array. Fetching from anywhere is harmless.
  static void fetch(std::uintptr_t address) {
    prefetchFar(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
  }
  [[nodiscard]] std::uintptr_t addressOf(Entity entity) const {
    return reinterpret_cast<std::uintptr_t>(array_->data) + static_cast<std::uintptr_t>(entity) * array_->stride;
  }

  const Table& table_;
  const Destination* first_;
  const StridedArray* array_;
  std::size_t steps_;
  bool isNeeded_;
  Stretch page_;
  Stretch components_;
  std::span<const Entity> scattered_;
};

}  // namespace tween::detail
