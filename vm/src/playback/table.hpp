#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "plan/lockstep_plan.hpp"
#include "plan/store_plan.hpp"
#include "playback/arena.hpp"
#include "timeline/evaluate.hpp"

// Playbacks' state, in columns. A table is a list of pages, and each playback has one lane of one page.
//
// A page lies in two parts, and what every tick reads is packed apart from the rest. The processor fetches ahead
// whatever comes next in memory, so cold columns in between would cost as much cache and bandwidth as hot ones.

namespace tween::detail {

/// What a page's hot part begins with. A playback's time is `anchorLocal + (its clock's time - anchorClock) * rate`.
struct alignas(64) TimeColumns {
  /// While paused: what is left of the delay.
  Flicks anchorClock[kPageLanes];
  Flicks anchorLocal[kPageLanes];
  double rate[kPageLanes];
  /// The time up to which its writes have been made.
  Flicks position[kPageLanes];
  std::uint16_t clock[kPageLanes];
};

/// What its cold part begins with.
struct alignas(64) ColdColumns {
  /// The moment of its next item on the agenda, or kNever.
  Flicks due[kPageLanes];
  std::uint32_t id[kPageLanes];
};

/// Sets of a page's lanes. Those from kGone on exist once for each role.
enum LaneSet : std::uint8_t {
  kUsed,
  /// The sweep evaluates them.
  kActive,
  /// Their `track` statements look at the world in each tick.
  kTracking,
  /// They are sides of a crossfade, which needs all their tracks in every tick.
  kFading,
  /// Another playback writes one of their fields too. A write that is not for the end of the tick must then be put in
  /// its order, which takes the scalar mixer.
  kContested,
  /// The tweens that begin at their position have yet to write. The sweep sees to that.
  kUnwritten,
  /// The sweep leaves them to the scalar mixer in this tick.
  kLeftOver,
  /// They are sides of a crossfade that is made pose by pose, so the sweep has only their time to bring up.
  kPoseFading,
  /// In the pool: their rows are not to be trusted.
  kStale,
  /// In the pool: every second cycle of theirs is mirrored.
  kMirroring,
  /// In lockstep: they show a `from` before its turn.
  kPrimed = kStale,
  /// In lockstep: they are at their very end, which is in no cycle.
  kAtEnd = kMirroring,
  /// The role's entity has died.
  kGone,
  /// The role's values go to its entity's stack, and not straight to the host.
  kStacked,
  kLaneSets
};

/// Kept apart from the columns, so that a tick passes over idle pages without touching them.
struct alignas(64) Page {
  TimeColumns* columns = nullptr;
  ColdColumns* cold = nullptr;
  /// No later than any of `due`.
  Flicks earliest = kNever;
  /// In the arena, once a lane has needed them: a column for each field, for values that are not stored at once.
  std::uint32_t outputs = format::kNone;
  std::array<Lanes, kLaneSets> sets{};

  Lanes& operator[](LaneSet set) { return sets[set]; }
  Lanes operator[](LaneSet set) const { return sets[set]; }
};

/// What an output holds in a tick that has not touched its track: a NaN that no arithmetic makes.
inline constexpr std::uint32_t kUntouched = 0x7FA7EE00;
/// An additive playback has three outputs for each field. The last two are its cell as it was when the playback was
/// saved or left its stack, and only snapshots use them.
enum AdditiveOutput : std::uint8_t { kValueOutput, kBaseOutput, kStoredOutput, kAdditiveOutputs };

/// What the pool caches of one track: the window of time in which one instruction, or one hold, gives its value.
struct Row {
  /// It holds strictly between these two. A tween is at its beginning at the first, or if mirrored at the second.
  double* after;
  double* before;
  /// What follows a tween that is not mirrored, if that is known.
  const Segment** next;
  /// The tween's length; negative if it is mirrored, and 0 in a hold.
  float* length;
  float* ease;
  /// Point by point and part by part, a stride apart.
  float* points;
  /// Only where TrackShape::hasOpcodes.
  float* opcode;
};

/// A pose of a clip that is played with a weight. It depends on the time alone, so it is never out of date.
struct KeptPose {
  /// The time in the cycle, plus one; 0 until there is a pose.
  Flicks& mark;
  float* values;

