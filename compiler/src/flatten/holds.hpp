#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "flatten/schedule.hpp"

namespace tween::flatten {

/// A statement's claim on one field, over [begin, end) of its timeline.
struct Hold {
  std::uint32_t target = 0;
  /// With the defaults.
  Flicks begin = 0;
  Flicks end = 0;
  const check::Statement* statement = nullptr;
  /// The same two, which may be open.
  std::array<Flicks, 2> times{};
};

/// Gets two holds that overlap, in source order.
using OverlapHandler = std::function<void(const Hold& first, const Hold& second)>;

inline constexpr Flicks kUnheld = -1;

/// Applies the rule of one driver to the holds of a timeline, and gives their targets, sorted and without repeats.
/// `ends` is room to work in: kUnheld for each target, before and after.
std::vector<std::uint32_t> checkHolds(std::span<Hold> holds, std::span<Flicks> ends, const OverlapHandler& onOverlap);

/// Has plays refused whose times would break that rule, or change the order of the holds on a field.
void keepApart(std::span<Hold> holds, Times& times);

syntax::Problem explainOverlap(const Hold& first, const Hold& second, const std::string& field);

}  // namespace tween::flatten
