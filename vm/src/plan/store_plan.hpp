#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "plan/link.hpp"

// How columns of values get to the host's memory. Stores dominate a tick, so fields that are neighbours in memory are
// written at once, whichever tracks or layers they come from.

namespace tween::detail {

/// Up to four floats side by side, or one field of another type.
struct Store {
  const HostField* first = nullptr;
  std::uint8_t width = 1;
  /// For each field, the column that holds its values. Those past the width repeat the first.
  std::array<std::uint8_t, 4> columns{};

  static Store of(const HostField& field, std::size_t column) {
    const auto it = static_cast<std::uint8_t>(column);
    return {&field, 1, {it, it, it, it}};
  }
};

/// Sorts stores of single fields by component and offset, and joins the neighbours. Returns how many are left.
std::size_t joinStores(std::span<Store> stores);

/// The stores of a table's tracks.
class StorePlan {
 public:
  static constexpr std::size_t kMaxColumns = 16;

  /// Consecutive tracks on one component of one entity. Their fields get a column each, in order.
  struct Batch {
    std::size_t firstTrack = 0;
    std::size_t endTrack = 0;
    /// As LinkedTrack::column, and how many there are.
    std::size_t firstColumn = 0;
    std::size_t columns = 0;
    /// For each column, counted from `firstTrack`.
    std::array<std::uint8_t, kMaxColumns> trackOf{};
    std::span<const Store> stores;
    std::uint32_t role = 0;
    Component* component = nullptr;
    /// Its fields are four or more floats that lie side by side, in the order of their columns, from this offset on.
    std::optional<std::size_t> run{};
  };

  explicit StorePlan(std::span<const LinkedTrack> tracks);
  StorePlan(const StorePlan&) = delete;
  StorePlan& operator=(const StorePlan&) = delete;

  /// Follows the bindings as they are at this Host::version. Allocates nothing.
  void update(std::uint64_t version) {
    if (version != version_) plan(version);
  }
  [[nodiscard]] std::span<const Batch> batches() const { return batches_; }
  /// Whether all its components have addresses, so that any thread may write them.
  [[nodiscard]] bool hasAddresses() const { return hasAddresses_; }

  // These write one playback's pose, which has a value for each column, and return false if an entity is dead.

  static bool write(const Batch& batch, const float* pose, Entity entity);
  /// The entities of the roles are `stride` apart.
  bool writeAll(const float* pose, const Entity* entities, std::size_t stride) const;

 private:
  void plan(std::uint64_t version);

  std::vector<const HostField*> fields_;
  std::vector<Batch> batches_;
  std::vector<Store> stores_;
  /// Those of the batches, close together.
  std::vector<std::uint32_t> roles_;
  std::uint64_t version_ = 0;
  bool hasAddresses_ = true;
  /// Each batch is the same run of one component, as the joints of a character are.
  bool areAlike_ = false;
};

}  // namespace tween::detail
