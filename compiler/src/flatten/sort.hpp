#pragma once

#include <algorithm>
#include <functional>

namespace tween::flatten {

/// A long timeline is usually written in order of time, and then this only looks at it.
template <class Items, class Less = std::less<>>
void sortIfNeeded(Items& items, const Less& less = {}) {
  if (!std::is_sorted(items.begin(), items.end(), less)) std::sort(items.begin(), items.end(), less);
}

}  // namespace tween::flatten
