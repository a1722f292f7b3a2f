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

/// One page's tick.
class LockstepPage {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the columns are filled as far as they are used.
  HWY_INLINE LockstepPage(const PageContext& context, const Table& table, Page& page)
      : time_(context, table, page),
        context_(context),
        table_(table),
        page_(page),
        plan_(*table.plan()),
        code_(*plan_.timeline->code),
        frame_{curvesOf(plan_.timeline->module()), &context.environment, table.registers(page, 0),
               temporaries_[0].lanes, time_.lanes} {}

  HWY_INLINE void run(Lookahead& ahead) {
    ahead.step();
    time_.leaveOut(page_[kAtEnd]);
    plan_.pingPong ? splitCycles<true>() : splitCycles<false>();
    measureSpans();
    ahead.step();
    Lanes* const written = findTouches();
    time_.commit();
    Scatter scatter(table_, page_, time_.lanes);
    for (const StorePlan::Batch& batch : table_.stores.batches()) {
      Column columns[StorePlan::kMaxColumns];
      Column* parts = columns;
      for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
        const LockstepPlan::Track& planned = plan_.tracks[track];
        ahead.step();
        if (written[track] != 0) evaluate(planned, written[track], parts);
        parts += planned.width;
      }
      ahead.step();
      scatter.write(batch, columns, written);
    }
  }

 private:
  template <bool kPingPong>
  HWY_INLINE void splitCycles() {
    const Doubles turn = splat(plan_.period / 2);
    const Doubles period = splat(plan_.period);
    const Doubles reciprocal = splat(plan_.frequency);
    const std::size_t lanes = time_.lanes;
    auto atTurn = turn < splat(0.0);
    Doubles lowest = splat(1.0);
    Doubles highest = splat(0.0);
    forEachVector<kDoubleLanes>(lanes, [&](std::size_t i) HWY_ATTR {
      // The estimate is never a whole period out, so the nearest whole number is the period or the one after it.
      const Doubles local = load(time_.local + i);
      const Doubles nearest = (local * reciprocal + splat(kShifter)) - splat(kShifter);
      const Doubles rest = local - nearest * period;
      const auto isBefore = rest < splat(0.0);
      const Doubles inPeriod = rest + hn::IfThenElseZero(isBefore, period);
      store(inPeriod, inPeriod_ + i);
      if constexpr (kPingPong) {
        store(hn::Min(inPeriod, period - inPeriod), mirrored_ + i);
        atTurn = hn::Or(atTurn, inPeriod == turn);
      } else {
        const Doubles cycle = nearest - hn::IfThenElseZero(isBefore, splat(1.0));
        store(cycle, cycles_ + i);
        lowest = hn::Min(lowest, cycle);
        highest = hn::Max(highest, cycle);
      }
    });
    if (!hn::AllFalse(DoubleTag(), atTurn)) leaveOutStillAtTurn();
    if (hn::AllTrue(DoubleTag(), hn::And(lowest >= splat(0.0), highest == splat(0.0)))) {
      cycleKind_ = LockstepPlan::kFirstCycle;
    } else if (hn::AllTrue(DoubleTag(), lowest > splat(0.0))) {
      cycleKind_ = LockstepPlan::kLaterCycles;
    }
  }

  /// The very turn of a pingPong is in no statement, so standing there touches none.
  HWY_NOINLINE void leaveOutStillAtTurn() {
    forEachLane(time_.active, [&](std::size_t lane) {
      const bool isStill = time_.local[lane] == static_cast<double>(page_.columns->position[lane]);
      if (isStill && 2 * inPeriod_[lane] == plan_.period) time_.leaveOut(laneBit(lane));
    });
  }

  /// Returns the lanes for each track.
  HWY_INLINE Lanes* findTouches() {
    const std::size_t lanes = time_.lanes;
    // Each lane's way in this tick, measured from the beginning of the period that it ends in.
    alignas(64) double low[kPageLanes];
    alignas(64) double high[kPageLanes];
    if (plan_.hasGaps) {
      const Flicks* const position = page_.columns->position;
      Doubles signs = splat(0.0);
      forEachVector<kDoubleLanes>(lanes, [&](std::size_t i) HWY_ATTR {
        const Doubles before = toDoubles(load(position + i));
        const Doubles local = load(time_.local + i);
        const Doubles here = load(inPeriod_ + i);
        const Doubles there = here - (local - before);
        store(hn::Min(here, there), low + i);
        store(hn::Max(here, there), high + i);
        signs = hn::Or(signs, hn::Or(before, local));
      });
      const Wholes bits = hn::BitCast(WholeTag(), signs);
      if (!hn::AllFalse(WholeTag(), bits < splatWhole(0))) leaveOutCrossingZero();
    }
    Lanes* const written = table_.written(page_);
    Lanes* next = written;
    const Lanes active = time_.active;
    for (const LockstepPlan::Track& track : plan_.tracks) {
      Lanes touched = active;
      for (const LockstepPlan::Stretch& gap : track.gaps) touched &= ~lanesWithin(gap, low, high, lanes);
      *next++ = touched |= page_[kFading] & active;
      // Before its first statement, a primed playback shows that statement's `from`.
      if ((touched & page_[kPrimed]) != 0) time_.leaveOut(touched & page_[kPrimed] & ~begun(track.steps[0]));
      if ((touched & page_[kContested]) != 0) time_.leaveOut(touched & page_[kContested] & ~moving(track));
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
    forEachTracker(timeline, frame_.registers, [&](const format::Chase& tracker, const TrackerState& state) HWY_ATTR {
      Lanes inside = 0;
      for (const LockstepPlan::Stretch& tween : planned->tweens) inside |= lanesWithin(tween, low, high, lanes);
      Lanes crossing = time_.active & ~inside;
      for (const LockstepPlan::Stretch& gap : planned->gaps)
        crossing &= crossing != 0 ? ~lanesWithin(gap, low, high, lanes) : 0;
      for (std::size_t i = 0; i < tracker.width; ++i)
        copyLanes(inside & time_.active, &state.at(TrackerState::kSeen, i), &state.at(TrackerState::kLive, i), lanes);
      forEachLane(crossing, [&](std::size_t lane) {
        const Playback playback = context_.playbacks[page_.cold->id[lane]];
        state.in(playback.registers())
            .follow(timeline, playback.repeat(), playback.playhead(), {static_cast<Flicks>(time_.local[lane]), {}});
      });
      ++planned;
    });
  }

  /// Before its first statement, cycle 0 shows what was read, and every other cycle what the one before it left.
  HWY_NOINLINE void leaveOutCrossingZero() {
    forEachLane(time_.active, [&](std::size_t lane) {
      if ((page_.columns->position[lane] < 0) != (time_.local[lane] < 0)) time_.leaveOut(laneBit(lane));
    });
  }

  /// The lanes that have got to a step's beginning.
  [[nodiscard]] HWY_INLINE Lanes begun(const LockstepPlan::Step& step) const { return begun_[step.span]; }

  /// Works that out for each span, and how far through it they are.
  HWY_INLINE void measureSpans() {
    const double* const inBody = plan_.pingPong ? mirrored_ : inPeriod_;
    const std::size_t lanes = time_.lanes;
    Column* fractions = fractions_;
    Lanes* begun = begun_;
    for (const LockstepPlan::Span& span : plan_.spans) {
      const Doubles begin = splat(span.begin);
      const Floats length = splat(span.length);
      Lanes found = 0;
      forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
        const Floats offset = narrowed(i, [&](std::size_t k) HWY_ATTR { return load(inBody + k) - begin; });
        const Mask hasBegun = offset >= splat(0.0F);
        found |= lanesWhere(FloatTag(), hasBegun, i);
        store(hn::IfThenElse(offset < length, hn::IfThenElseZero(hasBegun, offset / length), splat(1.0F)),
              fractions->lanes + i);
      });
      ++fractions;
      *begun++ = found;
    }
  }

  HWY_INLINE const float* weights(const LockstepPlan::Step& step) {
    if (!step.isEased) return fractions_[step.span].lanes;
    if ((eased_ >> step.timing & 1) == 0)
      context_.kernels.ease(frame_, step.instruction->ease, fractions_[step.span].lanes, weights_[step.timing].lanes);
    eased_ |= 1U << step.timing;
    return weights_[step.timing].lanes;
  }

  /// Lanes that are before a track's first statement, in a cycle that has one before it.
  HWY_NOINLINE Lanes wrapBack(Lanes early, double* cycles) const {
    const double* const given = this->cycles();
    Lanes wrapped = 0;
    forEachVector<kDoubleLanes>(time_.lanes, [&](std::size_t i) HWY_ATTR {
      const Doubles cycle = load(given + i);
      const auto wraps = hn::AndNot(cycle == splat(0.0), maskOf(DoubleTag(), early, i));
      wrapped |= lanesWhere(DoubleTag(), wraps, i);
      store(cycle - hn::IfThenElseZero(wraps, splat(1.0)), cycles + i);
    });
    return wrapped;
  }

  /// As the timeline's code sees them.
  [[nodiscard]] HWY_INLINE const double* cycles() const {
    static constexpr double kZeros[kPageLanes] = {};
    return plan_.pingPong ? kZeros : cycles_;
  }

  HWY_NOINLINE void copySlot(Lanes which, format::Slot slot, float* to) const {
    Column constant;
    copyLanes(which, Input(frame_, slot).column(constant), to, time_.lanes);
  }

  HWY_INLINE void evaluate(const LockstepPlan::Track& track, Lanes touched, Column* parts) {
    const LockstepPlan::Step* const first = track.steps.data();
    const LockstepPlan::Step* const last = &track.steps.back();
    const Lanes early = touched & ~begun(*first);
    alignas(64) double earlierCycles[kPageLanes];
    const Lanes wrapped = early != 0 ? wrapBack(early, earlierCycles) : 0;
    bool hasRunRoot = false;
    const auto runRoot = [&]() HWY_ATTR {
      if (!std::exchange(hasRunRoot, true)) runCode(track.root->code, 0, early != 0 ? earlierCycles : cycles());
    };

    // From the last instruction back, each takes the lanes that have got to it.
    bool isBlank = true;
    std::size_t ranCode = format::kNone;
    Lanes rest = touched & ~early;
    for (const LockstepPlan::Step* end = last + 1; end != first && (rest != 0 || isBlank); --end) {
      const LockstepPlan::Step* const step = end - 1;
      const Lanes own = rest & begun(*step);
      if (own == 0 && (step != last || early == 0)) continue;
      rest &= ~own;
      const format::Instruction& instruction = *step->instruction;
      const LockstepPlan::Operands& operands =
          step->operands[wrapped != 0 && step == last ? LockstepPlan::kAnyCycle : cycleKind_];
      if (operands.needRootCode) runRoot();
      if (operands.needOwnCode && std::exchange(ranCode, step->code) != step->code)
        runCode(instruction.code, track.root->code.count, nullptr);
      Blend blend = step->blend;
      if (!operands.slots.empty()) blend.operands = operands.slots.data();
      const Lanes chosen = std::exchange(isBlank, false) ? kAllLanes : own;
      if (step->isPlain) {
        context_.kernels.blend(frame_, blend, weights(*step), chosen, parts);
      } else {
        blendOddly(track, *step, blend, own, chosen, parts);
      }
      for (std::size_t i = 0; wrapped != 0 && step == last && i < track.width; ++i)
        copySlot(wrapped, step->blend.operands[instruction.width + partFor(instruction, i)], parts[i].lanes);
    }
    if (early == wrapped) return;
    runRoot();
    for (std::size_t i = 0; i < track.width; ++i)
      copySlot(early & ~wrapped, code_.operands[track.root->entry + i], parts[i].lanes);
  }

  HWY_NOINLINE void blendOddly(const LockstepPlan::Track& track, const LockstepPlan::Step& step, Blend blend, Lanes own,
                               Lanes chosen, Column* parts) {
    const format::Instruction& instruction = *step.instruction;
    // The host's interpolator is not to be asked about lanes that hold no playback.
    Column ownWeights{};
    copyLanes(own, weights(step), ownWeights.lanes, time_.lanes);
    Column whole[4];
    blend.interpolator = blendOf(*plan_.timeline, *track.track, instruction, context_.environment).interpolator;
    context_.kernels.blend(frame_, blend, ownWeights.lanes, kAllLanes, whole);
    for (std::size_t i = 0; i < track.width; ++i)
      copyLanes(chosen, whole[partFor(instruction, i)].lanes, parts[i].lanes, time_.lanes);
  }

  HWY_INLINE void runCode(format::Range range, std::size_t first, const double* cycles) const {
    if (range.count > 0) context_.kernels.run(frame_, format::slice(code_.code, range), first, cycles);
  }

  PageTime time_;
  /// A period is a cycle, or under pingPong a pair of them.
  alignas(64) double inPeriod_[kPageLanes];
  /// Under pingPong, the time in the body.
  alignas(64) double mirrored_[kPageLanes];
  alignas(64) double cycles_[kPageLanes];
  Column fractions_[LockstepPlan::kMaxTimings];
  Column weights_[LockstepPlan::kMaxTimings];
  Column temporaries_[LockstepPlan::kMaxTemporaries];
  Lanes begun_[LockstepPlan::kMaxTimings];
  std::uint32_t eased_ = 0;
  LockstepPlan::Cycles cycleKind_ = LockstepPlan::kAnyCycle;

  const PageContext& context_;
  const Table& table_;
  Page& page_;
  const LockstepPlan& plan_;
  const format::Timeline& code_;
  Frame frame_;
};

inline void runLockstep(const PageContext& context, const Table& table, std::span<Page> pages) {
  forEachActivePage(table, pages, 2 + table.shape().tracks.size() + table.stores.batches().size(),
                    [&](Page& page, Lookahead& ahead) HWY_ATTR { LockstepPage(context, table, page).run(ahead); });
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
