#pragma once

#include <span>
#include <vector>

#include "playback/entity_index.hpp"

namespace tween::detail {

/// A statement that ends at some moment writes once, but an older playback's tween on the same field writes again
/// whenever the entity is settled at that moment. A claim keeps the tie with the later playback until time moves on.
class Claims {
 public:
  struct Claim {
    Entity entity = 0;
    const HostField* field = nullptr;
    std::uint64_t serial = 0;
  };

  /// Drops those of an earlier moment.
  void moveTo(Flicks moment) {
    if (moment != moment_) clear();
    moment_ = moment;
  }
  void clear() {
    for (const std::uint32_t node : nodes_) index_.remove(node);
    nodes_.clear();
    claims_.clear();
  }
  void add(const Claim& claim) {
    if (Claim* known = find(claim.entity, claim.field)) {
      known->serial = std::max(known->serial, claim.serial);
      return;
    }
    nodes_.push_back(index_.add(claim.entity, static_cast<Slot>(claims_.size()), 0));
    claims_.push_back(claim);
  }
  /// Whether a later playback has the field.
  [[nodiscard]] bool forbids(const Claim& claim) {
    const Claim* known = find(claim.entity, claim.field);
    return known != nullptr && known->serial > claim.serial;
  }
  /// Lets a playback have the field, if a later one has claimed it.
  void yieldTo(const Claim& claim) {
    if (Claim* known = find(claim.entity, claim.field)) known->serial = std::min(known->serial, claim.serial);
  }
  [[nodiscard]] bool has(Entity entity) const {
    bool found = false;
    index_.forEach(entity, [&](Slot, std::uint32_t) { found = true; });
    return found;
  }
  [[nodiscard]] std::span<const Claim> at(Flicks moment) const {
    return moment == moment_ ? claims_ : std::span<const Claim>();
  }
  void reserve(std::size_t more) {
    index_.reserve(more);
    claims_.reserve(claims_.capacity() + more);
    nodes_.reserve(claims_.capacity());
  }

 private:
  Claim* find(Entity entity, const HostField* field) {
    Claim* found = nullptr;
    index_.forEach(entity, [&](Slot at, std::uint32_t) { found = claims_[at].field == field ? &claims_[at] : found; });
    return found;
  }

  Flicks moment_ = 0;
  std::vector<Claim> claims_;
  EntityIndex index_;
  std::vector<std::uint32_t> nodes_;
};

}  // namespace tween::detail
