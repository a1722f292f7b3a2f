#include "check/builtins.hpp"

#include <algorithm>
#include <utility>

#include "syntax/unicode.hpp"

namespace tween::check {
namespace {

bool removeWord(std::string& text, std::string_view word) {
  const std::size_t at = text.find(word);
  if (at != std::string::npos) text.erase(at, word.size());
  return at != std::string::npos;
}

std::optional<std::string> withDirection(std::string_view family, std::string_view rest, std::string_view byDefault) {
  if (rest.empty()) return std::string(family).append(byDefault);
  for (const std::string_view direction : kDirections) {
    if (syntax::lowerCase(direction) == rest) return std::string(family).append(direction);
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string_view> builtinEaseNames() {
  std::vector<std::string_view> names(kNamedEases.begin(), kNamedEases.end());
  for (const CssEase& css : kCssEases) names.push_back(css.name);
  return names;
}

const Function* findFunction(std::span<const Function> functions, std::string_view name) {
  const auto found =
      std::find_if(functions.begin(), functions.end(), [&](const Function& f) { return f.name == name; });
  return found == functions.end() ? nullptr : &*found;
}

std::optional<std::string> translateEaseName(std::string_view foreign) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr auto kWhole = std::to_array<Pair>({{"linear", "linear"},
                                               {"none", "linear"},
                                               {"power0", "linear"},
                                               {"linearnone", "linear"},
                                               {"cubicbezier", "bezier"},
                                               {"stepend", "steps(1)"},
                                               {"stepstart", "steps(1, jumpStart)"},
                                               {"swing", "sineInOut"}});
  // Where one spelling contains another, the longer comes first.
  constexpr auto kFamilies =
      std::to_array<Pair>({{"quadratic", "quad"},  {"quad", "quad"},     {"power1", "quad"},  {"cubic", "cubic"},
                           {"power2", "cubic"},    {"quartic", "quart"}, {"quart", "quart"},  {"power3", "quart"},
                           {"quintic", "quint"},   {"quint", "quint"},   {"power4", "quint"}, {"strong", "quint"},
                           {"sinusoidal", "sine"}, {"sine", "sine"},     {"sin", "sine"},     {"exponential", "expo"},
                           {"expo", "expo"},       {"exp", "expo"},      {"back", "back"},    {"elastic", "elastic"},
                           {"bounce", "bounce"},   {"circular", "circ"}, {"circ", "circ"}});

  std::string rest = syntax::lowerCase(foreign);
  std::erase_if(rest, [](char c) { return c == '-' || c == '.' || c == '_' || c == '"' || c == ' '; });
  for (const std::string_view noise : {"tween", "easing", "type", "ease", "ease"}) removeWord(rest, noise);
  for (const auto& [theirs, ours] : kWhole) {
    if (rest == theirs) return std::string(ours);
  }
  for (const auto& [theirs, ours] : kFamilies) {
    if (removeWord(rest, theirs)) return withDirection(ours, rest, "Out");
  }
  if (syntax::lowerCase(foreign).find("ease") == std::string::npos) return std::nullopt;
  return withDirection("cssEase", rest, "");
}

}  // namespace tween::check
