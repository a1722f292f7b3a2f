#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "editor/tokens.hpp"

namespace tween::editor {

/// What kind of word belongs at a place.
enum class Role : std::uint8_t {
  kNothing,  ///< A new name, or no word at all.
  kDeclaration,
  kExternKind,
  kImportPath,
  kType,
  kStatement,
  kOverlaid,  ///< A statement after `overlay`.
  kProperty,
  kPropertyParts,  ///< On the right of `property p =`.
  kMember,
  kTimeline,
  kEvent,
  kChannel,
  kEntity,
  kColorSpace,
  kSpring,
  kValue,
  kArgument,  ///< At the beginning of one: a value, an ease or a parameter's name.
  kEase,
  kClause,
  kEaseOrClause,
};

struct Context {
  Role role = Role::kNothing;
  /// Where the word begins.
  std::uint32_t offset = 0;
  /// The name of the enclosing timeline.
  const Token* timeline = nullptr;
  /// The word that begins the statement.
  std::string_view statement;
  /// Within the braces of `keys`.
  bool inKeys = false;
  /// For kMember: the name before the dot. For kArgument: the timeline that is run, if one is.
  std::string_view owner;
  /// For kValue: the clause word that it follows, if any.
  std::string_view clause;
  /// For kValue: the value may be left out, so a clause may stand here too.
  bool mayBeClause = false;
};

/// The context of a word that begins at the offset. The tokens need not be well formed, and later ones do not matter.
Context contextAt(std::span<const Token> tokens, std::uint32_t offset);
/// Calls `visit` with each token in turn, and with a function that gives its context.
void forEachToken(std::span<const Token> tokens,
                  const std::function<void(const Token&, const std::function<Context()>&)>& visit);

}  // namespace tween::editor
