#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "format/bytecode.hpp"
#include "host/room.hpp"

// Hash tables and lists that are linked by index, through nodes that their users own. Joining and leaving take
// constant time however many share a key, and allocate nothing.

namespace tween::detail {

/// A node of a circular list.
struct Ring {
  std::uint32_t next = format::kNone;
  std::uint32_t previous = format::kNone;
};

/// `first` is the list's first node, or kNone. `ringOf` gives the Ring of a node.
template <class RingOf>
void joinRing(std::uint32_t& first, std::uint32_t node, bool inFront, RingOf ringOf) {
  if (first == format::kNone) {
    ringOf(node) = {node, node};
    first = node;
    return;
  }
  const std::uint32_t last = ringOf(first).previous;
  ringOf(node) = {first, last};
  ringOf(last).next = ringOf(first).previous = node;
  if (inFront) first = node;
}

template <class RingOf>
void leaveRing(std::uint32_t& first, std::uint32_t node, RingOf ringOf) {
  const Ring ring = ringOf(node);
  if (first == node) first = ring.next == node ? format::kNone : ring.next;
  ringOf(ring.previous).next = ring.next;
  ringOf(ring.next).previous = ring.previous;
}

/// Calls `visit` with each node until it returns false. It may move its own node to the back, or to another ring.
template <class RingOf, class Visit>
void walkRing(std::uint32_t first, RingOf ringOf, Visit visit) {
  if (first == format::kNone) return;
  const std::uint32_t last = ringOf(first).previous;
  for (std::uint32_t node = first;;) {
    const std::uint32_t next = ringOf(node).next;
    if (!visit(node) || node == last) return;
    node = next;
  }
}

/// The first nodes of the rings of a hash table.
class Buckets {
 public:
  std::uint32_t& operator[](std::uint64_t key) { return first_[indexOf(key)]; }
  const std::uint32_t& operator[](std::uint64_t key) const { return first_[indexOf(key)]; }

  /// If that many entries need more buckets, empties them and returns true: the caller then puts its entries back.
  bool growFor(std::size_t count) { return count > size_ && grow(count); }
  void reserve(Room& room, std::size_t count) { room.make(first_, count); }

 private:
  HWY_NOINLINE bool grow(std::size_t count) {
    size_ = count <= first_.capacity() ? first_.capacity() : std::max(count, size_ + size_ / 2);
    bits_ = static_cast<unsigned>(std::bit_width(size_ - 1));
    mask_ = (std::size_t{1} << bits_) - 1;
    first_.assign(size_, format::kNone);
    return true;
  }
  /// Consecutive keys get consecutive buckets. The high bits, where hosts keep generations, are scrambled into them.
  [[nodiscard]] std::size_t indexOf(std::uint64_t key) const {
    const auto index = static_cast<std::size_t>((key + ((key >> bits_) * 0x9E3779B97F4A7C15 >> 32)) & mask_);
    // As in linear hashing, so that their count need not be a power of two.
    return index < size_ ? index : index & mask_ >> 1;
  }

  std::size_t size_ = 16;
  std::size_t mask_ = 15;
  unsigned bits_ = 4;
  std::vector<std::uint32_t> first_ = std::vector<std::uint32_t>(size_, format::kNone);
};

}  // namespace tween::detail
