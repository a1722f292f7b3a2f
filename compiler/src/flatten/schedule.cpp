#include "flatten/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "flatten/frame.hpp"
#include "flatten/holds.hpp"
#include "hash_index.hpp"
#include "spelling.hpp"

namespace tween::flatten {
namespace {

using check::Quantity;
using check::Statement;
using format::kEndless;
using format::kMaxLength;
using format::TimeFault;
using syntax::Problem;
using syntax::quote;

/// A time, or nothing after an error. Each statement passes several around, and unlike an optional this fits a
/// register.
class MaybeTime {
 public:
  MaybeTime(Flicks time) : time_(time) {}
  MaybeTime(std::nullopt_t /*nothing*/) {}

  explicit operator bool() const { return time_ != kNothing; }
  Flicks operator*() const { return time_; }
  [[nodiscard]] Flicks orZero() const { return *this ? time_ : 0; }
  bool operator==(Flicks time) const { return time_ == time; }

 private:
  static constexpr Flicks kNothing = std::numeric_limits<Flicks>::min();
  Flicks time_ = kNothing;
};

/// One cycle of a timeline, in its own time.
struct Body {
  std::size_t firstCue = 0;  // In Scheduler::cues_.
  std::vector<std::uint32_t> targets;
  Flicks group = 0;  // When the current one begins.
  Flicks length = 0;
  const Statement* endless = nullptr;
  /// Something was left out because of an error, so the length means nothing.
  bool isFlawed = false;
  /// And because of that a group begins too early, so what seems to overlap may not.
  bool isMisplaced = false;
};

class Scheduler {
 public:
  Scheduler(const check::Model& model, const std::vector<bool>& failed, Schedule& result, syntax::Reporter& reporter,
            std::vector<Placement>* placements)
      : model_(model),
        failed_(failed),
        reporter_(reporter),
        result_(result),
        placements_(placements),
        times_(result.times),
        shared_{model, result_} {}

  bool run(const check::Timeline& timeline) {
    if (!result_.scopes.empty()) cues_ = std::move(result_.scopes[0].cues);  // For its memory.
    cues_.clear();
    result_.clear();
    result_.opensTimes = model_.opensTimes && timeline.tweenCount <= check::kMaxOpenTweens;
    root_ = &timeline;
    here_ = {timeline.span.file, timeline.line};
    const std::size_t errors = reporter_.errorCount();
    Frame frame(shared_, timeline);
    checkFrame(timeline.span);
    const Span span = timeline.ending.span.empty() ? timeline.span : timeline.ending.span;
    result_.scopes.push_back({.span = span, .origin = frame.origin(), .draws = timeline.draws});
    result_.groups.push_back(0);
    result_.tweens.reserve(timeline.tweenCount);
    result_.points.reserve(timeline.tweenCount);

    const std::int64_t cycles = ownCycles(frame).value_or(1);
    result_.channelFade = length(frame, timeline.channelFade, "a fade").orZero();
    Body body = expand(frame);
    const bool isValid = totalLength(body, cycles, timeline, span) && !body.isFlawed;
    if (!isValid || reporter_.errorCount() != errors) return false;
    result_.groups.resize(groupsInUse_);
    const format::Repeat repeat{body.length, cycles, timeline.ending.pingPong};
    fill(0, repeat, std::move(body));
    if (shared_.layers > 0) findTwins();
    return true;
  }

 private:
  /// Every timeline has been tried with its defaults, so a fault within a run comes from that run's arguments.
  std::nullopt_t fail(Problem problem) {
    if (outerRun_ != nullptr) {
      problem.notes.insert(problem.notes.begin(), {problem.span, "the run's arguments lead to that here"});
      problem.span = outerRun_->span;
      problem.replacement.reset();
    }
    reporter_.error(std::move(problem));
    return std::nullopt;
  }

  std::nullopt_t tooLong(Span span) {
    return fail({span, "this passes the limit of 100 days for a finite timeline",
                 "for no end, leave out the count or write 'times forever'"});
  }

  bool checkFrame(Span span) {
    const bool overflowed = result_.graph.takeOverflow();
    if (overflowed) fail({span, "with these arguments a value is not finite in 32-bit floats"});
    if (shared_.easeFault.empty()) return !overflowed;
    fail({span, std::exchange(shared_.easeFault, {})});
    return false;
  }

