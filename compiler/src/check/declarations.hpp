#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "check/dependency_order.hpp"
#include "check/expression.hpp"
#include "check/loader.hpp"
#include "check/model.hpp"
#include "check/name_table.hpp"
#include "hash_index.hpp"

namespace tween::check {

/// What the passes of the checker share.
struct Context {
  const Files& files;
  const syntax::Sources& sources;
  syntax::Reporter& reporter;
  Model& model;
};

/// Checks everything at the top level but the timelines, adds it to the model, and answers for its names.
class Declarations final : public ValueNames {
 public:
  explicit Declarations(const Context& context);

  Found find(const syntax::Name& name) override;
  [[nodiscard]] std::vector<std::string_view> all() const override { return valueNames_.namesSeenBy(file_); }
  [[nodiscard]] bool isIncomplete() const override { return !context_.files.isComplete; }
  /// The file whose names `all` gives.
  void enter(std::uint32_t file) { file_ = file; }

  /// For `name` or `Component.field`: its place in Model::properties.
  std::optional<std::uint32_t> property(const syntax::Expr& expr);
  /// Whether some `angle(...)` property shows the field to be in radians.
  [[nodiscard]] bool isAngleField(std::uint32_t field) const { return angleFields_.contains(field); }
  /// Its place in Module::events.
  std::uint32_t event(std::string_view name);

  std::optional<Type> type(const syntax::Name& name);
  /// Reports a constant, ease or parameter that is named like a clause word.
  void checkValueName(const syntax::Name& name, std::string_view what);

 private:
  struct Component {
    const syntax::Declaration* declaration = nullptr;
    HashIndex members{};                  // Of the declaration, by name.
    std::vector<std::uint32_t> fields{};  // By member: its place in Module::fields.

    [[nodiscard]] std::optional<std::uint32_t> field(std::string_view name) const;
  };

  void declare(const syntax::Declaration& declaration);
  void checkValues();
  void collectDependencies(const syntax::Expr& expr, std::vector<Dependency>& dependencies);
  std::optional<Typed> checkValue(const syntax::Declaration& declaration);
  void checkComponent(Component& component);
  std::uint32_t addComponent(const syntax::Name& name, bool isExtern);
  std::uint32_t addField(std::uint32_t component, std::string_view name, float defaultValue);
  [[nodiscard]] bool hasField(std::uint32_t component, std::string_view name) const;
  std::optional<Property> checkProperty(const syntax::Declaration& declaration);
  std::optional<Property> checkExternProperty(const syntax::Declaration& declaration);
  std::optional<std::uint32_t> field(const syntax::Expr& expr);
  void publish();

  Context context_;
  std::uint32_t file_ = 0;
  NameTable valueNames_;
  NameTable componentNames_;
  NameTable propertyNames_;
  std::vector<const syntax::Declaration*> valueDeclarations_;
  std::vector<const syntax::Declaration*> propertyDeclarations_;  // Their properties come first in the model.
  std::vector<std::optional<Typed>> values_;
  std::vector<Component> components_;

  // The host knows components, fields, extern eases and events by name alone, whichever file declares them.
  std::unordered_map<std::string_view, std::uint32_t> moduleComponents_;
  HashIndex moduleFields_;
  HashIndex externEases_;
  HashIndex events_;
  NumberMap<std::uint32_t> fieldProperties_;
  std::set<std::uint32_t> angleFields_;
};

}  // namespace tween::check
