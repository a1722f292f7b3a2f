#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <random>

// docs/performance.md says what each workload does.

namespace bench {

inline constexpr std::size_t kCrowd = 70'000;
inline constexpr std::size_t kChurnEntities = 10'000;
inline constexpr int kFramesPerSecond = 60;

struct Body {
  float position[3];
  float rotation[4];
  float scale[3];
};

struct Sprite {
  float x, y, scale, alpha;
};

class Workload {
 public:
  explicit Workload(std::size_t entities) : entities_(entities) {}
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  virtual void tick() = 0;
  /// Throws if the values are not what the formulas give.
  virtual void check() const {}
  /// What the Vm and its program hold on the heap.
  [[nodiscard]] virtual std::size_t heapBytes() const { return 0; }
  [[nodiscard]] std::size_t entities() const { return entities_; }

 protected:
  float uniform(float low, float high) { return std::uniform_real_distribution<float>(low, high)(random_); }
  std::size_t below(std::size_t count) { return random_() % count; }

 private:
  std::size_t entities_;
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run does the same work.
};

using WorkloadPointer = std::unique_ptr<Workload>;

/// How many timelines there are, how many tweens each of their three tracks has, and how many entities play them.
struct TrackCounts {
  std::size_t timelines;
  std::size_t tweens;
  std::size_t entities;
};
inline constexpr TrackCounts kVaried{500, 4, 2'000};
inline constexpr TrackCounts kLong{1, 200, 10'000};

WorkloadPointer plainSwarm();
WorkloadPointer plainSequence();
WorkloadPointer plainChurn();
WorkloadPointer plainTracks(TrackCounts counts);
WorkloadPointer handSwarm();
WorkloadPointer handSequence();

enum class SwarmKind : std::uint8_t {
  kStrided,
  kCallback,
  kTwoThreads,
  kPaused,
  kWaiting,
  kShuffled,
  kCrossfading,
  kStarting
};
WorkloadPointer vmSwarm(SwarmKind kind = SwarmKind::kStrided, std::size_t entities = kCrowd);
WorkloadPointer vmSequence();
WorkloadPointer vmChurn();
WorkloadPointer vmTracks(TrackCounts counts);
/// 10,000 additive playbacks, all paused.
WorkloadPointer vmPausedLayers();

enum class Call : std::uint8_t { kPauseResume, kSetSpeed, kSetArgument, kSetRate };
/// Makes one kind of call again and again on ten of its playbacks. Its entities are the calls.
WorkloadPointer vmCalls(Call call, std::size_t playbacks);

/// Does its work on a new Vm, checks the values, and returns the nanoseconds that the work took.
using Trial = std::function<double()>;
/// Plays on `count` entities a timeline that adds to one other entity, and ticks once.
Trial sharedTarget(std::size_t count);
/// Plays `count` additive playbacks on one entity, and ticks once.
Trial stackedPlaybacks(std::size_t count);
/// Plays on `count` entities with a clock each, ticks, sets the rate of each clock, and ticks again.
Trial clockEach(std::size_t count);
/// Restores a snapshot in which `count` different programs have a playback each.
Trial manyPrograms(std::size_t count);
/// Plays `count` kept playbacks on one channel of one entity, each after the last has finished.
Trial keptChain(std::size_t count);

}  // namespace bench
