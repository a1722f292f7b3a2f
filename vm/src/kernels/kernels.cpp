// clang-format off
#include "kernels/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include "kernels/blends-inl.hpp"
#include "kernels/curves-inl.hpp"
#include "kernels/operations-inl.hpp"
#include "kernels/poses-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {
namespace {

float namedEaseOne(std::uint32_t code, float t) {
  float times[kLanes];
  float weights[kLanes];
  store(splat(t), times);
  easeNamed(code, times, weights, kLanes);
  return weights[0];
}

float easeOne(const Frame& frame, std::uint32_t curve, float t) {
  if (const format::Curve& it = frame.curves.curves[curve]; it.kind == format::CurveKind::kNamed)
    return it.a == 0 ? t : namedEaseOne(it.a, t);
  float times[kLanes];
  float weights[kLanes];
  store(splat(t), times);
  ease(frame, curve, times, weights);
  return weights[0];
}

Point pointOf(const Parts& parts) { return {splat(parts[0]), splat(parts[1]), splat(parts[2]), splat(parts[3])}; }

Parts partsOf(const Point& point) {
  return {hn::GetLane(point[0]), hn::GetLane(point[1]), hn::GetLane(point[2]), hn::GetLane(point[3])};
}

Parts slerpOne(const Parts& from, const Parts& to, float weight) {
  return weight == 1 ? to : partsOf(slerp(pointOf(from), pointOf(to), splat(weight)));
}

Parts addRotationOne(const Parts& base, const Parts& read, const Parts& value, float weight) {
  return partsOf(addRotation(pointOf(base), pointOf(read), pointOf(value), splat(weight)));
}

Motion springOne(const Frame& frame, const Blend& how, float weight) {
  const Swing swing(splat(frame[how.operands[4 * how.width - 1]]), splat(weight));
  Motion motion;
  for (std::size_t i = 0; i < how.width; ++i) {
    const auto point = [&](std::size_t k) HWY_ATTR { return splat(frame[how.operands[k * how.width + i]]); };
    motion.value[i] =
        hn::GetLane(sprung(point(0), point(1), swing.distance(point(0) - point(1), point(2)), splat(weight)));
    motion.velocity[i] = hn::GetLane(swing.velocity(point(0) - point(1), point(2)));
  }
  return motion;
}

Parts quatSpringVelocity(const Frame& frame, const Blend& how, float weight) {
  return partsOf(springAt(frame, how, splat(weight), 0).velocity);
}

Parts blendOne(const Frame& frame, const Blend& how, float weight) {
  if (how.opcode == format::Opcode::kSpring) return springOne(frame, how, weight).value;
  if (how.opcode == format::Opcode::kSlerp) {
    const auto point = [&](const format::Slot* at) {
      return Parts{frame[at[0]], frame[at[1]], frame[at[2]], frame[at[3]]};
    };
    return slerpOne(point(how.operands), point(how.operands + 4), weight);
  }
  float weights[kLanes];
  store(splat(weight), weights);
  Column columns[4];
  blendCurved(frame, how, weights, columns);
  Parts parts{};
  for (std::size_t i = 0; i < how.width; ++i) parts[i] = columns[i].lanes[0];
  return parts;
}

Parts mixOne(format::TrackKind kind, const Parts& first, const Parts& second, float weight) {
  return partsOf(mix(kind, pointOf(first), pointOf(second), splat(weight)));
}

float operateOne(format::Operator op, float a, float b, float c) {
  return hn::GetLane(operate(op, splat(a), splat(b), splat(c)));
}

Parts normalize(const Parts& quat) {
  return hn::AllTrue(FloatTag(), isUnit(pointOf(quat))) ? quat : partsOf(normalized(pointOf(quat)));
}

Lanes findDue(const Flicks* times, Flicks limit, Flicks& earliest) {
  Lanes due = 0;
  Wholes least = load(times);
  forEachVector<kDoubleLanes>(kPageLanes, [&](std::size_t i) HWY_ATTR {
    due |= lanesWhere(WholeTag(), load(times + i) < splatWhole(limit + 1), i);
    least = hn::Min(least, load(times + i));
  });
  earliest = hn::GetLane(hn::MinOfLanes(WholeTag(), least));
  return due;
}

}  // namespace

const Kernels* targetKernels() {
  static constexpr Kernels kKernels{
      ease,      easeNamed,  easeById,           blend,  run,        follow,   runOne,    namedEaseOne,   easeOne,
      blendOne,  springOne,  quatSpringVelocity, mixOne, operateOne, slerpOne, normalize, addRotationOne, findDue,
      lerpSpans, slerpSpans, slerpPoses};
  return &kKernels;
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tween::detail {

HWY_EXPORT(targetKernels);

const Kernels& kernels() { return *HWY_DYNAMIC_DISPATCH(targetKernels)(); }

const EaseFunction* Environment::findEase(std::string_view name) const {
  for (const Extern& supplied : externs) {
    if (supplied.ease && supplied.name == name) return &supplied.ease;
  }
  return nullptr;
}

const Interpolator* Environment::findInterpolator(std::string_view name) const {
  for (const Extern& supplied : externs) {
    if (supplied.interpolator && supplied.name == name) return &supplied.interpolator;
  }
  return nullptr;
}

}  // namespace tween::detail
#endif
