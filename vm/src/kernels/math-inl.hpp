// Elementary functions. No two C libraries agree on their bits, so these are our own. Highway includes this once for
// each target.
#if defined(TWEEN_KERNELS_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_MATH_INL
#undef TWEEN_KERNELS_MATH_INL
#else
#define TWEEN_KERNELS_MATH_INL
#endif

#include "kernels/simd-inl.hpp"

// The polynomials interpolate at Chebyshev nodes, and are good to about a float's last place.

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

inline constexpr float kPi = 3.14159265F;
inline constexpr float kTurn = 6.28318531F;
inline constexpr float kTurnsPerRadian = 0.159154943F;

/// Coefficients come lowest first.
HWY_INLINE Floats polynomial(Floats /*x*/, float last) { return splat(last); }
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, float second, Rest... rest) {
  return splat(first) + x * polynomial(x, second, rest...);
}

/// To the nearest whole number, for |x| < 2^22: the sum has no bits left for a fraction.
HWY_INLINE Floats roundSmall(Floats x) { return (x + splat(12582912.0F)) - splat(12582912.0F); }

/// For |turns| <= 1/4.
HWY_INLINE Floats sinQuarter(Floats turns) {
  return turns * polynomial(turns * turns, 6.28318528F, -41.3416806F, 81.6024764F, -76.5811726F, 39.7598271F);
}

/// For |turns| < 2^22.
HWY_INLINE Floats sinTurns(Floats turns) {
  const Floats rest = turns - roundSmall(turns);
  const Floats size = hn::Abs(rest);
  return sinQuarter(hn::CopySignToAbs(smaller(size, splat(0.5F) - size), rest));
}

HWY_INLINE Floats cosTurns(Floats turns) {
  const Floats size = hn::Abs(turns - roundSmall(turns));
  return hn::IfThenElse(size == splat(0.0F), splat(1.0F), sinQuarter(splat(0.25F) - size));
}

/// For x in -126..127.
HWY_INLINE Floats exp2(Floats x) {
  const Floats shifted = x + splat(12582912.0F + 127);
  const Floats rest = x - (shifted - splat(12582912.0F + 127));
  const Floats scale = hn::BitCast(FloatTag(), hn::ShiftLeft<23>(hn::BitCast(IntTag(), shifted)));
  return scale * polynomial(rest, 1.0F, 0.693147181F, 0.240223489F, 0.0555038028F, 0.00966637866F, 0.00133816976F);
}

/// For a positive, normal x.
HWY_INLINE Floats log2(Floats x) {
  // Split so that the mantissa lies between the square roots of 1/2 and 2.
  const Ints bits = hn::BitCast(IntTag(), x) - splat(0x3F3504F3);
  const Floats mantissa = hn::BitCast(FloatTag(), hn::And(bits, splat(0x7FFFFF)) + splat(0x3F3504F3));
  const Floats s = (mantissa - splat(1.0F)) / (mantissa + splat(1.0F));
  return hn::ConvertTo(FloatTag(), hn::ShiftRight<23>(bits)) +
         s * polynomial(s * s, 2.88539008F, 0.961798853F, 0.576713603F, 0.431760722F);
}

/// For a positive exponent. A base that is not positive gives 0.
HWY_INLINE Floats power(Floats base, Floats exponent) {
  const Floats logarithm = exponent * log2(clamp(base, 1e-37F, 1e37F));
  return hn::IfThenElseZero(hn::And(base > splat(0.0F), logarithm > splat(-100.0F)), exp2(clamp(logarithm, -100, 100)));
}

HWY_INLINE Floats atan2(Floats y, Floats x) {
  const Floats longer = larger(hn::Abs(x), hn::Abs(y));
  const Floats slope = hn::IfThenElseZero(longer > splat(0.0F), smaller(hn::Abs(x), hn::Abs(y)) / longer);
  Floats angle = slope * polynomial(slope * slope, 1.0F, -0.333330367F, 0.19991872F, -0.141977978F, 0.106183706F,
                                    -0.0745685483F, 0.0421376236F, -0.0157312491F, 0.0027662835F);
  angle = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), splat(kPi / 2) - angle, angle);
  angle = hn::IfThenElse(x < splat(0.0F), splat(kPi) - angle, angle);
  return hn::IfThenElse(y < splat(0.0F), hn::Neg(angle), angle);
}

/// An angle so large that a float cannot tell its turns apart counts as none.
HWY_INLINE Floats turnsOf(Floats radians) {
  const Floats turns = radians * splat(kTurnsPerRadian);
  return hn::IfThenZeroElse(hn::Abs(turns) >= splat(4194304.0F), turns);
}

HWY_INLINE Floats nearestAngle(Floats from, Floats to) {
  // Half a turn goes up, and so does what misses it only by rounding.
  const Floats tolerance = larger(splat(1e-5F), hn::Abs(from) * splat(5e-7F));
  const Floats turns = turnsOf(from - to + tolerance);
  const Floats rounded = roundSmall(turns);
  const Floats whole = rounded + hn::IfThenElseZero(turns - rounded == splat(0.5F), splat(1.0F));
  return hn::IfThenElse(hn::Abs(whole) > splat(0.0F), to + whole * splat(kTurn), to);
}

/// acos(x) in turns, divided by sqrt(1 - x); for x in 0..1.
HWY_INLINE Floats acosFactor(Floats x) {
  return polynomial(x, 0.249999968F, -0.0341517843F, 0.0141199226F, -0.00774198606F, 0.00423317076F, -0.00173155328F,
                    0.000351359364F);
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
