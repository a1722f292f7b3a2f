// What the host of a random scene saw and did. Lines are hashed, and are only put into words if someone will read them.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tween/time.hpp>
#include <type_traits>
#include <vector>

namespace tween::test {

/// A quick hash of one more word.
inline std::uint64_t stir(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}
std::uint64_t stir(std::uint64_t hash, std::string_view text);

class SceneLog {
 public:
  /// The most playbacks that have been playing on one entity at once.
  struct Depth {
    int bases = 0;
    int additives = 0;
    int layers = 0;

    void include(const Depth& other) {
      *this = {std::max(bases, other.bases), std::max(additives, other.additives), std::max(layers, other.layers)};
    }
  };

  explicit SceneLog(bool keepsText) : keepsText_(keepsText) {}

  /// Adds words, numbers and times to the current line.
  template <class... Parts>
  void put(const Parts&... parts) {
    (putOne(parts), ...);
  }
  /// The same, and ends the line.
  template <class... Parts>
  void line(const Parts&... parts) {
    put(parts...);
    endLine();
  }
  /// A line for something that must not happen in any scene.
  void reportFault(const std::string& what);
  void addSnapshot(std::span<const std::uint8_t> bytes);

  /// One for each line.
  std::vector<std::uint64_t> hashes;
  /// The first that was reported, or empty.
  std::string fault;
  /// The keys of the actions that were taken, for Script::omitted.
  std::vector<std::uint64_t> actions;
  /// Measured only in a pile-up.
  Depth depth;
  /// These two stay empty unless the log keeps text.
  std::vector<std::string> lines;
  std::vector<std::vector<std::uint8_t>> snapshots;

 private:
  template <class T>
  void putOne(const T& part) {
    if constexpr (std::is_same_v<T, Time>) {
      putTime(part);
    } else if constexpr (std::is_floating_point_v<T>) {
      putNumber(static_cast<double>(part));
    } else if constexpr (std::is_integral_v<T>) {
      putInteger(static_cast<std::int64_t>(part));
    } else {
      putWord(part);
    }
  }
  void putWord(std::string_view word);
  void putInteger(std::int64_t number);
  void putNumber(double number);
  void putTime(Time time);
  void endLine();

  bool keepsText_;
  std::uint64_t hash_ = 1;
  std::string text_;
};

}  // namespace tween::test
