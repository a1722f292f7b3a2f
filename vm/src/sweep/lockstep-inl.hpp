// The lockstep scheduler runs each instruction across a page of playbacks. Highway includes this once for each target.
#if defined(TWEEN_SWEEP_LOCKSTEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SWEEP_LOCKSTEP_INL
#undef TWEEN_SWEEP_LOCKSTEP_INL
#else
#define TWEEN_SWEEP_LOCKSTEP_INL
#endif

#include "sweep/scatter-inl.hpp"
#include "sweep/stepper-inl.hpp"
#include "timeline/trackers.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// Brings the pages of one table up to the present.
template <class Times>
class Lockstep {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the columns are filled as far as they are used.
  HWY_INLINE Lockstep(const PageContext& context, const Table& table)
      : context_(context),
        table_(table),
        plan_(*table.plan()),
        stepper_(context.kernels, context.environment, plan_, temporaries_) {}

  HWY_INLINE void run(Page& page, Lookahead& ahead) {
    page_ = &page;
    time_.read(context_, table_, page);
    ahead.step();
    time_.leaveOut(page[kAtEnd]);
    if constexpr (std::is_same_v<Times, OwnTimes>)
      times_ = {table_.times(page), table_.stride()};
    else
      times_ = {plan_.times.data()};
    // Where no playback repeats, a time is within the first cycle as it is.
    assert(table_.hasRepeats || (time_.active & ~lanesInFirstPeriod()) == 0);
    const double* const inPeriod =
        stepper_.begin(table_.registers(page, 0), times_, time_.lanes, time_.local, table_.hasRepeats);
    if (const double* inBody = stepper_.timesAtTurn()) leaveOutAtTurn(inBody);
    ahead.step();
    Lanes* const written = findTouches(inPeriod);
    time_.commit();
    const LockstepPlan::Track* const tracks = stepper_.tracks().data();
    Scatter scatter(table_, page, time_.lanes);
    for (const StorePlan::Batch& batch : table_.stores.batches()) {
      Column columns[StorePlan::kMaxColumns];
      Column* parts = columns;
      for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
        ahead.step();
        stepper_.evaluate(track, written[track], parts);
        parts += tracks[track].width;
      }
      ahead.step();
      scatter.write(batch, columns, written);
    }
  }

 private:
  template <class Test>
  [[nodiscard]] HWY_INLINE Lanes lanesPassing(Test test) const {
    Lanes found = 0;
    forEachVector<kDoubleLanes>(time_.lanes,
                                [&](std::size_t i) HWY_ATTR { found |= lanesWhere(DoubleTag(), test(i), i); });
    return found;
  }

  [[nodiscard]] HWY_INLINE Lanes lanesInFirstPeriod() const {
    return lanesPassing([&](std::size_t i) HWY_ATTR {
      return hn::And(load(time_.local + i) >= splat(0.0), load(time_.local + i) < times_[Timetable::kPeriod](i));
    });
  }

  /// The lanes whose way from `low` to `high` lies within one of some stretches.
  [[nodiscard]] HWY_INLINE Lanes lanesWithin(Timetable::Stretches stretches, const double* low,
                                             const double* high) const {
    Lanes within = 0;
    for (std::size_t place = stretches.first; place < stretches.end; place += 2) {
      within |= lanesPassing([=, begin = times_[place], end = times_[place + 1]](std::size_t i)
                                 HWY_ATTR { return hn::And(load(low + i) >= begin(i), load(high + i) < end(i)); });
    }
    return within;
  }

  /// The very turn is in no statement, so standing there touches none.
  HWY_NOINLINE void leaveOutAtTurn(const double* inBody) {
    const auto period = times_[Timetable::kPeriod];
    const auto isAtTurn = [&](std::size_t i) HWY_ATTR { return load(inBody + i) == period(i) * splat(0.5); };
    forEachLane(lanesPassing(isAtTurn), [&](std::size_t lane) {
      if (time_.local[lane] == static_cast<double>(page_->columns->position[lane])) time_.leaveOut(laneBit(lane));
    });
  }

  /// Returns the lanes for each track.
  HWY_INLINE Lanes* findTouches(const double* inPeriod) {
    const std::size_t lanes = time_.lanes;
    // Each lane's way in this tick, measured from the beginning of the period that it ends in.
    alignas(64) double low[kPageLanes];
    alignas(64) double high[kPageLanes];
    if (plan_.hasGaps) {
      const Flicks* const position = page_->columns->position;
      Doubles signs = splat(0.0);
      forEachVector<kDoubleLanes>(lanes, [&](std::size_t i) HWY_ATTR {
        const Doubles before = toDoubles(load(position + i));
        const Doubles local = load(time_.local + i);
        const Doubles here = load(inPeriod + i);
        const Doubles there = here - (local - before);
        store(hn::Min(here, there), low + i);
        store(hn::Max(here, there), high + i);
        signs = hn::Or(signs, hn::Or(before, local));
      });
      // Before its first statement, cycle 0 shows what was read, and every other cycle what the one before it left.
      const bool isAnyBelowZero = !hn::AllFalse(WholeTag(), hn::BitCast(WholeTag(), signs) < splatWhole(0));
      forEachLane(isAnyBelowZero ? time_.active : 0, [&](std::size_t lane) {
        if ((position[lane] < 0) != (time_.local[lane] < 0)) time_.leaveOut(laneBit(lane));
      });
    }
    Page& page = *page_;
    Lanes* const written = table_.written(page);
    Lanes* next = written;
    const Lanes active = time_.active;
    const Lanes delicate = page[kPrimed] | page[kContested];
    const Timetable::Stretches* gaps = plan_.form.gaps.data();
    for (const LockstepPlan::Track& track : stepper_.tracks()) {
      const Lanes touched = active & (~lanesWithin(*gaps++, low, high) | page[kFading]);
      *next++ = touched;
      if ((touched & delicate) == 0) continue;
      // Before its first statement, a primed playback shows that statement's `from`.
      time_.leaveOut(touched & page[kPrimed] & ~stepper_.begun(track.steps[0]));
      if ((touched & page[kContested]) != 0) time_.leaveOut(touched & page[kContested] & ~stepper_.moving(track));
    }
    while (time_.active != active && next != written) *--next &= time_.active;
    if (!plan_.form.trackers.empty()) followTargets(low, high);
    return written;
  }

  /// Most lanes stay within a tracker's tween, or outside it, for the whole tick. The few that cross its edge are
  /// done one by one.
  HWY_NOINLINE void followTargets(const double* low, const double* high) {
    const TimelineData& timeline = *plan_.timeline;
    const std::size_t lanes = time_.lanes;
    const Registers& registers = stepper_.frame().registers;
    auto planned = plan_.form.trackers.begin();
    forEachTracker(timeline, registers, [&](const format::Tracker& tracker, const TrackerState& state) HWY_ATTR {
      Lanes inside = lanesWithin(planned->tweens, low, high);
      if (tracker.spring.empty()) {
        for (std::size_t i = 0; i < tracker.width; ++i)
          copyLanes(inside & time_.active, &state.at(kSeen, i), &state.at(kLive, i), lanes);
      } else {
        inside = followBySpring(tracker, state, inside & time_.active);
      }
      Lanes crossing = time_.active & ~inside;
      if (crossing != 0) crossing &= ~lanesWithin(planned->gaps, low, high);
      forEachLane(crossing, [&](std::size_t lane) {
        const Playback playback = context_.playbacks[page_->cold->id[lane]];
        const Evaluator evaluator(context_.kernels, context_.environment, playback.timeline(), playback.registers(),
                                  temporaries_);
        state.in(playback.registers())
            .follow(evaluator, playback.repeat(), playback.playhead(), {static_cast<Flicks>(time_.local[lane]), {}});
      });
      ++planned;
    });
  }

  /// Returns the lanes that it has done, which are those that have set out before.
  HWY_NOINLINE Lanes followBySpring(const format::Tracker& tracker, const TrackerState& state, Lanes which) {
    Lanes known = 0;
    for (std::size_t i = 0; i < time_.lanes; i += kLanes)
      known |= lanesWhere(FloatTag(), isFinite(load(&state.at(kLive, 0) + i)), i);
    alignas(64) double before[kPageLanes];
    for (std::size_t i = 0; i < time_.lanes; i += kDoubleLanes)
      store(toDoubles(load(page_->columns->position + i)), before + i);
    Frame frame = stepper_.frame();
    frame.curves = plan_.timeline->curves();
    context_.kernels.follow(frame, {tracker, &state.at(kSeen, 0), table_.stride()}, before, time_.local, which & known);
    return which & known;
  }

  PageTime time_;
  alignas(64) float temporaries_[LockstepPlan::kTemporaryFloats];
  const PageContext& context_;
  const Table& table_;
  Page* page_ = nullptr;
  Times times_{};
  const LockstepPlan& plan_;
  Stepper stepper_;
};

template <class Times>
HWY_NOINLINE void runLockstepOn(const PageContext& context, const Table& table, std::span<Page> pages) {
  Lockstep<Times> lockstep(context, table);
  forEachActivePage(table, pages, 2 + table.shape().tracks.size() + table.stores.batches().size(),
                    [&](Page& page, Lookahead& ahead) HWY_ATTR { lockstep.run(page, ahead); });
}

inline void runLockstep(const PageContext& context, const Table& table, std::span<Page> pages) {
  (table.plan()->isShared ? runLockstepOn<OwnTimes> : runLockstepOn<SameTimes>)(context, table, pages);
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
