#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tween/result.hpp"

// How bytecode and snapshots are stored. Both have this envelope, in every version:
//
//   4 bytes  magic number
//   4 bytes  version, little-endian
//   8 bytes  size of the contents, little-endian
//   ...      contents
//   4 bytes  CRC-32 of all that comes before, little-endian
//
// In the contents, unsigned integers, enums and bools are LEB128; signed integers are zigzagged first; floats and
// doubles are their IEEE bits, little-endian; strings, vectors and views of bytes are a count and then the items.
//
// A structure is described once, by a function `transfer(archive, value)` that hands its members to the archive. The
// same function then serves the Writer and the Reader. It asks the archive for its version, and leaves out or replaces
// the members that this version does not have.

namespace tween::format {

struct Envelope {
  std::array<std::uint8_t, 4> magic;
  std::uint32_t version;
  std::string_view noun;  ///< For messages.
};
inline constexpr std::size_t kHeaderSize = 16;
inline constexpr std::size_t kChecksumSize = 4;

std::vector<std::uint8_t> seal(const Envelope& envelope, std::span<const std::uint8_t> contents);
struct Contents {
  std::span<const std::uint8_t> bytes;
  std::uint32_t version = 0;
};
/// Fails unless the envelope is whole, and its version is no later than the one given.
Result<Contents> unseal(const Envelope& envelope, std::span<const std::uint8_t> bytes);

/// Tells programs apart. Not proof against forgery.
std::uint64_t fingerprint(std::span<const std::uint8_t> bytes);

class Writer {
 public:
  explicit Writer(std::uint32_t version = 1) : version_(version) {}

  [[nodiscard]] std::uint32_t version() const { return version_; }
  template <class... T>
  void operator()(const T&... values) {
    (write(values), ...);
  }
  /// What only a Reader has to check.
  static constexpr bool require(bool /*condition*/) { return true; }
  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return bytes_; }

 private:
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_same_v<T, float>) {
      writeFixed(std::bit_cast<std::uint32_t>(value), 4);
    } else if constexpr (std::is_same_v<T, double>) {
      writeFixed(std::bit_cast<std::uint64_t>(value), 8);
    } else if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>) {
      writeVariable(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<T>) {
      const std::int64_t wide = value;
      writeVariable(static_cast<std::uint64_t>(wide) << 1 ^ static_cast<std::uint64_t>(wide >> 63));
    } else {
      transfer(*this, const_cast<T&>(value));  // A transfer changes its value only through the archive.
    }
  }
  template <class T>
  void write(const std::vector<T>& items) {
    writeVariable(items.size());
    for (const T& item : items) write(item);
  }
  void write(const std::string& text);
  void write(std::span<const std::uint8_t> view);
  void writeVariable(std::uint64_t value);
  void writeFixed(std::uint64_t value, int size);

  std::vector<std::uint8_t> bytes_;
  std::uint32_t version_;
};

/// After the first fault it reads zeros, so a transfer needs no checks but require.
class Reader {
 public:
  explicit Reader(const Contents& contents) : rest_(contents.bytes), version_(contents.version) {}

  [[nodiscard]] std::uint32_t version() const { return version_; }
  template <class... T>
  void operator()(T&... values) {
    (read(values), ...);
  }
  bool require(bool condition) {
    if (!condition) {
      failed_ = true;
      rest_ = {};
    }
    return !failed_;
  }
  /// Whether it read everything, without a fault.
  [[nodiscard]] bool finished() const { return !failed_ && rest_.empty(); }

 private:
  template <class T>
  void read(T& value) {
    if constexpr (std::is_same_v<T, float>) {
      value = std::bit_cast<float>(static_cast<std::uint32_t>(readFixed(4)));
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(readFixed(8));
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(readVariable(std::numeric_limits<std::underlying_type_t<T>>::max()));
    } else if constexpr (std::is_unsigned_v<T>) {
      value = static_cast<T>(readVariable(std::numeric_limits<T>::max()));
    } else if constexpr (std::is_integral_v<T>) {
      const std::uint64_t folded = readVariable(std::numeric_limits<std::make_unsigned_t<T>>::max());
      value = static_cast<T>(folded >> 1 ^ (0 - (folded & 1)));
    } else {
      transfer(*this, value);
    }
  }
  template <class T>
  void read(std::vector<T>& items) {
    // Grown item by item: a count alone must not be able to ask for memory.
    const std::uint64_t count = readVariable(rest_.size());
    for (std::uint64_t i = 0; i < count && !failed_; ++i) read(items.emplace_back());
    items.shrink_to_fit();
  }
  void read(std::string& text);
  void read(std::span<const std::uint8_t>& view);
  std::uint64_t readVariable(std::uint64_t most);
  std::uint64_t readFixed(int size);

  std::span<const std::uint8_t> rest_;
  std::uint32_t version_;
  bool failed_ = false;
};

}  // namespace tween::format
