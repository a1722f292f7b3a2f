// The 41 named eases. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_NAMED_EASES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_NAMED_EASES_INL
#undef TWEEN_KERNELS_NAMED_EASES_INL
#else
#define TWEEN_KERNELS_NAMED_EASES_INL
#endif

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

enum Family : std::int32_t { kQuad, kCubic, kQuart, kQuint, kSine, kExpo, kBack, kElastic, kBounce, kCirc };

/// f(0) = 0 and f(1) = 1 are special cases: the formulas are not rescaled.
HWY_INLINE Floats pinEnds(Floats t, Floats value) {
  return hn::IfThenElse(hn::Or(t == splat(0.0F), t == splat(1.0F)), t, value);
}

/// Makes any direction of a family from its In curve: `unfold(In(x()))`.
class Fold {
 public:
  HWY_INLINE Fold(Floats t, Mask halved, Mask outFirst) : halved_(halved) {
    second_ = hn::And(halved, t >= splat(0.5F));
    flipped_ = hn::Xor(outFirst, second_);
    const Floats within = t + hn::IfThenElseZero(halved, t) - hn::IfThenElseZero(second_, splat(1.0F));
    x_ = hn::IfThenElse(flipped_, splat(1.0F) - within, within);
  }
  HWY_INLINE Fold(Floats t, std::uint32_t direction)
      : Fold(t, everyLane((direction & 2) != 0), everyLane((direction & 1) != 0)) {}

  [[nodiscard]] HWY_INLINE Floats x() const { return x_; }
  [[nodiscard]] HWY_INLINE Floats unfold(Floats in) const {
    const Floats within = hn::IfThenElse(flipped_, splat(1.0F) - in, in);
    return hn::IfThenElse(halved_, within * splat(0.5F) + hn::IfThenElseZero(second_, splat(0.5F)), within);
  }

  /// The same in two steps: `keep` stores what `unfoldKept` needs. The sign of the scale says whether to flip.
  HWY_INLINE void keep(float* scale, float* offset) const {
    const Floats size = hn::IfThenElse(halved_, splat(0.5F), splat(1.0F));
    store(hn::Or(size, hn::IfThenElseZero(flipped_, splat(-0.0F))), scale);
    // Adding -0 changes nothing, not even the sign of a zero.
    store(hn::IfThenElse(halved_, hn::IfThenElseZero(second_, splat(0.5F)), splat(-0.0F)), offset);
  }
  [[nodiscard]] static HWY_INLINE Floats unfoldKept(Floats in, const float* scale, const float* offset) {
    return hn::IfThenElse(load(scale) < splat(0.0F), splat(1.0F) - in, in) * hn::Abs(load(scale)) + load(offset);
  }

 private:
  Floats x_;
  Mask halved_, second_, flipped_;
};

HWY_INLINE Floats expoIn(Floats x) { return exp2((x - splat(1.0F)) * splat(10.0F)); }

HWY_INLINE Floats backIn(Floats x, Floats overshoot) { return x * x * ((overshoot + splat(1.0F)) * x - overshoot); }

/// What multiplies expoIn. `phase` is in turns.
HWY_INLINE Floats elasticWave(Floats x, Floats frequency, Floats phase) {
  return sinTurns((splat(1.0F) - x) * frequency + phase);
}

HWY_INLINE Floats bounceIn(Floats x) {
  const Floats t = (splat(1.0F) - x) * splat(2.75F);
  // Each parabola lies above its neighbours outside its own stretch, so the lowest of the four is the right one.
  const auto parabola = [&](float centre, float lift)
                            HWY_ATTR { return (t - splat(centre)) * (t - splat(centre)) + splat(lift); };
  return splat(1.0F) -
         hn::Min(hn::Min(t * t, parabola(1.5F, 0.75F)), hn::Min(parabola(2.25F, 0.9375F), parabola(2.625F, 0.984375F)));
}

template <Family kFamily>
HWY_INLINE Floats familyIn(Floats x) {
  const Floats square = x * x;
  if constexpr (kFamily == kQuad) return square;
  if constexpr (kFamily == kCubic) return square * x;
  if constexpr (kFamily == kQuart) return square * square;
  if constexpr (kFamily == kQuint) return square * square * x;
  if constexpr (kFamily == kSine) return pinEnds(x, splat(1.0F) - sinQuarter((splat(1.0F) - x) * splat(0.25F)));
  if constexpr (kFamily == kExpo) return pinEnds(x, expoIn(x));
  if constexpr (kFamily == kBack) return pinEnds(x, backIn(x, splat(1.70158F)));
  if constexpr (kFamily == kElastic) return pinEnds(x, expoIn(x) * elasticWave(x, splat(1 / 0.3F), splat(0.25F)));
  if constexpr (kFamily == kBounce) return pinEnds(x, bounceIn(x));
  if constexpr (kFamily == kCirc) return splat(1.0F) - hn::Sqrt(hn::Abs((splat(1.0F) - x) * (splat(1.0F) + x)));
}

