#pragma once

#include <cstdint>
#include <optional>

#include "syntax/ast.hpp"
#include "syntax/source.hpp"

namespace tween::syntax {

/// After a syntax error it goes on with the next statement or declaration, so the tree has all that could be read.
File parse(const Sources& sources, std::uint32_t file, Reporter& reporter);

enum class Fragment : std::uint8_t {
  kValue,
  kEase,
  kArguments,  ///< `(1, name: 2)`, which it gives as a tuple.
};

/// Reads as much as it can from a byte of the file, and leaves what follows alone. Empty after an error.
std::optional<Expr> parseFragment(const Sources& sources, std::uint32_t file, std::uint32_t offset, Fragment fragment,
                                  Arena& arena, Reporter& reporter);

}  // namespace tween::syntax
