// The lockstep scheduler runs each instruction across a page of playbacks. Highway includes this once for each target.
#if defined(TWEEN_SWEEP_LOCKSTEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SWEEP_LOCKSTEP_INL
#undef TWEEN_SWEEP_LOCKSTEP_INL
#else
#define TWEEN_SWEEP_LOCKSTEP_INL
#endif

#include "plan/lockstep_plan.hpp"
#include "sweep/scatter-inl.hpp"
#include "timeline/trackers.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

HWY_INLINE Lanes lanesWithin(LockstepPlan::Stretch gap, const double* low, const double* high, std::size_t lanes) {
  Lanes within = 0;
  forEachVector<kDoubleLanes>(lanes, [&](std::size_t i) HWY_ATTR {
    within |= lanesWhere(DoubleTag(), hn::And(load(low + i) >= splat(gap.begin), load(high + i) < splat(gap.end)), i);
  });
  return within;
}

/// Brings the pages of one table up to the present.
class Lockstep {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the columns are filled as far as they are used.
  HWY_INLINE Lockstep(const PageContext& context, const Table& table)
      : context_(context),
        table_(table),
        plan_(*table.plan()),
        frame_{{.constants = plan_.constants.data()}, &context.environment, {}, temporaries_} {}

  HWY_INLINE void run(Page& page, Lookahead& ahead) {
    page_ = &page;
    time_.read(context_, table_, page);
    frame_.registers = table_.registers(page, 0);
    frame_.lanes = time_.lanes;
    eased_ = 0;
    ahead.step();
    time_.leaveOut(page[kAtEnd]);
    // Where no playback repeats, a time is within the first cycle as it is.
    assert(table_.hasRepeats ||
           (time_.active & ~lanesWithin({0, plan_.period}, time_.local, time_.local, time_.lanes)) == 0);
    cycleKind_ = LockstepPlan::kFirstCycle;
    const bool splits = table_.hasRepeats && (plan_.hasGaps || !plan_.pingPong);
    if (splits) splitCycles();
    const double* const inPeriod = splits ? inPeriod_ : time_.local;
    measureSpans(table_.hasRepeats && plan_.pingPong ? mirror() : inPeriod);
    ahead.step();
    Lanes* const written = findTouches(inPeriod);
    time_.commit();
    const LockstepPlan::Track* const tracks = plan_.tracks[cycleKind_].data();
    Scatter scatter(table_, page, time_.lanes);
    for (const StorePlan::Batch& batch : table_.stores.batches()) {
      Column columns[StorePlan::kMaxColumns];
      Column* parts = columns;
      for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
        ahead.step();
        // Often all lanes have got to the last step, which may well be the only one.
        const LockstepPlan::Step& last = tracks[track].steps.back();
        if ((written[track] & ~begun(last)) != 0) {
          evaluate(track, written[track], parts);
        } else if (written[track] != 0) {
          runCode(tracks[track], last, cycles_);
          blend(tracks[track], last, written[track], kAllLanes, parts);
        }
        parts += tracks[track].width;
      }
      ahead.step();
      scatter.write(batch, columns, written);
    }
  }

 private:
  // A time times the frequency is out by at most a quarter of a flick, so both of these find the right period.

  HWY_INLINE void splitCycles() {
    const Doubles period = splat(plan_.period);
    const Doubles frequency = splat(plan_.frequency);
    Doubles lowest = splat(1.0);
    Doubles highest = splat(0.0);
    forEachVector<kDoubleLanes>(time_.lanes, [&](std::size_t i) HWY_ATTR {
      const Doubles local = load(time_.local + i);
      const Doubles cycle = hn::Floor((local + splat(0.5)) * frequency);
      store(local - cycle * period, inPeriod_ + i);
      store(cycle, cycles_ + i);
      lowest = hn::Min(lowest, cycle);
      highest = hn::Max(highest, cycle);
    });
    if (plan_.pingPong || hn::AllTrue(DoubleTag(), hn::And(lowest >= splat(0.0), highest == splat(0.0)))) return;
    cycleKind_ = hn::AllTrue(DoubleTag(), lowest > splat(0.0)) ? LockstepPlan::kLaterCycles : LockstepPlan::kAnyCycle;
  }

  /// Returns the times in the body under pingPong, which are the distances to the nearest whole period.
  HWY_INLINE const double* mirror() {
    const Doubles period = splat(plan_.period);
    const Doubles frequency = splat(plan_.frequency);
    Doubles farthest = splat(0.0);
    forEachVector<kDoubleLanes>(time_.lanes, [&](std::size_t i) HWY_ATTR {
      const Doubles local = load(time_.local + i);
      const Doubles inBody = hn::Abs(local - ((local * frequency + splat(kShifter)) - splat(kShifter)) * period);
      store(inBody, mirrored_ + i);
      farthest = hn::Max(farthest, inBody);
    });
    // The very turn is in no statement, so standing there touches none.
    const double turn = plan_.period / 2;
    if (!hn::AllTrue(DoubleTag(), farthest < splat(turn))) {
      forEachLane(lanesWithin({turn, turn + 1}, mirrored_, mirrored_, time_.lanes), [&](std::size_t lane) {
        if (time_.local[lane] == static_cast<double>(page_->columns->position[lane])) time_.leaveOut(laneBit(lane));
      });
    }
    return mirrored_;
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
    for (const LockstepPlan::Track& track : plan_.tracks[cycleKind_]) {
      Lanes touched = active;
      for (const LockstepPlan::Stretch& gap : track.gaps)
        touched &= ~lanesWithin(gap, low, high, lanes) | page[kFading];
      *next++ = touched;
      if ((touched & delicate) == 0) continue;
      // Before its first statement, a primed playback shows that statement's `from`.
      time_.leaveOut(touched & page[kPrimed] & ~begun(track.steps[0]));
      if ((touched & page[kContested]) != 0) time_.leaveOut(touched & page[kContested] & ~moving(track));
    }
    while (time_.active != active && next != written) *--next &= time_.active;
    if (!plan_.trackers.empty()) followTargets(low, high);
    return written;
  }

  [[nodiscard]] HWY_NOINLINE Lanes moving(const LockstepPlan::Track& track) const {
    Lanes inside = 0;
    for (const LockstepPlan::Step& step : track.steps) inside |= lanesInside(fractions_[step.span].lanes, time_.lanes);
    return inside;
  }

  /// Most lanes stay within a tracker's tween, or outside it, for the whole tick. The few that cross its edge are
  /// done one by one.
  HWY_NOINLINE void followTargets(const double* low, const double* high) {
    const TimelineData& timeline = *plan_.timeline;
    const std::size_t lanes = time_.lanes;
    auto planned = plan_.trackers.begin();
    forEachTracker(timeline, frame_.registers, [&](const format::Tracker& tracker, const TrackerState& state) HWY_ATTR {
      Lanes inside = 0;
      for (const LockstepPlan::Stretch& tween : planned->tweens) inside |= lanesWithin(tween, low, high, lanes);
      Lanes crossing = time_.active & ~inside;
      for (const LockstepPlan::Stretch& gap : planned->gaps)
        crossing &= crossing != 0 ? ~lanesWithin(gap, low, high, lanes) : 0;
      for (std::size_t i = 0; i < tracker.width; ++i)
        copyLanes(inside & time_.active, &state.at(TrackerState::kSeen, i), &state.at(TrackerState::kLive, i), lanes);
      forEachLane(crossing, [&](std::size_t lane) {
        const Playback playback = context_.playbacks[page_->cold->id[lane]];
        state.in(playback.registers())
            .follow(timeline, playback.repeat(), playback.playhead(), {static_cast<Flicks>(time_.local[lane]), {}});
      });
      ++planned;
    });
  }

  /// The lanes that have got to a step's beginning.
  [[nodiscard]] HWY_INLINE Lanes begun(const LockstepPlan::Step& step) const { return begun_[step.span]; }

  /// Works that out for each span, and how far through it they are.
  HWY_INLINE void measureSpans(const double* inBody) {
    const std::size_t lanes = time_.lanes;
    Column* fractions = fractions_;
    Lanes* begun = begun_;
    for (const LockstepPlan::Span& span : plan_.spans) {
      const Doubles begin = splat(span.begin);
      const Floats length = splat(span.length);
      float* const out = (fractions++)->lanes;
      if (span.begin == 0 && span.length > 0) {
        // Only a lane that is not active can be below 0. No NaN can arise, so Min and Max agree on all targets.
        forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
          const Floats offset = narrowed(i, [&](std::size_t k) HWY_ATTR { return load(inBody + k); });
          store(hn::Min(hn::Max(offset / length, splat(0.0F)), splat(1.0F)), out + i);
        });
        *begun++ = kAllLanes;
        continue;
      }
      Lanes found = 0;
      forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
        const Floats offset = narrowed(i, [&](std::size_t k) HWY_ATTR { return load(inBody + k) - begin; });
        const Mask hasBegun = offset >= splat(0.0F);
        found |= lanesWhere(FloatTag(), hasBegun, i);
        store(hn::IfThenElse(offset < length, hn::IfThenElseZero(hasBegun, offset / length), splat(1.0F)), out + i);
      });
      *begun++ = found;
    }
  }

  HWY_INLINE const float* weights(const LockstepPlan::Step& step) {
    const float* const fractions = fractions_[step.span].lanes;
    if (step.namedEase == 0) return fractions;
    float* const weights = weights_[step.timing].lanes;
    if (hasLane(std::exchange(eased_, eased_ | laneBit(step.timing)), step.timing)) return weights;
    if (step.namedEase != format::kNone) {
      context_.kernels.easeNamed(step.namedEase, fractions, weights, time_.lanes);
    } else {
      const Frame frame{curvesOf(plan_.timeline->module()), frame_.environment, frame_.registers, nullptr,
                        frame_.lanes};
      context_.kernels.ease(frame, step.instruction->ease, fractions, weights);
    }
    return weights;
  }

  /// Lanes that are before a track's first statement, in a cycle that has one before it.
  HWY_NOINLINE Lanes wrapBack(Lanes early) {
    Lanes wrapped = 0;
    forEachVector<kDoubleLanes>(time_.lanes, [&](std::size_t i) HWY_ATTR {
      const Doubles cycle = load(cycles_ + i);
      const auto wraps = hn::AndNot(cycle == splat(0.0), maskOf(DoubleTag(), early, i));
      wrapped |= lanesWhere(DoubleTag(), wraps, i);
      store(cycle - hn::IfThenElseZero(wraps, splat(1.0)), earlierCycles_ + i);
    });
    return wrapped;
  }

  HWY_NOINLINE void copySlot(Lanes which, format::Slot slot, float* to) const {
    Column constant;
    copyLanes(which, Input(frame_, slot).column(constant), to, time_.lanes);
  }

  HWY_INLINE void runCode(const LockstepPlan::Track& track, const LockstepPlan::Step& step, const double* cycles) {
    static constexpr double kZeros[kPageLanes] = {};
    if (step.operations == 0) return;
    context_.kernels.run(frame_, {track.code.data(), step.operations},
                         cycleKind_ == LockstepPlan::kFirstCycle ? kZeros : cycles);
  }
  HWY_INLINE void blend(const LockstepPlan::Track& track, const LockstepPlan::Step& step, Lanes own, Lanes chosen,
                        Column* parts) {
    step.isPlain ? context_.kernels.blend(frame_, step.blend, weights(step), chosen, parts)
                 : blendOddly(track, step, own, chosen, parts);
  }

  HWY_NOINLINE void evaluate(std::size_t index, Lanes touched, Column* parts) {
    const Lanes early = touched & ~begun(plan_.tracks[cycleKind_][index].steps[0]);
    const Lanes wrapped = early != 0 && cycleKind_ != LockstepPlan::kFirstCycle ? wrapBack(early) : 0;
    const LockstepPlan::Track& track = plan_.tracks[wrapped != 0 ? LockstepPlan::kAnyCycle : cycleKind_][index];

    // From the last instruction back, each takes the lanes that have got to it. The first of them to have any needs the
    // most code, and may fill all lanes.
    bool isBlank = true;
    Lanes rest = touched & ~early;
    for (auto step = track.steps.rbegin(); isBlank || rest != 0; ++step) {
      assert(step != track.steps.rend());
      const Lanes own = rest & begun(*step);
      if (own == 0 && (!isBlank || early == 0)) continue;
      rest &= ~own;
      if (isBlank) runCode(track, *step, wrapped != 0 ? earlierCycles_ : cycles_);
      blend(track, *step, own, std::exchange(isBlank, false) ? kAllLanes : own, parts);
    }
    const format::Instruction& last = *track.steps.back().instruction;
    for (std::size_t i = 0; early != 0 && i < track.width; ++i) {
      if (wrapped != 0) copySlot(wrapped, track.steps.back().operands[last.width + partFor(last, i)], parts[i].lanes);
      if (wrapped != early) copySlot(early & ~wrapped, track.entry[i], parts[i].lanes);
    }
  }

  HWY_NOINLINE void blendOddly(const LockstepPlan::Track& track, const LockstepPlan::Step& step, Lanes own,
                               Lanes chosen, Column* parts) {
    const format::Instruction& instruction = *step.instruction;
    // The host's interpolator is not to be asked about lanes that hold no playback.
    Column ownWeights{};
    copyLanes(own, weights(step), ownWeights.lanes, time_.lanes);
    Column whole[4];
    Blend blend = step.blend;
    blend.interpolator = blendOf(*plan_.timeline, *track.track, instruction, context_.environment).interpolator;
    context_.kernels.blend(frame_, blend, ownWeights.lanes, kAllLanes, whole);
    for (std::size_t i = 0; i < track.width; ++i)
      copyLanes(chosen, whole[partFor(instruction, i)].lanes, parts[i].lanes, time_.lanes);
  }

  PageTime time_;
  /// A period is a cycle, or under pingPong a pair of them.
  alignas(64) double inPeriod_[kPageLanes];
  /// Under pingPong, the time in the body.
  alignas(64) double mirrored_[kPageLanes];
  alignas(64) double cycles_[kPageLanes];
  alignas(64) double earlierCycles_[kPageLanes];
  Column fractions_[LockstepPlan::kMaxTimings];
  Column weights_[LockstepPlan::kMaxTimings];
  alignas(64) float temporaries_[LockstepPlan::kTemporaryFloats];
  Lanes begun_[LockstepPlan::kMaxTimings];
  /// A bit for each timing that has its weights.
  Lanes eased_ = 0;
  LockstepPlan::Cycles cycleKind_ = LockstepPlan::kAnyCycle;

  const PageContext& context_;
  const Table& table_;
  Page* page_ = nullptr;
  const LockstepPlan& plan_;
  Frame frame_;
};

inline void runLockstep(const PageContext& context, const Table& table, std::span<Page> pages) {
  Lockstep lockstep(context, table);
  forEachActivePage(table, pages, 2 + table.shape().tracks.size() + table.stores.batches().size(),
                    [&](Page& page, Lookahead& ahead) HWY_ATTR { lockstep.run(page, ahead); });
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