  /// Whether one time is no later than another with the defaults. Plays for which it is not will be refused.
  bool isInOrder(TimeFault fault, Flicks low, Flicks high) {
    times_.require(fault, low, high, here_);
    return times_[low] <= times_[high];
  }

  MaybeTime time(const Frame& frame, const Quantity& quantity) {
    const Frame::Operand flicks = frame.operand(quantity.term);
    if (std::abs(flicks.exact) > static_cast<double>(kMaxLength))
      return fail({quantity.span, "this time passes the limit of 100 days"});
    return flicks.step == kNone ? static_cast<Flicks>(flicks.exact) : Times::open(flicks.step);
  }

  MaybeTime length(const Frame& frame, const Quantity& quantity, const char* what, const char* fix = "") {
    const MaybeTime flicks = time(frame, quantity);
    if (flicks && !isInOrder(TimeFault::kNegative, 0, *flicks))
      return fail(
          {quantity.span, std::string(what) + " cannot be negative, but this is " + timeText(times_[*flicks]), fix});
    return flicks;
  }

  std::optional<std::int64_t> count(const Frame& frame, const Quantity& quantity) {
    const auto [node, exact, step] = frame.operand(quantity.term);
    if (step != kNone) times_.fix(step, here_);
    const double whole = std::round(exact);
    if (whole < 0)
      return fail(
          {quantity.span, "a count cannot be negative", "for no end, leave out the count or write 'times forever'"});
    if (std::abs(exact - whole) > 1e-9) return fail({quantity.span, "a count must be a whole number"});
    if (whole > static_cast<double>(kMaxLength)) {
      return fail({quantity.span, "this count is too large: even the shortest cycle would pass the limit of 100 days"});
    }
    return static_cast<std::int64_t>(whole);
  }

  std::optional<std::int64_t> ownCycles(const Frame& frame) {
    const check::Ending& ending = frame.timeline().ending;
    if (!ending.more) return ending.repeats ? kForever : 1;
    const std::optional<std::int64_t> more = count(frame, *ending.more);
    return more ? std::optional(*more + 1) : std::nullopt;
  }

  MaybeTime totalLength(const Body& body, std::int64_t cycles, const check::Timeline& timeline, Span span) {
    if (cycles == 1) return body.length;
    if (body.isFlawed) return std::nullopt;
    if (body.endless != nullptr) {
      return fail({span,
                   quote(timeline.signature.name) + " cannot repeat, because it never ends",
                   "",
                   std::nullopt,
                   {{body.endless->span, "this runs forever"}}});
    }
    if (!isInOrder(TimeFault::kEmpty, 1, body.length)) {
      return fail({span, "a timeline of no length cannot repeat", "give it a length, as with 'step 1s'"});
    }
    if (cycles == kForever) return kEndless;
    return cycles > kMaxLength / times_[body.length] ? tooLong(span) : MaybeTime(times_.multiply(body.length, cycles));
  }

  void fill(std::uint32_t index, format::Repeat repeat, Body body) {
    Scope& scope = result_.scopes[index];
    scope.repeat = repeat;
    if (index == 0) {
      scope.cues = std::move(cues_);
    } else {
      scope.cues.assign(cues_.begin() + static_cast<std::ptrdiff_t>(body.firstCue), cues_.end());
      cues_.resize(body.firstCue);
    }
    scope.targets = std::move(body.targets);
  }

