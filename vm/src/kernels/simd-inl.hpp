// The vector types of the target being compiled. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_SIMD_INL
#undef TWEEN_KERNELS_SIMD_INL
#else
#define TWEEN_KERNELS_SIMD_INL
#endif

#include <hwy/highway.h>

#include <cstring>
#include <type_traits>

#include "kernels/kernels.hpp"

#if HWY_COMPILER_MSVC
#define TWEEN_UNROLL
#define TWEEN_NO_UNROLL
#else
#define TWEEN_UNROLL _Pragma("GCC unroll 16")
#define TWEEN_NO_UNROLL _Pragma("GCC unroll 1")
#endif

// Only operations that IEEE 754 defines to the bit are used: no MulAdd, no estimates, and no Min or Max, which differ
// between targets in what they make of a NaN or a zero's sign.

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kVectorLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;
inline constexpr std::size_t kLanes = hn::MaxLanes(FloatTag());

/// Whether loops get copies for their common cases. Under a sanitizer those take many minutes to compile.
#ifdef TWEEN_FEW_TARGETS
inline constexpr bool kSpecialises = false;
#else
inline constexpr bool kSpecialises = true;
#endif

using DoubleTag = hn::CappedTag<double, kVectorLanes / 2>;
using NarrowTag = hn::Rebind<float, DoubleTag>;
using Doubles = hn::Vec<DoubleTag>;
inline constexpr std::size_t kDoubleLanes = hn::MaxLanes(DoubleTag());

using WholeTag = hn::RebindToSigned<DoubleTag>;
using Wholes = hn::Vec<WholeTag>;

HWY_INLINE Wholes splatWhole(Flicks x) { return hn::Set(WholeTag(), x); }
HWY_INLINE Wholes load(const Flicks* at) { return hn::LoadU(WholeTag(), at); }
HWY_INLINE Floats splat(float x) { return hn::Set(FloatTag(), x); }
HWY_INLINE Doubles splat(double x) { return hn::Set(DoubleTag(), x); }
HWY_INLINE Ints splat(std::int32_t x) { return hn::Set(IntTag(), x); }
HWY_INLINE Floats load(const float* at) { return hn::LoadU(FloatTag(), at); }
HWY_INLINE Doubles load(const double* at) { return hn::LoadU(DoubleTag(), at); }
HWY_INLINE void store(Floats x, float* at) { hn::StoreU(x, FloatTag(), at); }
HWY_INLINE void store(Doubles x, double* at) { hn::StoreU(x, DoubleTag(), at); }
HWY_INLINE Doubles loadWidened(const float* at) { return hn::PromoteTo(DoubleTag(), hn::LoadU(NarrowTag(), at)); }
/// `x` must be within the range of floats.
HWY_INLINE void storeNarrowed(Doubles x, float* at) { hn::StoreU(hn::DemoteTo(NarrowTag(), x), NarrowTag(), at); }

/// A vector of floats from the vectors of doubles that `make` gives for its lanes.
template <class Make>
HWY_INLINE Floats narrowed(std::size_t first, Make make) {
#if HWY_TARGET == HWY_SCALAR
  return hn::DemoteTo(FloatTag(), make(first));
#else
  return hn::Combine(FloatTag(), hn::DemoteTo(NarrowTag(), make(first + kDoubleLanes)),
                     hn::DemoteTo(NarrowTag(), make(first)));
#endif
}

HWY_INLINE Mask everyLane(bool value) { return splat(value ? 1.0F : 0.0F) > splat(0.0F); }
HWY_INLINE Mask asFloatMask(hn::Mask<IntTag> mask) { return hn::RebindMask(FloatTag(), mask); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(FloatTag(), mask); }

/// These give `a` if either is a NaN.
template <class V>
HWY_INLINE V smaller(V a, V b) {
  return hn::IfThenElse(b < a, b, a);
}
template <class V>
HWY_INLINE V larger(V a, V b) {
  return hn::IfThenElse(b > a, b, a);
}
/// Gives `low` for a NaN.
HWY_INLINE Floats clamp(Floats x, float low, float high) { return smaller(larger(splat(low), x), splat(high)); }
HWY_INLINE Mask isFinite(Floats x) { return hn::Abs(x) <= splat(3.40282347e38F); }

