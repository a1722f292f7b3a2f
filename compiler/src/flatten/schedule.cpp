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
using syntax::Problem;
using syntax::quote;

/// `time * to / from`, rounded down, for lengths up to kMaxLength and `time <= from`. The product needs 128 bits, but
/// an estimate in doubles is only a little off, and the remainder that corrects it fits in 64.
Flicks rescale(Flicks time, Flicks to, Flicks from) {
  const auto wide = [](Flicks value) { return static_cast<std::uint64_t>(value); };
  const auto estimate =
      static_cast<Flicks>(static_cast<double>(time) / static_cast<double>(from) * static_cast<double>(to));
  const auto remainder = static_cast<Flicks>(wide(time) * wide(to) - wide(estimate) * wide(from));
  return estimate + remainder / from - (remainder % from < 0 ? 1 : 0);
}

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
  Scheduler(const check::Model& model, const std::vector<bool>& failed, Schedule& result, syntax::Reporter& reporter)
      : model_(model), failed_(failed), reporter_(reporter), result_(result), shared_{model, result_} {}

  bool run(const check::Timeline& timeline) {
    if (!result_.scopes.empty()) cues_ = std::move(result_.scopes[0].cues);  // For its memory.
    cues_.clear();
    result_.clear();
    root_ = &timeline;
    const std::size_t errors = reporter_.errorCount();
    Frame frame(shared_, timeline);
    checkFrame(timeline.span);
    const Span span = timeline.ending.span.empty() ? timeline.span : timeline.ending.span;
    result_.scopes.push_back({.span = span, .origin = frame.origin()});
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

  MaybeTime time(const Frame& frame, const Quantity& quantity) {
    const double flicks = frame.exact(quantity.term);
    if (std::abs(flicks) > static_cast<double>(kMaxLength))
      return fail({quantity.span, "this time passes the limit of 100 days"});
    return static_cast<Flicks>(flicks);
  }

  MaybeTime length(const Frame& frame, const Quantity& quantity, const char* what, const char* fix = "") {
    const MaybeTime flicks = time(frame, quantity);
    if (flicks && *flicks < 0)
      return fail({quantity.span, std::string(what) + " cannot be negative, but this is " + timeText(*flicks), fix});
    return flicks;
  }

  std::optional<std::int64_t> count(const Frame& frame, const Quantity& quantity) {
    const double exact = frame.exact(quantity.term);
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
    if (body.length == 0) {
      return fail({span, "a timeline of no length cannot repeat", "give it a length, as with 'step 1s'"});
    }
    if (cycles == kForever) return kEndless;
    return cycles > kMaxLength / body.length ? tooLong(span) : MaybeTime(body.length * cycles);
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
      const MaybeTime after = length(frame, statement.after, "'after'", "to overlap two groups, write a negative step");
      const Flicks begin = body.group + after.orZero();
      const MaybeTime taken =
          std::visit([&](const auto& action) { return add(action, statement, begin, frame, body); }, statement.action);
      if (taken == kEndless) {
        body.endless = &statement;
      } else if (!taken || !after) {
        body.isFlawed = true;
      } else if (begin + *taken > kMaxLength) {
        if (!body.isFlawed) tooLong(statement.span);
        body.isFlawed = true;
      } else {
        body.length = std::max(body.length, begin + *taken);
      }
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

  std::uint32_t targetOf(std::uint32_t entity, std::uint32_t field) {
    const auto [place, isNew] = targets_.add(keyOf(entity, field), static_cast<std::uint32_t>(result_.targets.size()));
    if (isNew) {
      result_.targets.push_back({entity, field});
      ends_.push_back(kUnheld);
    }
    return place;
  }

  Targets targetsOf(std::uint32_t entity, std::uint32_t property) {
    const auto [targets, isNew] = properties_.add(keyOf(entity, property), {});
    const std::vector<std::uint32_t>& fields = model_.properties[property].fields;
    for (std::size_t i = 0; isNew && i < fields.size(); ++i) targets[i] = targetOf(entity, fields[i]);
    return targets;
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
  void addFacing(Tween tween, std::uint32_t entity, Flicks begin, Flicks length) {
    tween.property = tween.motion().facing;
    tween.targets = targetsOf(entity, tween.property);
    tween.leader = static_cast<std::uint32_t>(result_.tweens.size() + 1);
    addTween(tween, begin, length);
    holds_.push_back({tween.targets[0], begin, begin + length, tween.statement});
  }

  // Each `add` gives the time that its statement takes from `begin`, or nothing after an error.

  MaybeTime add(const check::Motion& motion, const Statement& statement, Flicks begin, Frame& frame, Body& /*body*/) {
    const std::vector<std::uint32_t>& fields = model_.properties[motion.property].fields;
    const bool isKeys = motion.kind == check::Motion::Kind::kKeys;
    Tween tween{.statement = &statement,
                .targets = targetsOf(frame.entity(statement.entity), motion.property),
                .property = motion.property,
                .origin = frame.origin()};
    if (motion.from) tween.from = addPoint(frame, *motion.from);
    if (motion.tracker && motion.tracker->entity != kNone) tween.prey = frame.entity(motion.tracker->entity);

    Flicks reached = 0;
    for (const check::Stretch& stretch : motion.stretches) {
      const MaybeTime end = length(frame, stretch.end, isKeys ? "a key's time" : "a length");
      if (!end) return std::nullopt;
      if (*end < reached) {
        return fail({stretch.end.span, "keys must be in order of time, but this is before " + timeText(reached),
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
      tween.ease = frame.ease(stretch.ease);
      if (motion.facing != kNone) addFacing(tween, frame.entity(statement.entity), begin, *end);
      addTween(tween, begin + reached, *end - reached);
      tween.from = kNone;
      reached = *end;
    }
    for (std::size_t i = 0; i < fields.size(); ++i)
      holds_.push_back({tween.targets[i], begin, begin + reached, &statement});
    return checkFrame(statement.span) ? MaybeTime(reached) : std::nullopt;
  }

  MaybeTime add(const check::Emit& emit, const Statement& statement, Flicks begin, Frame& frame, Body& /*body*/) {
    Event event{emit.name, frame.entity(statement.entity), {statement.span.file, statement.line}};
    for (const check::Term value : emit.values) event.values[event.count++] = frame.node(value);
    cues_.push_back({begin, 0, static_cast<std::uint32_t>(result_.events.size()), Cue::Kind::kEvent});
    result_.events.push_back(event);
    return 0;
  }

  MaybeTime add(const check::Label& label, const Statement& /*statement*/, Flicks begin, Frame& /*frame*/,
                Body& /*body*/) {
    if (outerRun_ == nullptr) result_.labels.push_back({std::string(label.name), begin});
    return 0;
  }

  MaybeTime add(const check::Step& step, const Statement& statement, Flicks begin, Frame& frame, Body& body) {
    if (body.endless != nullptr) {
      body.isMisplaced = true;
      return fail({statement.span,
                   "this step would wait forever: nothing can follow 'times forever'",
                   "give the run a number of times, or make it last",
                   std::nullopt,
                   {{body.endless->span, "this never ends"}}});
    }
    if (step.emit) add(*step.emit, statement, body.length, frame, body);
    const MaybeTime wait = time(frame, step.wait);
    const Flicks next = body.length + wait.orZero();
    body.group = next < begin || next > kMaxLength ? body.length : next;
    body.isMisplaced = body.isMisplaced || (body.isFlawed && next < body.length);
    if (outerRun_ == nullptr) result_.groups.push_back(body.group);
    if (next >= begin) return wait ? MaybeTime(next - begin) : std::nullopt;
    if (body.isFlawed) return std::nullopt;
    return fail({step.wait.span, "this negative step would begin a group before the one before it",
                 "it can go back by at most " + timeText(body.length - begin)});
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
    if (*cycles > 1)
      result_.scopes.push_back(
          {.span = repeater, .location = {statement.span.file, statement.line}, .origin = inner.origin()});
    const Statement* outerRun = std::exchange(outerRun_, outerRun_ != nullptr ? outerRun_ : &statement);
    Body part = expand(inner);
    outerRun_ = outerRun;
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

    for (Cue& cue : cues) cue.begin += begin;
    for (const std::uint32_t target : targets) holds_.push_back({target, begin, begin + *total, &statement});
    if (callee.onComplete != kNone && *total != kEndless)
      add(check::Emit{callee.onComplete}, statement, begin + *total, frame, body);
    return total;
  }

  MaybeTime stretchRun(std::span<Cue> cues, Flicks from, const Quantity& wanted, const Frame& frame) {
    if (from == kEndless)
      return fail({wanted.span, "'for' cannot stretch a run that goes on forever", "give it a number of times"});
    const MaybeTime to = length(frame, wanted, "a length");
    if (!to || from == 0 || stretch(cues, from, *to)) return to;
    return fail({wanted.span, "this length is too short for the run: parts of it would take no time at all",
                 "it must be above 0s, and leave each tween and cycle a flick"});
  }

  /// False if something shrinks to nothing.
  bool stretch(std::span<Cue> cues, Flicks from, Flicks to) {
    for (Cue& cue : cues) {
      const bool takesTime = cue.length > 0;
      const Flicks end = rescale(cue.begin + cue.length, to, from);
      cue.begin = rescale(cue.begin, to, from);
      cue.length = end - cue.begin;
      if (cue.kind == Cue::Kind::kRepeat) {
        // Cycles are all alike, so what is left over comes after the last.
        Scope& scope = result_.scopes[cue.index];
        const Flicks cycle = cue.length / scope.repeat.cycles;
        if (!stretch(scope.cues, scope.repeat.length, cycle)) return false;
        scope.repeat.length = cycle;
        cue.length = cycle * scope.repeat.cycles;
      }
      if (takesTime && cue.length == 0) return false;
    }
    return true;
  }

  const check::Model& model_;
  const std::vector<bool>& failed_;
  syntax::Reporter& reporter_;
  Schedule& result_;
  Frame::Shared shared_;
  const check::Timeline* root_ = nullptr;
  const Statement* outerRun_ = nullptr;  // The statement of the root that is being written out.
  NumberMap<std::uint32_t> targets_;     // By entity and field.
  NumberMap<Targets> properties_;        // By entity and property.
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
              Schedule& result, syntax::Reporter& reporter) {
  return Scheduler(model, failed, result, reporter).run(timeline);
}

}  // namespace tween::flatten