  Body expand(Frame& frame) {
    const check::Timeline& timeline = frame.timeline();
    Body body{.firstCue = cues_.size(), .isFlawed = timeline.isFlawed};
    const std::size_t firstHold = holds_.size();
    for (const Statement& statement : timeline.statements) {
      here_ = {statement.span.file, statement.line};
      const MaybeTime after = length(frame, statement.after, "'after'", "to overlap two groups, write a negative step");
      const Flicks begin = times_.add(body.group, after.orZero());
      const MaybeTime end =
          std::visit([&](const auto& action) { return add(action, statement, begin, frame, body); }, statement.action);
      if (end == kEndless) {
        body.endless = &statement;
      } else if (!end || !after) {
        body.isFlawed = true;
      } else if (times_[*end] > kMaxLength) {
        if (!body.isFlawed) tooLong(statement.span);
        body.isFlawed = true;
      } else {
        body.length = times_.later(body.length, *end);
      }
      if (outerRun_ == nullptr && placements_ != nullptr)
        placements_->push_back({begin, end.orZero(), result_.tweens.size(), cues_.size()});
      if (outerRun_ == nullptr && !std::holds_alternative<check::Step>(statement.action) &&
          !std::holds_alternative<check::Label>(statement.action)) {
        groupsInUse_ = result_.groups.size();
      }
    }
    if (body.endless != nullptr) body.length = kEndless;
    body.targets = checkHolds(std::span(holds_).subspan(firstHold), ends_, [&](const Hold& first, const Hold& second) {
      if (timeline.hasGaps || body.isMisplaced || reporter_.full()) return;
      fail(explainOverlap(first, second, nameOf(result_.targets[first.target])));
    });
    if (times_.size() > 0) keepApart(std::span(holds_).subspan(firstHold), times_);
    holds_.resize(firstHold);
    return body;
  }

  [[nodiscard]] std::string nameOf(format::Target target) const {
    std::string name = check::fieldName(model_.module, target.field);
    for (const check::Parameter& parameter : root_->signature.parameters) {
      if (parameter.symbol.type == Type::kEntity && parameter.symbol.index == target.entity)
        name += " of " + quote(parameter.name);
    }
    return name;
  }

  /// A number for an entity in a layer. Those of layer 0 are the entities' own.
  std::uint32_t surfaceOf(std::uint32_t entity, std::uint32_t layer) {
    return layer == 0 ? entity : surfaces_.add(keyOf(layer, entity), nextSurface_--).first;
  }

  std::uint32_t targetOf(std::uint32_t surface, const format::Target& target) {
    const auto [place, isNew] =
        targets_.add(keyOf(surface, target.field), static_cast<std::uint32_t>(result_.targets.size()));
    if (isNew) {
      result_.targets.push_back(target);
      ends_.push_back(kUnheld);
    }
    return place;
  }

  /// Gives a tween the targets of its property.
  void aim(Tween& tween, Frame& frame) {
    const std::uint32_t entity = frame.entity(tween.statement->entity);
    const std::uint32_t layer = frame.layerOf(*tween.statement);
    const std::uint32_t surface = surfaceOf(entity, layer);
    const auto [targets, isNew] = properties_.add(keyOf(surface, tween.property), {});
    const std::vector<std::uint32_t>& fields = model_.properties[tween.property].fields;
    for (std::size_t i = 0; isNew && i < fields.size(); ++i) targets[i] = targetOf(surface, {entity, fields[i], layer});
    tween.targets = targets;
    if (!isNew || layer == 0) return;
    layerEnds_[layer].push_back({.statement = tween.statement,
                                 .stretch = tween.motion().stretches.data(),
                                 .targets = targets,
                                 .property = tween.property,
                                 .endsLayer = true});
  }

  void findTwins() {
    result_.twins.reserve(result_.targets.size());
    for (const format::Target& target : result_.targets)
      result_.twins.push_back(target.layer == 0 ? kNone
                                                : targets_.add(keyOf(target.entity, target.field), kNone).first);
  }

  void hold(std::uint32_t target, Flicks begin, Flicks end, const Statement& statement) {
    holds_.push_back({target, times_[begin], times_[end], &statement, {begin, end}});
  }

  std::uint32_t addPoint(const Frame& frame, const check::Point& point) {
    Point& added = result_.points.emplace_back();
    added.form = point.form;
    for (std::size_t part = 0; part < 4; ++part) added.parts[part] = frame.node(point.parts[part]);
    return static_cast<std::uint32_t>(result_.points.size() - 1);
  }

  void addTween(const Tween& tween, Flicks begin, Flicks length) {
    cues_.push_back({begin, length, static_cast<std::uint32_t>(result_.tweens.size())});
    result_.tweens.push_back(tween);
  }

