#pragma once

#include <algorithm>

#include "timeline/program_data.hpp"

namespace tween::detail {

/// Copies a curve and all that it refers to into a CurveSet or a Module, and returns its place there.
template <class Owner>
std::uint32_t copyCurve(const Curves& from, std::uint32_t index, Owner& to) {
  format::Curve curve = from.curves[index];
  for (format::Slot& slot : curve.numbers) {
    to.constants.push_back(from.constants[slot.index()]);
    slot = format::Slot::make(format::Slot::Space::kConstant, static_cast<std::uint32_t>(to.constants.size() - 1));
  }
  if (curve.kind == format::CurveKind::kCrossFade) {
    curve.a = copyCurve(from, curve.a, to);
    curve.b = copyCurve(from, curve.b, to);
  } else if (curve.kind == format::CurveKind::kExtern) {
    const std::string& name = from.externEases[curve.a];
    const auto known = std::find(to.externEases.begin(), to.externEases.end(), name);
    curve.a = static_cast<std::uint32_t>(known - to.externEases.begin());
    if (known == to.externEases.end()) to.externEases.push_back(name);
  }
  to.curves.push_back(std::move(curve));
  return static_cast<std::uint32_t>(to.curves.size() - 1);
}

/// The same for an ease.
template <class Owner>
std::uint32_t appendEase(Owner& to, const Ease& ease) {
  if (const CurveSet* curves = Access::curves(ease)) return copyCurve(curvesOf(*curves), Access::index(ease), to);
  to.curves.push_back({.kind = format::CurveKind::kNamed, .a = Access::index(ease)});
  return static_cast<std::uint32_t>(to.curves.size() - 1);
}

}  // namespace tween::detail
