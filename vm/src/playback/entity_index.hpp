#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "playback/playback.hpp"

namespace tween::detail {

/// The heads of the chains of a hash table of entities.
class Buckets {
 public:
  /// Consecutive ids get consecutive buckets. The high bits, where hosts keep generations, are scrambled into them.
  [[nodiscard]] std::size_t indexOf(Entity entity) const {
    const auto index = static_cast<std::size_t>((entity + ((entity >> bits_) * 0x9E3779B97F4A7C15 >> 32)) & mask_);
    // As in linear hashing, so that their count need not be a power of two.
    return index < size_ ? index : index & mask_ >> 1;
  }
  std::uint32_t& operator[](Entity entity) { return heads_[indexOf(entity)]; }
  const std::uint32_t& operator[](Entity entity) const { return heads_[indexOf(entity)]; }

  /// If that many entries need more buckets, empties them and returns true: the caller then puts its entries back.
  bool growFor(std::size_t count) {
    if (count <= size_) return false;
    size_ = std::max(count, size_ + size_ / 2);
    bits_ = static_cast<unsigned>(std::bit_width(size_ - 1));
    mask_ = (std::size_t{1} << bits_) - 1;
    heads_.assign(size_, format::kNone);
    return true;
  }

 private:
  std::size_t size_ = 16;
  std::size_t mask_ = 15;
  unsigned bits_ = 4;
  std::vector<std::uint32_t> heads_ = std::vector<std::uint32_t>(size_, format::kNone);
};

/// From an entity to the playbacks that name it. Doubly linked, since a whole crowd may name the same one.
class EntityIndex {
 public:
  /// Returns the node, for remove.
  std::uint32_t add(Entity entity, Slot slot, std::uint32_t number);
  void remove(std::uint32_t node);
  void reserve(std::size_t more);

  /// Calls `visit(slot, number)`, where the number says which of the playback's entities this is.
  template <class Visit>
  void forEach(Entity entity, Visit visit) const {
    if (count_ == 0) return;
    for (std::uint32_t node = buckets_[entity]; node != format::kNone; node = nodes_[node].next) {
      if (nodes_[node].entity == entity) visit(nodes_[node].slot, nodes_[node].number);
    }
  }

 private:
  struct Node {
    Entity entity = 0;
    Slot slot = kNoSlot;
    std::uint32_t number = 0;
    std::uint32_t next = format::kNone;
    std::uint32_t previous = format::kNone;
  };

  void chain(std::uint32_t node);
  void growFor(std::size_t count);

  std::size_t count_ = 0;
  Buckets buckets_;
  std::vector<Node> nodes_;
  std::uint32_t free_ = format::kNone;
  std::size_t reserved_ = 0;
};

}  // namespace tween::detail
