// The pool: each lane has a cached tween of its own. Highway includes this once for each target.
#if defined(TWEEN_SWEEP_POOL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SWEEP_POOL_INL
#undef TWEEN_SWEEP_POOL_INL
#else
#define TWEEN_SWEEP_POOL_INL
#endif

#include "sweep/scatter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// A row's points, as the registers of a frame.
inline constexpr auto kPointSlots = [] {
  std::array<format::Slot, 16> slots{};
  for (std::uint32_t i = 0; i < slots.size(); ++i) slots[i] = format::Slot::make(format::Slot::Space::kRegister, i);
  return slots;
}();

/// The lanes whose row no longer holds. Fetches what they will step on to.
HWY_INLINE Lanes findStale(const Row& row, const Page& page, const PageTime& time) {
  Lanes valid = 0;
  forEachVector<kDoubleLanes>(time.lanes, [&](std::size_t i) HWY_ATTR {
    const Doubles local = load(time.local + i);
    valid |= lanesWhere(DoubleTag(), hn::And(local > load(row.after + i), local < load(row.before + i)), i);
  });
  const Lanes stale = time.active & (~valid | page[kStale]);
  forEachLane(stale, [&](std::size_t lane) { prefetch(row.next[lane]); });
  return stale;
}

/// Refills the stale rows, and returns the lanes whose track this tick touches.
HWY_INLINE Lanes refresh(const PageContext& context, const Table& table, const Page& page, std::size_t track,
                         const PageTime& time, Lanes stale) {
  const Row row = table.row(page, track);
  Lanes holding = 0;
  forEachVector(time.lanes, [&](std::size_t i) HWY_ATTR {
    holding |= lanesWhere(FloatTag(), load(row.length + i) == splat(0.0F), i);
  });
  const Lanes touched = time.active & ~stale & ~holding;
  return stale != 0 ? touched | refillRows(context, table, page, track, stale, time.local) : touched;
}

HWY_INLINE void fractions(const Row& row, const PageTime& time, float* t) {
  for (std::size_t i = 0; i < time.lanes; i += kLanes) {
    const Floats length = load(row.length + i);
    Floats offset = narrowed(i, [&](std::size_t k) HWY_ATTR { return load(time.local + k) - load(row.after + k); });
    if (const Mask mirrored = length < splat(0.0F); any(mirrored)) {
      const auto left = [&](std::size_t k) HWY_ATTR { return load(row.before + k) - load(time.local + k); };
      offset = hn::IfThenElse(mirrored, narrowed(i, left), offset);
    }
    // A hold, and a lane that is not in use, gets 1.
    const Mask isWithin = hn::Abs(offset) < hn::Abs(length);
    store(hn::IfThenElse(isWithin, hn::Abs(offset / length), splat(1.0F)), t + i);
  }
}

/// A hold has the weight 1, which gives its value under any opcode.
HWY_INLINE void blendRow(const Kernels& kernels, const Frame& frame, const TrackShape& shape, const Row& row,
                         const float* weight, Column* parts) {
  const std::size_t width = shape.run.width;
  for (std::uint32_t opcodes = shape.opcodes; opcodes != 0; opcodes &= opcodes - 1) {
    const int opcode = std::countr_zero(opcodes);
    const Blend blend{static_cast<format::Opcode>(opcode), width, kPointSlots.data()};
    Lanes chosen = opcodes == shape.opcodes ? kAllLanes : 0;
    for (std::size_t i = 0; opcodes != shape.opcodes && i < frame.lanes; i += kLanes) {
      chosen |= lanesWhere(FloatTag(), load(row.opcode + i) == splat(static_cast<float>(opcode)), i);
    }
    if (chosen != 0) kernels.blend(frame, blend, weight, chosen, parts);
  }
}

HWY_INLINE void runPoolPage(const PageContext& context, const Table& table, Page& page, Lookahead& ahead) {
  const std::span<const TrackShape> tracks = table.shape().tracks;
  PageTime time;
  time.read(context, table, page);
  if (table.shape().hasTrackers) {
    followTargets(context, page, time.active, time.local);
    page[kStale] |= time.active;
  }
  Lanes* const written = table.written(page);
  for (std::size_t track = 0; track < tracks.size(); ++track)
    written[track] = findStale(table.row(page, track), page, time);

  Scatter scatter(table, page, time.lanes);
  Frame frame{.environment = &context.environment, .registers = {.stride = table.stride()}, .lanes = time.lanes};
  for (const StorePlan::Batch& batch : table.stores.batches()) {
    Column columns[StorePlan::kMaxColumns];
    Column* parts = columns;
    for (std::size_t track = batch.firstTrack; track < batch.endTrack; parts += tracks[track++].run.width) {
      ahead.step();
      written[track] =
          refresh(context, table, page, track, time, written[track] & time.active) | (page[kFading] & time.active);
      if (written[track] == 0) continue;
      const Row row = table.row(page, track);
      frame.registers.first = row.points;
      Column t;
      Column weight;
      fractions(row, time, t.lanes);
      if ((written[track] & page[kContested]) != 0) {
        time.leaveOut(written[track] & page[kContested] & ~lanesInside(t.lanes, time.lanes));
        written[track] &= time.active;
      }
      ahead.step();
      context.kernels.easeById(frame, row.ease, t.lanes, weight.lanes);
      ahead.step();
      blendRow(context.kernels, frame, tracks[track], row, weight.lanes, parts);
    }
    scatter.write(batch, columns, written);
  }
  time.commit();
  page[kStale] &= ~time.active;
}

inline void runPool(const PageContext& context, const Table& table, std::span<Page> pages) {
  forEachActivePage(table, pages, 3 * table.shape().tracks.size(),
                    [&](Page& page, Lookahead& ahead) HWY_ATTR { runPoolPage(context, table, page, ahead); });
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
