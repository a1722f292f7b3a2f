// Vectors across the tracks of one playback. Highway includes this once for each target.
#if defined(TWEEN_KERNELS_POSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TWEEN_KERNELS_POSES_INL
#undef TWEEN_KERNELS_POSES_INL
#else
#define TWEEN_KERNELS_POSES_INL
#endif

#include "kernels/rotations-inl.hpp"
#include "kernels/stores-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

/// An address for each lane: a base, plus the lane's number of a list, counted in units of some bytes.
template <std::size_t kUnit>
struct Listed {
  const void* base;
  const std::uint32_t* list;

  [[nodiscard]] HWY_INLINE float* operator[](std::size_t lane) const {
    return reinterpret_cast<float*>(static_cast<std::byte*>(const_cast<void*>(base)) + list[lane] * kUnit);
  }
  [[nodiscard]] HWY_INLINE Listed from(std::size_t lane) const { return {base, list + lane}; }
};
using InPose = Listed<sizeof(float)>;

template <class Where>
HWY_INLINE Point gather(Where where) {
#if HWY_TARGET == HWY_SCALAR
  return {load(where[0]), load(where[0] + 1), load(where[0] + 2), load(where[0] + 3)};
#else
  const auto quads = [&](std::size_t lane) HWY_ATTR { return loadQuads(FloatTag(), where.from(lane)); };
  Point point(quads(0), quads(1), quads(2), quads(3));
  transpose(point[0], point[1], point[2], point[3]);
  return point;
#endif
}

HWY_INLINE void scatter(const Point& point, InPose where) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < 4; ++i) store(point[i], where[0] + i);
#else
  storeQuads(where, point[0], point[1], point[2], point[3]);
#endif
}

/// Gives the ends of a vector of spans, and returns their weights.
HWY_INLINE Floats readSpans(const KeySpan* spans, const std::uint32_t* row, std::array<float, 2> now, Point& from,
                            Point& to) {
  from = gather(Listed<1>{&spans->from, row});
  to = gather(Listed<1>{&spans->to, row});
  const Point times = gather(Listed<1>{&spans->begin, row});
  return ((splat(now[0]) - times[0]) + (splat(now[1]) - times[1])) / times[2];
}

/// `ends(first, from, to)` gives the ends of each vector of rotations, and returns their weights.
template <class Ends>
HWY_INLINE void slerpAll(std::size_t count, Ends ends, InPose results) {
  // In three passes: one long chain of dependent steps would leave the processor waiting.
  for (std::size_t first = 0; first < count; first += kPageLanes) {
    const std::size_t lanes = std::min(count - first, kPageLanes);
    Column points[8];
    Column weights;
    Column turns;
    Column scales;
    for (std::size_t i = 0; i < lanes; i += kLanes) {
      Point from;
      Point to;
      store(ends(first + i, from, to), weights.lanes + i);
      TWEEN_UNROLL
      for (std::size_t part = 0; part < 4; ++part) {
        store(from[part], points[part].lanes + i);
        store(to[part], points[4 + part].lanes + i);
      }
      store(dot(from, to), turns.lanes + i);
    }
    for (std::size_t i = 0; i < lanes; i += kLanes) {
      const Arc arc = arcOf(load(turns.lanes + i));
      store(arc.turns, turns.lanes + i);
      store(arc.scale, scales.lanes + i);
    }
    for (std::size_t i = 0; i < lanes; i += kLanes) {
      const Floats weight = load(weights.lanes + i);
      const SlerpWeights shares = slerpWeights<false>({load(turns.lanes + i), load(scales.lanes + i)}, weight);
      const auto part = [&](std::size_t k) HWY_ATTR {
        const Floats to = load(points[4 + k].lanes + i);
        return landOn(to, weight, load(points[k].lanes + i) * shares.from + to * shares.to);
      };
      scatter(Point(part(0), part(1), part(2), part(3)), results.from(first + i));
    }
  }
}

inline HWY_FLATTEN void lerpSpans(const KeySpan* spans, const std::uint32_t* row, const PosePlaces& places, Flicks time,
                                  float* pose) {
  const std::array<float, 2> now = KeySpan::halvesOf(time);
  const std::span<const std::uint8_t> widths = places.widths;
  const std::uint32_t* const columns = places.columns.data();
  for (std::size_t first = 0; first < widths.size(); first += kLanes) {
    Point from;
    Point to;
    const Floats weight = readSpans(spans, row + first, now, from, to);
    float parts[4][kLanes];
    TWEEN_UNROLL
    for (std::size_t part = 0; part < 4; ++part) store(linear(from[part], to[part], weight), parts[part]);
    for (std::size_t lane = 0, lanes = std::min(kLanes, widths.size() - first); lane < lanes; ++lane) {
      float* const value = pose + columns[first + lane];
      const std::size_t width = widths[first + lane];
      value[0] = parts[0][lane];
      if (width > 1) value[1] = parts[1][lane];
      if (width > 2) value[2] = parts[2][lane];
      if (width > 3) value[3] = parts[3][lane];
    }
  }
}

inline HWY_FLATTEN void slerpSpans(const KeySpan* spans, const std::uint32_t* row, const PosePlaces& places,
                                   Flicks time, float* pose) {
  const auto ends = [=, now = KeySpan::halvesOf(time)](std::size_t first, Point& from, Point& to)
                        HWY_ATTR { return readSpans(spans, row + first, now, from, to); };
  slerpAll(places.widths.size(), ends, InPose{pose, places.columns.data()});
}

inline HWY_FLATTEN void slerpPoses(const float* from, const float* to, const PosePlaces& places, float weight,
                                   float* mixed) {
  const auto ends = [=, columns = places.columns.data()](std::size_t first, Point& a, Point& b) HWY_ATTR {
    a = gather(InPose{from, columns + first});
    b = gather(InPose{to, columns + first});
    return splat(weight);
  };
  slerpAll(places.widths.size(), ends, InPose{mixed, places.columns.data()});
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
