// Follows a lockstep plan, from a column of times to columns of values. Highway includes this once for each target.
#if defined(TWEEN_SWEEP_STEPPER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SWEEP_STEPPER_INL
#undef TWEEN_SWEEP_STEPPER_INL
#else
#define TWEEN_SWEEP_STEPPER_INL
#endif

#include "plan/lockstep_plan.hpp"
#include "sweep/page_time-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// The numbers of a Timetable, as functions from a lane to its vector: the same in all lanes, or from columns.
struct SameTimes {
  const double* numbers;

  HWY_INLINE auto operator[](std::size_t place) const {
    return [same = numbers[place]](std::size_t /*lane*/) HWY_ATTR { return splat(same); };
  }
};
struct OwnTimes {
  const double* columns;
  std::size_t stride;

  HWY_INLINE auto operator[](std::size_t place) const {
    return [column = columns + place * stride](std::size_t lane) HWY_ATTR { return load(column + lane); };
  }
};

/// The lockstep scheduler runs it on a page's own columns, and a recipe on those that it has gathered for overlays.
class Stepper {
 public:
  /// `temporaries` has room for the plan's, a stride of the registers apart.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the columns are filled as far as they are used.
  HWY_INLINE Stepper(const Kernels& kernels, const Environment& environment, const LockstepPlan& plan,
                     float* temporaries)
      : kernels_(kernels), plan_(plan), frame_{{.constants = plan.constants.data()}, &environment, {}, temporaries} {}

