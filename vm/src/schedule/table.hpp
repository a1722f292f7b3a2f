#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "eval/evaluate.hpp"
#include "host/links.hpp"
#include "schedule/store_plan.hpp"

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
  std::uint32_t slot[kPageLanes];
};

/// Kept apart from the columns, so that a tick passes over idle pages without touching them.
struct Page {
  TimeColumns* columns = nullptr;
  ColdColumns* cold = nullptr;
  Lanes used = 0;
  /// Those that the scheduler evaluates: running, and not through the mixer.
  Lanes active = 0;
  /// Those that it evaluates for a crossfade: all their tracks, into a pose. See Poser.
  Lanes posed = 0;
  /// Pool: their rows are not to be trusted. Blocks: they are primed.
  Lanes special = 0;
  /// Blocks: they are at their very end, which is in no cycle, and takes the scalar code.
  Lanes atEnd = 0;
  /// Pool: every second cycle of theirs is mirrored.
  Lanes pingPong = 0;
  /// See Playback::isUnwritten.
  Lanes unwritten = 0;
  /// Left by the scheduler for the thread that ticks: their time is too much for it, or their entity is dead.
  Lanes leftOver = 0;
  Lanes dead = 0;
  /// No later than any of `due`.
  Flicks earliest = kNever;

  [[nodiscard]] Lanes evaluated() const { return active | posed; }
};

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

struct TrackShape {
  TrackLink target;
  /// For the pool: the opcodes that its rows can hold, as bits, and the most points that they have.
  std::uint32_t opcodes = 0;
  std::uint32_t points = 0;

  [[nodiscard]] bool hasOpcodes() const { return (opcodes & (opcodes - 1)) != 0; }
  [[nodiscard]] std::size_t numbers() const { return points * target.run.width; }
  friend bool operator==(const TrackShape&, const TrackShape&) = default;
};

/// What the playbacks of one table have in common.
struct Shape {
  std::uint32_t entities = 1;
  std::uint32_t registers = 0;
  std::vector<TrackShape> tracks;

  friend bool operator==(const Shape&, const Shape&) = default;
};

struct BlockPlan;

class Table {
 public:
  /// Without a plan it is one of the pool's.
  Table(Shape shape, std::unique_ptr<const BlockPlan> plan);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table();

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const BlockPlan* plan() const { return plan_.get(); }
  /// The lanes of a page: kPageLanes, or one vector's if they are very large.
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::span<Page> pages() { return {pages_.data(), pagesInUse_}; }
  /// A place is a page's index times kPageLanes, plus a lane.
  [[nodiscard]] Page& pageOf(std::uint32_t place) { return pages_[place / kPageLanes]; }

  /// Takes the first free place, which keeps the pages dense.
  std::uint32_t add();
  void remove(std::uint32_t place);
  void reserve(std::size_t more);
  /// Whether so many places are free that the last playback is worth moving to the first.
  [[nodiscard]] bool isSparse() const { return pagesInUse_ > 2 && 4 * count_ < 3 * (pagesInUse_ - 2) * stride_; }
  /// Does that, and returns its new place.
  std::uint32_t moveLast();

  // The columns that follow those.
  [[nodiscard]] Entity* entities(TimeColumns* page, std::size_t entity) const {
    return at<Entity>(page, sizeof(TimeColumns)) + entity * stride_;
  }
  [[nodiscard]] Registers registers(const Page& page, std::size_t lane) const {
    return {at<float>(page.columns, registersAt_) + lane, stride_, hotRegisters_,
            at<float>(page.cold, sizeof(ColdColumns)) + lane};
  }
  /// The lanes whose entity of this number has died.
  [[nodiscard]] Lanes& gone(TimeColumns* page, std::size_t entity) const { return at<Lanes>(page, goneAt_)[entity]; }
  /// For each track, the lanes that the scheduler wrote in this tick.
  [[nodiscard]] Lanes* written(TimeColumns* page) const { return &gone(page, shape_.entities); }
  /// An entity's node in an EntityIndex. Absent from a table whose playbacks need none.
  [[nodiscard]] std::uint32_t* nodes(ColdColumns* page, std::size_t entity) const {
    return at<std::uint32_t>(page, nodesAt_) + entity * stride_;
  }
  [[nodiscard]] Row row(TimeColumns* page, std::size_t track) const {
    double* window = at<double>(page, rowsAt_[track]);
    auto* next = at<const Segment*>(page, rowsAt_[track] + 2 * stride_ * sizeof(double));
    float* rest = at<float>(page, rowsAt_[track] + 3 * stride_ * sizeof(double));
    return {window,
            window + stride_,
            next,
            rest,
            rest + stride_,
            rest + 2 * stride_,
            rest + (2 + shape_.tracks[track].numbers()) * stride_};
  }
  [[nodiscard]] std::size_t hotBytes() const { return hotBytes_; }

  StorePlan stores;
  /// No later than any page's.
  Flicks earliest = kNever;
  /// Of the lanes that are active or posed.
  std::size_t activeCount = 0;
  /// Some playback here has been on a clock other than the Vm's own; has had a rate other than 1.
  bool hasClocks = false;
  bool hasRates = false;

 private:
  template <class T>
  static T* at(void* page, std::size_t offset) {
    return reinterpret_cast<T*>(static_cast<std::byte*>(page) + offset);
  }
  void layOut();
  void addPages(std::size_t count);

  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };

  Shape shape_;
  std::unique_ptr<const BlockPlan> plan_;
  std::size_t stride_ = kPageLanes;
  std::size_t registersAt_ = 0;
  std::size_t nodesAt_ = 0;
  std::size_t goneAt_ = 0;
  std::vector<std::size_t> rowsAt_;
  std::size_t hotRegisters_ = 0;
  std::size_t hotBytes_ = 0;
  std::size_t coldBytes_ = 0;

  std::vector<Page> pages_;
  std::vector<std::unique_ptr<CacheLine[]>> memory_;
  /// A bit for each page that is not full.
  std::vector<std::uint64_t> open_;
  std::size_t firstOpenWord_ = 0;
  std::size_t pagesInUse_ = 0;
  std::size_t count_ = 0;
  std::size_t reserved_ = 0;
};

}  // namespace tween::detail
