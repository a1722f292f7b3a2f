#include "host/links.hpp"

#include <algorithm>
#include <set>

#include "eval/arguments.hpp"

namespace tween::detail {
namespace {

/// The first of the fields that a link drives or follows for which `test` holds, or null.
template <class Test>
const HostField* findField(const Link& link, Test test) {
  for (const HostField* field : link.fields) {
    if (test(*field)) return field;
  }
  for (const auto& fields : link.chased) {
    for (const HostField* field : fields) {
      if (test(*field)) return field;
    }
  }
  return nullptr;
}

std::string nameOf(const HostField& field) { return inQuotes(field.component->name() + '.' + field.name); }

}  // namespace

Link& Links::lookUp(const Timeline& timeline) {
  const std::shared_ptr<const TimelineData>& data = Access::data(timeline);
  auto found = programs_.find(data->program);
  if (found == programs_.end()) {
    const format::Module& module = data->module();
    ProgramLink program{{data, data->program},
                        std::vector<std::uint32_t>(module.timelines.size(), format::kNone),
                        std::vector<float>(module.curves.size(), -1)};
    found = programs_.emplace(data->program, std::move(program)).first;
    ticksToSweep_ = 0;
  }
  const std::uint32_t index = found->second.timelines[data->index];
  return index != format::kNone ? *links_[index] : add(found->second, *data);
}

const HostField& Links::resolve(const format::Module& module, std::uint32_t field) {
  return host_.component(module.components[module.fields[field].component].name).field(module.fields[field].name);
}

Link& Links::add(ProgramLink& program, const TimelineData& data) {
  if (free_.empty()) {
    free_.push_back(static_cast<std::uint32_t>(links_.size()));
    links_.emplace_back();
    free_.reserve(links_.capacity());
  }
  Link& link = *(links_[free_.back()] = std::make_unique<Link>());
  link.index = program.timelines[data.index] = free_.back();
  free_.pop_back();

  const format::Module& module = data.module();
  const format::Timeline& code = *data.code;
  link.data = &data;
  link.code = &code;
  link.program = &program;
  if (!code.channel.empty()) {
    link.channel = channels_.emplace(code.channel, static_cast<std::uint32_t>(channels_.size() + 1)).first->second;
  }
  link.registers = registersFor(data);
  link.needsMixer = code.additive || !code.chases.empty() || data.temporaries > kMaxPageTemporaries;

  link.fieldsByEntity.resize(data.entities);
  for (const format::Target& target : code.fields) {
    link.fields.push_back(&resolve(module, target.field));
    link.fieldsByEntity[target.entity].push_back(link.fields.back());
  }
  for (auto& fields : link.fieldsByEntity) std::sort(fields.begin(), fields.end(), std::less<>());
  for (const format::Track& track : code.tracks) {
    TrackLink target{code.fields[track.fields[0]].entity, FieldRun::of(*link.fields[track.fields[0]])};
    target.run.width = track.fields.size();
    for (std::size_t i = 0; i < track.fields.size(); ++i) target.run.fields[i] = link.fields[track.fields[i]];
    link.tracks.push_back(target);
  }
  std::set<std::pair<std::uint32_t, const Component*>> probed;
  for (const TrackLink& track : link.tracks) {
    if (probed.emplace(track.entity, track.run.component).second) link.probes.push_back(track);
  }
  for (const format::Chase& chase : code.chases) {
    auto& fields = link.chased.emplace_back();
    for (const std::uint32_t field : chase.fields) fields.push_back(&resolve(module, field));
  }
  for (const format::Instruction& instruction : code.instructions) {
    const format::Curve& curve = module.curves[instruction.ease];
    float& id = program.easeIds[instruction.ease];
    if (id >= 0 || data.program->curveNeeds[instruction.ease].registers > 0) continue;
    id = curve.kind == format::CurveKind::kNamed ? static_cast<float>(curve.a)
                                                 : eases_.add(CurveRef{curvesOf(module), instruction.ease});
  }
  link.plain = plainLinkOf(link);
  return link;
}

Result<> Links::checkAnew(Link& link, const Environment& environment) const {
  if (Result<> supplied = checkExterns(*link.data, environment); !supplied) return supplied;
  if (const HostField* field = findField(link, [](const HostField& it) { return !it.isBound; })) {
    return Error(ErrorCode::kUnbound,
                 inQuotes(link.code->name) + " needs the field " + nameOf(*field) + ", which is not bound");
  }
  link.checkedAt = host_.version();
  return {};
}

Result<> Links::checkNewBinding(const Component& component, std::span<const Field> fields) const {
  const auto isLost = [&](const HostField& field) {
    return field.component == &component &&
           std::none_of(fields.begin(), fields.end(), [&](const Field& given) { return given.name == field.name; });
  };
  for (const auto& link : links_) {
    if (const HostField* field = link && link->playbacks > 0 ? findField(*link, isLost) : nullptr) {
      return Error(ErrorCode::kUnbound, "the new binding lacks the field " + nameOf(*field) + ", which a playback of " +
                                            inQuotes(link->code->name) + " needs");
    }
  }
  return {};
}

void Links::sweep(const std::function<void(Link&)>& forget) {
  last_ = nullptr;
  for (auto entry = programs_.begin(); entry != programs_.end();) {
    ProgramLink& program = entry->second;
    const bool isOrphan = program.program.use_count() == 1;
    const auto isPlayed = [&](std::uint32_t index) { return index != format::kNone && links_[index]->playbacks > 0; };
    if (!isOrphan || std::any_of(program.timelines.begin(), program.timelines.end(), isPlayed)) {
      ++entry;
      continue;
    }
    for (const std::uint32_t index : program.timelines) {
      if (index == format::kNone) continue;
      forget(*links_[index]);
      links_[index].reset();
      free_.push_back(index);
    }
    for (const float id : program.easeIds) eases_.release(id);
    entry = programs_.erase(entry);
  }
  ticksToSweep_ = 256;
}

}  // namespace tween::detail
