#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

// Streams of bits, from the low end of each byte. As with an archive, one function serves the writer and the reader:
// it hands each number to the stream, which writes it or fills it in.
//
// `number` is an exponential Golomb code. Of order k, it takes v = (n >> k) + 1, and is as many zeros as v has bits
// after its top one, a one, those bits, and the low k bits of n.

namespace tween::format {

/// Of a number in a stream.
inline constexpr unsigned kMaxNumberBits = 55;

constexpr std::uint64_t lowBits(std::uint64_t value, unsigned count) {
  return value & ((std::uint64_t{1} << count) - 1);
}
constexpr unsigned widthOf(std::uint64_t value) { return static_cast<unsigned>(std::bit_width(value)); }

class BitWriter {
 public:
  void fixed(const std::uint64_t& value, unsigned count) {
    pending_ |= lowBits(value, count) << size_ % 8;
    for (std::size_t whole = (size_ % 8 + count) / 8; whole > 0; --whole, pending_ >>= 8)
      bytes_.push_back(static_cast<std::uint8_t>(pending_));
    size_ += count;
  }
  void number(const std::uint64_t& value, unsigned order) {
    const std::uint64_t high = (value >> order) + 1;
    const unsigned zeros = widthOf(high >> 1);
    fixed(std::uint64_t{1} << zeros, zeros + 1);
    fixed(high, zeros);
    fixed(value, order);
  }
  static constexpr bool require(bool /*condition*/) { return true; }

  /// In bits.
  [[nodiscard]] std::size_t size() const { return size_; }
  std::vector<std::uint8_t> finish() && {
    fixed(0, 7);
    return std::move(bytes_);
  }

 private:
  std::vector<std::uint8_t> bytes_;
  std::uint64_t pending_ = 0;
  std::size_t size_ = 0;
};

/// After the first fault it reads zeros.
class BitReader {
 public:
  explicit BitReader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

  void fixed(std::uint64_t& value, unsigned count) {
    if (held_ < count) fill();
    value = 0;
    if (count > held_) return void(require(false));
    value = lowBits(word_, count);
    word_ >>= count;
    held_ -= count;
  }
  void number(std::uint64_t& value, unsigned order) {
    fill();
    const auto zeros = static_cast<unsigned>(std::countr_zero(word_));
    value = 0;
    if (zeros + order > kMaxNumberBits) return void(require(false));
    word_ >>= zeros + 1;
    held_ -= zeros + 1;
    fixed(value, zeros + order);
    value = ((lowBits(value, zeros) | std::uint64_t{1} << zeros) - 1) << order | value >> zeros;
  }
  bool require(bool condition) {
    if (!condition) [[unlikely]]
      *this = BitReader();
    return !failed_;
  }

  /// Whether it read all but the zeros that fill the last byte, without a fault.
  [[nodiscard]] bool finished() const { return !failed_ && rest_.empty() && held_ < 8 && word_ == 0; }

 private:
  BitReader() : failed_(true) {}

  /// Holds at least 56 bits afterwards, if there are so many.
  void fill() {
    const auto count = static_cast<unsigned>(std::min<std::size_t>((63 - held_) / 8, rest_.size()));
    std::uint64_t next = 0;
    if (std::endian::native == std::endian::little && rest_.size() >= sizeof next) {
      std::memcpy(&next, rest_.data(), sizeof next);
    } else {
      for (unsigned i = 0; i < count; ++i) next |= std::uint64_t{rest_[i]} << 8 * i;
    }
    word_ |= lowBits(next, 8 * count) << held_;
    held_ += 8 * count;
    rest_ = rest_.subspan(count);
  }

  std::span<const std::uint8_t> rest_;
  std::uint64_t word_ = 0;
  unsigned held_ = 0;
  bool failed_ = false;
};

template <class Bits, class T>
void codeFixed(Bits& bits, T& value, unsigned count = 1) {
  auto wide = static_cast<std::uint64_t>(value);
  bits.fixed(wide, count);
  value = static_cast<T>(wide);
}

/// A number from 0 to `most`.
template <class Bits, class T>
void codeNumber(Bits& bits, T& value, std::uint64_t most, unsigned order = 0) {
  auto wide = static_cast<std::uint64_t>(value);
  bits.number(wide, order);
  value = static_cast<T>(bits.require(wide <= most) ? wide : 0);
}

/// Numbers that are near a guess: the zigzagged difference, in an order that follows the sizes of those before.
class Differences {
 public:
  explicit Differences(unsigned width = 0) : quarters_(4 * width) {}

  template <class Bits>
  void code(Bits& bits, std::int64_t& value, std::int64_t guess) {
    const std::int64_t difference = value - guess;
    std::uint64_t folded = static_cast<std::uint64_t>(difference) << 1 ^ static_cast<std::uint64_t>(difference >> 63);
    bits.number(folded, (std::max(quarters_, 2U) - 2) / 4);
    quarters_ = (quarters_ + 4 * widthOf(folded)) / 2;
    value = guess + static_cast<std::int64_t>(folded >> 1 ^ (0 - (folded & 1)));
  }

 private:
  /// The recent width, in quarters of a bit.
  unsigned quarters_;
};

}  // namespace tween::format
