#include "encode/module_writer.hpp"

#include <bit>

namespace tween::encode {

using format::Slot;

ModuleWriter::ModuleWriter(const check::Model& model)
    : model_(model), module_(model.module), closedCurves_(model.eases.size(), format::kNone) {
  closedCurve(0);
}

Slot ModuleWriter::constant(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const auto [place, isNew] = constants_.findOrAdd(bits, module_.constants.size(), [&](std::uint32_t other) {
    return std::bit_cast<std::uint32_t>(module_.constants[other]) == bits;
  });
  if (isNew) module_.constants.push_back(value);
  return Slot::make(Slot::Space::kConstant, place);
}

std::uint32_t ModuleWriter::curve(format::Curve curve) {
  CurveKey key{curve.kind, curve.a, curve.b, {}};
  for (const Slot slot : curve.numbers) std::get<3>(key).push_back(slot.bits);
  const auto [place, isNew] = curves_.try_emplace(std::move(key), static_cast<std::uint32_t>(module_.curves.size()));
  if (isNew) module_.curves.push_back(std::move(curve));
  return place->second;
}

std::uint32_t ModuleWriter::closedCurve(check::EaseId ease) {
  if (closedCurves_[ease] != format::kNone) return closedCurves_[ease];
  const check::EaseForm& form = model_.eases[ease];
  format::Curve result{form.kind, form.a, form.b};
  if (form.kind == format::CurveKind::kCrossFade) {
    result.a = closedCurve(form.a);
    result.b = closedCurve(form.b);
  }
  for (const check::Term number : form.numbers) result.numbers.push_back(constant(model_.terms.number(number).value));
  return closedCurves_[ease] = curve(std::move(result));
}

format::Literal ModuleWriter::literal(const check::Typed& value) {
  format::Literal result{value.type};
  if (value.type == Type::kEase) {
    result.curve = closedCurve(value.index);
  } else if (value.type == Type::kTime) {
    result.time = static_cast<format::Flicks>(model_.terms.number(value.parts[0]).exact);
  } else {
    for (std::size_t i = 0; i < check::partsOf(value.type); ++i)
      result.numbers[i] = model_.terms.number(value.parts[i]).value;
  }
  return result;
}

}  // namespace tween::encode
