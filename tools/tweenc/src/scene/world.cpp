#include "scene/world.hpp"

#include <map>
#include <set>

#include "support/failure.hpp"
#include "support/format.hpp"

namespace tweenc {
namespace {

void require(const tween::Result<>& result) {
  if (!result) throw Failure(result.error().message());
}

void blendPlainly(std::span<const float> from, std::span<const float> to, float weight, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = weight == 1 ? to[i] : from[i] + (to[i] - from[i]) * weight;
}

}  // namespace

World::World(const Scene& scene, tween::Vm& vm) : scene_(scene), vm_(vm) {
  state_.lives.resize(scene.entities.size(), Life::kUnborn);
  state_.playbacks.resize(scene.handles.size());
  state_.values.reserve(scene.entities.size() * scene.columns.size());
  for (std::size_t entity = 0; entity < scene.entities.size(); ++entity) {
    for (const std::size_t field : scene.columns) state_.values.push_back(scene.fields[field].info.defaultValue);
  }
  bind();
}

void World::bind() {
  std::map<std::string_view, std::vector<tween::Field>> components;
  for (std::size_t column = 0; column < scene_.columns.size(); ++column) {
    const tween::FieldInfo& field = scene_.fields[scene_.columns[column]].info;
    components[field.component].push_back({field.field, column * sizeof(float)});
  }
  // Not a strided array, which cannot say that an entity in its middle is dead.
  const auto locate = [this](std::span<const tween::Entity> entities, std::span<void*> addresses) {
    for (std::size_t i = 0; i < entities.size(); ++i) {
      const auto entity = static_cast<std::size_t>(entities[i]);
      const bool alive = entity < state_.lives.size() && isAlive(entity);
      addresses[i] = alive ? &state_.values[entity * scene_.columns.size()] : nullptr;
    }
  };
  for (const auto& [component, fields] : components) {
    require(vm_.bind(component, tween::AddressCallback(locate), std::span(fields)));
  }
}

std::span<const float> World::values(std::size_t entity) const {
  return std::span(state_.values).subspan(entity * scene_.columns.size(), scene_.columns.size());
}

float World::value(std::size_t entity, std::size_t field) const {
  const SceneField& declared = scene_.fields[field];
  return declared.column ? values(entity)[*declared.column] : declared.info.defaultValue;
}

std::optional<tween::PlaybackInfo> World::playback(std::size_t handle) const {
  const NamedPlayback& named = state_.playbacks[handle];
  if (!named.handle) return named.atEnd;
  const auto info = vm_.info(named.handle);
  return info ? *info : named.atEnd;
}

bool World::summon(std::size_t entity) {
  if (state_.lives[entity] == Life::kUnborn) state_.lives[entity] = Life::kAlive;
  return isAlive(entity);
}

void World::set(std::size_t entity, const PropertyValue& value) {
  vm_.settle(entity);
  const std::span<const float> numbers = value.value.numbers();
  for (std::size_t i = 0; i < value.fields.size() && i < numbers.size(); ++i) {
    const auto& column = scene_.fields[value.fields[i]].column;
    if (column) state_.values[entity * scene_.columns.size() + *column] = numbers[i];
  }
}

void World::remove(std::size_t entity) {
  vm_.remove(entity);
  state_.lives[entity] = Life::kRemoved;
}

void World::name(std::size_t index, tween::Handle handle) {
  auto [entry, end] = state_.names.equal_range(state_.playbacks[index].handle.id);
  while (entry != end) entry = entry->second == index ? state_.names.erase(entry) : std::next(entry);
  state_.playbacks[index] = {handle, std::nullopt};
  state_.names.emplace(handle.id, index);
}

void World::recordEnd(const tween::End& end) {
  for (auto [entry, last] = state_.names.equal_range(end.handle.id); entry != last; ++entry) {
    const auto info = vm_.info(end.handle);
    std::optional<tween::PlaybackInfo>& atEnd = state_.playbacks[entry->second].atEnd;
    atEnd = info ? *info : atEnd.value_or(tween::PlaybackInfo());
    atEnd->state = end.state;
  }
}

void World::save() { saved_ = state_; }

std::vector<std::optional<tween::PlaybackInfo>> World::lastKnown() const {
  std::vector<std::optional<tween::PlaybackInfo>> known(state_.playbacks.size());
  for (std::size_t i = 0; i < known.size(); ++i) known[i] = playback(i);
  return known;
}

void World::restore(const std::vector<std::optional<tween::PlaybackInfo>>& before) {
  state_ = saved_;
  // A handle that was first given after the save is stale now, and shows as ended.
  for (std::size_t i = 0; i < before.size(); ++i) {
    std::optional<tween::PlaybackInfo> info = before[i];
    if (state_.playbacks[i].handle || !info) continue;
    if (info->state != tween::State::kFinished) info->state = tween::State::kCancelled;
    state_.playbacks[i].atEnd = info;
  }
}

std::vector<std::string> standInForExterns(const Scene& scene, tween::Vm& vm) {
  std::set<std::string_view> eases;
  std::set<std::string_view> properties;
  for (const Scene::Version& version : scene.versions) {
    for (const tween::Program& program : version.programs) {
      eases.insert(program.externEases().begin(), program.externEases().end());
    }
  }
  for (const SceneField& field : scene.fields) {
    if (field.info.isExtern && field.column) properties.insert(field.info.component);
  }

  std::vector<std::string> warnings;
  for (const std::string_view name : eases) {
    require(vm.registerEase(name, [](float t) { return t; }));
    warnings.push_back("the extern ease " + quote(name) + " is the host's; 'linear' stands in for it");
  }
  for (const std::string_view name : properties) {
    require(vm.registerInterpolator(name, blendPlainly));
    warnings.push_back("the extern property " + quote(name) + " is the host's; plain fields stand in for it");
  }
  return warnings;
}

}  // namespace tweenc
