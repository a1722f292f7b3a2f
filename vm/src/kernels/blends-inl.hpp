// From a weight to a value, for each opcode. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_BLENDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_BLENDS_INL
#undef TWEEN_KERNELS_BLENDS_INL
#else
#define TWEEN_KERNELS_BLENDS_INL
#endif

#include <type_traits>

#include "kernels/springs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

HWY_INLINE Floats cubic(Floats from, Floats first, Floats second, Floats to, Floats s) {
  const Floats middle = lerp(first, second, s);
  return lerp(lerp(lerp(from, first, s), middle, s), lerp(middle, lerp(second, to, s), s), s);
}

// ---- Oklab. Its last step, from cone responses to L, a, b, is linear, so mixing the responses is the same.

using Matrix = float[3][3];
inline constexpr Matrix kConesFromRgb{{0.4122214708F, 0.5363325363F, 0.0514459929F},
                                      {0.2119034982F, 0.6806995451F, 0.1073969566F},
                                      {0.0883024619F, 0.2817188376F, 0.6299787005F}};
inline constexpr Matrix kRgbFromCones{{4.0767416621F, -3.3077115913F, 0.2309699292F},
                                      {-1.2684380046F, 2.6097574011F, -0.3413193965F},
                                      {-0.0041960863F, -0.7034186147F, 1.7076147010F}};

HWY_INLINE Floats rowTimes(const float* row, const Point& p) {
  return splat(row[0]) * p[0] + splat(row[1]) * p[1] + splat(row[2]) * p[2];
}

inline HWY_NOINLINE void conesOf(const Point& srgb, Point& cones) {
  Point light;
  for (std::size_t i = 0; i < 3; ++i) {
    const Floats curved = power((srgb[i] + splat(0.055F)) / splat(1.055F), splat(2.4F));
    light[i] = hn::IfThenElse(srgb[i] > splat(0.04045F), curved, srgb[i] / splat(12.92F));
  }
  for (std::size_t i = 0; i < 3; ++i) cones[i] = power(rowTimes(kConesFromRgb[i], light), splat(1 / 3.0F));
}

HWY_INLINE Point oklab(const Point& from, const Point& to, Floats weight) {
  Point first;
  Point second;
  conesOf(from, first);
  conesOf(to, second);
  Point cones;
  for (std::size_t i = 0; i < 3; ++i) {
    const Floats root = lerp(first[i], second[i], weight);
    cones[i] = root * root * root;
  }
  Point srgb;
  for (std::size_t i = 0; i < 3; ++i) {
    const Floats light = rowTimes(kRgbFromCones[i], cones);
    const Floats curved = splat(1.055F) * power(light, splat(1 / 2.4F)) - splat(0.055F);
    const Floats value = hn::IfThenElse(light > splat(0.0031308F), curved, light * splat(12.92F));
    // The straight way through Oklab can leave the gamut. Ends that are brighter than white raise the ceiling.
    srgb[i] = smaller(larger(splat(0.0F), value), larger(splat(1.0F), larger(from[i], to[i])));
  }
  srgb[3] = lerp(from[3], to[3], weight);
  return srgb;
}

/// Mixing colours that are weighted by their alpha is mixing them as they are, by a weight that leans to the more
/// opaque.
HWY_INLINE Point premultiplied(const Point& from, const Point& to, Floats weight, bool inOklab) {
  const Floats alpha = lerp(from[3], to[3], weight);
  const Floats leaning = hn::IfThenElse(alpha > splat(1e-30F), weight * to[3] / alpha, weight);
  Point value = inOklab ? oklab(from, to, leaning) : from;
  for (std::size_t i = 0; !inOklab && i < 3; ++i) value[i] = linear(from[i], to[i], leaning);
  value[3] = alpha;
  return value;
}

/// `by` is an axis, and half the angle.
HWY_INLINE Point turn(const Point& from, const Point& to, const Point& by, Floats weight) {
  const Floats turns = turnsOf(by[3] * weight);
  const Floats length = hn::Sqrt(by[0] * by[0] + by[1] * by[1] + by[2] * by[2]);
  const Floats scale = hn::IfThenElseZero(length > splat(0.0F), sinTurns(turns) / length);
  const Point turned = normalized(multiply(from, {by[0] * scale, by[1] * scale, by[2] * scale, cosTurns(turns)}));
  return select(hn::Abs(by[3]) > splat(format::kShortHalfAngle), turned, slerp(from, to, weight));
}

// ---- Paths

/// One cubic span in each lane.
struct Span {
  Point point[4];
  std::size_t width;

