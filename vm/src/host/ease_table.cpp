#include "host/ease_table.hpp"

#include <algorithm>

namespace tween::detail {
namespace {

bool isSameCurve(const CurveSet& as, std::uint32_t first, const CurveSet& bs, std::uint32_t second) {
  const format::Curve& a = as.curves[first];
  const format::Curve& b = bs.curves[second];
  if (a.kind != b.kind) return false;
  if (a.kind == format::CurveKind::kCrossFade) return isSameCurve(as, a.a, bs, b.a) && isSameCurve(as, a.b, bs, b.b);
  if (a.kind == format::CurveKind::kExtern) return as.externEases[a.a] == bs.externEases[b.a];
  return a.a == b.a && std::equal(a.numbers.begin(), a.numbers.end(), b.numbers.begin(), b.numbers.end(),
                                  [&](auto x, auto y) { return as.constants[x.index()] == bs.constants[y.index()]; });
}

}  // namespace

float EaseTable::add(const Ease& ease) {
  const CurveSet* curves = Access::curves(ease);
  if (curves == nullptr) return static_cast<float>(Access::index(ease));
  const float id = add({curvesOf(*curves), Access::index(ease)});
  state_.entries[indexOf(id)].ease = ease;
  return id;
}

float EaseTable::add(const CurveRef& curve) {
  auto& [curves, entries, free] = state_;
  const auto known = std::find_if(recent_.begin(), recent_.end(), [this, &curve](std::uint32_t index) {
    const CurveRef* it = index < state_.curves.size() ? &state_.curves[index] : nullptr;
    return it != nullptr && it->curves.curves == curve.curves.curves && it->index == curve.index;
  });
  std::uint32_t index = 0;
  if (known != recent_.end()) {
    index = *known;
  } else {
    if (free.empty()) {
      free.push_back(static_cast<std::uint32_t>(curves.size()));
      curves.emplace_back();
      entries.emplace_back();
      free.reserve(curves.capacity());
      environment_.eases[list_] = curves;
    }
    index = recent_[nextRecent_++ % recent_.size()] = free.back();
    free.pop_back();
    curves[index] = curve;
  }
  ++entries[index].references;
  return easeIdOf(list_, index);
}

void EaseTable::release(float id) {
  if (id < format::kNamedEaseCount) return;
  Entry& entry = state_.entries[indexOf(id)];
  assert(entry.references > 0);
  if (--entry.references > 0) return;
  entry.ease = {};
  state_.curves[indexOf(id)] = {};
  state_.free.push_back(static_cast<std::uint32_t>(indexOf(id)));
}

Ease EaseTable::easeOf(float id) const {
  if (id < format::kNamedEaseCount) return Access::makeEase(nullptr, static_cast<std::uint32_t>(id));
  return state_.entries[indexOf(id)].ease;
}

void EaseTable::reserve(Room& room, std::size_t count) {
  room.make(state_.curves, count);
  room.make(state_.entries, count);
  room.make(state_.free, count);
  environment_.eases[list_] = state_.curves;
}

void EaseTable::restore(const State& state) {
  state_ = state;
  environment_.eases[list_] = state_.curves;
}

bool isSameEase(const Ease& a, const Ease& b) {
  const CurveSet* as = Access::curves(a);
  const CurveSet* bs = Access::curves(b);
  if (as == nullptr || bs == nullptr) return as == bs && Access::index(a) == Access::index(b);
  return isSameCurve(*as, Access::index(a), *bs, Access::index(b));
}

}  // namespace tween::detail
