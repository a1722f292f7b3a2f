#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "playback/table.hpp"

namespace tween::detail {

/// Tests force each way of evaluating, and require the same bits of all. With kMixer no vector code runs across
/// playbacks, and every playback is in a stack.
enum class Scheduler : std::uint8_t { kBest, kPool, kLockstep, kMixer };

/// The most temporaries that a job of the sweep has room for.
inline constexpr std::uint32_t kMaxPageTemporaries = 1024;

/// A timeline, and one of the tables that hold its playbacks.
struct Home {
  Link* link = nullptr;
  Table* table = nullptr;
};

/// All the tables, and the choice among them. Timelines of one shape share a table of the pool; a short timeline
/// gets a lockstep table of its own if it has a crowd, or few others to share with. Its variants share others. Clips
/// of one shape share a table too.
class Tables {
 public:
  explicit Tables(Arena& arena) : arena_(arena) {}

  void force(Scheduler scheduler) { scheduler_ = scheduler; }
  [[nodiscard]] Scheduler scheduler() const { return scheduler_; }

  /// The home for a new playback. Its table exists afterwards.
  std::uint32_t choose(Link& link, bool pingPong) {
    const std::uint32_t lockstep = homeOf(link, pingPong ? kMirrored : kForwards);
    return lockstep < homes_.size() && homes_[lockstep].table != nullptr ? lockstep : chooseAnew(link, lockstep);
  }
  const Home& operator[](std::uint32_t home) const { return homes_[home]; }
  [[nodiscard]] std::span<const std::unique_ptr<Table>> all() const { return tables_; }

  /// For Link::reserved, which has grown.
  void reserve(Room& room, Link& link);
  /// How much of the arena the reserved pages' outputs take, if so many playbacks are in stacks.
  [[nodiscard]] std::size_t outputBytes(std::size_t stacked) const;
  /// Gives back the memory that is neither in use nor reserved.
  void shrink();
  /// Drops the tables that only this link used.
  void forget(const Link& link);

 private:
  enum Kind : std::uint8_t { kPool, kForwards, kMirrored, kKinds };
  static std::uint32_t homeOf(const Link& link, Kind kind) { return link.index * kKinds + kind; }

  std::uint32_t chooseAnew(Link& link, std::uint32_t lockstep);
  /// The first time, works out from how many playbacks on it runs in lockstep, and finds its table in the pool.
  void admit(Link& link);
  [[nodiscard]] bool isScalar(const Link& link) const {
    return scheduler_ == Scheduler::kMixer || link.data->temporaries > kMaxPageTemporaries;
  }
  [[nodiscard]] bool hasPoses(const Link& link) const {
    return scheduler_ == Scheduler::kBest && link.data->poses != nullptr;
  }
  /// Finds or makes it.
  Table& poolOf(Link& link);
  void addLockstep(Link& link, std::uint32_t home);
  /// Finds or makes it, and fills in Link::times. Null if the pool is to have the playback.
  Table* lockstepOfVariant(Link& link, bool pingPong);
  /// How many playbacks its users have reserved room for in it.
  [[nodiscard]] std::size_t reservedIn(const Table& table) const;

  Arena& arena_;
  std::vector<std::unique_ptr<Table>> tables_;
  std::vector<Home> homes_;
  /// For each link that is no variant.
  struct Family {
    /// See LockstepPlan::smallestCrowd. It is 0 until the link is admitted.
    std::size_t smallestCrowd = 0;
    /// The lockstep tables of its variants, one for each form.
    std::vector<Table*> tables;
  };
  std::vector<Family> families_;
  Timetable timetable_;
  Scheduler scheduler_ = Scheduler::kBest;
};

}  // namespace tween::detail
