// Runs the overlays of a recipe across the stacks of one page.
// clang-format off
#include "kernels/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mix/overlay_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include "kernels/rotations-inl.hpp"
#include "mix/overlays.hpp"
#include "mix/recipe.hpp"
#include "sweep/stepper-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE std::size_t columnOf(const Step& step, std::size_t part) { return step.detail >> 8 * part & 0xFF; }

/// Stacks share a recipe if their overlays have the same fields, whatever their timelines. The lanes of one timeline go
/// through its lockstep plan together, if they are enough; any other lane goes by itself.
class OverlayPage {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the columns are filled as far as they are used.
  HWY_INLINE OverlayPage(const RecipeContext& context, Recipe::Page& page, Column* values, std::size_t cells,
                         std::size_t lanes)
      : context_(context), page_(page), values_(values), cells_(cells), lanes_(lanes) {}

  HWY_INLINE void perform(const Step& step) {
    switch (step.op) {
      case Step::Op::kKeep: std::copy_n(values_, cells_, banks_[step.index]); return;
      case Step::Op::kSwap: std::swap_ranges(values_, values_ + cells_, banks_[kOutgoing]); return;
      case Step::Op::kApply: return apply(step, {&step + 1, step.detail});
      case Step::Op::kPin: std::memcpy(values_[step.index].lanes, page_.operand(step.operand), sizeof(Column)); return;
      case Step::Op::kWeigh:
      case Step::Op::kWeighFade: return weigh(step);
      case Step::Op::kMix: return mixFields(step);
      default: return;
    }
  }

 private:
  static constexpr std::size_t kMaxRegisters = 48;
  static constexpr std::size_t kMaxTemporaries = 32;
  static constexpr std::size_t kFewestTogether = 4;

