#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "host/links.hpp"

namespace tween::detail {

/// How a table's values get to the host's memory. Stores dominate a tick, so fields that are neighbours in memory are
/// stored at once, whichever tracks they are in.
class StorePlan {
 public:
  static constexpr std::size_t kMaxColumns = 16;

  /// Up to four floats side by side, or one field of another type.
  struct Store {
    const HostField* first = nullptr;
    std::uint8_t width = 1;
    /// For each field, counted from the beginning of the batch. Those past the width repeat the first.
    std::array<std::uint8_t, 4> columns{};
    std::array<std::uint8_t, 4> tracks{};
  };
  /// Consecutive tracks on one component of one entity. Their fields get a column each, in order.
  struct Batch {
    std::size_t firstTrack = 0;
    std::size_t endTrack = 0;
    std::span<const Store> stores;
  };

  explicit StorePlan(std::vector<TrackLink> targets);
  StorePlan(const StorePlan&) = delete;
  StorePlan& operator=(const StorePlan&) = delete;

  /// Follows the bindings as they are at this Host::version. Allocates nothing.
  void update(std::uint64_t version);
  [[nodiscard]] std::span<const Batch> batches() const { return batches_; }

 private:
  /// Returns how many stores it takes.
  std::size_t plan(const Batch& batch, Store* stores) const;

  std::vector<TrackLink> targets_;
  std::vector<Batch> batches_;
  std::vector<Store> stores_;
  std::uint64_t version_ = 0;
};

}  // namespace tween::detail
