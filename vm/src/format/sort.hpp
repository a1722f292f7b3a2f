#pragma once

#include <algorithm>
#include <functional>
#include <iterator>

namespace tween::format {

/// As std::sort, whose code is some kilobytes for each use. A build that is optimised for size takes a heap sort.
template <class Range, class IsBefore = std::less<>>
void sort(Range&& items, IsBefore isBefore = {}) {
#ifdef __OPTIMIZE_SIZE__
  std::make_heap(std::begin(items), std::end(items), isBefore);
  std::sort_heap(std::begin(items), std::end(items), isBefore);
#else
  std::sort(std::begin(items), std::end(items), isBefore);
#endif
}

template <class Range, class KeyOf>
void sortBy(Range&& items, KeyOf keyOf) {
  format::sort(items, [&](const auto& a, const auto& b) { return keyOf(a) < keyOf(b); });
}

}  // namespace tween::format
