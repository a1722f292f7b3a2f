// Every kind of ease. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_CURVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_CURVES_INL
#undef TWEEN_KERNELS_CURVES_INL
#else
#define TWEEN_KERNELS_CURVES_INL
#endif

#include <algorithm>

#include "kernels/named_eases-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// One coordinate of a Bezier curve from 0 to 1.
struct UnitCubic {
  HWY_INLINE UnitCubic(Doubles first, Doubles second)
      : c(splat(3.0) * first), b(splat(3.0) * (second - first) - c), a(splat(1.0) - c - b) {}
  [[nodiscard]] HWY_INLINE Doubles at(Doubles s) const { return ((a * s + b) * s + c) * s; }
  [[nodiscard]] HWY_INLINE Doubles slope(Doubles s) const { return (splat(3.0) * a * s + (b + b)) * s + c; }
  Doubles c, b, a;
};

/// Newton's method within a shrinking bracket. In doubles, because where x(s) is flat a float's error in x is a large
/// one in s. A lane stops for good once it has converged, so its result does not depend on its neighbours.
HWY_INLINE Doubles solveBezier(const UnitCubic& x, Doubles t) {
  Doubles low = splat(0.0);
  Doubles high = splat(1.0);
  Doubles s = t;
  auto going = low < high;
  for (int round = 0; round < 60 && !hn::AllFalse(DoubleTag(), going); ++round) {
    const Doubles miss = x.at(s) - t;
    low = hn::IfThenElse(miss < splat(0.0), s, low);
    high = hn::IfThenElse(miss > splat(0.0), s, high);
    const Doubles newton = s - miss / x.slope(s);
    const Doubles next = hn::IfThenElse(hn::And(newton >= low, newton <= high), newton, (low + high) * splat(0.5));
    going = hn::AndNot(miss == splat(0.0), going);
    const Doubles moved = hn::Abs(next - s);
    s = hn::IfThenElse(going, next, s);
    going = hn::And(going, moved > splat(1e-7));
  }
  return s;
}

HWY_INLINE Floats bezier(Floats t, Floats x1, Floats y1, Floats x2, Floats y2) {
  float numbers[5][kLanes];
  store(clamp(x1, 0, 1), numbers[0]);
  store(clamp(x2, 0, 1), numbers[1]);
  store(clamp(y1, -1e30F, 1e30F), numbers[2]);
  store(clamp(y2, -1e30F, 1e30F), numbers[3]);
  store(t, numbers[4]);
  for (std::size_t i = 0; i < kLanes; i += kDoubleLanes) {
    const UnitCubic x(loadWidened(numbers[0] + i), loadWidened(numbers[1] + i));
    const UnitCubic y(loadWidened(numbers[2] + i), loadWidened(numbers[3] + i));
    storeNarrowed(y.at(solveBezier(x, loadWidened(numbers[4] + i))), numbers[4] + i);
  }
  return load(numbers[4]);
}

HWY_INLINE Floats floorPositive(Floats x) { return hn::ConvertTo(FloatTag(), hn::ConvertTo(IntTag(), x)); }

HWY_INLINE Floats steps(Floats t, Floats wanted, format::Jump jump) {
  using format::Jump;
  const Floats count = floorPositive(clamp(wanted, jump == Jump::kNone ? 2.0F : 1.0F, 16777216));
  // `t` has been rounded, and may lie just under the edge that the time is exactly on.
  const Floats step = smaller(floorPositive(t * count * splat(1 + 0x1p-21F)), count - splat(1.0F));
  const Floats jumps = count + splat(jump == Jump::kNone ? -1.0F : jump == Jump::kBoth ? 1.0F : 0.0F);
  return (step + splat(jump >= Jump::kStart ? 1.0F : 0.0F)) / jumps;
}

/// A spring let go from rest, whose swing dies away as exp(-10 t).
HWY_INLINE Floats springAt(Floats t, Floats frequency) {
  const Floats turns = t * frequency * splat(kTurnsPerRadian);
  const Floats swing = cosTurns(turns) + splat(10.0F) * sinTurns(turns) / frequency;
  return splat(1.0F) - exp2(t * splat(-14.4269504F)) * swing;
}

/// The damping ratio is 1 - bounce. The little swing that is left at the end is scaled away.
HWY_INLINE Floats spring(Floats t, Floats bounce) {
  const Floats damping = splat(1.0F) - clamp(bounce, 0, 0.99F);
  const Floats frequency = larger(splat(10.0F) * hn::Sqrt(splat(1.0F) - damping * damping) / damping, splat(1e-3F));
  const Floats value = springAt(t, frequency) / springAt(splat(1.0F), frequency);
  return hn::IfThenElse(bounce > splat(0.0F), value, clamp(value, 0, 1));
}

HWY_INLINE Floats elasticIn(Floats x, Floats amplitude, Floats period) {
  const Floats size = clamp(amplitude, 1, 1e15F);
  // Of the two phases whose sine is 1 / size, the one past the crest: there the Out form sets off towards its target.
  const Floats rising = atan2(splat(1.0F), hn::Sqrt(size * size - splat(1.0F))) * splat(kTurnsPerRadian);
  const Floats phase = splat(0.5F) - rising;
  return size * expoIn(x) * elasticWave(x, splat(1.0F) / clamp(period, 1e-6F, 1e30F), phase);
}