template <Family kFamily>
HWY_NOINLINE void easeFamily(std::uint32_t direction, const float* t, float* weight, std::size_t lanes) {
  // The two common directions come to the same bits as Fold in fewer steps. Only a short formula is worth unrolling.
  const auto apply = [=](auto curve) HWY_ATTR {
    forEachVector<kLanes, kFamily <= kQuint>(lanes,
                                             [=](std::size_t i) HWY_ATTR { store(curve(load(t + i)), weight + i); });
  };
  if (static_cast<format::Direction>(direction) == format::Direction::kOut)
    return apply([](Floats x) HWY_ATTR { return splat(1.0F) - familyIn<kFamily>(splat(1.0F) - x); });
  if (static_cast<format::Direction>(direction) == format::Direction::kInOut) {
    return apply([](Floats x) HWY_ATTR {
      const Floats twice = x + x;
      const Floats in = familyIn<kFamily>(hn::Min(twice, splat(2.0F) - twice));
      const Mask isSecond = x >= splat(0.5F);
      return hn::IfThenElse(isSecond, splat(1.0F) - in, in) * splat(0.5F) + hn::IfThenElseZero(isSecond, splat(0.5F));
    });
  }
  for (std::size_t i = 0; i < lanes; i += kLanes) {
    const Fold fold(load(t + i), direction);
    store(fold.unfold(familyIn<kFamily>(fold.x())), weight + i);
  }
}

/// One named ease for all lanes.
inline void easeNamed(std::uint32_t code, const float* t, float* weight, std::size_t lanes) {
  static constexpr std::array kFamilies{
      easeFamily<kQuad>, easeFamily<kCubic>, easeFamily<kQuart>,   easeFamily<kQuint>,  easeFamily<kSine>,
      easeFamily<kExpo>, easeFamily<kBack>,  easeFamily<kElastic>, easeFamily<kBounce>, easeFamily<kCirc>};
  if (code != 0) return kFamilies[(code - 1) >> 2]((code - 1) & 3, t, weight, lanes);
  for (std::size_t i = 0; i < lanes; i += kLanes) store(load(t + i), weight + i);
}

HWY_INLINE Ints easeIds(const float* ids) { return hn::ConvertTo(IntTag(), clamp(load(ids), 0, 16777216)); }

/// Turns `x` into In(x) in the lanes whose id is of one family. Working it out for all costs less than picking them
/// out.
template <Family kFamily>
HWY_INLINE void easeWhere(const float* ids, float* x, std::size_t lanes) {
  for (std::size_t i = 0; i < lanes; i += kLanes) {
    const Mask isIt = hn::Abs(load(ids + i) - splat(4.0F * static_cast<float>(kFamily) + 2.5F)) < splat(2.0F);
    store(hn::IfThenElse(isIt, familyIn<kFamily>(load(x + i)), load(x + i)), x + i);
  }
}

/// A named ease for each lane. Returns whether some lane's id is not one; that gets no meaningful weight.
inline bool easeMixed(const float* ids, const float* t, float* weight, std::size_t lanes) {
  constexpr std::int32_t kOthers = kCirc + 1;
  Column scales;
  Column offsets;
  Ints present = splat(0);
  for (std::size_t i = 0; i < lanes; i += kLanes) {
    // An id is 1 + 4 * family + direction. This makes it 4 * (family + 1) + direction, and 0 for linear.
    const Floats id = load(ids + i);
    const auto isFrom = [&](Family family) HWY_ATTR { return id > splat(4.0F * static_cast<float>(family)); };
    const Floats bounded = hn::Min(id, splat(4.0F * kOthers + 1));
    const Ints code = hn::ConvertTo(IntTag(), hn::IfThenElseZero(isFrom(kQuad), bounded + splat(3.0F)));
    const Fold fold(load(t + i), asFloatMask(hn::TestBit(code, splat(2))), asFloatMask(hn::TestBit(code, splat(1))));
    const Floats x = fold.x();
    const Floats square = x * x;
    Floats in = hn::IfThenElse(isFrom(kCubic), square * hn::IfThenElse(isFrom(kQuart), square, x), square);
    in = hn::IfThenElse(isFrom(kQuint), in * x, in);
    store(hn::IfThenElse(hn::AndNot(isFrom(kSine), isFrom(kQuad)), in, x), weight + i);
    fold.keep(scales.lanes + i, offsets.lanes + i);
    present = hn::Or(present, splat(1) << hn::ShiftRight<2>(code));
  }
  const auto has = [&](std::int32_t family)
                       HWY_ATTR { return !hn::AllFalse(IntTag(), hn::TestBit(present, splat(2 << family))); };
  if (has(kSine)) easeWhere<kSine>(ids, weight, lanes);
  if (has(kExpo)) easeWhere<kExpo>(ids, weight, lanes);
  if (has(kBack)) easeWhere<kBack>(ids, weight, lanes);
  if (has(kElastic)) easeWhere<kElastic>(ids, weight, lanes);
  if (has(kBounce)) easeWhere<kBounce>(ids, weight, lanes);
  if (has(kCirc)) easeWhere<kCirc>(ids, weight, lanes);
  forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
    store(Fold::unfoldKept(load(weight + i), scales.lanes + i, offsets.lanes + i), weight + i);
  });
  return has(kOthers);
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
