#include "scene/builder.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace tweenc {

std::size_t NameList::add(std::string_view name) {
  const auto [entry, added] = numbers_.try_emplace(std::string(name), names_.size());
  if (added) names_.emplace_back(name);
  return entry->second;
}

std::optional<std::size_t> NameList::find(std::string_view name) const {
  const auto entry = numbers_.find(std::string(name));
  return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
}

Library::Library(tween::Program loaded) : program(std::move(loaded)), values(program) {
  for (const tween::PropertyInfo& property : program.properties()) properties[property.name] = property;
  for (std::size_t i = 0; i < program.fields().size(); ++i) {
    const std::string_view name = program.fields()[i].name;
    properties.try_emplace(name, tween::PropertyInfo{name, tween::Type::kFloat, {i}});
  }
}

void SceneBuilder::declare(const tween::Program& program) {
  for (const tween::FieldInfo& field : program.fields()) {
    if (fieldNumbers_.try_emplace(field.name, fields_.size()).second) fields_.push_back(field);
  }
  for (const tween::Timeline& timeline : program.timelines()) {
    for (const tween::FieldInfo& field : timeline.fields()) shown_.insert(fieldNumber(field.name));
  }
}

PropertyValue SceneBuilder::readValue(const Word& name, LineReader& reader, const Libraries& libraries) const {
  for (auto library = libraries.rbegin(); library != libraries.rend(); ++library) {
    const auto& [program, values, properties] = **library;
    const auto found = properties.find(name.text);
    if (found == properties.end()) continue;
    const tween::PropertyInfo& property = found->second;
    PropertyValue read{.property = std::string(name.text),
                       .value = reader.take(values.value(property, reader.line(), reader.rest().offset)),
                       .isRotation = property.type == tween::Type::kQuat};
    for (const std::size_t field : property.fields) read.fields.push_back(fieldNumber(program.fields()[field].name));
    return read;
  }
  std::vector<std::string_view> known;
  for (const Library* library : libraries) {
    for (const auto& entry : library->properties) known.push_back(entry.first);
  }
  reader.fail(name, "there is no property called " + quote(name.text), suggest(name.text, known));
}

PropertyValue SceneBuilder::readValueToSet(const Word& name, LineReader& reader, const Libraries& libraries) {
  PropertyValue read = readValue(name, reader, libraries);
  shown_.insert(read.fields.begin(), read.fields.end());
  return read;
}

action::Argument SceneBuilder::readArgument(const Word& name, LineReader& reader, const tween::Timeline& timeline,
                                            const Library& library) {
  std::vector<std::string_view> known;
  for (const tween::ParameterInfo& parameter : timeline.parameters()) {
    known.push_back(parameter.name);
    if (parameter.name != name.text) continue;
    return {std::string(name.text),
            parameter.type == tween::Type::kEntity
                ? tween::Value::fromEntity(entities.add(reader.name("the name of an entity").text))
                : reader.take(library.values.value(parameter.type, reader.line(), reader.rest().offset))};
  }
  reader.fail(name, quote(timeline.name()) + " has no parameter called " + quote(name.text), suggest(name.text, known));
}

const tween::ParameterInfo* SceneBuilder::completeArguments(action::Play& play) {
  std::set<std::string> given;
  for (const action::Argument& argument : play.arguments) given.insert(argument.name);
  for (const tween::ParameterInfo& parameter : play.timeline.parameters()) {
    if (parameter.defaultValue || given.contains(std::string(parameter.name))) continue;
    if (parameter.type != tween::Type::kEntity) return &parameter;
    play.arguments.push_back({std::string(parameter.name), tween::Value::fromEntity(entities.add(parameter.name))});
  }
  return nullptr;
}

void SceneBuilder::finish(Scene& scene) const {
  scene.entities = entities.names();
  scene.handles = handles.names();
  scene.clocks = clocks.names();
  scene.columns.assign(shown_.begin(), shown_.end());
  for (const tween::FieldInfo& field : fields_) scene.fields.push_back({field, std::nullopt});
  for (std::size_t column = 0; column < scene.columns.size(); ++column) {
    scene.fields[scene.columns[column]].column = column;
  }
}

std::vector<std::string_view> timelineNames(const tween::Program& program) {
  std::vector<std::string_view> names;
  for (const tween::Timeline& timeline : program.timelines()) names.push_back(timeline.name());
  return names;
}

}  // namespace tweenc
