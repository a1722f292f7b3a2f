#pragma once

#include <vector>

#include "playback/playback.hpp"

namespace tween::detail {

/// A bit for each slot.
class SlotSet {
 public:
  void reserve(std::size_t slots) { words_.reserve(slots / 64 + 1); }
  void add(Slot slot) {
    if (slot / 64 >= words_.size()) words_.resize(slot / 64 + 1);
    words_[slot / 64] |= laneBit(slot % 64);
  }
  /// It must be there.
  void remove(Slot slot) { words_[slot / 64] &= ~laneBit(slot % 64); }
  void clear() { words_.clear(); }
  [[nodiscard]] bool has(Slot slot) const {
    return slot / 64 < words_.size() && (words_[slot / 64] >> slot % 64 & 1) != 0;
  }
  /// The first that is `slot` or later, or kNoSlot.
  [[nodiscard]] Slot from(Slot slot) const {
    Lanes wanted = kAllLanes << slot % 64;
    for (std::size_t word = slot / 64; word < words_.size(); ++word, wanted = kAllLanes) {
      if ((words_[word] & wanted) != 0)
        return static_cast<Slot>(64 * word + static_cast<std::size_t>(std::countr_zero(words_[word] & wanted)));
    }
    return kNoSlot;
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      forEachLane(words_[word], [&](std::size_t bit) { visit(static_cast<Slot>(64 * word + bit)); });
    }
  }
  template <class Test>
  void keepIf(Test test) {
    forEach([&](Slot slot) { words_[slot / 64] &= test(slot) ? kAllLanes : ~laneBit(slot % 64); });
    while (!words_.empty() && words_.back() == 0) words_.pop_back();
  }

 private:
  std::vector<Lanes> words_;
};

}  // namespace tween::detail
