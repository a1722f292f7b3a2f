#include <algorithm>
#include <tuple>

#include "format/archive.hpp"
#include "timeline/evaluate.hpp"
#include "timeline/events.hpp"
#include "timeline/program_data.hpp"

namespace tween::detail {
namespace {

using format::Opcode;
using format::slice;

template <class T>
void sortUnique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

std::uint32_t temporariesOf(const format::Timeline& code, const format::Block& block) {
  std::uint32_t most = 0;
  for (const format::Instruction& instruction : slice(code.instructions, block.instructions)) {
    most = std::max(most, instruction.code.count);
    if (instruction.opcode == Opcode::kRepeat)
      most = std::max(most, temporariesOf(code, code.blocks[instruction.extra]));
  }
  return block.code.count + most;
}

FirstTouch firstTouchOf(const format::Timeline& code, std::uint32_t track) {
  FirstTouch touch{.track = track};
  for (std::uint32_t block = code.tracks[track].block;;) {
    const format::Instruction& first = code.instructions[code.blocks[block].instructions.first];
    touch.time += first.begin;
    if (first.opcode != Opcode::kRepeat) {
      touch.order = first.length == 0 ? first.order : kLastOrder;
      touch.hasFrom = first.hasFrom;
      return touch;
    }
    block = first.extra;
  }
}

std::vector<EndValue> endValuesOf(const format::Timeline& code) {
  std::vector<EndValue> endValues;
  for (const format::Track& track : code.tracks) {
    const format::Instruction& last = slice(code.instructions, code.blocks[track.block].instructions).back();
    if (last.opcode == Opcode::kRepeat) return {};
    EndValue& endValue = endValues.emplace_back(EndValue{last.begin + last.length});
    for (std::size_t i = 0; i < track.fields.size(); ++i) {
      endValue.values[i] = code.operands[last.operands + last.width + partFor(last, i)];
      if (isTemporary(endValue.values[i])) return {};
    }
  }
  return endValues;
}

void analyseTracks(TimelineData& data) {
  const format::Timeline& code = *data.code;
  const format::Module& module = data.module();
  data.temporaries = code.setup.count;
  data.touches.reserve(code.tracks.size());
  for (std::uint32_t track = 0; track < code.tracks.size(); ++track) {
    const format::Block& root = code.blocks[code.tracks[track].block];
    data.temporaries = std::max(data.temporaries, temporariesOf(code, root));
    data.touches.push_back(firstTouchOf(code, track));
    for (const format::Operation& operation : slice(code.code, root.code)) {
      data.carries |= operation.op == format::Operator::kCycle || operation.op == format::Operator::kCycleAngle;
    }
  }
  std::sort(data.touches.begin(), data.touches.end(), [](const FirstTouch& a, const FirstTouch& b) {
    return std::tie(a.time, a.order, a.track) < std::tie(b.time, b.order, b.track);
  });
  data.touchOfTrack.resize(data.touches.size());
  for (std::uint32_t i = 0; i < data.touches.size(); ++i) data.touchOfTrack[data.touches[i].track] = i;

  data.endValues = endValuesOf(code);

  std::vector<std::uint32_t> curves;
  data.begins.reserve(code.instructions.size());
  for (const format::Instruction& instruction : code.instructions) {
    data.hasJumps |= instruction.length == 0;
    data.begins.push_back(instruction.begin);
    // Paths may share their operands, and looking through those for each of them would be quadratic.
    const bool isSimple = !isPath(instruction.opcode) && instruction.opcode != Opcode::kRepeat;
    const auto operands = slice(
        code.operands, {instruction.operands, isSimple ? static_cast<std::uint32_t>(operandCount(instruction)) : 0});
    data.needsCode.push_back(!isSimple || std::any_of(operands.begin(), operands.end(), isTemporary) ? 1 : 0);
    if (!module.externEases.empty()) curves.push_back(instruction.ease);
  }
  sortUnique(curves);
  for (const std::uint32_t curve : curves) collectExternEases(curvesOf(module), curve, data.externEases);
  for (const format::Target& target : code.fields) {
    const std::uint32_t component = module.fields[target.field].component;
    if (module.components[component].isExtern) data.externComponents.push_back(component);
  }
  sortUnique(data.externComponents);
}

/// Default eases share one copy of the curves: a copy each could be far larger than the bytes that ask for it.
class Defaults {
 public:
  explicit Defaults(const format::Module& module) : module_(module) {}

  Value valueOf(const format::Literal& literal) {
    if (literal.type == Type::kTime) return Value::fromTime(Time::fromFlicks(literal.time));
    if (literal.type != Type::kEase) {
      return Value::fromNumbers(std::span(literal.numbers).first(format::registersOf(literal.type)));
    }
    const format::Curve& curve = module_.curves[literal.curve];
    if (curve.kind == format::CurveKind::kNamed) return Access::makeEase(nullptr, curve.a);
    if (!shared_)
      shared_ = std::make_shared<CurveSet>(CurveSet{module_.curves, module_.constants, module_.externEases});
    return Access::makeEase(shared_, literal.curve);
  }

