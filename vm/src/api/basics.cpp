// The small public types: errors, times and values.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "format/floats.hpp"
#include "timeline/time.hpp"
#include "timeline/timing.hpp"
#include "tween/playback.hpp"
#include "tween/result.hpp"
#include "tween/value.hpp"

namespace tween {

const char* Error::message() const {
  if (!message_.empty()) return message_.c_str();
  // Errors that a correct program meets all the time have no text of their own, so that they allocate nothing.
  switch (code_) {
    case ErrorCode::kStaleHandle: return "the handle is stale: its playback is gone, or belongs to another Vm";
    case ErrorCode::kDeadEntity: return "the entity is dead, or beyond its array";
    case ErrorCode::kLimit:
      return "a chain of playbacks, each started from a callback, has reached its limit of 65536 links in one tick";
    default: return "the call failed";
  }
}

void detail::abortWith(const Error& error) {
  std::fprintf(stderr, "tween: %s\n", error.message());
  std::abort();
}

Time::Time(double seconds) : flicks_(forever().flicks_) {
  const double flicks = seconds * kFlicksPerSecond;
  constexpr auto kMost = static_cast<double>(detail::kMaxTime);
  if (!format::isFinite(flicks) || flicks > kMost || flicks < -kMost) return;
  flicks_ = static_cast<std::int64_t>(flicks);
  const double rest = flicks - static_cast<double>(flicks_);
  flicks_ += rest >= 0.5 ? 1 : rest <= -0.5 ? -1 : 0;
}

double Time::seconds() const {
  if (*this == forever()) return std::numeric_limits<double>::infinity();
  return static_cast<double>(flicks_) / kFlicksPerSecond;
}

Time operator+(Time a, Time b) {
  if (!detail::isValid(a) || !detail::isValid(b)) return Time::forever();
  const Time sum = Time::fromFlicks(a.flicks() + b.flicks());
  return detail::isValid(sum) ? sum : Time::forever();
}

Time operator-(Time a, Time b) { return detail::isValid(b) ? a + Time::fromFlicks(-b.flicks()) : Time::forever(); }

std::string_view nameOf(Type type) {
  constexpr std::array kNames{"float", "vec2", "vec3", "vec4", "color", "quat", "time", "ease", "entity"};
  return static_cast<std::size_t>(type) < kNames.size() ? kNames[static_cast<std::size_t>(type)] : "";
}

std::string_view nameOf(State state) {
  constexpr std::array kNames{"waiting", "playing", "paused", "finished", "cancelled"};
  return static_cast<std::size_t>(state) < kNames.size() ? kNames[static_cast<std::size_t>(state)] : "";
}

Value Value::fromNumbers(std::span<const float> numbers) {
  Value value;
  value.width_ = static_cast<std::uint8_t>(numbers.size() <= 4 ? numbers.size() : 0);
  if (value.width_ == 0) return value;
  value.type_ = static_cast<Type>(value.width_ - 1);
  std::copy(numbers.begin(), numbers.end(), value.numbers_.begin());
  return value;
}

Value Value::fromEntity(Entity entity) {
  Value value;
  value.type_ = Type::kEntity;
  value.width_ = 0;
  value.whole_ = entity;
  return value;
}

Time Value::time() const {
  if (type_ == Type::kFloat) return detail::asWritten(numbers_[0]).exact;
  return Time::fromFlicks(static_cast<std::int64_t>(whole_));
}

Value Value::fromTime(Time time) {
  Value value = fromEntity(static_cast<std::uint64_t>(time.flicks()));
  value.type_ = Type::kTime;
  return value;
}

}  // namespace tween
