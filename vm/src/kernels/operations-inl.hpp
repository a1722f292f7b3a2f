// The operations that work out end points. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_OPERATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_OPERATIONS_INL
#undef TWEEN_KERNELS_OPERATIONS_INL
#else
#define TWEEN_KERNELS_OPERATIONS_INL
#endif

#include "format/floats.hpp"
#include "kernels/math-inl.hpp"
#include "kernels/power.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// Towards zero. A float of 2^23 or more is whole already.
HWY_INLINE Floats truncated(Floats x) {
  const Floats whole = hn::ConvertTo(FloatTag(), hn::ConvertTo(IntTag(), clamp(x, -0x1p23F, 0x1p23F)));
  return hn::IfThenElse(hn::Abs(x) < splat(0x1p23F), whole, x);
}

inline HWY_NOINLINE Floats raised(Floats base, Floats exponent) {
  float bases[kLanes];
  float exponents[kLanes];
  store(base, bases);
  store(exponent, exponents);
  for (std::size_t i = 0; i < kLanes; ++i) bases[i] = exactPower(bases[i], exponents[i]);
  return load(bases);
}

HWY_INLINE Floats randomOf(Floats a, Floats b, Floats c) {
  const hn::RebindToUnsigned<FloatTag> words;
  auto hash = hn::Set(words, 0x9E3779B9U);
  // A float's low bits are often 0, so each word is stirred through all bits before the next.
  const auto stir = [&](Floats number) HWY_ATTR {
    hash = hn::Xor(hash, hn::BitCast(words, number));
    hash = hn::Xor(hash, hn::ShiftRight<16>(hash)) * hn::Set(words, 0x85EBCA6BU);
    hash = hn::Xor(hash, hn::ShiftRight<13>(hash)) * hn::Set(words, 0xC2B2AE35U);
    hash = hn::Xor(hash, hn::ShiftRight<16>(hash));
  };
  stir(a);
  stir(b + splat(0.0F));  // A period of -0 is that of 0.
  stir(c);
  return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<8>(hash))) * splat(0x1p-24F);
}

/// Any operator that does not use the cycle.
HWY_INLINE Floats operate(format::Operator op, Floats a, Floats b, Floats c) {
  using format::Operator;
  switch (op) {
    case Operator::kAdd: return a + b;
    case Operator::kSubtract: return a - b;
    case Operator::kMultiply: return a * b;
    case Operator::kDivide: return a / b;
    case Operator::kMin: return smaller(a, b);
    case Operator::kMax: return larger(a, b);
    case Operator::kAbs: return hn::Abs(a);
    case Operator::kSqrt:
      // The scalar target leaves the root of a negative number to the C library.
      return hn::IfThenElse(a < splat(0.0F), splat(format::kNotANumber), hn::Sqrt(hn::Abs(a)));
    case Operator::kSin: return sinTurns(turnsOf(a));
    case Operator::kCos: return cosTurns(turnsOf(a));
    case Operator::kAtan2: return atan2(a, b);
    case Operator::kIfZero: return hn::IfThenElse(a == splat(0.0F), b, c);
    case Operator::kOrElse: return hn::IfThenElse(isFinite(a), a, b);
    case Operator::kNearestAngle: return nearestAngle(a, b);
    case Operator::kFloor: return truncated(a) - hn::IfThenElseZero(a < truncated(a), splat(1.0F));
    case Operator::kRound: return truncated(a) + truncated((a - truncated(a)) * splat(2.0F));
    case Operator::kPower: return raised(a, b);
    case Operator::kRandom: return randomOf(a, b, c);
    case Operator::kPeriod:
    case Operator::kCycle:
    case Operator::kCycleAngle: break;
  }
  return splat(0.0F);
}