 private:
  const format::Module& module_;
  std::shared_ptr<const CurveSet> shared_;
};

void describeTimeline(TimelineData& data, Defaults& defaults) {
  const format::Timeline& code = *data.code;
  const format::Module& module = data.module();
  std::vector<std::string_view> entityNames{""};
  std::uint32_t nextRegister = 0;
  for (const format::Parameter& parameter : code.parameters) {
    const Type type = parameter.value.type;
    data.parameters.push_back({parameter.name, type, {}});
    if (parameter.hasDefault) data.parameters.back().defaultValue = defaults.valueOf(parameter.value);
    data.places.push_back(type == Type::kEntity ? data.entities++ : nextRegister);
    nextRegister += format::registersOf(type);
    data.hasEaseParameters |= type == Type::kEase;
    if (type == Type::kEntity) entityNames.emplace_back(parameter.name);
  }
  data.fields.reserve(code.fields.size());
  for (const format::Target& target : code.fields) {
    data.fields.push_back(data.program->fields[target.field]);
    data.fields.back().entity = entityNames[target.entity];
  }

  std::vector<std::uint32_t> events{code.onComplete, code.onCancel};
  for (const format::Emit& emit : code.emits) events.push_back(emit.name);
  sortUnique(events);
  for (const std::uint32_t event : events) {
    if (event != format::kNone) data.eventNames.emplace_back(module.events[event]);
  }
  sortUnique(data.eventNames);
  for (const format::Label& label : code.labels) data.labels.push_back({label.name, Time::fromFlicks(label.time)});
  for (const Flicks begin : code.groups) data.groups.push_back(Time::fromFlicks(begin));
}

void describeProgram(ProgramData& program) {
  const format::Module& module = program.module;
  std::vector<std::size_t> widths(module.components.size());
  for (const format::Field& field : module.fields) ++widths[field.component];
  program.fieldNames.reserve(module.fields.size());  // The views below must not move.
  for (const format::Field& field : module.fields) {
    const format::Component& component = module.components[field.component];
    const bool isBare = component.isExtern && widths[field.component] == 1;
    program.fieldNames.push_back(isBare ? component.name : component.name + '.' + field.name);
    program.fields.push_back(
        {component.name, field.name, program.fieldNames.back(), field.defaultValue, component.isExtern, ""});
  }
  for (const format::Property& property : module.properties) {
    program.properties.push_back({property.name, property.type, {property.fields.begin(), property.fields.end()}});
  }
  program.externEases.assign(module.externEases.begin(), module.externEases.end());
}

}  // namespace

Result<const TimelineData*> playable(const Timeline& timeline) {
  const TimelineData* data = Access::data(timeline).get();
  if (data == nullptr) return Error(ErrorCode::kNotFound, "the timeline is empty: it did not come from a program");
  if (data->code == nullptr) return Error(ErrorCode::kNotFound, "the program has no timeline " + data->missing);
  return data;
}

std::string inQuotes(std::string_view name) {
  std::string text(1, '\'');
  text += name;
  return text += '\'';
}

void collectExternEases(const Curves& curves, std::uint32_t curve, std::vector<std::uint32_t>& found) {
  const format::Curve& it = curves.curves[curve];
  if (it.kind == format::CurveKind::kCrossFade) {
    collectExternEases(curves, it.a, found);
    collectExternEases(curves, it.b, found);
  } else if (it.kind == format::CurveKind::kExtern) {
    const auto place = std::lower_bound(found.begin(), found.end(), it.a);
    if (place == found.end() || *place != it.a) found.insert(place, it.a);
  }
}

std::shared_ptr<const ProgramData> analyse(format::Module module, std::span<const std::uint8_t> bytes) {
  auto program = std::make_shared<ProgramData>();
  program->module = std::move(module);
  const format::Module& kept = program->module;
  program->bytes.assign(bytes.begin(), bytes.end());
  program->fingerprint = format::fingerprint(bytes);
  program->curveNeeds = format::verifyCurves(kept.curves, kept.constants, kept.externEases.size()).value();
  describeProgram(*program);

  Defaults defaults(kept);
  program->timelines.resize(kept.timelines.size());
  for (std::size_t i = 0; i < kept.timelines.size(); ++i) {
    TimelineData& data = program->timelines[i];
    data.program = program.get();
    data.code = &kept.timelines[i];
    data.index = i;
    data.layout = format::layoutOf(*data.code);
    data.events = summariseEvents(*data.code);
    analyseTracks(data);
    describeTimeline(data, defaults);
  }
  return program;
}

}  // namespace tween::detail