/// CSS `linear()`: of several stops with one input, the last counts.
HWY_INLINE Floats stops(const Frame& frame, const format::Curve& curve, const float* t) {
  float ends[4][kLanes];
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    std::size_t first = 0;
    for (std::size_t count = curve.numbers.size() / 2 - 1; count > 1; count -= count / 2) {
      if (frame[curve.numbers[2 * (first + count / 2)]] <= t[lane]) first += count / 2;
    }
    for (std::size_t k = 0; k < 4; ++k) ends[k][lane] = frame[curve.numbers[2 * first + k]];
  }
  const Floats x0 = load(ends[0]);
  const Floats y0 = load(ends[1]);
  const Floats x1 = load(ends[2]);
  const Floats y1 = load(ends[3]);
  return hn::IfThenElse(x0 == x1, y1, y0 + (y1 - y0) * ((load(t) - x0) / (x1 - x0)));
}

HWY_INLINE Floats externEase(const EaseFunction* function, const float* t) {
  float weights[kLanes];
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const bool isRepeat = lane > 0 && t[lane] == t[lane - 1];
    const bool isInside = function != nullptr && t[lane] > 0 && t[lane] < 1;
    weights[lane] = isRepeat ? weights[lane - 1] : isInside ? (*function)(t[lane]) : t[lane];
  }
  return load(weights);
}

/// The vector from the lane `i` of a curve that is given by a formula.
inline Floats formula(const Frame& frame, const format::Curve& curve, const float* times, std::size_t i) {
  using format::CurveKind;
  const auto number = [&](std::size_t k) HWY_ATTR { return Input(frame, curve.numbers[k])(i); };
  const Floats t = load(times + i);
  switch (curve.kind) {
    case CurveKind::kBezier: return bezier(t, number(0), number(1), number(2), number(3));
    case CurveKind::kSteps: return steps(t, number(0), static_cast<format::Jump>(curve.a));
    case CurveKind::kSpring: return spring(t, number(0));
    case CurveKind::kStops: return stops(frame, curve, times + i);
    case CurveKind::kExtern:
      return externEase(frame.environment->findEase(frame.curves.externEases[curve.a]), times + i);
    default: break;
  }
  const Fold fold(t, curve.a);
  const Floats x = fold.x();
  if (curve.kind == CurveKind::kPower) return fold.unfold(pinEnds(x, power(x, clamp(number(0), 1e-6F, 1e6F))));
  if (curve.kind == CurveKind::kBack) return fold.unfold(pinEnds(x, backIn(x, clamp(number(0), -1e30F, 1e30F))));
  return fold.unfold(pinEnds(x, elasticIn(x, number(0), number(1))));
}

// A curve can be made of others.
inline void easeById(const Frame& frame, const float* ids, const float* t, float* weight);
inline void ease(const Frame& frame, std::uint32_t index, const float* t, float* weight);

inline HWY_NOINLINE void easeUnnamed(const Frame& frame, const format::Curve& curve, const float* t, float* weight) {
  const std::size_t lanes = lanesOf(frame);
  Column other;
  if (curve.kind == format::CurveKind::kParameter)
    return easeById(frame, Input(frame, curve.numbers[0]).column(other), t, weight);
  if (curve.kind == format::CurveKind::kCrossFade) {
    ease(frame, curve.a, t, other.lanes);
    ease(frame, curve.b, t, weight);
    for (std::size_t i = 0; i < lanes; i += kLanes) {
      store((splat(1.0F) - load(t + i)) * load(other.lanes + i) + load(t + i) * load(weight + i), weight + i);
    }
    return;
  }
  for (std::size_t i = 0; i < lanes; i += kLanes) store(pinEnds(load(t + i), formula(frame, curve, t, i)), weight + i);
}

inline void ease(const Frame& frame, std::uint32_t index, const float* t, float* weight) {
  const format::Curve& curve = frame.curves.curves[index];
  curve.kind == format::CurveKind::kNamed ? easeNamed(curve.a, t, weight, lanesOf(frame))
                                          : easeUnnamed(frame, curve, t, weight);
}

/// The curve of an id that is not a named ease's, for one vector.
inline Floats easeOther(const Environment& environment, std::int32_t id, const float* t) {
  const std::size_t rest = static_cast<std::size_t>(id) - format::kNamedEaseCount;
  const std::span<const CurveRef> list = environment.eases[rest % 2];
  if (rest / 2 >= list.size() || list[rest / 2].curves.curves == nullptr) return load(t);
  const CurveRef& curve = list[rest / 2];
  float weights[kLanes];
  ease({.curves = curve.curves, .environment = &environment}, curve.index, t, weights);
  return load(weights);
}

inline void easeById(const Frame& frame, const float* ids, const float* t, float* weight) {
  const std::size_t lanes = lanesOf(frame);
  // A crowd often has one ease.
  std::size_t same = 0;
  while (same < lanes && hn::AllTrue(FloatTag(), load(ids + same) == splat(ids[0]))) same += kLanes;
  if (same == lanes && ids[0] >= 0 && ids[0] < format::kNamedEaseCount) {
    return easeNamed(static_cast<std::uint32_t>(ids[0]), t, weight, lanes);
  }
  if (!easeMixed(ids, t, weight, lanes)) return;
  for (std::size_t i = 0; i < lanes; i += kLanes) {
    const Ints id = easeIds(ids + i);
    std::int32_t idByLane[kLanes];
    hn::StoreU(id, IntTag(), idByLane);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::int32_t wanted = idByLane[lane];
      if (wanted < static_cast<std::int32_t>(format::kNamedEaseCount)) continue;
      if (std::find(idByLane, idByLane + lane, wanted) != idByLane + lane) continue;
      const Floats other = easeOther(*frame.environment, wanted, t + i);
      store(hn::IfThenElse(asFloatMask(id == splat(wanted)), other, load(weight + i)), weight + i);
    }
  }
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
