#include "timeline/arguments.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "format/floats.hpp"
#include "format/names.hpp"

namespace tween::detail {
namespace {

Error unregistered(const char* kind, std::string_view name) {
  const char* const call = kind == std::string_view("ease") ? "registerEase" : "registerInterpolator";
  return Error(ErrorCode::kUnbound,
               std::string("the extern ") + kind + ' ' + inQuotes(name) + " has not been registered: call " + call);
}

Result<> checkCurve(const Curves& curves, std::uint32_t index, const Environment& environment) {
  const format::Curve& curve = curves.curves[index];
  if (curve.kind == format::CurveKind::kExtern && environment.findEase(curves.externEases[curve.a]) == nullptr) {
    return unregistered("ease", curves.externEases[curve.a]);
  }
  if (curve.kind != format::CurveKind::kCrossFade) return {};
  const Result<> first = checkCurve(curves, curve.a, environment);
  return first ? checkCurve(curves, curve.b, environment) : first;
}

/// Null if the value fits; else what is wrong with it.
const char* misfit(const ParameterInfo& parameter, const Value& value) {
  const std::span<const float> numbers = value.numbers();
  if (!isNumeric(parameter.type)) {
    const bool isSeconds = parameter.type == Type::kTime && numbers.size() == 1;
    if (value.type() != parameter.type && !isSeconds) {
      return parameter.type == Type::kEntity ? "is of the wrong type: give it Value::fromEntity(entity)"
             : parameter.type == Type::kEase ? "is of the wrong type: give it an Ease"
                                             : "is of the wrong type: give it seconds, a Time or a duration";
    }
    if (parameter.type != Type::kTime) return nullptr;
    const Time time = value.time();
    if (time == parameter.defaultValue->time()) return nullptr;
    if (parameter.isFixed) return "is fixed when it is compiled: only 'run' can give it another time";
    const bool fits = time.flicks() >= -format::kMaxLength && time.flicks() <= format::kMaxLength;
    return fits ? nullptr : "is not finite, or passes the limit of 100 days";
  }
  if (numbers.empty()) return "is of the wrong type: give it numbers";
  const bool fits = numbers.size() == format::registersOf(parameter.type) ||
                    (numbers.size() == 1 && parameter.type != Type::kQuat) ||
                    (numbers.size() == 3 && parameter.type == Type::kColor);
  if (!fits) {
    constexpr std::array kWanted{
        "has the wrong count of numbers: it takes 1", "has the wrong count of numbers: it takes 2",
        "has the wrong count of numbers: it takes 3", "has the wrong count of numbers: it takes 4"};
    return kWanted[format::registersOf(parameter.type) - 1];
  }
  for (const float number : numbers) {
    if (!format::isFinite(number)) return "is not finite";
  }
  const bool isZero =
      parameter.type == Type::kQuat && std::all_of(numbers.begin(), numbers.end(), [](float x) { return x == 0; });
  return isZero ? "has no length, so it is not a rotation" : nullptr;
}

HWY_NOINLINE Error badArgument(const TimelineData& timeline, const ParameterInfo& parameter, std::string_view fault) {
  return Error(ErrorCode::kInvalidArgument, "the argument " + inQuotes(parameter.name) + " (" +
                                                std::string(nameOf(parameter.type)) + ") of " +
                                                inQuotes(timeline.code->name) + ' ' + std::string(fault));
}

}  // namespace

Result<std::size_t> findParameter(const TimelineData& timeline, std::string_view name) {
  for (std::size_t i = 0; i < timeline.parameters.size(); ++i) {
    if (timeline.parameters[i].name == name) return i;
  }
  return Error(ErrorCode::kNotFound, inQuotes(timeline.code->name) + " has no parameter called " + inQuotes(name) +
                                         format::suggestion(name, timeline.parameters, &ParameterInfo::name));
}

Result<> checkArgument(const TimelineData& timeline, std::size_t parameter, const Value& value,
                       const Environment& environment) {
  const ParameterInfo& info = timeline.parameters[parameter];
  if (const char* fault = misfit(info, value)) return badArgument(timeline, info, fault);
  return info.type == Type::kEase ? checkEase(value.ease(), environment) : Result<>();
}

HWY_NOINLINE Result<> checkEase(const Ease& ease, const Environment& environment) {
  const CurveSet* curves = Access::curves(ease);
  return curves != nullptr ? checkCurve(curvesOf(*curves), Access::index(ease), environment) : Result<>();
}

Result<> checkExterns(const TimelineData& timeline, const Environment& environment) {
  const format::Module& module = timeline.module();
  for (const std::uint32_t ease : timeline.externEases) {
    if (environment.findEase(module.externEases[ease]) == nullptr)
      return unregistered("ease", module.externEases[ease]);
  }
  for (const std::uint32_t component : timeline.externComponents) {
    const std::string& name = module.components[component].name;
    if (environment.findInterpolator(name) == nullptr) return unregistered("property", name);
  }
  return {};
}

HWY_NOINLINE Result<> Arguments::checkNames() const {
  const auto& parameters = timeline_.parameters;
  if (positional_ > parameters.size()) {
    return Error(ErrorCode::kInvalidArgument, inQuotes(timeline_.code->name) + " has " +
                                                  std::to_string(parameters.size()) + " parameters, and was given " +
                                                  std::to_string(given_.size()) + " arguments");
  }
  for (const Argument& argument : given_.subspan(positional_)) {
    if (argument.name.empty()) return Error(ErrorCode::kInvalidArgument, "an argument by position follows one by name");
    const Result<std::size_t> parameter = findParameter(timeline_, argument.name);
    if (!parameter) return parameter.error();
    if ((*this)[*parameter] != &argument.value) return badArgument(timeline_, parameters[*parameter], "is given twice");
  }
  return {};
}

Result<> Arguments::fill(const Kernels& kernels, const Environment& environment, float* registers,
                         bool needsEntities) const {
  const std::span<const ParameterInfo> parameters = timeline_.parameters;
  if (positional_ != given_.size() || positional_ > parameters.size()) {
    if (Result<> named = checkNames(); !named) return named;
  }
  float* next = registers;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Type type = parameters[i].type;
    const Value* value = (*this)[i];
    if (value == nullptr && type == Type::kEntity && !needsEntities) continue;
    if (value == nullptr) return badArgument(timeline_, parameters[i], "is missing, and has no default");
    if (Result<> fits = checkArgument(timeline_, i, *value, environment); !fits) return fits;
    // All four at once. What is too much is overwritten by the registers that follow.
    if (isNumeric(type)) copyNumbers(kernels, type, *value, next);
    next += format::registersOf(type);
  }
  return {};
}

