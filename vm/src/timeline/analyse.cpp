#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "format/archive.hpp"
#include "format/keys.hpp"
#include "format/sort.hpp"
#include "timeline/evaluate.hpp"
#include "timeline/events.hpp"
#include "timeline/poses.hpp"
#include "timeline/program_data.hpp"
#include "timeline/timing.hpp"

namespace tween::detail {
namespace {

using format::Opcode;
using format::slice;

template <class T>
void sortUnique(std::vector<T>& items) {
  format::sort(items);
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

FirstTouch firstTouchOf(const format::Timeline& code, std::span<const format::Track> tracks, std::uint32_t track) {
  FirstTouch touch{.track = track};
  for (std::uint32_t block = tracks[track].block;;) {
    const format::Instruction& first = code.instructions[code.blocks[block].instructions.first];
    touch.time += first.begin;
    block = first.extra;
    if (first.opcode == Opcode::kRepeat) continue;
    touch.order = first.length == 0 ? first.order : kLastOrder;
    touch.hasFrom = first.hasFrom;
    if (!code.hasVelocities || code.additive || first.hasFrom) return touch;
    if (isSpring(first.opcode)) touch.springSeconds = static_cast<float>(Time::fromFlicks(first.length).seconds());
    if (first.opcode == Opcode::kFollow) touch.springSeconds = 1;
    return touch;
  }
}

/// Also brings forward the reads of the plain tracks whose fields an overlay touches sooner.
void stackOverlays(TimelineData& data) {
  const format::Timeline& code = *data.code;
  data.overlays.clear();
  if (code.overlays.empty()) return;
  const auto layerOf = [&](const FirstTouch& it) { return code.fields[code.overlays[it.track].fields[0]].layer; };
  std::map<std::uint32_t, Flicks> begins{{0, -1}};  // By layer. Plain statements that have a weight lie lowest.
  std::vector<Flicks> covered(data.publicFields().size(), kNever);
  for (std::uint32_t track = 0; track < code.overlays.size(); ++track) {
    const FirstTouch& touch = data.overlays.emplace_back(firstTouchOf(code, code.overlays, track));
    Flicks& begin = begins.emplace(layerOf(touch), touch.time).first->second;
    begin = std::min(begin, touch.time);
    for (const std::uint32_t field : code.overlays[track].fields)
      covered[data.publicPlaceOf(field)] = std::min(covered[data.publicPlaceOf(field)], touch.time);
  }
  format::sort(data.overlays, [&](const FirstTouch& a, const FirstTouch& b) {
    return std::tuple(begins[layerOf(a)], layerOf(a), a.track) < std::tuple(begins[layerOf(b)], layerOf(b), b.track);
  });
  for (FirstTouch& touch : data.touches) {
    for (const std::uint32_t field : code.tracks[touch.track].fields) {
      const Flicks time = covered[data.publicPlaceOf(field)];
      if (time < touch.time) touch = {time, kLastOrder, touch.track, touch.hasFrom};
    }
  }
}

void findEndValues(const format::Timeline& code, std::vector<EndValue>& endValues) {
  endValues.clear();
  for (const format::Track& track : code.tracks) {
    const format::Instruction& last = slice(code.instructions, code.blocks[track.block].instructions).back();
    if (last.opcode == Opcode::kRepeat) return endValues.clear();
    EndValue& endValue = endValues.emplace_back(EndValue{last.begin + last.length});
    for (std::size_t i = 0; i < track.fields.size(); ++i) {
      endValue.values[i] = code.operands[last.operands + last.width + partFor(last, i)];
      if (isTemporary(endValue.values[i])) return endValues.clear();
    }
  }
}

void analyseCode(TimelineData& data) {
  const format::Timeline& code = *data.code;
  const format::Module& module = data.module();
  data.temporaries = code.setup.count;
  const auto addRoot = [&](std::uint32_t block) {
    data.temporaries = std::max(data.temporaries, temporariesOf(code, code.blocks[block]));
    for (const format::Operation& operation : slice(code.code, code.blocks[block].code))
      data.carries |= usesCycle(operation.op);
  };
  for (const format::Track& track : code.tracks) addRoot(track.block);
  for (const format::Track& track : code.overlays) addRoot(track.block);
  for (const format::Tracker& tracker : code.trackers) {
    addRoot(tracker.block);
    data.hasFollowers |= !tracker.spring.empty();
  }
  for (const format::Emit& emit : code.emits) data.temporaries = std::max(data.temporaries, emit.code.count);

  std::vector<std::uint32_t> curves;
  for (const format::Instruction& instruction : code.instructions) {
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

void findDistinctFields(TimelineData& data) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> places;
  const std::vector<format::Target>& targets = data.code->fields;
  for (std::uint32_t i = 0; i < targets.size(); ++i) places.insert({{targets[i].entity, targets[i].field}, i});
  for (auto& [target, place] : places) {
    data.distinctFields.push_back(data.fields[place]);
    place = static_cast<std::uint32_t>(data.distinctFields.size() - 1);
  }
  for (const format::Target& target : targets) data.distinctPlaces.push_back(places[{target.entity, target.field}]);
}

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
    if (type == Type::kTime) {
      data.parameters.back().isFixed = !parameter.isOpen;
      data.places.back() = static_cast<std::uint32_t>(data.key.size());
      data.key.push_back(parameter.value.time);
    }
    nextRegister += format::registersOf(type);
    data.hasEaseParameters |= type == Type::kEase;
    if (type == Type::kEntity) entityNames.emplace_back(parameter.name);
  }
  data.fields.reserve(code.fields.size());
  for (const format::Target& target : code.fields) {
    data.fields.push_back(data.program->fields[target.field]);
    data.fields.back().entity = entityNames[target.entity];
  }

  if (!code.overlays.empty()) findDistinctFields(data);

  for (const format::TimeStep& step : code.timing.steps) {
    if (step.kind != format::TimeStep::Kind::kRegister) continue;
    data.keyRegisters.push_back(step.inputs[0]);
    data.key.push_back(std::bit_cast<std::uint32_t>(step.number.value));
  }
  std::vector<format::Number> numbers;
  runTiming(data, data.key, numbers);
  for (const std::uint32_t step : code.timing.registers) data.timed.push_back(numbers[step].value);

  std::vector<std::uint32_t> events{code.onComplete, code.onCancel};
  for (const format::Emit& emit : code.emits) events.push_back(emit.name);
  sortUnique(events);
  for (const std::uint32_t event : events) {
    if (event != format::kNone) data.eventNames.emplace_back(module.events[event]);
  }
  sortUnique(data.eventNames);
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
  for (const format::Rig& rig : module.rigs) {
    std::vector<ParameterInfo>& parameters = program.rigs.emplace_back();
    parameters.reserve(rig.entities.size());
    for (const std::string& name : rig.entities) parameters.push_back({name, Type::kEntity, {}});
  }
}

void analyseTimeline(TimelineData& data, Defaults& defaults) {
  data.layout = format::layoutOf(*data.code);
  analyseCode(data);
  describeTimeline(data, defaults);
  analyseTimes(data);
}

}  // namespace

struct UnpackedClip : format::Unpacked {
  TimelineData data;
  std::optional<Poses> poses;
};

ProgramData::Clip::~Clip() { delete unpacked.load(); }

const TimelineData& ProgramData::unpacked(std::size_t timeline) const {
  std::atomic<const UnpackedClip*>& kept = clips[timeline].unpacked;
  const UnpackedClip* known = kept.load();
  if (known != nullptr) return known->data;
  auto made = std::make_unique<UnpackedClip>(UnpackedClip{format::unpack(module, module.timelines[timeline])});
  made->data = {.program = this, .code = &made->timeline, .index = timeline, .constants = made->constants.data()};
  Defaults defaults(module);
  analyseTimeline(made->data, defaults);
  made->poses = Poses::of(made->data);
  if (made->poses) made->data.poses = &*made->poses;
  return (kept.compare_exchange_strong(known, made.get()) ? made.release() : known)->data;
}

void analyseTimes(TimelineData& data) {
  const format::Timeline& code = *data.code;
  data.isAdditive = code.additive && (!code.tracks.empty() || code.overlays.empty());
  summariseEvents(code, data.events);
  data.labels.clear();
  for (const format::Label& label : code.labels) data.labels.push_back({label.name, Time::fromFlicks(label.time)});
  data.groups.resize(code.groups.size());
  std::ranges::transform(code.groups, data.groups.begin(), Time::fromFlicks);
  findEndValues(code, data.endValues);
  data.touches.resize(code.tracks.size());
  data.plainFields = 0;
  for (std::uint32_t track = 0; track < code.tracks.size(); ++track) {
    data.touches[track] = firstTouchOf(code, code.tracks, track);
    data.plainFields += static_cast<std::uint32_t>(code.tracks[track].fields.size());
  }
  stackOverlays(data);
  format::sort(data.touches, [](const FirstTouch& a, const FirstTouch& b) {
    return std::tie(a.time, a.order, a.track) < std::tie(b.time, b.order, b.track);
  });
  data.touchOfTrack.resize(data.touches.size());
  for (std::uint32_t i = 0; i < data.touches.size(); ++i) data.touchOfTrack[data.touches[i].track] = i;
  data.begins.resize(code.instructions.size());
  std::ranges::transform(code.instructions, data.begins.begin(), &format::Instruction::begin);
  data.hasJumps = std::ranges::count(code.instructions, 0, &format::Instruction::length) > 0;
}

Result<const TimelineData*> playable(const Timeline& timeline) {
  const TimelineData* data = Access::data(timeline).get();
  if (data == nullptr) return Error(ErrorCode::kNotFound, "the timeline is empty: it did not come from a program");
  if (data->code == nullptr) return Error(ErrorCode::kNotFound, "the program has no timeline " + data->missing);
  return &data->original();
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

std::shared_ptr<const ProgramData> analyse(format::Module module, std::vector<std::uint8_t> bytes) {
  auto program = std::make_shared<ProgramData>();
  program->module = std::move(module);
  const format::Module& kept = program->module;
  program->bytes = std::move(bytes);
  program->fingerprint = format::fingerprint(program->bytes);
  if (!kept.rigs.empty()) program->clips = std::vector<ProgramData::Clip>(kept.timelines.size());
  program->curveNeeds = format::verifyCurves(kept.curves, kept.constants, kept.externEases.size()).value();
  describeProgram(*program);

  Defaults defaults(kept);
  program->timelines.resize(kept.timelines.size());
  for (std::size_t i = 0; i < kept.timelines.size(); ++i) {
    TimelineData& data = program->timelines[i];
    data.program = program.get();
    data.code = &kept.timelines[i];
    data.index = i;
    data.constants = kept.constants.data();
    analyseTimeline(data, defaults);
  }
  return program;
}

}  // namespace tween::detail
