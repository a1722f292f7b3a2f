// The warning for a tween that has nowhere to go after the first cycle of its loop.

#include <algorithm>
#include <unordered_map>

#include "flatten/schedule.hpp"

namespace tween::flatten {
namespace {

/// Where the tweens of a loop take one field.
struct Course {
  bool moves = false;
  Node goal;
  check::Point::Form form = check::Point::Form::kPlain;
};

bool goesToOnePlace(const Tween& tween, const Scope& scope, const Schedule& schedule) {
  const check::Motion& motion = tween.motion();
  if (motion.kind == check::Motion::Kind::kAdjust || motion.tracker || tween.from != kNone || tween.leader != kNone ||
      tween.endsLayer)
    return false;
  if (tween.stretch->route != check::Route::kStraight) return false;
  const auto isDrawn = [&](Node part) { return schedule.graph.level(part) > kAtPlay; };
  if (std::ranges::any_of(schedule.points[tween.points].parts, isDrawn)) return false;
  // The `start` of a run within the loop is new in each cycle.
  return schedule.points[tween.points].form == check::Point::Form::kPlain || tween.origin == scope.origin;
}

/// A pingPong that ends in a forward cycle leaves things where one cycle does, so its own cues stand for it.
void collectCues(const Scope& scope, const Schedule& schedule, std::vector<Cue>& cues) {
  for (const Cue& cue : scope.cues) {
    const Scope* inner = cue.kind == Cue::Kind::kRepeat ? &schedule.scopes[cue.index] : nullptr;
    if (inner != nullptr && inner->repeat.pingPong && inner->repeat.cycles % 2 == 1) {
      collectCues(*inner, schedule, cues);
    } else {
      cues.push_back(cue);
    }
  }
}

std::unordered_map<std::uint32_t, Course> coursesOf(std::span<const Cue> cues, const Scope& scope,
                                                    const Schedule& schedule, const check::Model& model) {
  std::unordered_map<std::uint32_t, Course> courses;
  for (const Cue& cue : cues) {
    if (cue.kind == Cue::Kind::kRepeat) {
      for (const std::uint32_t target : schedule.scopes[cue.index].targets) courses[target].moves = true;
    }
    if (cue.kind != Cue::Kind::kTween) continue;
    const Tween& tween = schedule.tweens[cue.index];
    const bool isFixed = goesToOnePlace(tween, scope, schedule);
    const Point goal = isFixed ? schedule.points[tween.points] : Point{};
    for (std::size_t part = 0; part < targetsOf(tween, model).size(); ++part) {
      Course& course =
          courses.try_emplace(tween.targets[part], Course{false, goal.parts[part], goal.form}).first->second;
      course.moves = course.moves || !isFixed || course.goal != goal.parts[part] || course.form != goal.form;
    }
  }
  return courses;
}

}  // namespace

void warnOfStandingStill(const Schedule& schedule, const check::Model& model, syntax::Reporter& reporter) {
  for (const Scope& scope : schedule.scopes) {
    if (!scope.loops()) continue;
    std::vector<Cue> cues;
    collectCues(scope, schedule, cues);
    std::unordered_map<std::uint32_t, Course> courses = coursesOf(cues, scope, schedule, model);
    for (const Cue& cue : cues) {
      if (cue.kind != Cue::Kind::kTween || schedule.times[cue.length] == 0) continue;
      const Tween& tween = schedule.tweens[cue.index];
      const auto targets = targetsOf(tween, model);
      if (std::any_of(targets.begin(), targets.end(), [&](std::uint32_t target) { return courses[target].moves; }))
        continue;
      for (const std::uint32_t target : targets) courses[target].moves = true;  // Once is enough.

      // A tween in another file, such as the standard library, is not the user's to change.
      const bool isAtHand = tween.statement->span.file == scope.span.file;
      reporter.warning({isAtHand ? tween.statement->span : scope.span,
                        check::fieldName(model.module, schedule.targets[targets[0]].field) +
                            " stands still after the first cycle of the loop",
                        "add 'from start' to move it again, or use 'adjust' or 'pingPong'",
                        std::nullopt,
                        {{isAtHand ? scope.span : tween.statement->span,
                          isAtHand ? "it repeats because of this" : "this has no 'from'"}}});
    }
  }
}

}  // namespace tween::flatten
