#include "tween/ease.hpp"

#include <algorithm>
#include <array>

#include "api/access.hpp"
#include "format/floats.hpp"
#include "format/names.hpp"

namespace tween {

namespace {

using detail::Access;
using detail::CurveSet;
using format::CurveKind;
using format::Direction;

#define TWEEN_NAME(name) #name,
constexpr std::array<std::string_view, format::kNamedEaseCount> kNames{TWEEN_NAMED_EASES(TWEEN_NAME)};
#undef TWEEN_NAME

constexpr std::uint32_t codeOf(std::string_view name) {
  return static_cast<std::uint32_t>(std::find(kNames.begin(), kNames.end(), name) - kNames.begin());
}

float clampToUnit(float t) { return t > 0 ? (t < 1 ? t : 1) : 0; }

template <class Curve>
float scaled(const Curve& curve, float time, float start, float change, float length) {
  return start + change * curve(length > 0 ? time / length : 1);
}

/// The ease of a set's last curve.
Ease easeFrom(CurveSet set) {
  const auto index = static_cast<std::uint32_t>(set.curves.size() - 1);
  return Access::makeEase(std::make_shared<const CurveSet>(std::move(set)), index);
}

Result<Ease> makeCurve(CurveKind kind, std::uint32_t variant, std::vector<float> numbers, bool inRange,
                       const char* rule) {
  const bool finite = std::all_of(numbers.begin(), numbers.end(), [](float x) { return format::isFinite(x); });
  if (!finite) return Error(ErrorCode::kInvalidArgument, "an ease's numbers must be finite");
  if (!inRange) return Error(ErrorCode::kInvalidArgument, rule);
  format::Curve curve{.kind = kind, .a = variant};
  for (std::uint32_t i = 0; i < numbers.size(); ++i)
    curve.numbers.push_back(format::Slot::make(format::Slot::Space::kConstant, i));
  return easeFrom({{std::move(curve)}, std::move(numbers), {}});
}

Result<Ease> makePower(Direction direction, float power) {
  return makeCurve(CurveKind::kPower, static_cast<std::uint32_t>(direction), {power}, power > 0,
                   "an ease's power must be above 0");
}

}  // namespace

#define TWEEN_DEFINE_EASE(name)                                                  \
  float ease::name(float t) {                                                    \
    constexpr std::uint32_t kCode = codeOf(#name);                               \
    return detail::kernels().namedEaseOne(kCode, clampToUnit(t));                \
  }                                                                              \
  float ease::name(float time, float start, float change, float length) {        \
    return scaled([](float t) { return name(t); }, time, start, change, length); \
  }
TWEEN_NAMED_EASES(TWEEN_DEFINE_EASE)
#undef TWEEN_DEFINE_EASE

Result<Ease> Ease::named(std::string_view name) {
  const std::uint32_t code = codeOf(name);
  if (code < kNames.size()) return Access::makeEase(nullptr, code);
  std::vector<std::string_view> names(kNames.begin(), kNames.end());
  for (const auto& [css, points] : detail::kCssEases) {
    if (css == name) return bezier(points[0], points[1], points[2], points[3]);
    names.push_back(css);
  }
  return Error(ErrorCode::kNotFound,
               "there is no ease called " + detail::inQuotes(name) + format::suggestion(name, names, std::identity()));
}

Ease::Ease(float (*function)(float t)) {
#define TWEEN_FUNCTION(name) ease::name,
  static constexpr std::array<float (*)(float), format::kNamedEaseCount> kFunctions{TWEEN_NAMED_EASES(TWEEN_FUNCTION)};
#undef TWEEN_FUNCTION
  const auto code = static_cast<std::uint32_t>(std::ranges::find(kFunctions, function) - kFunctions.begin());
  if (code < kFunctions.size()) {
    index_ = code;
  } else if (function != nullptr) {
    const std::string name = "function " + std::to_string(reinterpret_cast<std::uintptr_t>(function));
    *this = easeFrom({{{.kind = CurveKind::kExtern}}, {}, {name}, function});
  }
}

Result<Ease> Ease::bezier(float x1, float y1, float x2, float y2) {
  return makeCurve(CurveKind::kBezier, 0, {x1, y1, x2, y2}, x1 >= 0 && x1 <= 1 && x2 >= 0 && x2 <= 1,
                   "a bezier's x1 and x2 must be in 0..1");
}

Result<Ease> Ease::steps(int count, bool jumpNone) { return steps(count, jumpNone ? Jump::kNone : Jump::kEnd); }

Result<Ease> Ease::steps(int count, Jump jump) {
  if (jump > Jump::kBoth) return Error(ErrorCode::kInvalidArgument, "steps is given no known kind of jump");
  return makeCurve(CurveKind::kSteps, static_cast<std::uint32_t>(jump), {static_cast<float>(count)},
                   count >= (jump == Jump::kNone ? 2 : 1), "steps needs a count of at least 1, or 2 with jumpNone");
}

Result<Ease> Ease::smoothStart(float power) { return makePower(Direction::kIn, power); }
Result<Ease> Ease::smoothStop(float power) { return makePower(Direction::kOut, power); }

Result<Ease> Ease::smoothStep(float power) {
  Result<Ease> start = smoothStart(power);
  if (!start) return start;
  return crossFade(*start, *smoothStop(power));
}

Result<Ease> Ease::spring(float bounce) {
  return makeCurve(CurveKind::kSpring, 0, {bounce}, bounce >= 0 && bounce < 1,
                   "a spring's bounce must be at least 0 and below 1");
}

Result<Ease> Ease::crossFade(const Ease& first, const Ease& second) {
  CurveSet set;
  const std::uint32_t a = detail::appendEase(set, first);
  const std::uint32_t b = detail::appendEase(set, second);
  set.curves.push_back({.kind = CurveKind::kCrossFade, .a = a, .b = b});
  if (set.curves.size() > format::kMaxCurveSize) {
    return Error(ErrorCode::kLimit, "an ease may have at most " + std::to_string(format::kMaxCurveSize) + " parts");
  }
  return easeFrom(std::move(set));
}

float Ease::operator()(float t) const {
  if (!curves_) return detail::kernels().namedEaseOne(index_, clampToUnit(t));
  if (curves_->function != nullptr && t > 0 && t < 1) return curves_->function(t);
  const detail::Environment environment;
  return detail::kernels().easeOne({.curves = detail::curvesOf(*curves_), .environment = &environment}, index_,
                                   clampToUnit(t));
}

float Ease::operator()(float time, float start, float change, float length) const {
  return scaled(*this, time, start, change, length);
}

Ease detail::easeOf(const format::Module& module, std::uint32_t curve) {
  if (module.curves[curve].kind == CurveKind::kNamed) return Access::makeEase(nullptr, module.curves[curve].a);
  CurveSet set;
  copyCurve(curvesOf(module), curve, set);
  return easeFrom(std::move(set));
}

std::string_view detail::namedEaseName(std::uint32_t code) { return kNames[code]; }

}  // namespace tween
