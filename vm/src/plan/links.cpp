#include "plan/links.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <set>

#include "format/sort.hpp"

namespace tween::detail {
namespace {

/// The first of the fields that a link drives or follows for which `test` holds, or null.
template <class Test>
const HostField* findField(const Link& link, Test test) {
  for (const auto* tracks : {&link.tracks, &link.overlays}) {
    for (const LinkedTrack& track : *tracks) {
      for (const HostField* field : track.run.all()) {
        if (test(*field)) return field;
      }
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

/// Fills in what depends on the timeline's times.
void linkTimes(Link& link) {
  const TimelineData& data = *link.data;
  link.cycleLength = link.code->repeat.length;
  link.inherits = std::ranges::any_of(data.touches, [](const FirstTouch& it) { return it.springSeconds > 0; });
  link.isOrdinary = !link.isAdditive && !link.hasTrackers && !link.hasOverlays && !link.inherits && data.entities == 1;
  for (Role& role : link.roles) {
    role.touches.clear();
    role.overlays.clear();
  }
  for (std::uint32_t i = 0; i < data.touches.size(); ++i) link.roles[link.touched(i).role].touches.push_back(i);
  for (std::uint32_t i = 0; i < data.overlays.size(); ++i) link.roles[link.overlay(i).role].overlays.push_back(i);
}

}  // namespace

void planOverlays(Link& link) {
  for (const bool pingPong : {false, true})
    link.overlayPlans[pingPong ? 1 : 0] = planLockstep(*link.data, link.code->overlays, pingPong);
}

Error unbound(const Link& link, const HostField& field, const std::string& where) {
  const std::string& name = field.name;
  return Error(ErrorCode::kUnbound, inQuotes(link.code->name) + " needs the field " + nameOf(field) +
                                        ", which is not bound" + where + ": add it as in vm.bind(\"" +
                                        field.component->name() + "\", items, {{\"" + name + "\", &Item::" + name +
                                        "}})");
}

Error refuseFollower(const Link& link, const char* what) {
  return Error(ErrorCode::kNotAllowed,
               inQuotes(link.code->name) + " follows a target with a spring, so it cannot " + what);
}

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
                        std::vector<std::uint32_t>(module.timelines.size(), format::kNone),
                        std::vector<float>(module.curves.size(), -1)};
    found = programs_.emplace(data->program, std::move(program)).first;
    ticksToCollect_ = 0;
  }
  std::uint32_t& index = found->second.timelines[data->index];
  if (index == format::kNone) index = add(found->second, data->original()).index;
  return *links_[index];
}

Link& Links::weighted(Link& link) {
  assert(link.variant == nullptr);
  if (link.tracks.empty()) return link;
  std::uint32_t& index = link.program->weighted[link.data->index];
  if (index != format::kNone) return *links_[index];
  const auto variant = std::make_shared<Variant>(*link.data, true);
  Link& made = add(*link.program, variant->data);
  made.variant = variant;
  index = made.index;
  return made;
}

Result<Link*> Links::retimed(Link& link, const Arguments& arguments, const float* registers) {
  key_.clear();
  arguments.forEachKeyWord(registers, [&](std::int64_t word) { key_.push_back(word); });
  return retimed(link, key_);
}

Result<Link*> Links::retimed(Link& link, std::span<const std::int64_t> key) {
  assert(link.parent == nullptr && key.size() == link.data->key.size());
  if (std::ranges::equal(key, link.data->key)) return &link;
  std::uint64_t hash = link.index;
  for (const std::int64_t word : key) hash = stir(hash, static_cast<std::uint64_t>(word));
  for (auto [known, end] = retimed_.equal_range(hash); known != end; ++known) {
    if (known->second->parent == &link && std::ranges::equal(key, known->second->data->key)) return known->second;
  }
  auto spare = spares_.find(link.index);
  if (spare == spares_.end()) spare = spares_.emplace(link.index, &addVariant(link));
  Link& made = *spare->second;
  if (const Result<> fits = made.variant->retime(key, numbers_); !fits) return fits.error();
  made.overlayPlans = {};
  linkTimes(made);
  auto node = spares_.extract(spare);
  node.key() = hash;
  retimed_.insert(std::move(node));
  return &made;
}

Link& Links::addVariant(Link& parent) {
  Link& made = adopt(std::make_unique<Link>(parent));
  made.variant = std::make_shared<Variant>(parent.data->original(), parent.data->isWeighted);
  made.data = &made.variant->data;
  made.code = &made.variant->code;
  made.parent = &parent;
  made.playbacks = 0;
  made.reserved = {};
  made.segments.clear();
  ++parent.variants;
  return made;
}

const HostField& Links::resolve(const format::Module& module, std::uint32_t field) {
  return host_.component(module.components[module.fields[field].component].name).field(module.fields[field].name);
}

Link& Links::adopt(std::unique_ptr<Link> link) {
  if (free_.empty()) {
    free_.push_back(static_cast<std::uint32_t>(links_.size()));
    links_.emplace_back();
    free_.reserve(links_.capacity());
  }
  const std::uint32_t index = link->index = free_.back();
  free_.pop_back();
  return *(links_[index] = std::move(link));
}

Link& Links::add(ProgramLink& program, const TimelineData& data) {
  Link& link = adopt(std::make_unique<Link>());

  const format::Module& module = data.module();
  const format::Timeline& code = *data.code;
  link.data = &data;
  link.code = &code;
  link.program = &program;
  if (!code.channel.empty()) {
    link.channel = channels_.emplace(code.channel, static_cast<std::uint32_t>(channels_.size() + 1)).first->second;
  }
  link.isAdditive = data.isAdditive;
  link.hasOverlays = !code.overlays.empty();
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
  linkTimes(link);
  if (data.poses == nullptr) fillSegments(data, program.easeIds, link.segments);
  planOverlays(link);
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
  const auto linkTrack = [&](const format::Track& track) {
    LinkedTrack linked;
    linked.role = code.fields[track.fields[0]].entity;
    linked.kind = track.kind;
    linked.column = column;
    for (const std::uint32_t index : track.fields) {
      const HostField& field = resolve(data.module(), code.fields[index].field);
      linked.reads[linked.run.width] = data.layout.reads + index;
      linked.run.fields[linked.run.width++] = &field;
      linked.run.component = field.component;
      if (probed.emplace(linked.role, field.component).second) link.probes.push_back({&field, parameters[linked.role]});
      ++column;
    }
    return linked;
  };
  for (const format::Track& track : code.tracks) {
    const LinkedTrack& linked = link.tracks.emplace_back(linkTrack(track));
    std::ranges::copy(linked.run.all(), std::back_inserter(link.roles[linked.role].fields));
  }
  for (const format::Track& track : code.overlays) link.overlays.push_back(linkTrack(track));
  for (Role& role : link.roles) format::sort(role.fields, [](auto* a, auto* b) { return a->id < b->id; });
}

Result<> Links::checkAnew(Link& link) const {
  if (Result<> supplied = checkExterns(*link.data, environment_); !supplied) return supplied;
  if (const HostField* field = findField(link, [](const HostField& it) { return !it.isBound; })) {
    return unbound(link, *field, "");
  }
  link.checkedAt = host_.version();
  return {};
}

Result<> Links::checkNewBinding(const Component& component, const Storage& storage, std::span<const Field> fields,
                                Entity first) const {
  const auto isLost = [&](const HostField& field) {
    return field.component == &component && !component.keeps(field, storage, first) &&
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

void Links::drop(Link& link, const std::function<void(Link&)>& forget) {
  forget(link);
  free_.push_back(link.index);
  links_[link.index].reset();
}

void Links::collect(const std::function<void(Link&)>& forget) {
  recent_ = {};
  for (auto& [data, program] : programs_) program.isInUse = program.program.use_count() > 1;
  forEach([&](const Link& link) { link.program->isInUse |= link.playbacks > 0; });
  const bool areMany = retimed_.size() > mostRetimed_;
  for (auto entry = retimed_.begin(); entry != retimed_.end();) {
    Link& link = *(entry->second);
    const auto here = entry++;
    if (link.program->isInUse && (!areMany || link.playbacks > 0 || link.variant.use_count() > 1)) continue;
    forget(link);
    auto node = retimed_.extract(here);
    node.key() = link.parent->index;
    spares_.insert(std::move(node));
  }
  if (areMany) mostRetimed_ = retimed_.size() + retimed_.size() / 2 + kSpareVariants;
  std::size_t kept = 0;
  std::erase_if(spares_, [&](const auto& entry) {
    Link& link = *entry.second;
    if (link.program->isInUse && ++kept <= mostRetimed_) return false;
    --link.parent->variants;
    drop(link, forget);
    return true;
  });
  forEach([&](Link& link) {
    if (!link.program->isInUse) drop(link, forget);
  });
  std::erase_if(programs_, [&](const auto& entry) {
    if (entry.second.isInUse) return false;
    for (const float id : entry.second.easeIds) eases_.release(id);
    return true;
  });
  ticksToCollect_ = 256;
}

}  // namespace tween::detail
