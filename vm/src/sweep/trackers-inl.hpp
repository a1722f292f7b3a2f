// The `track` statements of a lockstep page: TrackerState, across lanes. Highway includes this once for each target.
#if defined(TWEEN_SWEEP_TRACKERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SWEEP_TRACKERS_INL
#undef TWEEN_SWEEP_TRACKERS_INL
#else
#define TWEEN_SWEEP_TRACKERS_INL
#endif

#include "kernels/blends-inl.hpp"
#include "sweep/components-inl.hpp"
#include "sweep/page_time-inl.hpp"
#include "timeline/trackers.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// Reads a tracker's target into `target`, and returns the lanes that have one.
HWY_INLINE Lanes readTargets(const Table& table, Page& page, const format::Tracker& tracker,
                             const std::array<const HostField*, 4>& fields, const Frame& frame, Column* target) {
  Lanes seen = 0;
  if (tracker.entity != format::kNone) {
    seen = page[kTracking] & ~table.lanes(page, kGone, tracker.entity);
    Components components;
    for (std::size_t i = 0; i < tracker.width; ++i) {
      if (i == 0 || fields[i]->component != fields[i - 1]->component)
        seen &= ~components.find(*fields[i]->component, table.entities(page, tracker.entity), seen, frame.lanes);
      components.read(*fields[i], seen, target[i].lanes);
    }
  }
  if (tracker.value.empty() || seen == page[kTracking]) return seen;
  for (std::size_t i = 0; i < tracker.width; ++i) {
    Column constant;
    copyLanes(~seen, Input(frame, tracker.value[i]).column(constant), target[i].lanes, frame.lanes);
  }
  return page[kTracking];
}

/// As lookAtTargets.
inline void lookInLockstep(const Table& table, std::span<Page> pages) {
  const Link& link = *table.users[0];
  for (Page& page : pages) {
    if (page[kTracking] == 0) continue;
    const Frame frame{.curves = link.data->curves(),
                      .registers = table.registers(page, 0),
                      .lanes = lanesToCover(page[kTracking], kLanes)};
    auto fields = link.followed.begin();
    forEachTracker(
        *link.data, frame.registers, [&](const format::Tracker& tracker, const TrackerState& state) HWY_ATTR {
          Column target[4];
          const Lanes known = readTargets(table, page, tracker, *fields++, frame, target);
          for (std::size_t i = 0; tracker.isQuat && i < frame.lanes; i += kLanes) {
            const Point unit = normalized(loadPoint(target, i));
            for (std::size_t k = 0; k < 4; ++k) store(unit[k], target[k].lanes + i);
          }
          for (std::size_t k = 0; k < tracker.width; ++k) {
            float* const seen = &state.at(kSeen, k);
            forEachVector(frame.lanes, [&](std::size_t i) HWY_ATTR {
              const Floats value = load(target[k].lanes + i);
              store(hn::IfThenElse(hn::And(maskOf(FloatTag(), known, i), isFinite(value)), value, load(seen + i)),
                    seen + i);
            });
          }
        });
  }
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