  [[nodiscard]] bool isAt(Flicks time) const { return mark == time + 1; }
};

struct TrackShape : Destination {
  /// For the pool: the opcodes that its rows can hold, as bits, and the most points that they have.
  std::uint32_t opcodes = 0;
  std::uint32_t points = 0;

  [[nodiscard]] bool hasOpcodes() const { return (opcodes & (opcodes - 1)) != 0; }
  [[nodiscard]] std::size_t numbers() const { return points * run.width; }
  friend bool operator==(const TrackShape&, const TrackShape&) = default;
};

/// What the playbacks of one table have in common.
struct Shape {
  std::uint32_t roles = 1;
  std::uint32_t registers = 0;
  std::uint32_t fields = 0;
  bool isAdditive = false;
  bool hasTrackers = false;
  /// The sweep leaves all its playbacks to the scalar mixer.
  bool isScalar = false;
  std::vector<TrackShape> tracks;
  /// A link with overlays has its table to itself, since recipes fetch its playbacks in runs.
  std::uint32_t owner = format::kNone;
  /// Its timelines have Poses, so it needs no rows.
  bool hasPoses = false;
  /// Of each lane's KeptPose, if it has one.
  std::uint32_t keptFloats = 0;

  friend bool operator==(const Shape&, const Shape&) = default;
};

/// What a table says of its playbacks as a whole.
struct TableSummary {
  std::size_t count = 0;
  std::size_t activeCount = 0;
  /// No later than any page's.
  Flicks earliest = kNever;
  /// Some playback here has been on a clock other than the Vm's own; has had a rate other than 1; has had
  /// more than one cycle.
  bool hasClocks = false;
  bool hasRates = false;
  bool hasRepeats = false;
};

class Table : public TableSummary {
 public:
  /// The pages that are in use, for a checkpoint.
  struct State {
    TableSummary summary;
    std::vector<Page> pages;
    std::vector<CacheLine> hot;
    std::vector<CacheLine> cold;
  };

  /// For a link, and with no plan for all others that have this shape.
  Table(const Link& link, Shape shape, std::unique_ptr<const LockstepPlan> plan, Arena& arena);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// Null for a table of the pool.
  [[nodiscard]] const LockstepPlan* plan() const { return plan_.get(); }
  /// The lanes of a page: kPageLanes, or one vector's if they are very large.
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::span<Page> pages() { return {pages_.data(), pagesInUse_}; }
  /// A place is a page's index times kPageLanes, plus a lane.
  [[nodiscard]] Page& pageOf(std::uint32_t place) { return pages_[place / kPageLanes]; }

  /// Takes the first free place, which keeps the pages dense. This can move all the pages.
  std::uint32_t add();
  void remove(std::uint32_t place);
  /// Whether so many places are free that the last playback is worth moving to the first.
  [[nodiscard]] bool isSparse() const { return pagesInUse_ > 2 && 4 * count < 3 * (pagesInUse_ - 2) * stride_; }
  /// Does that, and returns its new place.
  std::uint32_t moveLast();
  void reserve(Room& room, std::size_t playbacks);
  /// Frees the pages that neither its playbacks nor that many would need, if they are most of them.
  void shrinkTo(std::size_t playbacks);
  void save(State& state) const;
  void restore(const State& state);

