// From columns of floats to a few floats at each of many addresses. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_STORES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_STORES_INL
#undef TWEEN_KERNELS_STORES_INL
#else
#define TWEEN_KERNELS_STORES_INL
#endif

#include <cstring>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// A place in each lane's component.
struct Targets {
  void* const* addresses;
  std::size_t offset;

  [[nodiscard]] HWY_INLINE float* operator[](std::size_t lane) const {
    return reinterpret_cast<float*>(static_cast<std::byte*>(addresses[lane]) + offset);
  }
  [[nodiscard]] HWY_INLINE Targets from(std::size_t lane) const { return {addresses + lane, offset}; }
};

/// The columns of floats that lie side by side in the host's memory. It is a copy, since for all the compiler knows any
/// store could change `indices`.
template <std::size_t kWidth>
HWY_INLINE std::array<const float*, kWidth> pick(const Column* columns, const std::uint8_t* indices) {
  std::array<const float*, kWidth> picked;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t k = 0; k < kWidth; ++k) picked[k] = columns[indices[k]].lanes;
  return picked;
}

#if HWY_TARGET != HWY_SCALAR
// Interleaving works within each 128 bits, so the quads of a vector belong to lanes that are four apart.

/// Calls `put` with each quad of a vector, and the lane that it begins at.
template <class Vector, class Put>
HWY_INLINE void forEachQuad(Vector values, std::size_t first, Put put) {
  using Tag = hn::DFromV<Vector>;
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    put(values, first);
  } else {
    forEachQuad(hn::LowerHalf(hn::Half<Tag>(), values), first, put);
    forEachQuad(hn::UpperHalf(hn::Half<Tag>(), values), first + hn::MaxLanes(Tag()) / 2, put);
  }
}

template <class Tag, class Where>
HWY_INLINE hn::Vec<Tag> loadQuads(Tag tag, Where targets) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, targets[0]);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, loadQuads(half, targets.from(hn::MaxLanes(half))), loadQuads(half, targets));
  }
}

/// From four columns to the quads of four lanes, and back.
HWY_INLINE void transpose(Floats& a, Floats& b, Floats& c, Floats& d) {
  const Floats lowEven = hn::InterleaveLower(FloatTag(), a, c);
  const Floats lowOdd = hn::InterleaveLower(FloatTag(), b, d);
  const Floats highEven = hn::InterleaveUpper(FloatTag(), a, c);
  const Floats highOdd = hn::InterleaveUpper(FloatTag(), b, d);
  a = hn::InterleaveLower(FloatTag(), lowEven, lowOdd);
  b = hn::InterleaveUpper(FloatTag(), lowEven, lowOdd);
  c = hn::InterleaveLower(FloatTag(), highEven, highOdd);
  d = hn::InterleaveUpper(FloatTag(), highEven, highOdd);
}

HWY_INLINE void storePairs(Targets targets, Floats a, Floats b) {
  const auto put = [&](auto quad, std::size_t lane) HWY_ATTR {
    float pairs[4];
    hn::StoreU(quad, hn::FixedTag<float, 4>(), pairs);
    for (std::size_t k = 0; k < 2; ++k) std::memcpy(targets[lane + k], pairs + 2 * k, 2 * sizeof(float));
  };
  forEachQuad(hn::InterleaveLower(FloatTag(), a, b), 0, put);
  forEachQuad(hn::InterleaveUpper(FloatTag(), a, b), 2, put);
}

template <class Where>
HWY_INLINE void storeQuads(Where targets, Floats a, Floats b, Floats c, Floats d) {
  const auto put = [&](auto quad, std::size_t lane)
                       HWY_ATTR { hn::StoreU(quad, hn::FixedTag<float, 4>(), targets[lane]); };
  transpose(a, b, c, d);
  forEachQuad(a, 0, put);
  forEachQuad(b, 1, put);
  forEachQuad(c, 2, put);
  forEachQuad(d, 3, put);
}
#endif

/// Writes all lanes.
template <std::size_t kWidth>
HWY_NOINLINE void storeColumns(Targets all, const Column* columns, const std::uint8_t* indices, std::size_t lanes) {
  const auto from = pick<kWidth>(columns, indices);
  forEachVector<kLanes, kWidth <= 2>(lanes, [&](std::size_t i) HWY_ATTR {
    const Targets targets = all.from(i);
#if HWY_TARGET != HWY_SCALAR
    if constexpr (kWidth == 4)
      storeQuads(targets, load(from[0] + i), load(from[1] + i), load(from[2] + i), load(from[3] + i));
    if constexpr (kWidth == 2 || kWidth == 3) storePairs(targets, load(from[0] + i), load(from[1] + i));
    constexpr std::size_t kJoined = kWidth / 2 * 2;
#else
    constexpr std::size_t kJoined = 0;
#endif
    for (std::size_t k = kJoined; k < kWidth; ++k) {
      TWEEN_UNROLL
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        std::memcpy(targets[lane] + k, from[k] + i + lane, sizeof(float));
    }
  });
}

/// Writes some lanes, one by one.
template <std::size_t kWidth>
HWY_NOINLINE void storeLanes(Targets targets, const Column* columns, const std::uint8_t* indices, Lanes which) {
  const auto from = pick<kWidth>(columns, indices);
  for (; which != 0; which &= which - 1) {
    const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero64(which);
    float* const to = targets[lane];
    for (std::size_t k = 0; k < kWidth; ++k) std::memcpy(to + k, from[k] + lane, sizeof(float));
  }
}

/// Writes four neighbours, each in its own lanes. In the others it puts back the bits that are there, which costs less
/// than a store for each.
inline HWY_NOINLINE void mergeQuads(Targets all, const Column* columns, const std::uint8_t* indices,
                                    std::array<Lanes, 4> which, std::size_t lanes) {
  const auto from = pick<4>(columns, indices);
  for (std::size_t i = 0; i < lanes; i += kLanes) {
    const Targets targets = all.from(i);
#if HWY_TARGET != HWY_SCALAR
    const auto merged = [&](std::size_t k, Floats old) HWY_ATTR {
      return hn::IfThenElse(maskOf(FloatTag(), which[k], i), load(from[k] + i), old);
    };
    Floats a = loadQuads(FloatTag(), targets);
    Floats b = loadQuads(FloatTag(), targets.from(1));
    Floats c = loadQuads(FloatTag(), targets.from(2));
    Floats d = loadQuads(FloatTag(), targets.from(3));
    transpose(a, b, c, d);
    storeQuads(targets, merged(0, a), merged(1, b), merged(2, c), merged(3, d));
#else
    for (std::size_t k = 0; k < 4; ++k) {
      if ((which[k] & laneBit(i)) != 0) std::memcpy(targets[0] + k, from[k] + i, sizeof(float));
    }
#endif
  }
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