HWY_NOINLINE void fillPlace(const TimelineData& timeline, const Place& place, float* registers) {
  const std::uint64_t key = stir(stir(stir(stir(0, ~place.seed), 0), place.index), 0);
  float* const at = registers + timeline.layout.place;
  at[0] = static_cast<float>(place.index);
  at[1] = static_cast<float>(place.count);
  at[2] = static_cast<float>(key >> 40);
  at[3] = static_cast<float>(key >> 16 & 0xFFFFFF);
}

Result<> fillRest(const Kernels& kernels, const Environment& environment, const TimelineData& timeline,
                  float* registers) {
  // A snapshot stores them all, so none may be left as it was. A tracker has seen no target yet.
  const format::RegisterLayout& layout = timeline.layout;
  for (std::size_t i = layout.timed; i < layout.reads; ++i) registers[i] = timeline.timed[i - layout.timed];
  for (std::size_t i = layout.reads; i < layout.trackers; i += 4) std::fill_n(registers + i, 4, 0.0F);
  if (layout.trackers == layout.count) return {};
  std::fill(registers + layout.trackers, registers + layout.derived, format::kNotANumber);
  return Evaluator(kernels, environment, timeline, {registers}, registers + layout.count).setUp();
}

HWY_NOINLINE Result<> checkWeight(double weight) {
  if (format::isFinite(weight) && weight >= -1000 && weight <= 1000) return {};
  return Error(ErrorCode::kInvalidArgument, "a weight must be finite, and from -1000 to 1000");
}

const Value* Arguments::findNamed(std::size_t parameter) const {
  const ParameterInfo& info = timeline_.parameters[parameter];
  for (const Argument& argument : given_.subspan(positional_)) {
    if (argument.name == info.name) return &argument.value;
  }
  return info.defaultValue ? &*info.defaultValue : nullptr;
}

void copyNumbers(const Kernels& kernels, Type type, const Value& value, float* to) {
  const std::span<const float> given = value.numbers();
  // A value has room for four, and those past its count mean nothing here.
  for (std::size_t i = 0; i < 4; ++i) to[i] = given.data()[given.size() > 1 ? i : 0];
  if (given.size() == 3) to[3] = 1;
  if (type == Type::kQuat) std::copy_n(kernels.normalize({to[0], to[1], to[2], to[3]}).begin(), 4, to);
}

}  // namespace tween::detail
