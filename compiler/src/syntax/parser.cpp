#include "syntax/parser.hpp"

#include "syntax/grammar.hpp"

namespace tween::syntax {
namespace {

template <class Rule>
void run(std::string_view text, TreeBuilder& builder) {
  namespace peg = tao::pegtl;
  peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf, const char*> in(text.data(), text.size(), "");
  peg::parse<Rule, rules::Action>(in, builder);
}

}  // namespace

File parse(const Sources& sources, std::uint32_t file, Reporter& reporter) {
  Arena arena;
  TreeBuilder builder(sources, file, arena, reporter);
  run<grammar::WholeFile>(sources[file].text, builder);
  File tree = builder.takeFile();
  tree.arena = std::move(arena);
  return tree;
}

std::optional<Expr> parseFragment(const Sources& sources, std::uint32_t file, std::uint32_t offset, Fragment fragment,
                                  Arena& arena, Reporter& reporter) {
  TreeBuilder builder(sources, file, arena, reporter);
  const std::string_view text = std::string_view(sources[file].text).substr(offset);
  try {
    switch (fragment) {
      case Fragment::kValue: run<grammar::ValueFragment>(text, builder); break;
      case Fragment::kEase: run<grammar::EaseFragment>(text, builder); break;
      case Fragment::kArguments: run<grammar::ArgumentsFragment>(text, builder); break;
    }
  } catch (const SyntaxError& error) {
    reporter.error(error.problem);
    return std::nullopt;
  }
  return builder.takeExpr();
}

}  // namespace tween::syntax
