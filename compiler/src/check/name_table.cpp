#include "check/name_table.hpp"
#include "tween/diagnose.hpp"

#include <utility>

namespace tween::check {

using syntax::quote;

syntax::Problem duplicate(std::string_view what, const syntax::Name& second, syntax::Span first) {
  return {second.span,
          "the " + std::string(what) + " " + quote(second.text) + " is already declared",
          "give one of them another name",
          std::nullopt,
          {{first, "the first is here"}}};
}

std::uint32_t NameTable::declare(const syntax::Name& name) {
  const auto number = static_cast<std::uint32_t>(declarations_.size());
  const auto [first, isNew] = firsts_.findOrAdd(hashOf(name.text), number, isNamed(name.text));
  declarations_.push_back({name, std::nullopt, number});
  seer_.reset();
  if (isNew) return number;
  std::uint32_t& last = declarations_[first].latest;
  if (const syntax::Span other = declarations_[last].name.span; other.file == name.span.file) {
    reporter_.error(duplicate(kind_, name, other));
  } else {
    declarations_.back().earlier = std::exchange(last, number);
  }
  return number;
}

std::optional<std::uint32_t> NameTable::latest(std::string_view text) const {
  const std::optional<std::uint32_t> first = firsts_.find(hashOf(text), isNamed(text));
  return first ? std::optional(declarations_[*first].latest) : std::nullopt;
}

std::optional<std::uint32_t> NameTable::find(const syntax::Name& name) {
  // A file comes after those that it sees, so the last one in sight can be hidden by no other.
  std::optional<std::uint32_t> found;
  for (auto other = latest(name.text); other; other = declarations_[*other].earlier) {
    if (!sees(name.span.file, *other)) continue;
    if (!found) found = other;
    const syntax::Span chosen = declarations_[*found].name.span;
    if (chosen.file == name.span.file) break;
    if (sees(chosen.file, *other)) continue;
    reporter_.error({name.span,
                     "two imports declare the " + kind_ + " " + quote(name.text),
                     "give one of them another name",
                     std::nullopt,
                     {{declarations_[*other].name.span, "one is here"}, {chosen, "the other is here"}}});
    break;
  }
  return found;
}

std::optional<std::uint32_t> NameTable::require(const syntax::Name& name) {
  const std::optional<std::uint32_t> found = find(name);
  if (found || !files_.isComplete || reporter_.full()) return found;
  reporter_.error(syntax::suggesting({name.span, "there is no " + kind_ + " called " + quote(name.text)},
                                     nearestName(name.text, namesSeenBy(name.span.file))));
  return std::nullopt;
}

bool NameTable::isVisible(std::uint32_t declaration) const {
  return latest(declarations_[declaration].name.text) == declaration;
}

const std::vector<std::string_view>& NameTable::namesSeenBy(std::uint32_t file) const {
  if (std::exchange(seer_, file) == file) return seen_;
  seen_.clear();
  for (std::uint32_t i = 0; i < declarations_.size(); ++i) {
    if (sees(file, i)) seen_.push_back(declarations_[i].name.text);
  }
  return seen_;
}

}  // namespace tween::check
