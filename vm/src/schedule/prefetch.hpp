#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tween::detail {

inline void prefetch(const void* address) { hwy::Prefetch(static_cast<const char*>(address)); }

/// Fetches the next page into the cache while this one is worked on. A page is read in many short runs, which the
/// processor does not foresee; and it is fetched a little at a time, since too many requests at once would stall it.
class NextPage {
 public:
  /// What is fetched at each offset: a column of floats.
  static constexpr std::size_t kRunBytes = 256;

  /// `runs` are offsets in a page, to be fetched in about this many steps.
  NextPage(std::span<const std::uint32_t> runs, std::size_t steps)
      : runs_(runs), share_(static_cast<std::ptrdiff_t>(runs.size() / steps + 1)) {}

  /// It may be null.
  void aimAt(const void* page) {
    page_ = static_cast<const std::byte*>(page);
    next_ = runs_.data();
    end_ = next_ + (page != nullptr ? runs_.size() : 0);
  }

  void step() {
    const std::uint32_t* run = next_;
    for (next_ += std::min(share_, end_ - run); run != next_; ++run) {
      for (std::size_t line = 0; line < kRunBytes; line += 64) prefetch(page_ + *run + line);
    }
  }

 private:
  std::span<const std::uint32_t> runs_;
  std::ptrdiff_t share_;
  const std::byte* page_ = nullptr;
  const std::uint32_t* next_ = nullptr;
  const std::uint32_t* end_ = nullptr;
};

}  // namespace tween::detail
