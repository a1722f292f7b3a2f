// An allocator that counts, and can be told to run out. It replaces every form of `new` in the program that links it.

#pragma once

#include <cstddef>

namespace tween::test {

/// What `new` has handed out and not got back.
std::size_t liveBytes();

/// While it lasts, `new` refuses what would take the live bytes more than `more` past where they stood: it throws
/// std::bad_alloc, or gives null if it is a nothrow form.
class HeapBudget {
 public:
  explicit HeapBudget(std::size_t more);
  HeapBudget(const HeapBudget&) = delete;
  HeapBudget& operator=(const HeapBudget&) = delete;
  ~HeapBudget();
};

}  // namespace tween::test
