#include "flatten/holds.hpp"

#include <tuple>

#include "flatten/sort.hpp"
#include "spelling.hpp"

namespace tween::flatten {
namespace {

std::string describe(const Hold& hold) {
  if (hold.begin == hold.end) return "at " + timeText(hold.begin);
  return "from " + timeText(hold.begin) + (hold.end >= format::kEndless ? " on" : " to " + timeText(hold.end));
}

/// At one time a jump sorts first, so it meets only the holds that it lies strictly inside.
void sortHolds(std::span<Hold> holds) {
  sortIfNeeded(holds, [](const Hold& a, const Hold& b) {
    return std::tie(a.target, a.begin, a.end, a.statement) < std::tie(b.target, b.begin, b.end, b.statement);
  });
}

}  // namespace

std::vector<std::uint32_t> checkHolds(std::span<Hold> holds, std::span<Flicks> ends, const OverlapHandler& onOverlap) {
  // Usually each hold begins after the one written before it has ended, and then there is no need to sort them.
  std::vector<std::uint32_t> targets;
  targets.reserve(std::min<std::size_t>(holds.size(), 4));
  bool isInTurn = true;
  for (const Hold& hold : holds) {
    if (ends[hold.target] == kUnheld) targets.push_back(hold.target);
    isInTurn = isInTurn && hold.begin >= ends[hold.target];
    ends[hold.target] = hold.end;
  }
  for (const std::uint32_t target : targets) ends[target] = kUnheld;
  sortIfNeeded(targets);
  if (isInTurn) return targets;

  sortHolds(holds);
  const Hold* latest = nullptr;
  for (const Hold& hold : holds) {
    if (latest == nullptr || latest->target != hold.target) {
      latest = &hold;
      continue;
    }
    if (hold.begin < latest->end) {
      const bool isLater = hold.statement > latest->statement;
      onOverlap(isLater ? *latest : hold, isLater ? hold : *latest);
    }
    if (hold.end > latest->end) latest = &hold;
  }
  return targets;
}

void keepApart(std::span<Hold> holds, Times& times) {
  sortHolds(holds);
  for (std::size_t i = 1; i < holds.size(); ++i) {
    const check::Statement& statement = *holds[i].statement;
    if (holds[i].target == holds[i - 1].target)
      times.require(format::TimeFault::kOverlap, holds[i - 1].times[1], holds[i].times[0],
                    {statement.span.file, statement.line});
  }
}

syntax::Problem explainOverlap(const Hold& first, const Hold& second, const std::string& field) {
  const auto isRun = [](const Hold& hold) { return std::holds_alternative<check::Run>(hold.statement->action); };
  return {second.statement->span,
          "two statements overlap in driving " + field + ": this one " + describe(second),
          std::string(isRun(first) || isRun(second) ? "a run holds all its fields throughout; " : "") +
              "put a 'step' between them, or delay one with 'after'",
          std::nullopt,
          {{first.statement->span, "and this one " + describe(first)}}};
}

}  // namespace tween::flatten
