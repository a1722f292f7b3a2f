#include "plan/links.hpp"

#include <algorithm>
#include <set>

#include "timeline/arguments.hpp"

namespace tween::detail {
namespace {

/// The first of the fields that a link drives or follows for which `test` holds, or null.
template <class Test>
const HostField* findField(const Link& link, Test test) {
  for (const Role& role : link.roles) {
    for (const HostField* field : role.fields) {
      if (test(*field)) return field;
    }
  }
  for (const auto& fields : link.followed) {
    for (const HostField* field : fields) {
      if (field != nullptr && test(*field)) return field;
    }
  }
  return nullptr;
}

std::string nameOf(const HostField& field) { return inQuotes(field.component->name() + '.' + field.name); }

}  // namespace

bool overlap(const Role& a, const Role& b) {
  std::span<const HostField* const> as = a.fields;
  std::span<const HostField* const> bs = b.fields;
  while (!as.empty() && !bs.empty()) {
    if (as[0] == bs[0]) return true;
    auto& behind = as[0]->id < bs[0]->id ? as : bs;
    behind = behind.subspan(1);
  }
  return false;
}

Link& Links::lookUp(const Timeline& timeline) {
  const std::shared_ptr<const TimelineData>& data = Access::data(timeline);
  auto found = programs_.find(data->program);
  if (found == programs_.end()) {
    const format::Module& module = data->module();
    ProgramLink program{{data, data->program},
                        std::vector<std::uint32_t>(module.timelines.size(), format::kNone),
                        std::vector<float>(module.curves.size(), -1)};
    found = programs_.emplace(data->program, std::move(program)).first;
    ticksToCollect_ = 0;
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
  link.cycleLength = code.repeat.length;
  link.isAdditive = code.additive;
  link.isOrdinary = !code.additive && code.trackers.empty() && data.entities == 1;
  link.hasTrackers = !code.trackers.empty();
  link.hasEvents = !data.events.empty();
  linkTracks(link);
  for (const format::Tracker& tracker : code.trackers) {
    auto& fields = link.followed.emplace_back();
    for (std::size_t i = 0; i < tracker.fields.size(); ++i) fields[i] = &resolve(module, tracker.fields[i]);
  }
  for (const format::Instruction& instruction : code.instructions) {
    const format::Curve& curve = module.curves[instruction.ease];
    float& id = program.easeIds[instruction.ease];
    if (id >= 0 || data.program->curveNeeds[instruction.ease].registers > 0) continue;
    id = curve.kind == format::CurveKind::kNamed ? static_cast<float>(curve.a)
                                                 : eases_.add(CurveRef{curvesOf(module), instruction.ease});
  }
  link.segments = segmentsOf(data, program.easeIds);
  return link;
}

void Links::linkTracks(Link& link) {
  const TimelineData& data = *link.data;
  const format::Timeline& code = *link.code;
  std::vector<std::uint32_t> parameters{format::kNone};  // For each role.
  for (std::uint32_t i = 0; i < data.parameters.size(); ++i) {
    if (data.parameters[i].type == Type::kEntity) parameters.push_back(i);
  }
  link.roles.resize(data.entities);
  link.tracks.reserve(code.tracks.size());
  std::set<std::pair<std::uint32_t, const Component*>> probed;
  std::uint32_t column = 0;
  for (const format::Track& track : code.tracks) {
    LinkedTrack& linked = link.tracks.emplace_back();
    linked.role = code.fields[track.fields[0]].entity;
    linked.kind = track.kind;
    linked.column = column;
    for (const std::uint32_t index : track.fields) {
      const HostField& field = resolve(data.module(), code.fields[index].field);
      linked.reads[linked.run.width] = data.layout.reads + index;
      linked.run.fields[linked.run.width++] = &field;
      linked.run.component = field.component;
      link.roles[linked.role].fields.push_back(&field);
      if (probed.emplace(linked.role, field.component).second) link.probes.push_back({&field, parameters[linked.role]});
      ++column;
    }
  }
  for (std::uint32_t touch = 0; touch < data.touches.size(); ++touch)
    link.roles[link.touched(touch).role].touches.push_back(touch);
  for (Role& role : link.roles)
    std::sort(role.fields.begin(), role.fields.end(), [](auto* a, auto* b) { return a->id < b->id; });
}

Result<> Links::checkAnew(Link& link) const {
  if (Result<> supplied = checkExterns(*link.data, environment_); !supplied) return supplied;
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

void Links::collect(const std::function<void(Link&)>& forget) {
  recent_ = {};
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
  ticksToCollect_ = 256;
}

}  // namespace tween::detail