  /// Goes to new playbacks and times. Unless `repeats`, these are all in the first cycle. Returns the times within
  /// their periods, if the plan has gaps.
  template <class Times>
  HWY_INLINE const double* begin(const Registers& registers, Times times, std::size_t lanes, const double* local,
                                 bool repeats) {
    frame_.registers = registers;
    frame_.lanes = lanes;
    eased_ = 0;
    cycleKind_ = LockstepPlan::kFirstCycle;
    isAnyAtTurn_ = false;
    hasPeriods_ = repeats && (plan_.hasGaps || plan_.usesPeriods || !plan_.form.pingPong);
    if (hasPeriods_) splitCycles(times, local);
    const double* const inPeriod = hasPeriods_ ? inPeriod_ : local;
    measureSpans(times, repeats && plan_.form.pingPong ? mirror(times, local) : inPeriod);
    return inPeriod;
  }

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] HWY_INLINE const std::vector<LockstepPlan::Track>& tracks() const { return plan_.tracks[cycleKind_]; }
  /// The times in the body, if some lane is at the very turn of a pingPong; else null.
  [[nodiscard]] HWY_INLINE const double* timesAtTurn() const { return isAnyAtTurn_ ? mirrored_ : nullptr; }
  /// The lanes that have got to a step's beginning.
  [[nodiscard]] HWY_INLINE Lanes begun(const LockstepPlan::Step& step) const { return begun_[step.span]; }

  [[nodiscard]] HWY_NOINLINE Lanes moving(const LockstepPlan::Track& track) const {
    Lanes inside = 0;
    for (const LockstepPlan::Step& step : track.steps) inside |= lanesInside(fractions_[step.span].lanes, frame_.lanes);
    return inside;
  }

  /// Gives some lanes their values of one track. The others get numbers of no meaning.
  HWY_INLINE void evaluate(std::size_t index, Lanes wanted, Column* parts) {
    // Often all lanes have got to the last step, which may well be the only one.
    const LockstepPlan::Track& track = tracks()[index];
    const LockstepPlan::Step& last = track.steps.back();
    if ((wanted & ~begun(last)) != 0) return evaluateSteps(index, wanted, parts);
    if (wanted == 0) return;
    runCode(track, last, cycles_);
    blend(track, last, wanted, kAllLanes, parts);
  }

 private:
  // A time times the frequency is out by at most a quarter of a flick, so both of these find the right period.

  template <class Times>
  HWY_INLINE void splitCycles(Times times, const double* locals) {
    const auto period = times[Timetable::kPeriod];
    const auto frequency = times[Timetable::kFrequency];
    Doubles lowest = splat(1.0);
    Doubles highest = splat(0.0);
    forEachVector<kDoubleLanes>(frame_.lanes, [&](std::size_t i) HWY_ATTR {
      const Doubles local = load(locals + i);
      const Doubles cycle = hn::Floor((local + splat(0.5)) * frequency(i));
      store(local - cycle * period(i), inPeriod_ + i);
      store(cycle, cycles_ + i);
      lowest = hn::Min(lowest, cycle);
      highest = hn::Max(highest, cycle);
    });
    if (plan_.form.pingPong || hn::AllTrue(DoubleTag(), hn::And(lowest >= splat(0.0), highest == splat(0.0)))) return;
    cycleKind_ = hn::AllTrue(DoubleTag(), lowest > splat(0.0)) ? LockstepPlan::kLaterCycles : LockstepPlan::kAnyCycle;
  }

  /// Returns the times in the body under pingPong, which are the distances to the nearest whole period.
  template <class Times>
  HWY_INLINE const double* mirror(Times times, const double* locals) {
    const auto period = times[Timetable::kPeriod];
    const auto frequency = times[Timetable::kFrequency];
    auto isAtTurn = hn::FirstN(DoubleTag(), 0);
    forEachVector<kDoubleLanes>(frame_.lanes, [&](std::size_t i) HWY_ATTR {
      const Doubles local = load(locals + i);
      const Doubles inBody = hn::Abs(local - ((local * frequency(i) + splat(kShifter)) - splat(kShifter)) * period(i));
      store(inBody, mirrored_ + i);
      isAtTurn = hn::Or(isAtTurn, inBody == period(i) * splat(0.5));
    });
    isAnyAtTurn_ = !hn::AllFalse(DoubleTag(), isAtTurn);
    return mirrored_;
  }

  /// Works out which lanes have got to each span, and how far through it they are.
  template <class Times>
  HWY_INLINE void measureSpans(Times times, const double* inBody) {
    const std::size_t lanes = frame_.lanes;
    Column* fractions = fractions_;
    Lanes* begun = begun_;
    std::size_t place = Timetable::kSpans;
    for (const Timetable::Span& span : plan_.form.spans) {
      const auto begin = times[place++];
      const auto lengths = times[place++];
      float* const out = (fractions++)->lanes;
      if (std::is_same_v<Times, SameTimes> && span.beginsAtZero && !span.isJump) {
        // Only a lane that is not active can be below 0. No NaN can arise, so Min and Max agree on all targets.
        const Floats length = narrowed(0, lengths);
        forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
          const Floats offset = narrowed(i, [&](std::size_t k) HWY_ATTR { return load(inBody + k); });
          store(hn::Min(hn::Max(offset / length, splat(0.0F)), splat(1.0F)), out + i);
        });
        *begun++ = kAllLanes;
        continue;
      }
      Lanes found = 0;
      forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
        const Floats offset = narrowed(i, [&](std::size_t k) HWY_ATTR { return load(inBody + k) - begin(k); });
        const Floats length = narrowed(i, lengths);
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
      kernels_.easeNamed(step.namedEase, fractions, weights, frame_.lanes);
    } else {
      const Frame frame{plan_.timeline->curves(), frame_.environment, frame_.registers, nullptr, frame_.lanes};
      kernels_.ease(frame, step.instruction->ease, fractions, weights);
    }
    return weights;
  }

  /// Lanes that are before a track's first statement, in a cycle that has one before it.
  HWY_NOINLINE Lanes wrapBack(Lanes early) {
    Lanes wrapped = 0;
    forEachVector<kDoubleLanes>(frame_.lanes, [&](std::size_t i) HWY_ATTR {
      const Doubles cycle = load(cycles_ + i);
      const auto wraps = hn::AndNot(cycle == splat(0.0), maskOf(DoubleTag(), early, i));
      wrapped |= lanesWhere(DoubleTag(), wraps, i);
      store(cycle - hn::IfThenElseZero(wraps, splat(1.0)), earlierCycles_ + i);
    });
    return wrapped;
  }

  HWY_NOINLINE void copySlot(Lanes which, format::Slot slot, float* to) const {
    Column constant;
    copyLanes(which, Input(frame_, slot).column(constant), to, frame_.lanes);
  }

  HWY_INLINE void runCode(const LockstepPlan::Track& track, const LockstepPlan::Step& step, const double* cycles) {
    static constexpr double kZeros[kPageLanes] = {};
    if (step.operations == 0) return;
    kernels_.run(frame_, {track.code.data(), step.operations},
                 cycleKind_ == LockstepPlan::kFirstCycle ? kZeros : cycles, hasPeriods_ ? cycles : kZeros);
  }
  HWY_INLINE void blend(const LockstepPlan::Track& track, const LockstepPlan::Step& step, Lanes own, Lanes chosen,
                        Column* parts) {
    step.isPlain ? kernels_.blend(frame_, step.blend, weights(step), chosen, parts)
                 : blendOddly(track, step, own, chosen, parts);
  }

  HWY_NOINLINE void evaluateSteps(std::size_t index, Lanes touched, Column* parts) {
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
    copyLanes(own, weights(step), ownWeights.lanes, frame_.lanes);
    Column whole[4];
    Blend blend = step.blend;
    blend.interpolator = blendOf(*plan_.timeline, *track.track, instruction, *frame_.environment).interpolator;
    kernels_.blend(frame_, blend, ownWeights.lanes, kAllLanes, whole);
    for (std::size_t i = 0; i < track.width; ++i)
      copyLanes(chosen, whole[partFor(instruction, i)].lanes, parts[i].lanes, frame_.lanes);
  }

  /// A period is a cycle, or under pingPong a pair of them.
  alignas(64) double inPeriod_[kPageLanes];
  /// Under pingPong, the time in the body.
  alignas(64) double mirrored_[kPageLanes];
  alignas(64) double cycles_[kPageLanes];
  alignas(64) double earlierCycles_[kPageLanes];
  Column fractions_[LockstepPlan::kMaxTimings];
  Column weights_[LockstepPlan::kMaxTimings];
  Lanes begun_[LockstepPlan::kMaxTimings];
  /// A bit for each timing that has its weights.
  Lanes eased_ = 0;
  LockstepPlan::Cycles cycleKind_ = LockstepPlan::kAnyCycle;

  bool hasPeriods_ = false;
  bool isAnyAtTurn_ = false;
  const Kernels& kernels_;
  const LockstepPlan& plan_;
  Frame frame_;
};

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
