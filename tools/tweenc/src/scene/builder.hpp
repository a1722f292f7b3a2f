#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scene/line_reader.hpp"
#include "scene/scene.hpp"
#include "tween/value_parser.hpp"

namespace tweenc {

/// Gives names their numbers, in the order in which they first come up.
class NameList {
 public:
  std::size_t add(std::string_view name);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::vector<std::string_view> views() const { return {names_.begin(), names_.end()}; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> numbers_;
};

/// A program, with what it takes to speak of it.
struct Library {
  explicit Library(tween::Program loaded);

  tween::Program program;
  tween::ValueParser values;
  /// With each field as a property of its own.
  std::map<std::string_view, tween::PropertyInfo> properties;
};

/// What is loaded at one time. Where several have a name, the last one's counts.
using Libraries = std::vector<const Library*>;

/// What scenes from a file and from the command line have in common: their names, and which fields are shown.
struct SceneBuilder {
  /// Declares the program's fields, and shows those that its timelines drive.
  void declare(const tween::Program& program);

  /// Reads a value for the property that `name` stands for.
  PropertyValue readValue(const Word& name, LineReader& reader, const Libraries& libraries) const;
  /// The same for a `set`, whose fields are then shown.
  PropertyValue readValueToSet(const Word& name, LineReader& reader, const Libraries& libraries);
  /// Reads a value for the timeline's parameter that `name` stands for.
  action::Argument readArgument(const Word& name, LineReader& reader, const tween::Timeline& timeline,
                                const Library& library);
  /// Gives each entity parameter that has no argument the entity of its name. Returns a parameter that still needs one.
  const tween::ParameterInfo* completeArguments(action::Play& play);

  /// Fills in the scene's names and fields.
  void finish(Scene& scene) const;

  NameList entities;
  NameList handles;
  NameList clocks;
  NameList tags;

 private:
  std::size_t fieldNumber(std::string_view name) const { return fieldNumbers_.at(name); }

  std::vector<tween::FieldInfo> fields_;
  std::unordered_map<std::string_view, std::size_t> fieldNumbers_;
  std::set<std::size_t> shown_;
};

std::vector<std::string_view> timelineNames(const tween::Program& program);

}  // namespace tweenc