  /// A third of the derivative.
  [[nodiscard]] HWY_INLINE Floats tangent(std::size_t i, Floats s) const {
    const Floats middle = point[2][i] - point[1][i];
    return lerp(lerp(point[1][i] - point[0][i], middle, s), lerp(middle, point[3][i] - point[2][i], s), s);
  }
  [[nodiscard]] HWY_INLINE Floats speed(Floats s) const {
    Floats sum = splat(0.0F);
    for (std::size_t i = 0; i < width; ++i) sum = sum + tangent(i, s) * tangent(i, s);
    return splat(3.0F) * hn::Sqrt(sum);
  }
  /// The angle of the tangent in the first two parts. The first control point's third part says in which turn.
  [[nodiscard]] HWY_INLINE Floats facing(Floats s) const {
    const Floats x = tangent(0, s);
    const Floats y = tangent(1, s);
    return hn::IfThenElse(hn::Abs(x) + hn::Abs(y) > splat(0.0F), nearestAngle(point[1][2], atan2(y, x)), point[1][2]);
  }
  /// By five-point Gauss-Legendre quadrature.
  [[nodiscard]] HWY_NOINLINE Floats length(Floats begin, Floats end) const {
    constexpr float kNodes[]{0.046910077F, 0.230765345F, 0.5F, 0.769234655F, 0.953089923F};
    constexpr float kWeights[]{0.118463443F, 0.239314335F, 0.284444444F, 0.239314335F, 0.118463443F};
    // As `speed`, but part by part, so that the nodes share the differences between the points.
    Floats squares[5];
    for (Floats& square : squares) square = splat(0.0F);
    for (std::size_t i = 0; i < width; ++i) {
      TWEEN_UNROLL
      for (std::size_t k = 0; k < 5; ++k) {
        const Floats slope = tangent(i, lerp(begin, end, splat(kNodes[k])));
        squares[k] = squares[k] + slope * slope;
      }
    }
    Floats sum = splat(0.0F);
    for (std::size_t k = 0; k < 5; ++k) sum = sum + splat(kWeights[k]) * (splat(3.0F) * hn::Sqrt(squares[k]));
    return sum * (end - begin);
  }
  /// The parameter at which `share` of the length lies behind: Newton's method in a bracket, within one half.
  [[nodiscard]] HWY_INLINE Floats parameterAt(Floats share) const {
    const Floats firstHalf = length(splat(0.0F), splat(0.5F));
    const Floats secondHalf = length(splat(0.5F), splat(1.0F));
    const Floats distance = share * (firstHalf + secondHalf);
    const Mask isSecond = distance > firstHalf;
    const Floats wanted = distance - hn::IfThenElseZero(isSecond, firstHalf);
    const Floats begin = hn::IfThenElseZero(isSecond, splat(0.5F));
    Floats low = begin;
    Floats high = begin + splat(0.5F);
    Floats s = lerp(low, high, clamp(wanted / hn::IfThenElse(isSecond, secondHalf, firstHalf), 0, 1));
    for (int round = 0; round < 5; ++round) {
      const Floats miss = length(begin, s) - wanted;
      low = hn::IfThenElse(miss <= splat(0.0F), s, low);
      high = hn::IfThenElse(miss >= splat(0.0F), s, high);
      const Floats newton = s - miss / speed(s);
      s = hn::IfThenElse(hn::And(newton >= low, newton <= high), newton, (low + high) * splat(0.5F));
    }
    return s;
  }
};

/// The vector from a lane of one of an instruction's points.
HWY_INLINE Point loadPoint(const Frame& frame, const format::Slot* slots, std::size_t width, std::size_t lane) {
  Point point;
  for (std::size_t i = 0; i < 4; ++i) point[i] = i < width ? Input(frame, slots[i])(lane) : splat(0.0F);
  return point;
}

inline Point path(const Frame& frame, const Blend& blend, Floats weight, std::size_t lane) {
  const std::size_t width = blend.width;
  const auto slotsOf = [&](std::size_t span) { return blend.operands + 2 * width + span * (3 * width + 1); };
  const auto lengthTo = [&](std::size_t span) HWY_ATTR { return Input(frame, slotsOf(span)[3 * width])(lane); };
  const Floats total = lengthTo(blend.spans - 1);
  const Floats distance = total * clamp(weight, 0, 1);

  const bool faces = blend.opcode == format::Opcode::kFacingPath;
  Span chosen{.point = {}, .width = faces ? 2 : width};
  Floats share = splat(0.0F);
  Mask searching = everyLane(true);
  for (std::size_t span = 0; any(searching); ++span) {
    const Floats end = lengthTo(span);
    const Mask here = span + 1 == blend.spans ? searching : hn::And(searching, distance < end);
    if (!any(here)) continue;
    searching = hn::AndNot(here, searching);
    const Floats begin = span == 0 ? splat(0.0F) : lengthTo(span - 1);
    share = hn::IfThenElse(here, clamp((distance - begin) / (end - begin), 0, 1), share);
    for (std::size_t k = 0; k < 4; ++k) {
      const format::Slot* start = span == 0 ? blend.operands : slotsOf(span - 1) + 2 * width;
      const Point point = loadPoint(frame, k == 0 ? start : slotsOf(span) + (k - 1) * width, width, lane);
      for (std::size_t i = 0; i < width; ++i) chosen.point[k][i] = hn::IfThenElse(here, point[i], chosen.point[k][i]);
    }
  }

  // An ease that overshoots goes straight on from the end.
  const Floats s = chosen.parameterAt(share);
  const Floats beyond = splat(3.0F) * total * (weight - clamp(weight, 0, 1)) / chosen.speed(s);
  Point value{};
  for (std::size_t i = 0; i < width; ++i) {
    value[i] = cubic(chosen.point[0][i], chosen.point[1][i], chosen.point[2][i], chosen.point[3][i], s) +
               hn::IfThenElseZero(isFinite(beyond), beyond * chosen.tangent(i, s));
  }
  if (faces) value[2] = chosen.facing(s);
  return value;
}

