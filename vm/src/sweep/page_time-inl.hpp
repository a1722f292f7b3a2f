// The times of a page's playbacks, and sets of its lanes. Highway includes this once for each target.
#if defined(TWEEN_SWEEP_PAGE_TIME_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SWEEP_PAGE_TIME_INL
#undef TWEEN_SWEEP_PAGE_TIME_INL
#else
#define TWEEN_SWEEP_PAGE_TIME_INL
#endif

#include "kernels/simd-inl.hpp"
#include "sweep/lookahead.hpp"
#include "sweep/page_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

// Times are worked out in doubles, which are exact for whole numbers this small (18 days). The few playbacks with
// larger ones are left to the scalar code. Adding 1.5 * 2^52 puts such a number in a double's low bits.
inline constexpr Flicks kExactRange = Flicks{1} << 50;
inline constexpr double kShifter = 0x1.8p52;

HWY_INLINE Doubles toDoubles(Wholes x) {
  return hn::BitCast(DoubleTag(), x + hn::BitCast(WholeTag(), splat(kShifter))) - splat(kShifter);
}
HWY_INLINE Wholes toWholes(Doubles x) {
  return hn::BitCast(WholeTag(), x + splat(kShifter)) - hn::BitCast(WholeTag(), splat(kShifter));
}

/// Where a page's playheads are now. Lanes that are not active hold numbers of no meaning.
class PageTime {
 public:
  HWY_INLINE void read(const PageContext& context, const Table& table, Page& page) {
    page_ = &page;
    lanes = lanesToCover(page[kActive], kLanes);
    active = page[kActive] & ~page[kLeftOver];
    const TimeColumns& columns = *page.columns;
    const Wholes range = splatWhole(kExactRange);
    Wholes sizes = splatWhole(0);
    const auto step = [&](std::size_t i, Wholes clockTime) HWY_ATTR {
      const Wholes elapsed = clockTime - load(columns.anchorClock + i);
      const Wholes base = load(columns.anchorLocal + i);
      const Doubles time = toDoubles(base) + hn::Trunc(toDoubles(elapsed) * load(columns.rate + i));
      store(time, local + i);
      sizes = hn::Or(hn::Or(sizes, elapsed + range), hn::Or(base + range, toWholes(time) + range));
    };
    const std::size_t count = lanes;
    const Wholes now = splatWhole(context.clockTimes[0]);
    if (table.hasClocks) {
      alignas(64) Flicks clockTimes[kPageLanes];
      for (std::size_t i = 0; i < count; ++i) clockTimes[i] = context.clockTimes[columns.clock[i]];
      for (std::size_t i = 0; i < count; i += kDoubleLanes) step(i, load(clockTimes + i));
    } else if (table.hasRates) {
      forEachVector<kDoubleLanes>(count, [&](std::size_t i) HWY_ATTR { step(i, now); });
    } else {
      forEachVector<kDoubleLanes>(count, [&](std::size_t i) HWY_ATTR {
        const Wholes time = now - load(columns.anchorClock + i) + load(columns.anchorLocal + i);
        store(toDoubles(time), local + i);
        sizes = hn::Or(sizes, time + range);
      });
    }
    if (!hn::AllTrue(WholeTag(), hn::And(sizes, splatWhole(-2 * kExactRange)) == splatWhole(0)))
      leaveOutInexact(context);
  }

  /// Hands lanes to the scalar mixer.
  HWY_INLINE void leaveOut(Lanes which) {
    (*page_)[kLeftOver] |= which & active;
    active &= ~which;
  }

  /// Says that the writes of the active lanes have been made.
  HWY_INLINE void commit() const {
    Flicks* position = page_->columns->position;
    const std::size_t count = lanes;
    if (active == kAllLanes) {
      return forEachVector<kDoubleLanes>(
          kPageLanes, [&](std::size_t i) HWY_ATTR { hn::StoreU(toWholes(load(local + i)), WholeTag(), position + i); });
    }
    for (std::size_t i = 0; i < count; i += kDoubleLanes) {
      const Wholes time = hn::IfThenElse(maskOf(WholeTag(), active, i), toWholes(load(local + i)), load(position + i));
      hn::StoreU(time, WholeTag(), position + i);
    }
  }

  alignas(64) double local[kPageLanes];
  /// Up to the last that is active, in whole vectors.
  std::size_t lanes;
  Lanes active;

 private:
  HWY_NOINLINE void leaveOutInexact(const PageContext& context) {
    const TimeColumns& columns = *page_->columns;
    const auto isExact = [](auto time) { return time > -kExactRange && time < kExactRange; };
    for (std::size_t i = 0; i < lanes; ++i) {
      const Flicks elapsed = context.clockTimes[columns.clock[i]] - columns.anchorClock[i];
      if (isExact(elapsed) && isExact(columns.anchorLocal[i]) && isExact(local[i])) continue;
      leaveOut(laneBit(i));
      local[i] = 0;
    }
  }

  Page* page_;
};

/// Calls `run(page, ahead)` for each page that has active playbacks, which is to step `ahead` about this many times.
template <class Run>
HWY_INLINE void forEachActivePage(const Table& table, std::span<Page> pages, std::size_t steps, Run run) {
  Lookahead ahead(table, steps);
  for (std::size_t i = 0; i < pages.size(); ++i) {
    if (pages[i][kActive] == 0) continue;
    if (ahead.isNeeded()) ahead.aimAt(pages.subspan(i));
    run(pages[i], ahead);
  }
}

/// The lanes that are strictly inside a tween, given how far through it they are.
HWY_INLINE Lanes lanesInside(const float* fractions, std::size_t lanes) {
  Lanes inside = 0;
  for (std::size_t i = 0; i < lanes; i += kLanes)
    inside |= lanesWhere(FloatTag(), hn::And(load(fractions + i) > splat(0.0F), load(fractions + i) < splat(1.0F)), i);
  return inside;
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
