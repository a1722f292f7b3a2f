#pragma once

#include "format/archive.hpp"
#include "format/bytecode.hpp"

// The members of each structure of bytecode.hpp, in the order in which they are stored.

namespace tween::format {

inline constexpr Envelope kBytecodeEnvelope{{0x89, 'T', 'W', 'B'}, kBytecodeVersion, "bytecode"};

template <class Archive>
void transfer(Archive& archive, Slot& slot) {
  archive(slot.bits);
}

template <class Archive>
void transfer(Archive& archive, Range& range) {
  archive(range.first, range.count);
}

template <class Archive>
void transfer(Archive& archive, Operation& operation) {
  archive(operation.op);
  if (!archive.require(static_cast<std::size_t>(operation.op) < kOperators.size())) return;
  for (Slot& input : std::span(operation.inputs).first(static_cast<std::size_t>(describe(operation.op).count))) {
    archive(input);
  }
}

template <class Archive>
void transfer(Archive& archive, Curve& curve) {
  archive(curve.kind, curve.a, curve.b, curve.numbers);
}

template <class Archive>
void transfer(Archive& archive, Location& location) {
  archive(location.file, location.line);
}

template <class Archive>
void transfer(Archive& archive, Instruction& it) {
  archive(it.opcode, it.width, it.parts, it.hasFrom, it.begin, it.length, it.ease, it.operands, it.code, it.extra,
          it.order, it.location);
}

template <class Archive>
void transfer(Archive& archive, Repeat& repeat) {
  archive(repeat.length, repeat.cycles, repeat.pingPong);
}

template <class Archive>
void transfer(Archive& archive, Block& block) {
  archive(block.repeat, block.endOrder, block.code, block.entry, block.instructions);
}

template <class Archive>
void transfer(Archive& archive, Track& track) {
  archive(track.kind, track.fields, track.block);
}

template <class Archive>
void transfer(Archive& archive, Target& target) {
  archive(target.entity, target.field);
  if (archive.version() >= 2) archive(target.layer);
}

template <class Archive>
void transfer(Archive& archive, Tracker& tracker) {
  archive(tracker.width, tracker.block, tracker.entity, tracker.fields, tracker.value, tracker.isQuat);
  if (archive.version() >= 2) archive(tracker.spring, tracker.kind);
}

template <class Archive>
void transfer(Archive& archive, Emit& emit) {
  archive(emit.time, emit.order, emit.name, emit.entity, emit.values, emit.location);
  if (archive.version() >= 2) archive(emit.code);
}

template <class Archive>
void transfer(Archive& archive, EventBlock& block) {
  archive(block.begin, block.repeat, block.order, block.emits, block.children);
}

template <class Archive>
void transfer(Archive& archive, Literal& literal) {
  archive(literal.type);
  if (!archive.require(literal.type <= Type::kEntity)) return;
  if (literal.type == Type::kTime) {
    archive(literal.time);
  } else if (literal.type == Type::kEase) {
    archive(literal.curve);
  } else {
    for (float& number : std::span(literal.numbers).first(registersOf(literal.type))) archive(number);
  }
}

template <class Archive>
void transfer(Archive& archive, Parameter& parameter) {
  archive(parameter.name, parameter.hasDefault, parameter.value);
  if (archive.version() >= 2 && parameter.value.type == Type::kTime) archive(parameter.isOpen);
}

template <class Archive>
void transfer(Archive& archive, TimeStep& step) {
  using Kind = TimeStep::Kind;
  archive(step.kind);
  if (step.kind == Kind::kFold) archive(step.arithmetic, step.op);
  if (!archive.require(step.kind <= Kind::kRescale && static_cast<std::size_t>(step.op) < kOperators.size())) return;
  for (std::uint32_t& input : std::span(step.inputs).first(inputCount(step))) archive(input);
  if (step.kind == Kind::kConstant || step.kind == Kind::kRegister) archive(step.number.value);
  if (step.kind == Kind::kConstant) archive(step.number.exact);
}

template <class Archive>
void transfer(Archive& archive, TimeRule& rule) {
  archive(rule.fault, rule.low, rule.high, rule.location);
}

template <class Archive>
void transfer(Archive& archive, Label& label) {
  archive(label.name, label.time);
}

template <class Archive>
void transfer(Archive& archive, Timeline& it) {
  archive(it.name, it.location, it.repeat, it.canLoop, it.additive, it.channel, it.onComplete, it.onCancel);
  archive(it.parameters, it.groups, it.labels);
  archive(it.fields, it.tracks, it.trackers, it.blocks, it.instructions, it.operands, it.code);
  archive(it.setup, it.derived, it.eventBlocks, it.emits);
  if (archive.version() < 2) return;
  archive(it.channelFade, it.takesOver, it.overlays, it.hasPlace, it.hasVelocities);
  archive(it.timing.steps, it.timing.rules, it.timing.times, it.timing.registers);
  if (archive.version() >= 3) archive(it.rig);
  if (it.rig != kNone) archive(it.keys);
}

template <class Archive>
void transfer(Archive& archive, RigTrack& track) {
  archive(track.entity, track.kind, track.fields);
  if (!archive.require(track.fields.size() <= track.usual.size())) return;
  for (float& number : std::span(track.usual).first(track.fields.size())) archive(number);
}

template <class Archive>
void transfer(Archive& archive, Rig& rig) {
  archive(rig.entities, rig.tracks);
}

template <class Archive>
void transfer(Archive& archive, Component& component) {
  archive(component.name, component.isExtern);
}

template <class Archive>
void transfer(Archive& archive, Field& field) {
  archive(field.component, field.name, field.defaultValue);
}

template <class Archive>
void transfer(Archive& archive, Property& property) {
  archive(property.name, property.type, property.fields);
}

template <class Archive>
void transfer(Archive& archive, Constant& constant) {
  archive(constant.name, constant.value);
}

template <class Archive>
void transfer(Archive& archive, Module& it) {
  archive(it.files, it.components, it.fields, it.properties, it.namedConstants, it.externEases, it.events, it.constants,
          it.curves, it.timelines);
  if (archive.version() >= 3) archive(it.rigs);
}

}  // namespace tween::format