  /// It comes just before its leader, since it needs to know where that begins.
  void addFacing(Tween tween, Frame& frame, Flicks begin, Flicks length) {
    tween.property = tween.motion().facing;
    aim(tween, frame);
    tween.leader = static_cast<std::uint32_t>(result_.tweens.size() + 1);
    addTween(tween, begin, length);
    hold(tween.targets[0], begin, times_.add(begin, length), *tween.statement);
  }

  bool checkSpring(const check::Spring& spring, const Frame& frame) {
    for (const Quantity& condition : spring.conditions) {
      const Frame::Operand it = frame.operand(condition.term);
      if (it.step != kNone) times_.addRule({TimeFault::kSpring, times_.constant({}), it.step, here_});
      if (it.exact > 0) continue;
      fail({condition.span, "a spring's bounce must be above -1 and below 1, and its other numbers above 0"});
      return false;
    }
    return true;
  }

  void addSpring(const check::Motion& motion, const Statement& statement, Frame& frame) {
    addPoint(frame, {.parts = {motion.spring->damping, motion.spring->seconds}});
    if (motion.spring->velocity) addPoint(frame, *motion.spring->velocity);
    result_.inherits |= !motion.spring->velocity && motion.from == nullptr && frame.layerOf(statement) == 0;
  }

  // Each `add` gives the time at which its statement ends, or nothing after an error.

  MaybeTime add(const check::Motion& motion, const Statement& statement, Flicks begin, Frame& frame, Body& /*body*/) {
    if (motion.spring && !checkSpring(*motion.spring, frame)) return std::nullopt;
    const bool isKeys = motion.kind == check::Motion::Kind::kKeys;
    Tween tween{.statement = &statement, .property = motion.property, .origin = frame.origin()};
    aim(tween, frame);
    if (motion.from) tween.from = addPoint(frame, *motion.from);
    if (motion.tracker && motion.tracker->entity != kNone) tween.prey = frame.entity(motion.tracker->entity);
    Flicks reached = 0;
    for (const check::Stretch& stretch : motion.stretches) {
      const MaybeTime end =
          motion.spring && motion.tracker ? kEndless : length(frame, stretch.end, isKeys ? "a key's time" : "a length");
      if (!end) return std::nullopt;
      if (reached != 0 && !isInOrder(TimeFault::kKeys, reached, *end)) {
        return fail({stretch.end.span, "keys must be in order of time, but this is before " + timeText(times_[reached]),
                     "a key's time counts from the beginning of the statement"});
      }
      tween.stretch = &stretch;
      tween.points = addPoint(frame, motion.tracker ? motion.tracker->value.value_or(check::Point{}) : stretch.value);
      if (isKeys && *end == 0 && &stretch == motion.stretches.data() && motion.stretches.size() > 1) {
        tween.from = tween.points;
        continue;
      }
      for (const check::Point& point : stretch.points) addPoint(frame, point);
      if (motion.turn) addPoint(frame, *motion.turn);
      if (motion.spring) addSpring(motion, statement, frame);
      tween.ease = frame.ease(stretch.ease);
      if (motion.facing != kNone) addFacing(tween, frame, begin, *end);
      const Flicks from = times_.add(begin, reached);
      addTween(tween, from, times_.subtract(*end, reached));
      tween.from = kNone;
      reached = *end;
    }
    const Flicks end = times_.add(begin, reached);
    for (const std::uint32_t target : targetsOf(tween, model_)) hold(target, begin, end, statement);
    return checkFrame(statement.span) ? MaybeTime(end) : std::nullopt;
  }

  MaybeTime add(const check::Emit& emit, const Statement& statement, Flicks begin, Frame& frame, Body& /*body*/) {
    Event event{emit.name, frame.entity(statement.entity), {statement.span.file, statement.line}};
    for (const check::Term value : emit.values) event.values[event.count++] = frame.node(value);
    cues_.push_back({begin, 0, static_cast<std::uint32_t>(result_.events.size()), Cue::Kind::kEvent});
    result_.events.push_back(event);
    return begin;
  }

  MaybeTime add(const check::Label& label, const Statement& /*statement*/, Flicks begin, Frame& /*frame*/,
                Body& /*body*/) {
    if (outerRun_ == nullptr) result_.labels.push_back({std::string(label.name), begin});
    return begin;
  }

