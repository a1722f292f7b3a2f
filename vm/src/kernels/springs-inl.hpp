// The damped oscillator in closed form. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_SPRINGS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_SPRINGS_INL
#undef TWEEN_KERNELS_SPRINGS_INL
#else
#define TWEEN_KERNELS_SPRINGS_INL
#endif

#include <limits>

#include "kernels/rotations-inl.hpp"

// Time is measured so that a spring dies away as exp(-10 t), and so its damping ratio is all that there is to it.
HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// What has become by some time of a spring's first distance from its target, and of its first velocity.
class Swing {
 public:
  HWY_INLINE Swing(Floats dampingRatio, Floats t) {
    const Floats damping = clamp(dampingRatio, 1e-9F, 1e9F);
    const Floats root = hn::Sqrt(hn::Abs((splat(1.0F) - damping) * (splat(1.0F) + damping)));
    const Floats frequency = larger(splat(10.0F) * root / damping, splat(1e-3F));
    const Floats turns = turnsOf(t * frequency);
    Floats cosine = cosTurns(turns);
    Floats sine = sinTurns(turns) / frequency;
    Floats slope = cosine;
    stiffness_ = splat(100.0F) + frequency * frequency;
    if (const Mask creeps = damping > splat(1.0F); any(creeps)) {
      // It is the sum of two decays, of which the second is faster by `gap`.
      const Floats gap = splat(20.0F) * root * (damping + root);
      const Floats u = gap * t;
      const Floats fast = decay(u);
      const Floats early = t * polynomial(u, 1.0F, -1 / 2.0F, 1 / 6.0F, -1 / 24.0F, 1 / 120.0F, -1 / 720.0F);
      sine = hn::IfThenElse(creeps, hn::IfThenElse(u < splat(0.25F), early, (splat(1.0F) - fast) / gap), sine);
      cosine = hn::IfThenElse(creeps, splat(1.0F), cosine);
      slope = hn::IfThenElse(creeps, fast, slope);
      stiffness_ = hn::IfThenElse(creeps, splat(100.0F) + splat(10.0F) * gap, stiffness_);
    }
    const Floats envelope = decay(splat(10.0F) * t);
    stays_ = envelope * (cosine + splat(10.0F) * sine);
    carries_ = envelope * sine;
    keeps_ = envelope * (slope - splat(10.0F) * sine);
  }

  /// The two factors of `distance`.
  [[nodiscard]] HWY_INLINE Floats stays() const { return stays_; }
  [[nodiscard]] HWY_INLINE Floats carries() const { return carries_; }
  [[nodiscard]] HWY_INLINE Floats distance(Floats first, Floats velocity) const {
    return first * stays_ + velocity * carries_;
  }
  [[nodiscard]] HWY_INLINE Floats velocity(Floats distance, Floats first) const {
    return first * keeps_ - distance * (stiffness_ * carries_);
  }

 private:
  static HWY_INLINE Floats decay(Floats x) { return exp2(clamp(x * splat(-1.44269504F), -80, 0)); }

  Floats stays_, carries_, keeps_, stiffness_;
};

struct Moving {
  Point value, velocity;

  HWY_INLINE Moving(const Point& at, const Point& by) : value(at), velocity(by) {}
};

