#include "check/declarations.hpp"
#include "tween/diagnose.hpp"

#include <algorithm>

namespace tween::check {
namespace {

using syntax::Declaration;
using syntax::DeclarationKind;
using syntax::Expr;
using syntax::ExprKind;
using syntax::quote;

std::uint32_t intern(std::string_view name, HashIndex& places, std::vector<std::string>& names) {
  const auto [place, isNew] =
      places.findOrAdd(hashOf(name), names.size(), [&](std::uint32_t other) { return names[other] == name; });
  if (isNew) names.emplace_back(name);
  return place;
}

auto isField(const format::Module& module, std::uint32_t component, std::string_view name) {
  return [&module, component, name](std::uint32_t place) {
    return module.fields[place].component == component && module.fields[place].name == name;
  };
}

auto isMember(const Declaration& declaration, std::string_view name) {
  return [&declaration, name](std::uint32_t place) { return declaration.members[place].name.text == name; };
}

struct PropertyForm {
  std::string_view name;
  std::size_t fewest;
  std::size_t most;
  std::optional<Type> type;
  const char* rule;
};
constexpr std::array<PropertyForm, 5> kPropertyForms{{
    {"", 1, 4, std::nullopt, "a property has one to four fields"},
    {"angle", 1, 1, Type::kFloat, "an angle has one field"},
    {"discrete", 1, 1, Type::kFloat, "a discrete property has one field"},
    {"color", 3, 4, Type::kColor, "a color has 3 or 4 fields"},
    {"quat", 4, 4, Type::kQuat, "a quat has 4 fields"},
}};

}  // namespace

Declarations::Declarations(const Context& context)
    : context_(context),
      valueNames_("constant or ease", context.files, context.reporter),
      componentNames_("component", context.files, context.reporter),
      propertyNames_("property", context.files, context.reporter) {
  for (const std::uint32_t file : context_.files.order) {
    for (const Declaration& declaration : context_.files.files[file].tree.declarations) declare(declaration);
  }
  checkValues();
  for (Component& component : components_) checkComponent(component);
  for (const Declaration* declaration : propertyDeclarations_) {
    std::optional<Property> property;
    if (!declaration->broken) {
      property = declaration->kind == DeclarationKind::kProperty ? checkProperty(*declaration)
                                                                 : checkExternProperty(*declaration);
    }
    context_.model.properties.push_back(property.value_or(Property{}));
  }
  publish();
}

void Declarations::declare(const Declaration& declaration) {
  switch (declaration.kind) {
    case DeclarationKind::kComponent:
      componentNames_.declare(declaration.name);
      components_.push_back({&declaration});
      break;
    case DeclarationKind::kProperty:
    case DeclarationKind::kExternProperty:
      propertyNames_.declare(declaration.name);
      propertyDeclarations_.push_back(&declaration);
      break;
    case DeclarationKind::kConst:
    case DeclarationKind::kEase:
    case DeclarationKind::kExternEase:
      checkValueName(declaration.name, declaration.kind == DeclarationKind::kConst ? "a constant" : "an ease");
      valueNames_.declare(declaration.name);
      valueDeclarations_.push_back(&declaration);
      break;
    case DeclarationKind::kImport:
    case DeclarationKind::kTimeline: break;
  }
}

void Declarations::checkValueName(const syntax::Name& name, std::string_view what) {
  if (!syntax::isReservedWord(name.text)) return;
  context_.reporter.error({name.span, quote(name.text) + " is a clause word, so it cannot name " + std::string(what),
                           "choose another name"});
}

ValueNames::Found Declarations::find(const syntax::Name& name) {
  const std::optional<std::uint32_t> found = valueNames_.find(name);
  return found ? Found{true, values_[*found]} : Found{};
}

void Declarations::collectDependencies(const Expr& expr, std::vector<Dependency>& dependencies) {
  if (expr.kind == ExprKind::kName) {
    if (const auto found = valueNames_.find(expr.name())) dependencies.push_back({*found, expr.span});
  }
  for (const Expr& operand : expr.operands) collectDependencies(operand, dependencies);
}

void Declarations::checkValues() {
  std::vector<Dependent> items;
  for (const Declaration* declaration : valueDeclarations_) {
    items.push_back({declaration->name.text});
    if (declaration->value) collectDependencies(*declaration->value, items.back().dependencies);
  }
  values_.resize(items.size());
  for (const std::uint32_t i : dependencyOrder(items, "the definitions", context_.reporter)) {
    values_[i] = checkValue(*valueDeclarations_[i]);
  }
}

std::optional<Typed> Declarations::checkValue(const Declaration& declaration) {
  Model& model = context_.model;
  if (declaration.kind == DeclarationKind::kExternEase) {
    model.eases.push_back(
        {format::CurveKind::kExtern, intern(declaration.name.text, externEases_, model.module.externEases)});
    return Typed{.type = Type::kEase, .index = static_cast<EaseId>(model.eases.size() - 1)};
  }
  if (declaration.broken || !declaration.value) return std::nullopt;
  enter(declaration.span.file);
  ExpressionChecker checker(model, context_.sources, context_.reporter, *this);
  return declaration.kind == DeclarationKind::kEase ? checker.check(*declaration.value, Type::kEase)
                                                    : checker.check(*declaration.value);
}

std::uint32_t Declarations::addComponent(const syntax::Name& name, bool isExtern) {
  std::vector<format::Component>& components = context_.model.module.components;
  const auto [place, isNew] = moduleComponents_.emplace(name.text, static_cast<std::uint32_t>(components.size()));
  if (isNew) components.push_back({std::string(name.text), isExtern});
  if (components[place->second].isExtern != isExtern) {
    context_.reporter.error(
        {name.span, "an extern property cannot have the name of a component", "choose another name"});
  }
  return place->second;
}

std::uint32_t Declarations::addField(std::uint32_t component, std::string_view name, float defaultValue) {
  format::Module& module = context_.model.module;
  const auto [place, isNew] =
      moduleFields_.findOrAdd(hashOf(name) + component, module.fields.size(), isField(module, component, name));
  if (isNew) module.fields.push_back({component, std::string(name)});
  module.fields[place].defaultValue = defaultValue;
  return place;
}

bool Declarations::hasField(std::uint32_t component, std::string_view name) const {
  return moduleFields_.find(hashOf(name) + component, isField(context_.model.module, component, name)).has_value();
}

std::optional<std::uint32_t> Declarations::Component::field(std::string_view name) const {
  const std::optional<std::uint32_t> member = members.find(hashOf(name), isMember(*declaration, name));
  return member ? std::optional(fields[*member]) : std::nullopt;
}

void Declarations::checkComponent(Component& component) {
  const Declaration& declaration = *component.declaration;
  enter(declaration.span.file);
  ExpressionChecker checker(context_.model, context_.sources, context_.reporter, *this);
  const std::uint32_t place = addComponent(declaration.name, false);
  for (const syntax::Member& member : declaration.members) {
    const std::string_view name = member.name.text;
    const auto [first, isNew] =
        component.members.findOrAdd(hashOf(name), component.fields.size(), isMember(declaration, name));
    if (!isNew) context_.reporter.error(duplicate("field", member.name, declaration.members[first].name.span));
    const std::optional<Typed> value = member.value ? checker.check(*member.value, Type::kFloat) : std::nullopt;
    const float defaultValue = value ? context_.model.terms.number(value->parts[0]).value : 0;
    component.fields.push_back(addField(place, name, defaultValue));
  }
}

std::optional<std::uint32_t> Declarations::field(const Expr& expr) {
  if (expr.kind != ExprKind::kMember || expr.operands[0].kind != ExprKind::kName) {
    context_.reporter.error({expr.span, "expected a field of a component", "write Component.field"});
    return std::nullopt;
  }
  const syntax::Name owner = expr.operands[0].name();
  if (!componentNames_.find(owner) && propertyNames_.find(owner)) {
    context_.reporter.error(
        {expr.span, quote(owner.text) + " is a property, which moves as a whole", "name one field as Component.field"});
    return std::nullopt;
  }
  const std::optional<std::uint32_t> found = componentNames_.require(owner);
  if (!found) return std::nullopt;
  const Component& component = components_[*found];
  if (const std::optional<std::uint32_t> field = component.field(expr.text)) return field;
  if (component.declaration->broken || context_.reporter.full()) return std::nullopt;

  std::vector<std::string_view> candidates;
  candidates.reserve(component.declaration->members.size());
  for (const syntax::Member& member : component.declaration->members) candidates.push_back(member.name.text);
  context_.reporter.error(
      syntax::suggesting({expr.name().span, quote(owner.text) + " has no field called " + quote(expr.text)},
                         nearestName(expr.text, candidates)));
  return std::nullopt;
}

std::optional<Property> Declarations::checkProperty(const Declaration& declaration) {
  if (!declaration.value) return std::nullopt;
  const Expr& value = *declaration.value;
  const bool isList = value.kind == ExprKind::kCall || value.kind == ExprKind::kTuple;
  const std::span<const Expr> parts = isList ? std::span(value.operands) : std::span(&value, 1);
  const std::string_view formName = value.kind == ExprKind::kCall ? value.text : "";
  const auto* form = std::find_if(kPropertyForms.data(), kPropertyForms.data() + kPropertyForms.size(),
                                  [&](const PropertyForm& f) { return f.name == formName; });
  if (form == kPropertyForms.data() + kPropertyForms.size()) {
    context_.reporter.error({value.name().span, "there is no kind of property called " + quote(formName),
                             "write angle(...), discrete(...), color(...), quat(...) or just (...)"});
    return std::nullopt;
  }
  if (parts.size() < form->fewest || parts.size() > form->most) {
    context_.reporter.error({value.span, form->rule + (", but this has " + std::to_string(parts.size()))});
    return std::nullopt;
  }

  Property property{form->type.value_or(vectorType(parts.size())), form->name == "angle"};
  property.isDiscrete = form->name == "discrete";
  for (const Expr& part : parts) {
    const std::optional<std::uint32_t> found = field(part);
    if (!found) continue;
    if (std::find(property.fields.begin(), property.fields.end(), *found) == property.fields.end()) {
      property.fields.push_back(*found);
    } else {
      context_.reporter.error(
          {part.span, "the property has the field " + fieldName(context_.model.module, *found) + " twice"});
    }
  }
  if (property.fields.size() != parts.size()) return std::nullopt;
  if (property.isAngle) angleFields_.insert(property.fields[0]);
  return property;
}

std::optional<Type> Declarations::type(const syntax::Name& name) {
  if (const auto found = syntax::findWord<Type>(kTypeNames, name.text)) return found;
  std::optional<std::string_view> meant = nearestName(name.text, kTypeNames);
  if (name.text == "int" || name.text == "number" || name.text == "double" || name.text == "angle") meant = "float";
  context_.reporter.error(
      syntax::suggesting({name.span, "there is no type called " + quote(name.text),
                          "the types are float, vec2, vec3, vec4, color, quat, time, ease and entity"},
                         meant));
  return std::nullopt;
}

std::optional<Property> Declarations::checkExternProperty(const Declaration& declaration) {
  const std::optional<Type> found = type(declaration.type);
  if (!found) return std::nullopt;
  if (!isNumeric(*found)) {
    context_.reporter.error({declaration.type.span, "a property cannot be " + describe(*found),
                             "use float, vec2, vec3, vec4, color or quat"});
    return std::nullopt;
  }
  const bool isNew = !moduleComponents_.contains(declaration.name.text);
  const std::uint32_t component = addComponent(declaration.name, true);
  const std::uint32_t parts = partsOf(*found);
  const auto partName = [](std::size_t part) { return std::string_view("xyzw?").substr(part, 1); };
  if (!isNew && (!hasField(component, partName(parts - 1)) || hasField(component, partName(parts)))) {
    context_.reporter.error({declaration.name.span, "the extern property " + quote(declaration.name.text) +
                                                        " is already declared with another type"});
    return std::nullopt;
  }
  Property property{.type = *found, .isExtern = true};
  for (std::uint32_t part = 0; part < parts; ++part) {
    property.fields.push_back(addField(component, partName(part), *found == Type::kQuat && part == 3 ? 1.0F : 0.0F));
  }
  return property;
}

void Declarations::publish() {
  Model& model = context_.model;
  for (std::uint32_t i = 0; i < values_.size(); ++i) {
    const std::optional<Typed>& value = values_[i];
    if (value && valueNames_.isVisible(i)) model.constants.emplace_back(valueDeclarations_[i]->name.text, *value);
  }
  for (std::uint32_t i = 0; i < propertyDeclarations_.size(); ++i) {
    if (!propertyNames_.isVisible(i)) continue;
    model.module.properties.push_back(
        {std::string(propertyDeclarations_[i]->name.text), model.properties[i].type, model.properties[i].fields});
  }
}

std::optional<std::uint32_t> Declarations::property(const Expr& expr) {
  std::vector<Property>& properties = context_.model.properties;
  if (expr.kind == ExprKind::kMember) {
    const std::optional<std::uint32_t> found = field(expr);
    if (!found) return std::nullopt;
    const auto [place, isNew] = fieldProperties_.add(*found, static_cast<std::uint32_t>(properties.size()));
    if (isNew) properties.push_back({.fields = {*found}});
    return place;
  }
  if (const std::optional<std::uint32_t> found = propertyNames_.find(expr.name())) {
    return properties[*found].fields.empty() ? std::nullopt : found;
  }
  if (isIncomplete() || context_.reporter.full()) return std::nullopt;

  using Synonym = std::pair<std::string_view, std::string_view>;
  constexpr auto kSynonyms = std::to_array<Synonym>({{"x", "translateX"},
                                                     {"y", "translateY"},
                                                     {"position", "translateXY"},
                                                     {"translate", "translateXY"},
                                                     {"scale", "scaleXY"},
                                                     {"opacity", "alpha"},
                                                     {"rotate", "rotation"},
                                                     {"angle", "rotation"}});
  const std::vector<std::string_view>& candidates = propertyNames_.namesSeenBy(expr.span.file);
  std::optional<std::string> meant(nearestName(expr.text, candidates));
  for (const auto& [theirs, ours] : kSynonyms) {
    if (expr.text == theirs) meant = ours;
  }
  for (const Component& component : components_) {
    const syntax::Name& owner = component.declaration->name;
    if (owner.span.file != 0 && component.field(expr.text))
      meant = std::string(owner.text) + "." + std::string(expr.text);
  }
  context_.reporter.error(syntax::suggesting({expr.span, "there is no property called " + quote(expr.text)}, meant));
  return std::nullopt;
}

std::uint32_t Declarations::event(std::string_view name) { return intern(name, events_, context_.model.module.events); }

}  // namespace tween::check
