// Values of up to four parts, and the arithmetic of quaternions. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_ROTATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_ROTATIONS_INL
#undef TWEEN_KERNELS_ROTATIONS_INL
#else
#define TWEEN_KERNELS_ROTATIONS_INL
#endif

#include "kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// A value of up to four parts, in each lane.
struct Point {
  Floats part[4];

  // GCC would not compile implicit constructors for the SIMD target.
  HWY_INLINE Point() : Point(splat(0.0F), splat(0.0F), splat(0.0F), splat(0.0F)) {}
  HWY_INLINE Point(Floats x, Floats y, Floats z, Floats w) : part{x, y, z, w} {}

  HWY_INLINE Floats& operator[](std::size_t i) { return part[i]; }
  HWY_INLINE const Floats& operator[](std::size_t i) const { return part[i]; }
};

/// The vector from a lane of four columns.
HWY_INLINE Point loadPoint(const Column* parts, std::size_t lane) {
  return {load(parts[0].lanes + lane), load(parts[1].lanes + lane), load(parts[2].lanes + lane),
          load(parts[3].lanes + lane)};
}

HWY_INLINE Floats lerp(Floats from, Floats to, Floats weight) { return from + (to - from) * weight; }

/// Select the target instead of computing it: from + (to - from) * 1 can miss `to` by a bit.
HWY_INLINE Floats landOn(Floats to, Floats weight, Floats value) {
  return hn::IfThenElse(weight == splat(1.0F), to, value);
}

HWY_INLINE Floats linear(Floats from, Floats to, Floats weight) { return landOn(to, weight, lerp(from, to, weight)); }

HWY_INLINE Floats dot(const Point& a, const Point& b) {
  return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

HWY_INLINE Mask isUnit(const Point& quat) { return hn::Abs(dot(quat, quat) - splat(1.0F)) < splat(5e-7F); }

HWY_INLINE Point normalized(const Point& quat) {
  // Scaled first, so that the squares neither overflow nor vanish.
  const Floats largest = larger(larger(hn::Abs(quat[0]), hn::Abs(quat[1])), larger(hn::Abs(quat[2]), hn::Abs(quat[3])));
  Point scaled;
  for (std::size_t i = 0; i < 4; ++i) scaled[i] = quat[i] / largest;
  const Floats length = hn::Sqrt(dot(scaled, scaled));
  // One that is already of unit length keeps its bits.
  const Mask keeps = isUnit(quat);
  Point unit;
  for (std::size_t i = 0; i < 4; ++i) {
    const Floats part = hn::IfThenElse(isFinite(length), scaled[i] / length, splat(i == 3 ? 1.0F : 0.0F));
    unit[i] = hn::IfThenElse(keeps, quat[i], part);
  }
  return unit;
}

/// The shares of `from` and `to` in a slerp.
struct SlerpWeights {
  Floats from, to;
};

/// The arc between two rotations, from the cosine of its angle.
struct Arc {
  Floats turns;
  /// One over the sine, with the sign that takes the short way.
  Floats scale;
};

HWY_INLINE Arc arcOf(Floats cosine) {
  // The angle and its sine have the factor sqrt(1 - cos) in common, so their ratio stays right down to no angle at all.
  const Floats near = smaller(hn::Abs(cosine), splat(1 - 0x1p-24F));
  const Floats root = hn::Sqrt(splat(1.0F) - near);
  return {root * acosFactor(near), hn::CopySignToAbs(splat(1.0F) / (root * hn::Sqrt(splat(1.0F) + near)), cosine)};
}

/// `kOvershoots` is for weights that may lie outside 0..1. Within that, both give the same bits.
template <bool kOvershoots = true>
HWY_INLINE SlerpWeights slerpWeights(const Arc& arc, Floats weight) {
  const auto sine = [](Floats turns) HWY_ATTR { return kOvershoots ? sinTurns(turns) : sinQuarter(turns); };
  const Floats gone = arc.turns * weight;
  return {hn::IfThenElse(weight == splat(0.0F), splat(1.0F), sine(arc.turns - gone) * hn::Abs(arc.scale)),
          sine(gone) * arc.scale};
}

HWY_INLINE Point select(Mask mask, const Point& yes, const Point& no) {
  const auto part = [&](std::size_t i) HWY_ATTR { return hn::IfThenElse(mask, yes[i], no[i]); };
  return {part(0), part(1), part(2), part(3)};
}

HWY_INLINE Point slerp(const Point& from, const Point& to, Floats weight) {
  const SlerpWeights shares = slerpWeights(arcOf(dot(from, to)), weight);
  const auto part = [&](std::size_t i) HWY_ATTR { return from[i] * shares.from + to[i] * shares.to; };
  return select(weight == splat(1.0F), to, {part(0), part(1), part(2), part(3)});
}

/// The rotation `a`, and then `b` about the axes as `a` has left them.
HWY_INLINE Point multiply(const Point& a, const Point& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1], a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
          a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3], a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

HWY_INLINE Point inverse(const Point& unit) { return {hn::Neg(unit[0]), hn::Neg(unit[1]), hn::Neg(unit[2]), unit[3]}; }

HWY_INLINE Mask areEqual(const Point& a, const Point& b) {
  return hn::And(hn::And(a[0] == b[0], a[1] == b[1]), hn::And(a[2] == b[2], a[3] == b[3]));
}

/// See Kernels::addRotation. Over the very value that it read, a layer gives exactly what it would if it were plain.
HWY_INLINE Point addRotation(const Point& base, const Point& read, const Point& value, Floats weight) {
  const Mask isWhole = weight == splat(1.0F);
  Point offset = multiply(inverse(read), value);
  if (any(hn::Not(isWhole))) offset = slerp({splat(0.0F), splat(0.0F), splat(0.0F), splat(1.0F)}, offset, weight);
  return select(areEqual(value, read), base,
                select(hn::And(isWhole, areEqual(base, read)), value, multiply(normalized(base), offset)));
}

/// What a weight or a fade makes of two values of a track. Where they are the same, that is what it gives.
HWY_INLINE Point mix(format::TrackKind kind, const Point& first, const Point& second, Floats weight) {
  if (kind == format::TrackKind::kDiscrete) return select(weight >= splat(0.5F), second, first);
  if (kind == format::TrackKind::kQuat) return select(areEqual(first, second), first, slerp(first, second, weight));
  Point mixed;
  for (std::size_t i = 0; i < 4; ++i) {
    const Floats near = i == 0 && kind == format::TrackKind::kAngle ? nearestAngle(first[i], second[i]) : second[i];
    const Mask keeps = hn::Or(weight == splat(0.0F), first[i] == second[i]);
    mixed[i] = landOn(second[i], weight, hn::IfThenElse(keeps, first[i], lerp(first[i], near, weight)));
  }
  return mixed;
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