inline Point interpolate(const Frame& frame, const Blend& blend, const float* weight, std::size_t firstLane) {
  float values[4][kLanes] = {};
  for (std::size_t k = 0; k < (frame.lanes == 0 ? 1 : kLanes); ++k) {
    const std::size_t lane = firstLane + k;
    Parts from{};
    Parts to{};
    for (std::size_t i = 0; i < blend.width; ++i) {
      from[i] = Input(frame, blend.operands[i]).one(lane);
      to[i] = Input(frame, blend.operands[blend.width + i]).one(lane);
    }
    Parts out = from;
    if (blend.interpolator != nullptr && weight[lane] != 0 && weight[lane] != 1) {
      (*blend.interpolator)({from.data(), blend.width}, {to.data(), blend.width}, weight[lane],
                            {out.data(), blend.width});
    }
    for (std::size_t i = 0; i < 4; ++i) values[i][k] = out[i];
  }
  return {load(values[0]), load(values[1]), load(values[2]), load(values[3])};
}

/// Where a rotation's spring is at a weight, and its velocity per weight.
HWY_INLINE Moving springAt(const Frame& frame, const Blend& blend, Floats weight, std::size_t lane) {
  const auto point = [&](std::size_t k)
                         HWY_ATTR { return loadPoint(frame, blend.operands + k * blend.width, blend.width, lane); };
  const Swing swing(Input(frame, blend.operands[4 * blend.width - 1])(lane), weight);
  Moving it(point(0), point(2));
  springQuat(swing, it, point(1), point(3));
  return it;
}

/// The opcodes that are too rare to have a loop of their own.
inline HWY_NOINLINE void blendCurved(const Frame& frame, const Blend& blend, const float* weights, Column* parts) {
  using format::Opcode;
  for (std::size_t lane = 0; lane < lanesOf(frame); lane += kLanes) {
    const auto point = [&](std::size_t k)
                           HWY_ATTR { return loadPoint(frame, blend.operands + k * blend.width, blend.width, lane); };
    const Floats weight = load(weights + lane);
    const Point from = point(0);
    const Point to = point(1);
    Point value;
    if (blend.opcode == Opcode::kOklab) {
      value = oklab(from, to, weight);
    } else if (blend.opcode == Opcode::kPremultiplied || blend.opcode == Opcode::kOklabPremultiplied) {
      value = premultiplied(from, to, weight, blend.opcode == Opcode::kOklabPremultiplied);
    } else if (blend.opcode == Opcode::kTurn) {
      value = turn(from, to, point(2), weight);
    } else if (blend.opcode == Opcode::kSpringQuat) {
      value = springAt(frame, blend, weight, lane).value;
    } else if (isPath(blend.opcode)) {
      value = path(frame, blend, weight, lane);
    } else if (blend.opcode == Opcode::kExtern) {
      value = interpolate(frame, blend, weights, lane);
    } else {
      const Point first = point(2);
      const Point second = point(3);
      for (std::size_t i = 0; i < 4; ++i) value[i] = cubic(from[i], first[i], second[i], to[i], weight);
      if (blend.opcode == Opcode::kCubicQuat) value = normalized(value);
      if (blend.opcode == Opcode::kFacing) value[2] = Span{{from, first, second, to}, 2}.facing(weight);
    }
    for (std::size_t i = 0; i < blend.width; ++i) {
      store(landOn(to[i], weight, hn::IfThenElse(weight == splat(0.0F), from[i], value[i])), parts[i].lanes + lane);
    }
  }
}

/// A spring's value, given how far it still is from its target.
HWY_INLINE Floats sprung(Floats from, Floats to, Floats distance, Floats weight) {
  return landOn(to, weight, hn::IfThenElse(weight == splat(0.0F), from, to + distance));
}

