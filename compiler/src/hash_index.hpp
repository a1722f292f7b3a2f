#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace tween {

/// Finds items that its owner keeps in an array, by their hashes. The compiler's largest tables have millions of items,
/// so their cost is in cache misses. Here a search has one and allocates nothing, and growing does not touch the items.
///
/// `isIt(place)` says whether the item at that place of the array is the one that is sought.
class HashIndex {
 public:
  template <class IsIt>
  [[nodiscard]] std::optional<std::uint32_t> find(std::uint64_t hash, const IsIt& isIt) const {
    const Slot slot = slots_.empty() ? Slot{} : slots_[search(tagOf(hash), isIt)];
    return slot.place == kEmpty ? std::nullopt : std::optional(slot.place);
  }

  /// The item's place, and whether it is new. A new one gets the place `next`, where the owner must then put it.
  template <class IsIt>
  std::pair<std::uint32_t, bool> findOrAdd(std::uint64_t hash, std::size_t next, const IsIt& isIt) {
    if (count_ >= slots_.size() / 4 * 3) grow();
    const std::uint32_t tag = tagOf(hash);
    Slot& slot = slots_[search(tag, isIt)];
    if (slot.place != kEmpty) return {slot.place, false};
    slot = {tag, static_cast<std::uint32_t>(next)};
    ++count_;
    return {slot.place, true};
  }

 private:
  static constexpr std::uint32_t kEmpty = 0xFFFFFFFF;
  struct Slot {
    std::uint32_t tag = 0;
    std::uint32_t place = kEmpty;
  };

  /// Hashes that differ only in these bits get neighbouring slots, so counting upwards has few cache misses.
  static constexpr std::uint32_t kLowBits = 7;

  /// Mixes well enough that a plain number can be its own hash.
  static std::uint32_t tagOf(std::uint64_t hash) {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const std::uint64_t high = (hash | kLowBits) * kGoldenRatio;
    const auto mixed = static_cast<std::uint32_t>((high ^ high >> 32) * kGoldenRatio >> 32);
    return mixed ^ (static_cast<std::uint32_t>(hash) & kLowBits);
  }

  /// The item's slot, or the empty one where it belongs. Slots are nearly in the order of their tags, so `grow` writes
  /// them in order too.
  template <class IsIt>
  [[nodiscard]] std::size_t search(std::uint32_t tag, const IsIt& isIt) const {
    auto at = static_cast<std::size_t>(std::uint64_t{tag} * slots_.size() >> 32) ^ (tag & kLowBits);
    while (slots_[at].place != kEmpty && !(slots_[at].tag == tag && isIt(slots_[at].place)))
      at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  void grow() {
    const std::size_t size = std::max<std::size_t>(2 * slots_.size(), 16);
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.place != kEmpty) slots_[search(slot.tag, [](std::uint32_t /*place*/) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

inline std::uint64_t hashOf(std::string_view name) { return std::hash<std::string_view>()(name); }

/// One key for two numbers, which sorts by the first.
constexpr std::uint64_t keyOf(std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32 | low; }

/// A map from numbers, on a HashIndex. Adding to it moves its values.
template <class T>
class NumberMap {
 public:
  /// The key's value, which is `value` if the key is new, and whether it is.
  std::pair<T&, bool> add(std::uint64_t key, const T& value) {
    const auto [place, isNew] = index_.findOrAdd(key, items_.size(), hasKey(key));
    if (isNew) items_.emplace_back(key, value);
    return {items_[place].second, isNew};
  }

  /// The key must have been added.
  [[nodiscard]] const T& at(std::uint64_t key) const { return items_[index_.find(key, hasKey(key)).value()].second; }

 private:
  [[nodiscard]] auto hasKey(std::uint64_t key) const {
    return [this, key](std::uint32_t place) { return items_[place].first == key; };
  }

  HashIndex index_;
  std::vector<std::pair<std::uint64_t, T>> items_;
};

}  // namespace tween