HWY_INLINE Floats dot3(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// A vector's first three parts times a factor, and the velocity of that product.
HWY_INLINE Moving scaled(const Moving& vector, Floats factor, Floats factorVelocity) {
  Moving product = vector;
  for (std::size_t i = 0; i < 3; ++i) {
    product.value[i] = vector.value[i] * factor;
    product.velocity[i] = vector.velocity[i] * factor + vector.value[i] * factorVelocity;
  }
  return product;
}

/// From a rotation to its axis times half its angle, by the short arc.
HWY_INLINE Moving logarithm(const Moving& quat) {
  const Floats sign = hn::IfThenElse(quat.value[3] < splat(0.0F), splat(-1.0F), splat(1.0F));
  const Floats sine = hn::Sqrt(dot3(quat.value, quat.value));
  const Floats cosine = quat.value[3] * sign;
  const Mask isTurned = sine > splat(1e-4F);
  const Floats factor = hn::IfThenElse(isTurned, atan2(sine, cosine) / sine, splat(1.0F));
  const Floats growth = dot3(quat.value, quat.velocity) / sine;
  const Floats change = ((cosine - factor) * growth) / sine - quat.velocity[3] * sign;
  return scaled(quat, factor * sign, hn::IfThenElseZero(isTurned, change * sign));
}

HWY_INLINE Moving exponential(const Moving& vector) {
  const Floats half = hn::Sqrt(dot3(vector.value, vector.value));
  const Floats cosine = cosTurns(turnsOf(half));
  const Mask isTurned = half > splat(1e-4F);
  const Floats factor = hn::IfThenElse(isTurned, sinTurns(turnsOf(half)) / half, splat(1.0F));
  const Floats outwards = dot3(vector.value, vector.velocity);
  Moving quat = scaled(vector, factor, hn::IfThenElseZero(isTurned, (cosine - factor) * outwards / (half * half)));
  quat.value[3] = cosine;
  quat.velocity[3] = hn::Neg(factor * outwards);
  return quat;
}

/// `turn` is as the last point of Opcode::kSpringQuat.
inline HWY_NOINLINE void springQuat(const Swing& swing, Moving& it, const Point& to, const Point& turn) {
  Moving first = logarithm({multiply(inverse(to), it.value), multiply(inverse(to), it.velocity)});
  const Mask isFar = dot3(turn, turn) > splat(format::kShortHalfAngle * format::kShortHalfAngle);
  first = {select(isFar, inverse(turn), first.value),
           select(isFar, multiply(inverse(it.value), it.velocity), first.velocity)};
  Moving now = first;
  for (std::size_t i = 0; i < 3; ++i) {
    now.value[i] = swing.distance(first.value[i], first.velocity[i]);
    now.velocity[i] = swing.velocity(first.value[i], first.velocity[i]);
  }
  now = exponential(now);
  it = {multiply(to, now.value), multiply(to, now.velocity)};
}

HWY_INLINE void springTo(const Swing& swing, Moving& it, const Point& to, std::size_t width) {
  for (std::size_t i = 0; i < width; ++i) {
    const Floats distance = it.value[i] - to[i];
    it.value[i] = to[i] + swing.distance(distance, it.velocity[i]);
    it.velocity[i] = swing.velocity(distance, it.velocity[i]);
  }
}

/// See Kernels::follow.
inline HWY_NOINLINE void follow(const Frame& frame, const Follower& follower, const double* before, const double* now,
                                Lanes which) {
  const format::Tracker& tracker = follower.tracker;
  const std::size_t width = tracker.width;
  const Input damping(frame, tracker.spring[0]);
  const Input length(frame, tracker.spring[1]);
  for (std::size_t i = 0; i < lanesOf(frame); i += kLanes) {
    const auto at = [&](TrackerGroup group, std::size_t part) {
      return follower.registers + (group * width + part) * follower.stride + i;
    };
    // Gives what the register holds afterwards.
    const auto put = [](Mask where, Floats value, float* to) HWY_ATTR {
      store(hn::IfThenElse(where, value, load(to)), to);
      return load(to);
    };
    const Mask isWanted = maskOf(FloatTag(), which, i);
    Mask setsOut = everyLane(false);
    for (std::size_t k = 0; k < width; ++k)
      setsOut = hn::Or(setsOut, hn::Not(sameBits(load(at(kSeen, k)), load(at(kKept, k)))));
    setsOut = hn::And(setsOut, isWanted);
    float* const high = at(kSetOutAt, 0);
    float* const low = at(kSetOutAt, 1);
    const auto since = [&](const double* times, bool isWhole) HWY_ATTR {
      return narrowed(0, [&](std::size_t k) HWY_ATTR {
        const Doubles rest = load(times + i + k) - loadWidened(high + k);
        return isWhole ? rest - loadWidened(low + k) : rest;
      });
    };
    put(setsOut, narrowed(i, [&](std::size_t k) HWY_ATTR { return load(before + k); }), high);
    put(setsOut, since(before, false), low);

    const Floats seconds = length(i);
    const Floats t = clamp(since(now, true) / (seconds * splat(static_cast<float>(Time::kFlicksPerSecond))), 0, 3);
    Moving first({}, {});
    Point goal;
    for (std::size_t k = 0; k < width; ++k) {
      first.value[k] = put(setsOut, load(at(kLive, k)), at(kFirstPosition, k));
      first.velocity[k] = put(setsOut, load(at(kVelocity, k)), at(kFirstVelocity, k));
      goal[k] = put(setsOut, load(at(kSeen, k)), at(kKept, k));
      // Neither a NaN nor the mark of an `else` is a target.
      goal[k] = hn::IfThenElse(goal[k] > splat(std::numeric_limits<float>::lowest()), goal[k], load(at(kFallback, k)));
    }
    if (tracker.kind == format::TrackKind::kAngle) goal[0] = nearestAngle(first.value[0], goal[0]);
    if (tracker.kind == format::TrackKind::kQuat) goal = normalized(goal);
    Moving it = first;
    for (std::size_t k = 0; k < width; ++k) it.velocity[k] = it.velocity[k] * seconds;
    const Swing swing(damping(i), t);
    tracker.kind == format::TrackKind::kQuat ? springQuat(swing, it, goal, {}) : springTo(swing, it, goal, width);
    const Mask isFresh = t == splat(0.0F);
    const Mask isAtRest = t == splat(3.0F);
    for (std::size_t k = 0; k < width; ++k) {
      put(isWanted, hn::IfThenElse(isFresh, first.value[k], hn::IfThenElse(isAtRest, goal[k], it.value[k])),
          at(kLive, k));
      put(isWanted, hn::IfThenElse(isFresh, first.velocity[k], hn::IfThenZeroElse(isAtRest, it.velocity[k] / seconds)),
          at(kVelocity, k));
    }
  }
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