HWY_INLINE Mask sameBits(Floats a, Floats b) {
  return asFloatMask(hn::BitCast(IntTag(), a) == hn::BitCast(IntTag(), b));
}

/// Only x86 has vectors of more than eight lanes here, so the order of the bytes is known.
template <class Tag>
using MaskBits = std::conditional_t<(hn::MaxLanes(Tag()) > 8), std::uint16_t, std::uint8_t>;

/// The lanes of the vector that begins at `first` for which a mask is true.
template <class Tag>
HWY_INLINE Lanes lanesWhere(Tag tag, hn::Mask<Tag> mask, std::size_t first) {
  std::uint8_t bits[8] = {};
  hn::StoreMaskBits(tag, mask, bits);
  MaskBits<Tag> word = 0;
  std::memcpy(&word, bits, sizeof word);
  return Lanes{word} << first;
}
template <class Tag>
HWY_INLINE hn::Mask<Tag> maskOf(Tag tag, Lanes lanes, std::size_t first) {
  const auto word = static_cast<MaskBits<Tag>>(lanes >> first);
  std::uint8_t bits[8] = {};
  std::memcpy(bits, &word, sizeof word);
  return hn::LoadMaskBits(tag, bits);
}

/// A slot's number in each lane.
class Input {
 public:
  HWY_INLINE Input(const Frame& frame, format::Slot slot)
      : at_(frame.address(slot)), varies_(frame.lanes != 0 && slot.space() != format::Slot::Space::kConstant) {}

  /// The vector that begins at a lane.
  HWY_INLINE Floats operator()(std::size_t lane) const { return varies_ ? load(at_ + lane) : splat(*at_); }
  HWY_INLINE float one(std::size_t lane) const { return at_[varies_ ? lane : 0]; }

  /// All the lanes. A constant is spread over `room`.
  HWY_INLINE const float* column(Column& room) const {
    if (varies_) return at_;
    const Floats same = splat(*at_);
    for (std::size_t i = 0; i < kPageLanes; i += kLanes) store(same, room.lanes + i);
    return room.lanes;
  }

  /// Calls `use` with a function from a lane to its vector that has no branch in it.
  template <class Use>
  HWY_INLINE void with(Use use) const {
    if constexpr (kSpecialises) {
      if (varies_) return use([at = at_](std::size_t lane) HWY_ATTR { return load(at + lane); });
      use([same = *at_](std::size_t /*lane*/) HWY_ATTR { return splat(same); });
    } else {
      use(*this);
    }
  }

 private:
  const float* at_;
  bool varies_;
};

template <class Use>
HWY_INLINE void withInputs(const Frame& frame, format::Slot first, format::Slot second, Use use) {
  Input(frame, first).with([&](auto a) HWY_ATTR { Input(frame, second).with([&](auto b) HWY_ATTR { use(a, b); }); });
}

/// Calls `step` with the first lane of each vector. A full page, which most are, needs no counting.
template <std::size_t kStep = kLanes, bool kUnrolls = true, class Step>
HWY_INLINE void forEachVector(std::size_t lanes, Step step) {
  if (kSpecialises && kUnrolls && kLanes >= 8 && lanes == kPageLanes) {
    TWEEN_UNROLL
    for (std::size_t i = 0; i < kPageLanes; i += kStep) step(i);
    return;
  }
  TWEEN_NO_UNROLL
  for (std::size_t i = 0; i < lanes; i += kStep) step(i);
}

/// Copies some lanes of one column into another.
HWY_INLINE void copyLanes(Lanes which, const float* from, float* to, std::size_t lanes) {
  if (which == kAllLanes) return forEachVector(lanes, [=](std::size_t i) HWY_ATTR { store(load(from + i), to + i); });
  forEachVector(lanes, [=](std::size_t i) HWY_ATTR {
    store(hn::IfThenElse(maskOf(FloatTag(), which, i), load(from + i), load(to + i)), to + i);
  });
}

/// How many floats a function on columns reads and writes: one playback takes one vector.
HWY_INLINE std::size_t lanesOf(const Frame& frame) { return frame.lanes == 0 ? kLanes : frame.lanes; }

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