  [[nodiscard]] Entity* entities(const Page& page, std::size_t role) const {
    return at<Entity>(page.columns, sizeof(TimeColumns)) + role * stride_;
  }
  [[nodiscard]] Registers registers(const Page& page, std::size_t lane) const {
    return {at<float>(page.columns, registersAt_) + lane, registerStep_, hotRegisters_,
            at<float>(page.cold, sizeof(ColdColumns)) + lane * laneStep_};
  }
  /// If its plan is shared by variants: a column for each number of their timetables.
  [[nodiscard]] double* times(const Page& page) const { return at<double>(page.columns, timesAt_); }
  [[nodiscard]] std::size_t timeColumns() const { return plan_ && plan_->isShared ? plan_->times.size() : 0; }
  /// For kGone and kStacked.
  [[nodiscard]] Lanes& lanes(Page& page, LaneSet set, std::size_t role) const {
    assert(set >= kGone && role < shape_.roles);
    return role == 0 ? page[set] : written(page)[shape_.tracks.size() + 2 * (role - 1) + (set - kGone)];
  }
  /// For each track, the lanes that the sweep wrote to the host in this tick.
  [[nodiscard]] Lanes* written(const Page& page) const { return at<Lanes>(page.columns, writtenAt_); }
  /// For the roles from 1 on: their nodes in the index of entities.
  [[nodiscard]] std::uint32_t* nodes(const Page& page, std::size_t role) const {
    assert(role > 0);
    return at<std::uint32_t>(page.cold, nodesAt_) + (role - 1) * stride_;
  }
  [[nodiscard]] KeptPose keptPose(const Page& page, std::size_t lane) const {
    Flicks* const mark = at<Flicks>(page.cold, keptAt_ + lane * keptBytes());
    return {*mark, at<float>(mark, sizeof(Flicks))};
  }
  [[nodiscard]] Row row(const Page& page, std::size_t track) const {
    double* window = at<double>(page.columns, rowsAt_[track]);
    auto* next = at<const Segment*>(window, 2 * stride_ * sizeof(double));
    float* rest = at<float>(window, 3 * stride_ * sizeof(double));
    return {window,
            window + stride_,
            next,
            rest,
            rest + stride_,
            rest + 2 * stride_,
            rest + (2 + shape_.tracks[track].numbers()) * stride_};
  }
  [[nodiscard]] Column* outputs(const Page& page) const {
    assert(page.outputs != format::kNone);
    return arena_.at<Column>(page.outputs);
  }
  void addOutputs(Page& page) const {
    if (page.outputs == format::kNone) page.outputs = arena_.take(outputColumns() * sizeof(Column));
  }
  [[nodiscard]] std::size_t outputColumns() const {
    return shape_.fields * (shape_.isAdditive ? std::size_t{kAdditiveOutputs} : 1);
  }
  [[nodiscard]] std::size_t hotBytes() const { return hotLines_ * sizeof(CacheLine); }

  StorePlan stores;
  /// The links that may put playbacks here. A link stands for its variants too.
  std::vector<const Link*> users;

 private:
  template <class T>
  static T* at(void* memory, std::size_t offset) {
    return reinterpret_cast<T*>(static_cast<std::byte*>(memory) + offset);
  }
  void layOut();
  [[nodiscard]] std::size_t keptBytes() const {
    return shape_.keptFloats > 0 ? (1 + (std::size_t{shape_.keptFloats} + 1) / 2) * sizeof(Flicks) : 0;
  }
  void resize(std::size_t pages);
  /// For a page that has become empty.
  void retire(Page& page);
  /// After the pages have moved or been replaced.
  void pointAtPages(std::size_t pages);
  [[nodiscard]] bool isFull(const Page& page) const { return page[kUsed] == kAllLanes >> (kPageLanes - stride_); }

  std::vector<Page> pages_;
  std::size_t stride_ = kPageLanes;
  std::size_t registersAt_ = 0;
  std::size_t hotRegisters_ = 0;
  /// From a register to the next, and to the same one of the next lane. Clips go lane by lane, so theirs lie together.
  std::size_t registerStep_ = 0;
  std::size_t laneStep_ = 1;
  std::size_t writtenAt_ = 0;
  std::size_t nodesAt_ = 0;
  std::size_t timesAt_ = 0;
  std::size_t keptAt_ = 0;
  /// A bit for each page that is not full.
  std::vector<std::uint64_t> open_;
  std::size_t firstOpenWord_ = 0;
  std::size_t pagesInUse_ = 0;
  std::size_t capacity_ = 0;
  std::unique_ptr<const LockstepPlan> plan_;
  Shape shape_;
  Arena& arena_;
  std::vector<std::size_t> rowsAt_;
  std::size_t hotLines_ = 0;
  std::size_t coldLines_ = 0;
  std::vector<CacheLine> hot_;
  std::vector<CacheLine> cold_;
};

}  // namespace tween::detail