  HWY_NOINLINE void weigh(const Step& step) {
    const std::uint32_t* const operand = page_.operand(step.operand);
    const Playbacks& playbacks = context_.pages.playbacks;
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      if (step.op == Step::Op::kWeighFade) {
        shares_.lanes[lane] = context_.weights[2 * std::size_t{operand[lane]} + 1];
        continue;
      }
      const Weight& weight = playbacks.state().weights[operand[lane]];
      shares_.lanes[lane] =
          weight.length == 0 ? weight.to : weight.at(context_.pages.clockTimes[playbacks[operand[lane]].clock()]);
    }
  }

  HWY_NOINLINE void mixFields(const Step& step) {
    Column* const bank = banks_[step.index];
    for (std::size_t i = 0; i < lanes_; i += kLanes) {
      Point first;
      Point second;
      for (std::size_t k = 0; k < 4 && columnOf(step, k) != Step::kNoField; ++k) {
        first[k] = load(bank[columnOf(step, k)].lanes + i);
        second[k] = load(values_[columnOf(step, k)].lanes + i);
      }
      const Point mixed = mix(static_cast<format::TrackKind>(step.operand), first, second, load(shares_.lanes + i));
      for (std::size_t k = 0; k < 4 && columnOf(step, k) != Step::kNoField; ++k) {
        store(mixed[k], bank[columnOf(step, k)].lanes + i);
        store(mixed[k], values_[columnOf(step, k)].lanes + i);
      }
    }
  }

  [[nodiscard]] HWY_INLINE Ints operandAt(const Step& step, Step::ApplyOperand which, std::size_t lane) const {
    return hn::LoadU(IntTag(),
                     reinterpret_cast<const std::int32_t*>(page_.operand(std::size_t{step.operand} + which)) + lane);
  }

  HWY_INLINE void apply(const Step& step, std::span<const Step> tracks) {
    const std::uint32_t* const plans = page_.operand(std::size_t{step.operand} + Step::kPlan);
    for (Lanes rest = kAllLanes >> (kPageLanes - lanes_); rest != 0;) {
      const std::uint32_t key = plans[std::countr_zero(rest)];
      Lanes group = 0;
      for (std::size_t i = 0; i < lanes_; i += kLanes)
        group |= lanesWhere(IntTag(), operandAt(step, Step::kPlan, i) == splat(static_cast<std::int32_t>(key)), i);
      rest &= ~group;
      if (key != format::kNone && hwy::PopCount(group) >= kFewestTogether)
        group &= ~applyTogether(step, tracks, context_.tables[key / 2], key % 2, group);
      forEachLane(group, [&](std::size_t lane) { applyAlone(step, tracks, lane); });
    }
  }

  HWY_NOINLINE void applyAlone(const Step& step, std::span<const Step> tracks, std::size_t lane) {
    const Playback playback = context_.pages.playbacks[page_.operand(std::size_t{step.operand} + Step::kId)[lane]];
    if (playback.table.shape().keptFloats > 0 && applyPose(playback, tracks, lane)) return;
    static_assert(sizeof scratch_ >= Recipe::kMaxOverlayFloats * sizeof(float));
    OverlayEvaluator(context_.pages.kernels, context_.pages.environment, playback.timeline(), playback.registers(),
                     scratch_)
        .apply(
            playback.repeat(), playback.playhead(), playback.has(kHasPrimed), tracks.size(),
            [&](std::size_t k) { return tracks[k].operand; },
            [&](std::size_t k, std::size_t part) -> float& { return values_[columnOf(tracks[k], part)].lanes[lane]; });
  }

  /// The same for a clip with a weight, from the pose that the sweep has kept. Returns false if that will not do.
  HWY_INLINE bool applyPose(const Playback& playback, std::span<const Step> tracks, std::size_t lane) {
    const KeptPose kept = playback.table.keptPose(playback.page, playback.lane);
    if (!kept.isAt(split(playback.repeat(), playback.position()).time) || !playback.playhead().substep.isWhole())
      return false;
    const Kernels& kernels = context_.pages.kernels;
    for (const Step& step : tracks) {
      const LinkedTrack& track = playback.link.overlay(step.operand);
      const float* const value = kept.values + track.column;
      const auto shown = [&](std::size_t part) -> float& { return values_[columnOf(step, part)].lanes[lane]; };
      if (track.kind == format::TrackKind::kQuat) {
        const Parts beneath = kernels.normalize({shown(0), shown(1), shown(2), shown(3)});
        if (std::equal(beneath.begin(), beneath.end(), value)) continue;
      }
      for (std::size_t part = 0; part < track.run.width; ++part) shown(part) = value[part];
    }
    return true;
  }

  /// Fetches a group's times and registers from their pages. Returns those whose times a plan can serve.
  HWY_INLINE Lanes gather(const Step& step, const Home& home, std::uint64_t inputs, Lanes group) {
    const std::uint32_t* const places = page_.operand(std::size_t{step.operand} + Step::kPlace);
    alignas(64) Flicks positions[kPageLanes];
    for (std::size_t i = 0; i < lanes_;) {
      // Playbacks that were started together mostly lie side by side.
      std::size_t count = 0;
      const std::size_t room = std::min(lanes_ - i, kPageLanes - places[i] % kPageLanes);
      for (; count + kLanes <= room && places[i + count + kLanes - 1] == places[i] + count + kLanes - 1;
           count += kLanes) {
        const Ints run = hn::Iota(IntTag(), 0) + splat(static_cast<std::int32_t>(places[i] + count));
        const Mask isNext = asFloatMask(operandAt(step, Step::kPlace, i + count) == run);
        if (!hn::AllTrue(FloatTag(), hn::And(isNext, maskOf(FloatTag(), group, i + count)))) break;
      }
      if (!hasLane(group, i)) {
        positions[i] = 0;
        forEachLane(inputs, [&](std::size_t index) { scratch_[index * kPageLanes + i] = 0; });
        ++i;
        continue;
      }
      const Page& page = home.table->pageOf(places[i]);
      const Registers registers = home.table->registers(page, places[i] % kPageLanes);
      const Flicks* const position = page.columns->position + places[i] % kPageLanes;
      positions[i] = *position;
      for (std::size_t k = 0; k < count; k += kDoubleLanes)
        hn::StoreU(load(position + k), WholeTag(), positions + i + k);
      forEachLane(inputs, [&](std::size_t index) HWY_ATTR {
        const float* const from = &registers[index];
        float* const to = scratch_ + index * kPageLanes + i;
        *to = *from;
        forEachVector(count, [&](std::size_t k) HWY_ATTR { store(load(from + k), to + k); });
      });
      i += std::max<std::size_t>(count, 1);
    }
    const auto* const cycles = reinterpret_cast<const float*>(page_.operand(std::size_t{step.operand} + Step::kCycles));
    const Doubles length = splat(static_cast<double>(home.link->cycleLength));
    Lanes served = 0;
    forEachVector<kDoubleLanes>(lanes_, [&](std::size_t i) HWY_ATTR {
      const auto isExact = hn::RebindMask(DoubleTag(), hn::ShiftRight<50>(load(positions + i)) == splatWhole(0));
      const Doubles time = hn::IfThenElseZero(isExact, toDoubles(load(positions + i)));
      store(time, times_ + i);
      served |= lanesWhere(DoubleTag(), hn::And(isExact, time < length * loadWidened(cycles + i)), i);
    });
    return served & group;
  }

  /// As OverlayEvaluator::apply. Returns the lanes that it has done.
  HWY_NOINLINE Lanes applyTogether(const Step& step, std::span<const Step> tracks, const Home& home,
                                   std::size_t pingPong, Lanes group) {
    const TimelineData& timeline = *home.link->data;
    const LockstepPlan* const plan = home.link->overlayPlans[pingPong].get();
    if (plan == nullptr || timeline.layout.count > kMaxRegisters || plan->temporaries > kMaxTemporaries) return 0;
    const std::uint64_t reads =
        (std::uint64_t{1} << timeline.layout.velocities) - (std::uint64_t{1} << timeline.layout.reads);
    group = gather(step, home, plan->inputs & ~reads, group);
    const Lanes kept = group == kAllLanes >> (kPageLanes - lanes_) ? kAllLanes : group;

    Stepper stepper(context_.pages.kernels, context_.pages.environment, *plan, scratch_ + kMaxRegisters * kPageLanes);
    stepper.begin({scratch_, kPageLanes}, SameTimes{plan->times.data()}, lanes_, times_, home.table->hasRepeats);
    const auto indexOf = [&](std::size_t k) { return timeline.overlays[tracks[k].operand].track; };
    const auto trackOf = [&](std::size_t k) -> const LinkedTrack& { return home.link->overlays[indexOf(k)]; };
    const auto layerOf = [&](std::size_t k) {
      return timeline.code->fields[trackOf(k).reads[0] - timeline.layout.reads].layer;
    };
    const auto readOf = [&](std::size_t k, std::size_t part) { return scratch_ + trackOf(k).reads[part] * kPageLanes; };
    const auto valueOf = [&](std::size_t k, std::size_t part) { return values_[columnOf(tracks[k], part)].lanes; };
    const auto pointOf = [](auto column, std::size_t k, std::size_t i) HWY_ATTR {
      return Point(load(column(k, 0) + i), load(column(k, 1) + i), load(column(k, 2) + i), load(column(k, 3) + i));
    };
    for (std::size_t k = 0, read = 0; k < tracks.size(); ++k) {
      for (; read < tracks.size() && layerOf(read) == layerOf(k); ++read) {
        for (std::size_t part = 0; part < trackOf(read).run.width; ++part)
          copyLanes(kAllLanes, valueOf(read, part), readOf(read, part), lanes_);
        for (std::size_t i = 0; trackOf(read).kind == format::TrackKind::kQuat && i < lanes_; i += kLanes) {
          const Point unit = normalized(pointOf(readOf, read, i));
          for (std::size_t part = 0; part < 4; ++part) store(unit[part], readOf(read, part) + i);
        }
      }
      Column parts[4];
      stepper.evaluate(indexOf(k), group, parts);
      Lanes shown = kept;
      for (std::size_t i = 0; group != 0 && trackOf(k).kind == format::TrackKind::kQuat && i < lanes_; i += kLanes)
        shown &= ~lanesWhere(FloatTag(), areEqual(loadPoint(parts, i), pointOf(readOf, k, i)), i);
      for (std::size_t part = 0; group != 0 && part < trackOf(k).run.width; ++part)
        copyLanes(shown, parts[part].lanes, valueOf(k, part), lanes_);
    }
    return group;
  }

  Column banks_[2][Recipe::kMaxCoveredCells];
  Column shares_;
  /// Columns of registers and then of temporaries; or those of one playback.
  alignas(64) float scratch_[(kMaxRegisters + kMaxTemporaries) * kPageLanes];
  alignas(64) double times_[kPageLanes];
  const RecipeContext& context_;
  Recipe::Page& page_;
  Column* values_;
  std::size_t cells_;
  std::size_t lanes_;
};

void runOverlays(const RecipeContext& context, std::span<const Step> steps, Recipe::Page& page, Column* values,
                 std::size_t cells, std::size_t lanes) {
  OverlayPage overlays(context, page, values, cells, lanes);
  for (const Step& step : steps) overlays.perform(step);
}

}  // namespace

decltype(RecipeContext::runOverlays) targetOverlayKernel() { return runOverlays; }

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tween::detail {

HWY_EXPORT(targetOverlayKernel);

decltype(RecipeContext::runOverlays) overlayKernel() { return HWY_DYNAMIC_DISPATCH(targetOverlayKernel)(); }

}  // namespace tween::detail
#endif
