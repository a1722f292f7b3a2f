#include "format/serialize.hpp"

#include <algorithm>

namespace tween::format {

namespace {

bool fitsVersion1(const Timeline& it) {
  return std::ranges::all_of(it.code, [](auto& each) { return each.op <= Operator::kCycleAngle; }) &&
         std::ranges::all_of(it.instructions, [](auto& each) { return each.opcode <= Opcode::kExtern; }) &&
         std::ranges::all_of(it.tracks, [](auto& each) { return each.kind <= TrackKind::kQuat; }) &&
         std::ranges::none_of(it.parameters, &Parameter::isOpen) && it.channelFade == 0 && !it.takesOver &&
         it.overlays.empty() && !it.hasPlace && !it.hasVelocities && it.timing.steps.empty();
}

}  // namespace

bool fitsVersion1(std::span<const Curve> curves) {
  return std::ranges::none_of(curves, [](const Curve& it) {
    return (it.kind == CurveKind::kNamed && it.a >= kFirstCircEase) ||
           (it.kind == CurveKind::kSteps && it.a > static_cast<std::uint32_t>(Jump::kNone));
  });
}

std::vector<std::uint8_t> encode(const Module& module) {
  const bool isOld = fitsVersion1(module.curves) &&
                     std::ranges::all_of(module.timelines, [](const Timeline& it) { return fitsVersion1(it); });
  Writer writer(!module.rigs.empty() ? 3 : isOld ? 1 : 2);
  writer(module);
  return seal({kBytecodeEnvelope.magic, writer.version(), kBytecodeEnvelope.noun}, writer.bytes());
}

Result<Module> decode(std::span<const std::uint8_t> bytes) {
  const auto contents = unseal(kBytecodeEnvelope, bytes);
  if (!contents) return contents.error();
  Module module;
  Reader reader(*contents);
  reader(module);
  if (!reader.finished()) return Error(ErrorCode::kInvalidData, "the bytecode is damaged: it cannot be decoded");
  return module;
}

RegisterLayout layoutOf(const Timeline& timeline) {
  RegisterLayout layout;
  const auto fields = static_cast<std::uint32_t>(timeline.fields.size());
  for (const Parameter& parameter : timeline.parameters) layout.place += registersOf(parameter.value.type);
  layout.timed = layout.place + (timeline.hasPlace ? kPlaceRegisters : 0);
  layout.reads = layout.timed + static_cast<std::uint32_t>(timeline.timing.registers.size());
  layout.velocities = layout.reads + fields;
  layout.derived = layout.trackers = layout.velocities + (timeline.hasVelocities ? fields : 0);
  for (const Tracker& tracker : timeline.trackers) layout.derived += registersOf(tracker);
  layout.count = layout.derived + static_cast<std::uint32_t>(timeline.derived.size());
  return layout;
}

}  // namespace tween::format