  MaybeTime add(const check::Step& step, const Statement& statement, Flicks begin, Frame& frame, Body& body) {
    if (body.endless != nullptr) {
      body.isMisplaced = true;
      const bool isRun = std::holds_alternative<check::Run>(body.endless->action);
      return fail({statement.span,
                   std::string("this step would wait forever: nothing can follow ") +
                       (isRun ? "'times forever'" : "a spring that tracks"),
                   isRun ? "give the run a number of times, or make it last"
                         : "give it 'over' in place of 'with', or make it last",
                   std::nullopt,
                   {{body.endless->span, "this never ends"}}});
    }
    if (step.emit) add(*step.emit, statement, body.length, frame, body);
    const MaybeTime wait = time(frame, step.wait);
    const Flicks next = times_.add(body.length, wait.orZero());
    const bool goesOn =
        (wait.orZero() >= 0 && !Times::isOpen(wait.orZero())) || isInOrder(TimeFault::kStep, begin, next);
    body.group = !goesOn || times_[next] > kMaxLength ? body.length : next;
    body.isMisplaced = body.isMisplaced || (body.isFlawed && times_[next] < times_[body.length]);
    if (outerRun_ == nullptr) result_.groups.push_back(body.group);
    if (goesOn) return wait ? MaybeTime(next) : std::nullopt;
    if (body.isFlawed) return std::nullopt;
    return fail({step.wait.span, "this negative step would begin a group before the one before it",
                 "it can go back by at most " + timeText(times_[body.length] - times_[begin])});
  }

  std::optional<std::int64_t> cyclesOf(const check::Run& run, const Statement& statement, const Frame& outer,
                                       const Frame& inner) {
    if (run.forever) return kForever;
    if (run.times) {
      const std::optional<std::int64_t> times = count(outer, *run.times);
      if (times == 0) return fail({run.times->span, "'times' is the total of cycles, so it must be at least 1"});
      return times;
    }
    const std::optional<std::int64_t> own = ownCycles(inner);
    return own == kForever ? needsTimes(inner, statement, "add 'times 3', or 'times forever'") : own;
  }

  std::nullopt_t needsTimes(const Frame& inner, const Statement& statement, const char* fix) {
    return fail(
        {statement.span, quote(inner.timeline().signature.name) + " is endless, so a run of it needs 'times'", fix});
  }

  MaybeTime add(const check::Run& run, const Statement& statement, Flicks begin, Frame& frame, Body& body) {
    if (failed_[run.timeline]) return std::nullopt;
    Frame inner(frame, statement);
    std::optional<std::int64_t> cycles =
        checkFrame(statement.span) ? cyclesOf(run, statement, frame, inner) : std::nullopt;
    if (!cycles) return std::nullopt;

    const check::Timeline& callee = inner.timeline();
    const auto scope = static_cast<std::uint32_t>(result_.scopes.size());
    const Span repeater = run.times || run.forever ? statement.span : callee.ending.span;
    if (*cycles > 1) {
      result_.scopes.push_back({.span = repeater, .location = here_, .origin = inner.origin(), .draws = callee.draws});
      inner.repeatAs(scope);
    }
    const Statement* outerRun = std::exchange(outerRun_, outerRun_ != nullptr ? outerRun_ : &statement);
    Body part = expand(inner);
    outerRun_ = outerRun;
    here_ = {statement.span.file, statement.line};
    if (part.isFlawed) return std::nullopt;

    if (part.endless != nullptr && !run.times && !run.forever)
      return needsTimes(inner, statement, "add 'times forever'");
    // What never ends does not get to a second cycle. Its scope stays empty.
    if (part.endless != nullptr && run.forever) cycles = 1;
    MaybeTime total = totalLength(part, *cycles, callee, statement.span);
    if (!total) return std::nullopt;
    const std::size_t firstCue = part.firstCue;
    std::span<const std::uint32_t> targets = part.targets;
    if (*cycles > 1) {
      const format::Repeat repeat{part.length, *cycles, callee.ending.pingPong};
      fill(scope, repeat, std::move(part));
      targets = result_.scopes[scope].targets;
      cues_.push_back({0, *total, scope, Cue::Kind::kRepeat});
    }
    const std::span<Cue> cues = std::span(cues_).subspan(firstCue);
    if (run.length) total = stretchRun(cues, *total, *run.length, frame);
    if (!total) return std::nullopt;

    for (Cue& cue : cues) cue.begin = times_.add(begin, cue.begin);
    const Flicks end = times_.add(begin, *total);
    for (const std::uint32_t target : targets) hold(target, begin, end, statement);
    if (end == kEndless) return end;
    if (const auto ends = layerEnds_.extract(inner.ownLayer())) {
      for (const Tween& tween : ends.mapped()) addTween(tween, end, 0);
    }
    if (callee.onComplete != kNone) add(check::Emit{callee.onComplete}, statement, end, frame, body);
    return end;
  }

