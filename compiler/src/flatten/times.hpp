#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "check/terms.hpp"
#include "format/bytecode.hpp"
#include "hash_index.hpp"

namespace tween::flatten {

using format::Flicks;

/// The sums on a timeline's times. A time that depends on what a play gives is *open*: its Flicks then stands for a
/// step of the timeline's format::Timing, and only this class can tell its value. An open time is never 0 or kEndless,
/// so the flattener takes a tween of an open length for a tween, which the VM can play at any length.
class Times {
 public:
  static constexpr Flicks open(std::uint32_t step) { return kOpen + step; }
  static constexpr bool isOpen(Flicks time) { return time >> 32 == kOpen >> 32; }

  /// What it comes to with the defaults.
  Flicks operator[](Flicks time) const {
    return isOpen(time) ? static_cast<Flicks>(numbers_[stepOf(time)].exact) : time;
  }
  [[nodiscard]] check::Number number(std::uint32_t step) const { return numbers_[step]; }
  [[nodiscard]] std::size_t size() const { return numbers_.size(); }

  /// Anything added to kEndless is that.
  Flicks add(Flicks a, Flicks b) {
    if (a == format::kEndless || b == format::kEndless) return format::kEndless;
    if (a == 0 || b == 0 || !(isOpen(a) || isOpen(b))) return a + b;
    return apply(format::Operator::kAdd, a, b);
  }
  Flicks subtract(Flicks a, Flicks b) {
    return a == b || b == 0 || !(isOpen(a) || isOpen(b)) ? a - b : apply(format::Operator::kSubtract, a, b);
  }
  /// Of two that are 0 or more.
  Flicks later(Flicks a, Flicks b) {
    return a == b || a == 0 || b == 0 || !(isOpen(a) || isOpen(b)) ? std::max(a, b)
                                                                   : apply(format::Operator::kMax, a, b);
  }
  Flicks earlier(Flicks a, Flicks b) {
    return isOpen(a) || isOpen(b) ? apply(format::Operator::kMin, a, b) : std::min(a, b);
  }
  Flicks multiply(Flicks time, std::int64_t count) {
    return isOpen(time) ? apply(format::Operator::kMultiply, time, count) : time * count;
  }
  /// As detail::rescale.
  Flicks rescale(Flicks time, Flicks to, Flicks from);

  /// Finds a step, or adds it. `number` is what it comes to.
  std::uint32_t intern(const format::TimeStep& step, check::Number number);
  std::uint32_t constant(check::Number number) { return intern({.number = number}, number); }

  /// Has plays refused unless `low` is before `high`. The defaults are the caller's to check.
  void require(format::TimeFault fault, Flicks low, Flicks high, format::Location location) {
    if ((isOpen(low) || isOpen(high)) && low != high) addRule({fault, stepFor(low), stepFor(high), location});
  }
  void addRule(const format::TimeRule& rule);
  /// Has plays refused that change what a step comes to.
  void fix(std::uint32_t step, format::Location location);
  /// The time parameters that a fixed step depends on, by their places among those.
  [[nodiscard]] const std::set<std::uint32_t>& fixedArguments() const { return fixedArguments_; }
  /// Gives a step the next of Timing::registers.
  void addRegister(std::uint32_t step) { timing_.registers.push_back(step); }

  /// Puts the values in the place of a timeline's open times, and gives it its timing.
  void close(format::Timeline& timeline);

 private:
  static constexpr Flicks kOpen = Flicks{1} << 61;

  static std::uint32_t stepOf(Flicks time) { return static_cast<std::uint32_t>(time - kOpen); }
  std::uint32_t stepFor(Flicks time) { return isOpen(time) ? stepOf(time) : constant({0, static_cast<double>(time)}); }
  Flicks apply(format::Operator op, Flicks a, Flicks b);

  format::Timing timing_;
  std::vector<check::Number> numbers_;  // By step.
  HashIndex index_;
  std::set<std::tuple<format::TimeFault, std::uint32_t, std::uint32_t>> rules_;
  std::set<std::uint32_t> fixedSteps_;
  std::set<std::uint32_t> fixedArguments_;
};

}  // namespace tween::flatten
