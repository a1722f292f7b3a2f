// Sends a page's values to their destinations. Highway includes this once for each target.
#if defined(TWEEN_SWEEP_SCATTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SWEEP_SCATTER_INL
#undef TWEEN_SWEEP_SCATTER_INL
#else
#define TWEEN_SWEEP_SCATTER_INL
#endif

#include "sweep/components-inl.hpp"
#include "sweep/page_time-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// A lane that has its fields to itself writes to the host. Any other leaves its values in the page's outputs, from
/// which its stack's recipe takes them.
class Scatter {
 public:
  HWY_INLINE Scatter(const Table& table, Page& page, std::size_t lanes) : table_(table), page_(page), lanes_(lanes) {}

  /// `written` has the lanes for each of the table's tracks. Those that do not go to the host are taken out of it.
  HWY_INLINE void write(const StorePlan::Batch& batch, const Column* columns, Lanes* written) {
    const Destination& to = table_.shape().tracks[batch.firstTrack];
    const Lanes stacked = table_.shape().isAdditive ? kAllLanes : table_.lanes(page_, kStacked, to.role);
    const Lanes held = (stacked | page_[kFading]) & page_[kActive];
    if (held != 0) writeOutputs(batch, columns, written);
    Lanes& gone = table_.lanes(page_, kGone, to.role);
    Lanes touched = 0;
    for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) touched |= written[track] &= ~held;
    if (touched == 0) return;
    if (!to.run.component->hasAddresses()) return writeByAccessors(batch, columns, written, gone);

    // Batches of one component follow one another, and share its addresses. So do components in one array of structs.
    if (found_ == nullptr || found_->role != to.role || !lieTogether(*found_->run.component, *to.run.component)) {
      dead_ =
          components_.find(*to.run.component, table_.entities(page_, to.role), page_[kActive] & ~held & ~gone, lanes_);
      found_ = &to;
    }
    gone |= touched & dead_;
    for (std::size_t track = batch.firstTrack; gone != 0 && track < batch.endTrack; ++track) written[track] &= ~gone;
    const Lanes* const own = written + batch.firstTrack;
    for (const Store& store : batch.stores)
      components_.write(store, columns, [&](std::size_t column) { return own[batch.trackOf[column]]; });
  }

 private:
  static HWY_INLINE bool lieTogether(const Component& a, const Component& b) {
    const StridedArray* const x = a.array();
    const StridedArray* const y = b.array();
    return &a == &b ||
           (a.hasOneArray() && b.hasOneArray() && x->data == y->data && x->stride == y->stride && x->count == y->count);
  }

  HWY_NOINLINE void writeOutputs(const StorePlan::Batch& batch, const Column* columns, const Lanes* written) const {
    const Floats untouched = hn::BitCast(FloatTag(), splat(static_cast<std::int32_t>(kUntouched)));
    // An offset holds between its statements, while a plain value is written only by the ticks that touch it.
    const bool holds = table_.shape().isAdditive;
    const std::size_t lanes = lanes_;
    Column* outputs = table_.outputs(page_) + batch.firstColumn;
    for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
      const Lanes which = written[track];
      for (std::size_t k = 0; k < table_.shape().tracks[track].run.width; ++k) {
        const float* const from = (columns++)->lanes;
        float* const to = (outputs++)->lanes;
        if (which == kAllLanes) {
          forEachVector(kPageLanes, [=](std::size_t i) HWY_ATTR { store(load(from + i), to + i); });
          continue;
        }
        for (std::size_t i = 0; i < lanes; i += kLanes)
          store(hn::IfThenElse(maskOf(FloatTag(), which, i), load(from + i), holds ? load(to + i) : untouched), to + i);
      }
    }
  }

  HWY_NOINLINE void writeByAccessors(const StorePlan::Batch& batch, const Column* columns, Lanes* written,
                                     Lanes& gone) const {
    for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
      const Destination& to = table_.shape().tracks[track];
      forEachLane(written[track] & ~gone, [&](std::size_t lane) {
        Parts values{};
        for (std::size_t i = 0; i < to.run.width; ++i) values[i] = columns[i].lanes[lane];
        if (!to.run.component->write(table_.entities(page_, to.role)[lane], to.run, values)) gone |= laneBit(lane);
      });
      written[track] &= ~gone;
      columns += to.run.width;
    }
  }

  Components components_;
  const Table& table_;
  Page& page_;
  std::size_t lanes_;
  const Destination* found_ = nullptr;
  Lanes dead_ = 0;
};

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
