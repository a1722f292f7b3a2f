#pragma once

#include <cstdint>
#include <string>
#include <tween/vm.hpp>
#include <vector>

namespace tween::test {

/// All of the prelude's components.
struct Thing {
  float x = 0, y = 0, rotation = 0, scaleX = 1, scaleY = 1;
  float r = 1, g = 1, b = 1, a = 1;
  float position[3]{}, quat[4]{0, 0, 0, 1}, scale[3]{1, 1, 1};
};

enum class Scheduler : std::uint8_t { kBest, kPool, kLockstep, kMixer };

/// One of the ways of running the VM, all of which must give the same bits.
struct Config {
  Scheduler scheduler = Scheduler::kBest;
  /// One of Highway's, or 0 for the best.
  std::int64_t target = 0;
  std::size_t threads = 1;
  VmOptions options{};

  [[nodiscard]] std::string name() const;
};

/// Each scheduler on each SIMD target that this CPU has.
std::vector<Config> everyConfig();

/// A Vm that is bound to an array of things.
struct World {
  explicit World(std::size_t count = 4, const Config& config = {});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  /// Again, after `things` has moved.
  void bind(const BindOptions& options = {});
  /// Of the bits of all the things.
  [[nodiscard]] std::uint64_t hash() const;

  std::vector<Thing> things;
  Vm vm;
};

/// FNV-1a, a byte at a time from the lowest.
std::uint64_t hashIn(std::uint64_t hash, std::uint64_t word);
inline constexpr std::uint64_t kEmptyHash = 0xCBF29CE484222325;

/// The same numbers on every platform, which the standard library's distributions do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t word = state_ += 0x9E3779B97F4A7C15;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return word ^ word >> 31;
  }
  int below(int count) { return static_cast<int>(next() % static_cast<std::uint64_t>(count)); }
  bool oneIn(int count) { return below(count) == 0; }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(static_cast<int>(items.size()))];
  }

 private:
  std::uint64_t state_;
};

inline Time milliseconds(std::int64_t count) { return Time::fromFlicks(count * (Time::kFlicksPerSecond / 1000)); }

/// Empty if it cannot be read.
std::vector<std::uint8_t> readFile(const std::string& path);

}  // namespace tween::test