/// In two passes, since the first is one long chain of results, and several of those can be under way at once.
inline HWY_NOINLINE void blendSpring(const Frame& frame, const Blend& blend, const float* weights, Column* parts) {
  const std::size_t lanes = lanesOf(frame);
  const std::size_t width = blend.width;
  Column stays;
  Column carries;
  Input(frame, blend.operands[4 * width - 1]).with([&](auto damping) HWY_ATTR {
    for (std::size_t i = 0; i < lanes; i += kLanes) {
      const Swing swing(damping(i), load(weights + i));
      store(swing.stays(), stays.lanes + i);
      store(swing.carries(), carries.lanes + i);
    }
  });
  for (std::size_t part = 0; part < width; ++part) {
    const Input from(frame, blend.operands[part]);
    const Input to(frame, blend.operands[width + part]);
    const Input velocity(frame, blend.operands[2 * width + part]);
    for (std::size_t i = 0; i < lanes; i += kLanes) {
      const Floats distance = (from(i) - to(i)) * load(stays.lanes + i) + velocity(i) * load(carries.lanes + i);
      store(sprung(from(i), to(i), distance, load(weights + i)), parts[part].lanes + i);
    }
  }
}

inline HWY_NOINLINE void blendSlerp(const Frame& frame, const format::Slot* slots, const float* weights,
                                    Column* parts) {
  const std::size_t lanes = frame.lanes;
  Column constants[8];
  const float* ends[8];
  for (std::size_t k = 0; k < 8; ++k) ends[k] = Input(frame, slots[k]).column(constants[k]);

  // In two passes: one long chain of dependent steps would leave the processor waiting.
  Column turns;
  Column scales;
  Mask overshoots = everyLane(false);
  for (std::size_t i = 0; i < lanes; i += kLanes) {
    const auto product = [&](std::size_t part) HWY_ATTR { return load(ends[part] + i) * load(ends[4 + part] + i); };
    const Arc arc = arcOf((product(0) + product(1)) + (product(2) + product(3)));
    store(arc.turns, turns.lanes + i);
    store(arc.scale, scales.lanes + i);
    overshoots = hn::Or(overshoots, hn::Or(load(weights + i) < splat(0.0F), load(weights + i) > splat(1.0F)));
  }
  const auto mix = [&](auto mayOvershoot) HWY_ATTR {
    for (std::size_t i = 0; i < lanes; i += kLanes) {
      const Floats weight = load(weights + i);
      const SlerpWeights shares =
          slerpWeights<decltype(mayOvershoot)::value>({load(turns.lanes + i), load(scales.lanes + i)}, weight);
      for (std::size_t part = 0; part < 4; ++part) {
        const Floats to = load(ends[4 + part] + i);
        store(landOn(to, weight, load(ends[part] + i) * shares.from + to * shares.to), parts[part].lanes + i);
      }
    }
  };
  any(overshoots) ? mix(std::true_type()) : mix(std::false_type());
}

template <bool kAll>
HWY_INLINE void blendLinear(const Frame& frame, const Blend& blend, const float* weights, Lanes chosen, Column* parts) {
  const std::size_t width = blend.width;
  const std::size_t lanes = frame.lanes;
  for (const format::Slot& slot : std::span(blend.operands, width)) {
    float* const out = (parts++)->lanes;
    withInputs(frame, slot, (&slot)[width], [&](auto from, auto to) HWY_ATTR {
      forEachVector(lanes, [&](std::size_t i) HWY_ATTR {
        const Floats value = linear(from(i), to(i), load(weights + i));
        store(kAll ? value : hn::IfThenElse(maskOf(FloatTag(), chosen, i), value, load(out + i)), out + i);
      });
    });
  }
}

inline HWY_NOINLINE void blendOthers(const Frame& frame, const Blend& blend, const float* weights, Lanes chosen,
                                     Column* parts) {
  Column values[4];
  Column* const out = chosen == kAllLanes ? parts : values;
  blend.opcode == format::Opcode::kSlerp    ? blendSlerp(frame, blend.operands, weights, out)
  : blend.opcode == format::Opcode::kSpring ? blendSpring(frame, blend, weights, out)
                                            : blendCurved(frame, blend, weights, out);
  for (std::size_t i = 0; out != parts && i < blend.width; ++i)
    copyLanes(chosen, values[i].lanes, parts[i].lanes, frame.lanes);
}

inline void blend(const Frame& frame, const Blend& blend, const float* weights, Lanes chosen, Column* parts) {
  if (!isStraight(blend.opcode)) return blendOthers(frame, blend, weights, chosen, parts);
  chosen == kAllLanes ? blendLinear<true>(frame, blend, weights, chosen, parts)
                      : blendLinear<false>(frame, blend, weights, chosen, parts);
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
