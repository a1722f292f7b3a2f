#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/loader.hpp"
#include "hash_index.hpp"
#include "syntax/ast.hpp"

namespace tween::check {

/// The declarations of one kind, in all files. A name hides the same name in the files that its own file sees.
class NameTable {
 public:
  NameTable(std::string kind, const Files& files, syntax::Reporter& reporter)
      : kind_(std::move(kind)), files_(files), reporter_(reporter) {}

  /// Gives the declarations numbers from 0. Files must come in the order of Files::order.
  std::uint32_t declare(const syntax::Name& name);

  /// What the name means where it is written. If two imports disagree, it reports that and gives one of them.
  std::optional<std::uint32_t> find(const syntax::Name& name);
  /// The same, but it also reports a name that is not declared.
  std::optional<std::uint32_t> require(const syntax::Name& name);
  /// Whether the declaration is the one that the compiled file means by its name.
  [[nodiscard]] bool isVisible(std::uint32_t declaration) const;
  /// Valid until the next call.
  [[nodiscard]] const std::vector<std::string_view>& namesSeenBy(std::uint32_t file) const;

 private:
  struct Entry {
    syntax::Name name;
    std::optional<std::uint32_t> earlier;  // The namesake before it.
    std::uint32_t latest = 0;              // In the first of its name: the last namesake.
  };

  [[nodiscard]] auto isNamed(std::string_view text) const {
    return [this, text](std::uint32_t declaration) { return declarations_[declaration].name.text == text; };
  }
  [[nodiscard]] std::optional<std::uint32_t> latest(std::string_view text) const;
  [[nodiscard]] bool sees(std::uint32_t file, std::uint32_t declaration) const {
    return files_.files[file].sees(declarations_[declaration].name.span.file);
  }

  std::string kind_;
  const Files& files_;
  syntax::Reporter& reporter_;
  std::vector<Entry> declarations_;
  HashIndex firsts_;  // The first declaration of each name.
  // The last answer of namesSeenBy, which each misspelling in a file asks for again.
  mutable std::optional<std::uint32_t> seer_;
  mutable std::vector<std::string_view> seen_;
};

/// "the WHAT 'name' is already declared", pointing at both.
syntax::Problem duplicate(std::string_view what, const syntax::Name& second, syntax::Span first);

}  // namespace tween::check
