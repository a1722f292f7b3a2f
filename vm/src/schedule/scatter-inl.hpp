// From columns of values to the host's memory. Highway includes this once for each target.
#if defined(TWEEN_SCHEDULE_SCATTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SCHEDULE_SCATTER_INL
#undef TWEEN_SCHEDULE_SCATTER_INL
#else
#define TWEEN_SCHEDULE_SCATTER_INL
#endif

#include "schedule/page_addresses.hpp"
#include "schedule/page_time-inl.hpp"
#include "schedule/stores-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// The addresses of some lanes plus `offset`, and `sink` for the others: then no store needs a branch.
inline HWY_NOINLINE void divert(void* const* addresses, Lanes which, std::size_t lanes, std::size_t offset, float* sink,
                                void** diverted) {
  using AddressTag = hn::CappedTag<hwy::UnsignedFromSize<sizeof(void*)>, kDoubleLanes>;
  using Address = hn::TFromD<AddressTag>;
  const auto elsewhere = hn::Set(AddressTag(), static_cast<Address>(reinterpret_cast<std::uintptr_t>(sink)));
  const auto shift = hn::Set(AddressTag(), static_cast<Address>(offset));
  forEachVector<hn::MaxLanes(AddressTag())>(lanes, [&](std::size_t i) HWY_ATTR {
    const auto given = hn::LoadU(AddressTag(), reinterpret_cast<const Address*>(addresses + i));
    hn::StoreU(hn::IfThenElse(maskOf(AddressTag(), which, i), given + shift, elsewhere), AddressTag(),
               reinterpret_cast<Address*>(diverted + i));
  });
}

/// The addresses in an array, if all of the entities are within it.
HWY_INLINE bool findInArray(const StridedArray& array, const Entity* HWY_RESTRICT entities, std::size_t lanes,
                            void** HWY_RESTRICT addresses) {
  if (array.count == 0 || (array.count | array.stride) >> 31 != 0) return false;
#if HWY_TARGET != HWY_SCALAR
  if constexpr (sizeof(void*) == sizeof(Entity)) {
    const hn::Rebind<Entity, DoubleTag> tag;
    const hn::Repartition<std::uint32_t, DoubleTag> halves;
    const auto last = hn::Set(tag, array.count - 1);
    const auto stride = hn::Set(halves, static_cast<std::uint32_t>(array.stride));
    const auto data = hn::Set(tag, reinterpret_cast<std::uintptr_t>(array.data));
    auto beyond = hn::Zero(tag);
    forEachVector<kDoubleLanes>(lanes, [&](std::size_t i) HWY_ATTR {
      const auto entity = hn::LoadU(tag, entities + i);
      beyond = hn::Or(beyond, hn::Or(entity, last - entity));
      hn::StoreU(data + hn::MulEven(hn::BitCast(halves, entity), stride), tag,
                 reinterpret_cast<Entity*>(addresses + i));
    });
    return hn::AllTrue(tag, hn::ShiftRight<63>(beyond) == hn::Zero(tag));
  }
#endif
  for (std::size_t i = 0; i < lanes; ++i) {
    if (entities[i] >= array.count) return false;
    addresses[i] = static_cast<std::byte*>(array.data) + entities[i] * array.stride;
  }
  return true;
}

/// Writes the batches of one page.
class Scatter {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): `diverted_` is filled when it is needed.
  HWY_INLINE Scatter(const PageContext& context, const Table& table, Page& page, const PageTime& time)
      : addresses_(table, page),
        context_(context),
        table_(table),
        page_(page),
        lanes_(time.lanes),
        all_(kAllLanes >> (kPageLanes - lanes_)),
        posed_(page.posed & time.active) {}

  /// `written` has the lanes for each of the table's tracks. Those that are posed are taken out of it.
  HWY_INLINE void write(const StorePlan::Batch& batch, const Column* columns, Lanes* written) {
    if (posed_ != 0) writePoses(context_, table_, page_, batch, columns, posed_);
    Lanes touched = 0;
    Lanes throughout = kAllLanes;
    for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
      written[track] &= ~posed_;
      touched |= written[track];
      throughout &= written[track];
    }
    if (touched == 0) return;
    const TrackLink& target = table_.shape().tracks[batch.firstTrack].target;
    if (!target.run.component->hasAddresses()) return addresses_.writeByAccessors(batch, columns, written);
    const Lanes alive = addresses_.resolve(target, touched,
                                           [&](const StridedArray& array, const Entity* entities, void** addresses)
                                               HWY_ATTR { return findInArray(array, entities, lanes_, addresses); });
    if (alive == 0) return;
    divertedLanes_ = 0;
    for (const StorePlan::Store& store : batch.stores) {
      Neighbours them;
      for (std::size_t k = 0; k < 4; ++k) them.columns[k] = columns[store.columns[k]].lanes;
      if (touched == throughout && store.first->type == FieldType::kFloat) {
        kStores[store.width - 1U](targetsOf(alive, store.first->offset), them.columns, lanes_);
        continue;
      }
      for (std::size_t k = 0; k < 4; ++k) them.lanes[k] = written[batch.firstTrack + store.tracks[k]] & alive;
      store.first->type == FieldType::kFloat ? writeFloats(store, them) : writeConverted(*store.first, them);
    }
  }

 private:
  static constexpr std::array kStores{storeColumns<1>, storeColumns<2>, storeColumns<3>, storeColumns<4>};

  HWY_NOINLINE void writeConverted(const HostField& field, const Neighbours& them) const {
    forEachLane(them.lanes[0], [&](std::size_t lane) {
      storeField(static_cast<std::byte*>(addresses_.addresses()[lane]), field, them.columns[0][lane]);
    });
  }

  HWY_INLINE void writeFloats(const StorePlan::Store& store, const Neighbours& them) {
    const Lanes some = them.lanes[0] | them.lanes[1] | them.lanes[2] | them.lanes[3];
    const Lanes every = them.lanes[0] & them.lanes[1] & them.lanes[2] & them.lanes[3];
    if (store.width == 4 && some != every) return mergeQuads(targetsOf(some, store.first->offset), them, lanes_);
    for (std::size_t first = 0, end = 1; first < store.width; first = end++) {
      while (end < store.width && them.lanes[end] == them.lanes[first]) ++end;
      if (them.lanes[first] == 0) continue;
      kStores[end - first - 1](targetsOf(them.lanes[first], store.first->offset + first * sizeof(float)),
                               them.columns + first, lanes_);
    }
  }

  /// Offsets come in rising order, so stores to the same lanes can share their diverted addresses.
  HWY_INLINE Targets targetsOf(Lanes which, std::size_t offset) {
    if (which == all_) return {addresses_.addresses(), offset};
    if (which != divertedLanes_ || offset - divertedOffset_ > sizeof sink_ - sizeof(Parts)) {
      divert(addresses_.addresses(), which, lanes_, offset, sink_, diverted_);
      divertedLanes_ = which;
      divertedOffset_ = offset;
    }
    return {diverted_, offset - divertedOffset_};
  }

  PageAddresses addresses_;
  alignas(64) void* diverted_[kPageLanes];
  alignas(64) float sink_[16] = {};
  const PageContext& context_;
  const Table& table_;
  const Page& page_;
  std::size_t lanes_;
  Lanes all_;
  Lanes posed_;
  Lanes divertedLanes_ = 0;
  std::size_t divertedOffset_ = 0;
};

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
