#include "gltf/writer.hpp"

#include "support/format.hpp"
#include "tween/text.hpp"

namespace tweenc::gltf {
namespace {

constexpr std::size_t kLineWidth = 100;

std::string numberText(float number) { return number == 0 ? "0" : exact(number); }

std::string secondsText(double seconds) { return (seconds == 0 ? "0" : exact(seconds)) + "s"; }

std::string tupleText(const Key::Numbers& numbers, const Target& target) {
  if (target.width == 1) return numberText(numbers[0]);
  std::string text = "(";
  for (int part = 0; part < target.width; ++part) text += (part == 0 ? "" : ", ") + numberText(numbers[part]);
  return text + ")";
}

std::string valueText(const Key& key, const Target& target) {
  return (target.isRotation() ? "quat" : "") + tupleText(key.value, target);
}

std::string keyText(const Key& key, const Target& target) {
  std::string text = secondsText(key.seconds) + ": " + valueText(key, target);
  if (key.arrival == Arrival::kStep) text += " steps(1)";
  if (key.arrival == Arrival::kCubic) {
    // Two bare numbers could read as a difference.
    for (const Key::Numbers& control : key.controls) {
      const std::string point = tupleText(control, target);
      text += (&control == key.controls.data() ? " via " : " ") + (target.width == 1 ? "(" + point + ")" : point);
    }
  }
  return text;
}

/// Between two brackets, on one line if it fits after so many characters.
std::string listText(const std::vector<std::string>& items, std::size_t before, const std::string& open,
                     const std::string& close) {
  const std::string inOneLine = join(items, std::identity());
  const std::string space = open == "{" ? " " : "";
  if (before + inOneLine.size() < kLineWidth) return open + space + inOneLine + space + close;
  return open + "\n  " + join(items, std::identity(), ",\n  ") + "\n" + close;
}

std::string colourDeclaration(const Target& target) {
  const std::string component(target.component);
  const std::array<std::string, 3> fields{"r", "g", "b"};
  const auto declared = [&](const std::string& field) { return field + (target.usual[0] == 1 ? " = 1" : ""); };
  return "component " + component + " { " + join(fields, declared) + " }\nproperty " + std::string(target.property) +
         " = (" + join(fields, [&](const std::string& field) { return component + "." + field; }) + ")\n";
}

}  // namespace

void SourceWriter::open(const std::string& name, const std::vector<std::string>& parameters) {
  std::vector<std::string> declared = parameters;
  for (std::string& parameter : declared) parameter += ": entity";
  write("\ntimeline " + name + (declared.empty() ? "" : listText(declared, name.size(), "(", ")")) +
        " {\n  channel clip\n");
}

void SourceWriter::drive(const Aim& aim, const std::string& parameter, const std::vector<Key>& keys) {
  const Target& target = *aim.target;
  targets_.insert(&target);
  if (aim.weight) weights_.insert(*aim.weight);
  const std::string property = std::string(target.property) + (aim.weight ? std::to_string(*aim.weight) : "");
  if (keys.size() == 1)
    return write("  set " + property + " " + valueText(keys[0], target) + " on " + parameter + "\n");
  write("  keys " + property + " on " + parameter + " {\n");
  for (const Key& key : keys) write("    " + keyText(key, target) + (&key == &keys.back() ? "\n" : ",\n"));
  write("  }\n");
}

void SourceWriter::wait(double seconds) { write("  step " + secondsText(seconds) + "\n"); }

std::string SourceWriter::finish() const {
  std::string declarations;
  std::vector<std::string> fields;
  fields.reserve(weights_.size());
  for (const std::size_t weight : weights_) fields.push_back("w" + std::to_string(weight));
  if (!fields.empty()) declarations += "component Morph " + listText(fields, 0, "{", "}") + "\n";
  for (const Target* target : targets_) declarations += target->component.empty() ? "" : colourDeclaration(*target);
  const bool hasMaterials = !targets_.empty() && (*targets_.rbegin())->owner == Subject::Kind::kMaterial;
  return "// Made by `tweenc import`. Each parameter is the entity of one node" +
         std::string(hasMaterials ? " or material.\n" : ".\n") + (declarations.empty() ? "" : "\n") + declarations +
         timelines_;
}

void SourceWriter::write(const std::string& text) {
  if (timelines_.size() + text.size() > tween::kMaxSourceBytes)
    throw BadModel("the source would pass the limit of 16 MiB; import fewer animations at a time with --timeline");
  timelines_ += text;
}

}  // namespace tweenc::gltf
