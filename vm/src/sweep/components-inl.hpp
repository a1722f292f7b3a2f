// Loads and stores between columns and the host's components. Highway includes this once for each target.
#if defined(TWEEN_SWEEP_COMPONENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_SWEEP_COMPONENTS_INL
#undef TWEEN_SWEEP_COMPONENTS_INL
#else
#define TWEEN_SWEEP_COMPONENTS_INL
#endif

#include "kernels/stores-inl.hpp"
#include "plan/store_plan.hpp"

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

/// One component of the entities in a page's lanes. It must have addresses. `find` comes first, and fills in
/// the members.
class Components {
 public:
  /// Looks up the lanes that are wanted, among so many, and returns those of them whose entity is dead.
  HWY_INLINE Lanes find(const Component& component, const Entity* entities, Lanes wanted, std::size_t lanes) {
    lanes_ = lanes;
    divertedLanes_ = divertedOffset_ = 0;
    const StridedArray* array = component.array();
    if (array != nullptr && findInArray(*array, entities, lanes, addresses_)) return 0;
    if (!component.isAnywhere()) return component.resolve(entities, wanted, addresses_);
    forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
      std::array<void*, kLanes> found{};
      for (std::size_t k = 0; k < kLanes; ++k) found[k] = Anywhere::addressOf(entities[i + k]);
      std::copy(found.begin(), found.end(), addresses_ + i);
    });
    return 0;
  }

  /// The other lanes get numbers of no meaning.
  HWY_INLINE void read(const HostField& field, Lanes which, float* HWY_RESTRICT column) {
    if (field.type != FieldType::kFloat) return readConverted(field, which, column);
    const Targets targets = targetsOf(which, field.offset);
    forEachVector(lanes_, [&](std::size_t i) HWY_ATTR {
      TWEEN_UNROLL
      for (std::size_t k = 0; k < kLanes; ++k) std::memcpy(column + i + k, targets[i + k], sizeof(float));
    });
  }

  /// `lanesOf` gives the lanes to write for a column.
  template <class LanesOf>
  HWY_INLINE void write(const Store& store, const Column* columns, LanesOf lanesOf) {
    static constexpr std::array kAll{storeColumns<1>, storeColumns<2>, storeColumns<3>, storeColumns<4>};
    static constexpr std::array kSome{storeLanes<1>, storeLanes<2>, storeLanes<3>, storeLanes<4>};
    const std::uint8_t* const indices = store.columns.data();
    const std::array which{lanesOf(indices[0]), lanesOf(indices[1]), lanesOf(indices[2]), lanesOf(indices[3])};
    const Lanes some = which[0] | which[1] | which[2] | which[3];
    const auto put = [&](std::size_t first, std::size_t width, Lanes lanes) HWY_ATTR {
      const std::size_t offset = store.first->offset + first * sizeof(float);
      // Diverting the other lanes pays only if there is much to store.
      lanes != all() && hwy::PopCount(lanes) * width <= 96
          ? kSome[width - 1]({addresses_, offset}, columns, indices + first, lanes)
          : kAll[width - 1](targetsOf(lanes, offset), columns, indices + first, lanes_);
    };
    if (some == 0) return;
    if (store.first->type != FieldType::kFloat) return writeConverted(*store.first, some, columns[indices[0]].lanes);
    if (some == (which[0] & which[1] & which[2] & which[3])) return put(0, store.width, some);
    if (store.width == 4) return mergeQuads(targetsOf(some, store.first->offset), columns, indices, which, lanes_);
    for (std::size_t first = 0, end = 1; first < store.width; first = end++) {
      while (end < store.width && which[end] == which[first]) ++end;
      put(first, end - first, which[first]);
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Lanes all() const { return kAllLanes >> (kPageLanes - lanes_); }

  HWY_NOINLINE void readConverted(const HostField& field, Lanes which, float* column) const {
    std::fill_n(column, lanes_, 0.0F);
    forEachLane(which,
                [&](std::size_t lane) { column[lane] = loadField(static_cast<std::byte*>(addresses_[lane]), field); });
  }
  HWY_NOINLINE void writeConverted(const HostField& field, Lanes which, const float* column) const {
    forEachLane(which,
                [&](std::size_t lane) { storeField(static_cast<std::byte*>(addresses_[lane]), field, column[lane]); });
  }

  /// Offsets mostly come in rising order, so the same lanes can share their diverted addresses.
  HWY_INLINE Targets targetsOf(Lanes which, std::size_t offset) {
    if (which == all()) return {addresses_, offset};
    if (which != divertedLanes_ || which == 0 || offset - divertedOffset_ > sizeof sink_ - sizeof(Parts)) {
      std::fill_n(sink_, std::size(sink_), 0.0F);
      divert(addresses_, which, lanes_, offset, sink_, diverted_);
      divertedLanes_ = which;
      divertedOffset_ = offset;
    }
    return {diverted_, offset - divertedOffset_};
  }

  alignas(64) void* addresses_[kPageLanes];
  alignas(64) void* diverted_[kPageLanes];
  alignas(64) float sink_[16];
  std::size_t lanes_;
  Lanes divertedLanes_;
  std::size_t divertedOffset_;
};

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