inline float cycleAngle(float angle, double cycle) {
  constexpr double kFullTurn = 6.283185307179586;
  const double turns = static_cast<double>(angle) * cycle / kFullTurn;
  if (!(turns > -0x1p51 && turns < 0x1p51)) return 0;
  return static_cast<float>((turns - static_cast<double>(static_cast<std::int64_t>(turns))) * kFullTurn);
}

/// For the operators that loops and `track` carry their values with. The last two inputs are `b` and `c` of kIfZero.
template <format::Operator kOperator>
HWY_NOINLINE void operateQuickly(const Frame& frame, const format::Operation& operation, float* out) {
  constexpr bool kChooses = kOperator == format::Operator::kIfZero;
  const float* const test = frame.address(operation.inputs[0]);
  withInputs(frame, operation.inputs[kChooses ? 1 : 0], operation.inputs[kChooses ? 2 : 1],
             [=, lanes = frame.lanes](auto a, auto b) HWY_ATTR {
               forEachVector(lanes, [=](std::size_t i) HWY_ATTR {
                 store(kChooses ? operate(kOperator, load(test + i), a(i), b(i)) : operate(kOperator, a(i), b(i), b(i)),
                       out + i);
               });
             });
}

inline HWY_NOINLINE void operateSlowly(const Frame& frame, const format::Operation& operation, const double* cycles,
                                       float* out) {
  const int count = describe(operation.op).count;
  const Input a(frame, operation.inputs[0]);
  if (operation.op == format::Operator::kCycleAngle) {
    for (std::size_t i = 0; i < frame.lanes; ++i) out[i] = cycleAngle(a.one(i), cycles[i]);
    return;
  }
  const Input b(frame, operation.inputs[count > 1 ? 1 : 0]);
  const Input c(frame, operation.inputs[count > 2 ? 2 : 0]);
  for (std::size_t i = 0; i < frame.lanes; i += kLanes) store(operate(operation.op, a(i), b(i), c(i)), out + i);
}

inline void run(const Frame& frame, std::span<const format::Operation> code, const double* cycles,
                const double* periods) {
  using format::Operator;
  float* out = frame.temporaries;
  for (const format::Operation& operation : code) {
    if (operation.op == Operator::kCycle || operation.op == Operator::kPeriod) {
      const double* const counts = operation.op == Operator::kCycle ? cycles : periods;
      const auto cycleAt = [=](std::size_t i) HWY_ATTR { return load(counts + i); };
      forEachVector(frame.lanes, [=](std::size_t i) HWY_ATTR { store(narrowed(i, cycleAt), out + i); });
    } else if (operation.op == Operator::kAdd) {
      operateQuickly<Operator::kAdd>(frame, operation, out);
    } else if (operation.op == Operator::kMultiply) {
      operateQuickly<Operator::kMultiply>(frame, operation, out);
    } else if (operation.op == Operator::kOrElse) {
      operateQuickly<Operator::kOrElse>(frame, operation, out);
    } else if (operation.op == Operator::kIfZero && operation.inputs[0].space() != format::Slot::Space::kConstant) {
      operateQuickly<Operator::kIfZero>(frame, operation, out);
    } else {
      operateSlowly(frame, operation, cycles, out);
    }
    out += frame.registers.stride;
  }
}

inline void runOne(const Frame& frame, std::span<const format::Operation> code, std::size_t first, double cycle,
                   double period) {
  using format::Operator;
  float* out = frame.temporaries + first;
  for (const format::Operation& operation : code) {
    const int count = describe(operation.op).count;
    const auto input = [&](int i) { return i < count ? frame[operation.inputs[static_cast<std::size_t>(i)]] : 0; };
    if (operation.op == Operator::kCycleAngle) {
      *out++ = cycleAngle(input(0), cycle);
    } else if (usesCycle(operation.op)) {
      *out++ = static_cast<float>(operation.op == Operator::kCycle ? cycle : period);
    } else {
      *out++ = hn::GetLane(operate(operation.op, splat(input(0)), splat(input(1)), splat(input(2))));
    }
  }
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