  MaybeTime stretchRun(std::span<Cue> cues, Flicks from, const Quantity& wanted, const Frame& frame) {
    if (from == kEndless)
      return fail({wanted.span, "'for' cannot stretch a run that goes on forever", "give it a number of times"});
    const MaybeTime to = length(frame, wanted, "a length");
    if (!to || from == 0) return to;
    times_.require(TimeFault::kEmpty, times_.earlier(from, 1), *to, here_);
    if (stretch(cues, from, *to)) return to;
    return fail({wanted.span, "this length is too short for the run: parts of it would take no time at all",
                 "it must be above 0s, and leave each tween and cycle a flick"});
  }

  /// False if something shrinks to nothing.
  bool stretch(std::span<Cue> cues, Flicks from, Flicks to) {
    for (Cue& cue : cues) {
      const bool takesTime = times_[cue.length] > 0;
      const Flicks end = times_.rescale(times_.add(cue.begin, cue.length), to, from);
      cue.begin = times_.rescale(cue.begin, to, from);
      cue.length = times_.subtract(end, cue.begin);
      if (cue.kind == Cue::Kind::kRepeat) {
        // Cycles are all alike, so what is left over comes after the last.
        Scope& scope = result_.scopes[cue.index];
        const Flicks cycle = times_.rescale(cue.length, 1, scope.repeat.cycles);
        times_.require(TimeFault::kEmpty, 1, cycle, here_);
        if (!stretch(scope.cues, scope.repeat.length, cycle)) return false;
        scope.repeat.length = cycle;
        cue.length = times_.multiply(cycle, scope.repeat.cycles);
      }
      if (takesTime && times_[cue.length] == 0) return false;
    }
    return true;
  }

  const check::Model& model_;
  const std::vector<bool>& failed_;
  syntax::Reporter& reporter_;
  Schedule& result_;
  std::vector<Placement>* placements_;
  Times& times_;
  Frame::Shared shared_;
  const check::Timeline* root_ = nullptr;
  const Statement* outerRun_ = nullptr;  // The statement of the root that is being written out.
  NumberMap<std::uint32_t> targets_;     // By surface and field.
  NumberMap<Targets> properties_;        // By surface and property.
  NumberMap<std::uint32_t> surfaces_;
  std::uint32_t nextSurface_ = kNone - 1;
  std::map<std::uint32_t, std::vector<Tween>> layerEnds_;  // By layer: a jump for each of its properties.
  format::Location here_;                                  // The statement in hand.
  // Stacks, with those of the innermost run on top.
  std::vector<Cue> cues_;
  std::vector<Hold> holds_;
  std::vector<Flicks> ends_;     // For checkHolds.
  std::size_t groupsInUse_ = 1;  // Those at the end that have no statements are not groups.
};

}  // namespace

void Schedule::clear() {
  graph.clear();
  scopes.clear();
  tweens.clear();
  events.clear();
  points.clear();
  *this = {std::move(graph), std::move(scopes), std::move(tweens), std::move(events), std::move(points)};
}

bool schedule(const check::Model& model, const check::Timeline& timeline, const std::vector<bool>& failed,
              Schedule& result, syntax::Reporter& reporter, std::vector<Placement>* placements) {
  return Scheduler(model, failed, result, reporter, placements).run(timeline);
}

}  // namespace tween::flatten
