#include "flatten/flatten.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "flatten/carry.hpp"
#include "flatten/path.hpp"
#include "flatten/track_writer.hpp"
#include "hash_index.hpp"

namespace tween::flatten {
namespace {

using check::Route;
using format::Opcode;
using Form = check::Point::Form;

syntax::Problem overBudget(const Schedule& schedule) {
  return {schedule.scopes[0].span, "with this timeline " + std::string(check::kTooManyOperations)};
}

/// In a timeline that never ends, the scheduler has had no length to hold to the limit.
bool goesOnTooLate(const Schedule& schedule) {
  return std::ranges::any_of(schedule.scopes[0].cues, [&times = schedule.times](const Cue& cue) {
    return times[cue.begin] + (cue.length == format::kEndless ? 0 : times[cue.length]) > format::kMaxLength;
  });
}

/// A tween with what it needs to know of its property.
struct Subject {
  const Tween& tween;
  const check::Property& property;
  std::span<const std::uint32_t> targets;
  bool isQuat = property.type == Type::kQuat;
  bool adjusts = tween.motion().kind == check::Motion::Kind::kAdjust;
};

/// Walks a schedule in order of time, knowing at each point what every field holds.
class Flattener {
 public:
  Flattener(Schedule& schedule, const check::Model& model, Budget& budget, syntax::Reporter& reporter)
      : schedule_(schedule),
        times_(schedule.times),
        model_(model),
        budget_(budget),
        reporter_(reporter),
        graph_(schedule.graph),
        math_(graph_),
        algebra_(graph_),
        partition_(partition(schedule, model)) {
    if (hasRoom(schedule.tweens.size() * sizeof(format::Instruction) + schedule.events.size() * sizeof(format::Emit)))
      writer_.emplace(partition_, schedule.tweens.size(), flat_);
  }

  std::optional<FlatTimeline> run() {
    const std::vector<std::uint32_t> fieldOf = sortFields();
    for (std::uint32_t target = 0; target < fieldOf.size(); ++target) {
      state_.push_back(algebra_.opaque(graph_.reg(schedule_.argumentRegisters + fieldOf[target], kWhenRead)));
      isUnit_.push_back(partition_.tracks[partition_.trackOf[target]].kind == format::TrackKind::kQuat);
    }
    for (const Value& read : state_) reads_.push_back(read.node);
    isTouched_.resize(state_.size());
    nextRegister_ =
        schedule_.argumentRegisters + static_cast<std::uint32_t>(fieldOf.size()) * (schedule_.inherits ? 2 : 1);
    if (schedule_.scopes[0].draws) entries_.resize(schedule_.scopes.size());  // For the periods.
    repeat(Cue{}, false);
    if (isOverBudget()) {
      budget_.operations = 0;
      return std::nullopt;
    }
    budget_.operations -= operations();
    if (writer_) flattenEvents(schedule_, flat_);
    replaceEntries();
    checkFinite(schedule_.scopes[0].span);
    if (!writer_) return std::nullopt;
    writer_->finish(fieldOf);
    flat_.shape.repeat = schedule_.scopes[0].repeat;
    flat_.shape.groups = std::move(schedule_.groups);
    flat_.shape.channelFade = schedule_.channelFade;
    flat_.shape.labels = std::move(schedule_.labels);
    flat_.shape.hasVelocities = schedule_.inherits;
    times_.close(flat_.shape);
    flat_.curves = std::move(schedule_.curves);
    flat_.opensTimes = schedule_.opensTimes;
    flat_.fixedTimes = times_.fixedArguments();
    flat_.graph = graph_.freeze();
    budget_.bytes -= std::min(budget_.bytes, flat_.bytes());
    return std::move(flat_);
  }

 private:
  /// Whether so many more bytes fit. If not, nothing more is written for the rest of the file.
  bool hasRoom(std::size_t bytes) {
    if (flat_.bytes() + bytes <= budget_.bytes) return true;
    budget_.bytes = 0;
    writer_.reset();
    return false;
  }

  void replaceEntries() {
    const auto replacement = [&](const Vertex& entry) { return entries_[entry.number()]; };
    if (!writer_) {
      if (!graph_.mayOverflow(replacement)) return;
      for (std::uint32_t place = 0; place < isOperand_.size(); ++place) {
        if (isOperand_[place]) flat_.operands.emplace_back(place, true);
      }
    }
    const std::size_t count = flat_.operands.size();
    for (const std::vector<Node>& values : flat_.emitValues)
      flat_.operands.insert(flat_.operands.end(), values.begin(), values.end());
    graph_.replaceEntries(flat_.operands, kRootCycle, replacement);
    std::size_t next = count;
    for (std::vector<Node>& values : flat_.emitValues) {
      for (Node& value : values) value = flat_.operands[next++];
    }
    flat_.operands.resize(count);
  }

  std::vector<std::uint32_t> sortFields() {
    const std::vector<format::Target>& targets = schedule_.targets;
    std::vector<std::uint32_t> sorted(targets.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::sort(sorted.begin(), sorted.end(), [&](std::uint32_t a, std::uint32_t b) {
      return std::tie(targets[a].layer, targets[a].entity, targets[a].field) <
             std::tie(targets[b].layer, targets[b].entity, targets[b].field);
    });
    std::vector<std::uint32_t> fieldOf(targets.size());
    for (std::uint32_t field = 0; field < sorted.size(); ++field) {
      fieldOf[sorted[field]] = field;
      flat_.shape.fields.push_back(targets[sorted[field]]);
    }
    return fieldOf;
  }

  /// Each track has its own copy of the repeats around its tweens, so the count of instructions does not bound those.
  [[nodiscard]] std::uint64_t operations() const {
    constexpr std::uint64_t kPerNestedRepeat = 4;
    return graph_.size() + times_.size() + kPerNestedRepeat * nestedRepeats_;
  }

  bool isOverBudget() {
    if (operations() <= budget_.operations) return false;
    reporter_.error(overBudget(schedule_));
    return true;
  }

  void checkFinite(Span span) {
    if (graph_.takeOverflow()) reporter_.error({span, "this takes a value past what is finite in 32-bit floats"});
  }

  std::vector<Value> stateOf(const Scope& scope) const {
    std::vector<Value> values;
    values.reserve(scope.targets.size());
    for (const std::uint32_t target : scope.targets) values.push_back(state_[target]);
    return values;
  }

  void setState(std::span<const std::uint32_t> targets, std::span<const Value> values) {
    for (std::size_t i = 0; i < targets.size(); ++i) state_[targets[i]] = values[i];
  }

  /// Notes `start` for each run around here that is touching these fields for the first time.
  void touch(std::span<const std::uint32_t> targets, std::uint32_t innermost) {
    for (const std::uint32_t target : targets) {
      std::uint32_t origin = innermost;
      while (origin != kNone && starts_.add(keyOf(target, origin), state_[target]).second)
        origin = schedule_.origins[origin];
    }
  }

  /// Gives what the scope's fields show at its time 0, if that is wanted.
  std::vector<Value> repeat(const Cue& cue, bool wantsOpening) {
    const Scope& scope = schedule_.scopes[cue.index];
    const Level level = kRootCycle + cue.index;
    const bool isRoot = cue.index == 0;
    // The root needs a carry whatever its own repeat is, because `play` can replace that.
    const bool carries = isRoot ? scope.repeat.length != format::kEndless : !scope.repeat.pingPong;
    const bool returns = !isRoot && scope.repeat.pingPong && scope.repeat.cycles % 2 == 0;

    touch(scope.targets, scope.origin);
    const std::vector<Value> before = stateOf(scope);
    const std::size_t firstEntry = entries_.size();
    for (const std::uint32_t target : carries ? std::span(scope.targets) : std::span<const std::uint32_t>()) {
      state_[target] = algebra_.opaque(graph_.entry(level, target, static_cast<std::uint32_t>(entries_.size())));
      entries_.emplace_back();
    }
    if (depth_ > 1) {
      for (const std::uint32_t target : scope.targets) nestedRepeats_ += partition_.leads(target) ? 1 : 0;
    }
    if (writer_ && isRoot) writer_->begin(scope, state_);
    if (writer_ && !isRoot) writer_->enter(scope, cue, level);
    if (scope.draws) entries_[cue.index] = graph_.period(level, depth_);
    if (carries) carrying_.push_back(level);
    ++depth_;
    std::vector<Value> opening = walk(scope, wantsOpening || returns);
    --depth_;
    if (carries) carrying_.pop_back();
    if (isOverBudget()) return opening;

    if (carries) {
      const std::vector<Value> exits = stateOf(scope);
      Carry carry(
          {level, isRoot && !scope.loops() ? kForever : scope.repeat.cycles, scope.targets, before, exits, scope.draws},
          graph_, algebra_, isUnit_);
      for (std::size_t i = 0; i < scope.targets.size(); ++i) entries_[firstEntry + i] = carry.entries()[i];
      for (std::size_t i = 0; i < opening.size(); ++i) opening[i] = carry.inFirstCycle(opening[i], i);
      setState(scope.targets, carry.after());
      if (const std::optional<std::uint32_t> target = carry.compounded()) refuseLoop(scope, *target, carry.sumsDraws());
      checkFinite(scope.span);
    }
    if (returns) setState(scope.targets, opening);
    if (!carries && scope.draws) leavePeriods(scope, level, opening);
    if (writer_ && !isRoot) writer_->leave();
    return opening;
  }

  /// A pingPong leaves what its last pair of cycles has drawn, and opens with what its first has.
  void leavePeriods(const Scope& scope, Level level, std::vector<Value>& opening) {
    const auto fix = [&](Value& value, std::int64_t period) {
      if (std::max(graph_.level(value.node), graph_.level(value.base)) >= level)
        value = algebra_.opaque(inPeriod(graph_, value.node, level, graph_.constant(static_cast<float>(period))));
    };
    for (const std::uint32_t target : scope.targets) fix(state_[target], (scope.repeat.cycles - 1) / 2);
    for (Value& value : opening) fix(value, 0);
  }

  void refuseLoop(const Scope& scope, std::uint32_t target, bool sumsDraws) {
    flat_.shape.canLoop = false;
    if (!scope.loops()) return;
    if (sumsDraws) {
      return reporter_.error(
          {scope.span,
           "this repeat would add up its random draws in " +
               check::fieldName(model_.module, schedule_.targets[target].field) +
               ", so no cycle could be worked out without all before it",
           "go 'to' a random place, such as 'start + random(-5, 5)' in the timeline that repeats, or use 'pingPong'"});
    }
    syntax::Problem problem{
        scope.span,
        "this loop would compound 'start * E': each cycle would multiply " +
            check::fieldName(model_.module, schedule_.targets[target].field) + " again",
        "in a run, 'start' is where that run finds it; go back to 'start' before the cycle ends, or use 'pingPong'"};
    if (const auto culprit = multipliers_.find(target); culprit != multipliers_.end()) {
      problem.notes.push_back({culprit->second, "it is multiplied here"});
    }
    reporter_.error(std::move(problem));
  }

  /// What a scope shows at its time 0 is compiled in, so a play must not change whether a cue has a part in that.
  void keepOpening(const Cue& cue) {
    if (cue.kind == Cue::Kind::kEvent) return;
    const Tween* tween = cue.kind == Cue::Kind::kTween ? &schedule_.tweens[cue.index] : nullptr;
    if (tween != nullptr && tween->endsLayer) return;
    const format::Location at = tween != nullptr ? format::Location{tween->statement->span.file, tween->statement->line}
                                                 : schedule_.scopes[cue.index].location;
    const bool showsAsItBegins = tween == nullptr || tween->from != kNone || tween->leader != kNone;
    for (const Flicks time : {showsAsItBegins ? cue.begin : 0, times_.add(cue.begin, cue.length)}) {
      const bool isZero = times_[time] == 0;
      times_.require(format::TimeFault::kTurn, isZero ? time : 1, isZero ? 0 : time, at);
    }
  }

  std::vector<Value> walk(const Scope& scope, bool wantsOpening) {
    std::vector<Value> opening = wantsOpening ? stateOf(scope) : std::vector<Value>();
    for (const Cue& cue : scope.cues) {
      if (isOverBudget()) break;
      if (writer_) hasRoom(graph_.size() * sizeof(Vertex));
      const bool opens = wantsOpening && times_[cue.begin] == 0;
      if (wantsOpening) keepOpening(cue);
      const auto show = [&](std::span<const std::uint32_t> targets, std::span<const Value> values) {
        for (std::size_t i = 0; opens && i < targets.size(); ++i) {
          opening[static_cast<std::size_t>(std::lower_bound(scope.targets.begin(), scope.targets.end(), targets[i]) -
                                           scope.targets.begin())] = values[i];
        }
      };
      if (cue.kind == Cue::Kind::kRepeat) show(schedule_.scopes[cue.index].targets, repeat(cue, opens));
      if (cue.kind != Cue::Kind::kTween) continue;
      const Tween& tween = schedule_.tweens[cue.index];
      const Subject subject{tween, model_.properties[tween.property], targetsOf(tween, model_)};
      show(subject.targets, tween.endsLayer         ? endLayer(subject, cue)
                            : tween.leader != kNone ? face(subject, cue)
                                                    : move(subject, cue));
      for (const std::uint32_t target : subject.targets) isTouched_[target] = true;
      checkFinite(tween.statement->span);
    }
    return opening;
  }

  Values turn(const Subject& subject, const Values& values, const Nodes& by) {
    return algebra_.turn(algebra_.rotationOf(values, subject.tween.targets, isUnit_[subject.targets[0]]), by);
  }

  Values valueOf(const Subject& subject, std::uint32_t index) {
    const Point& point = schedule_.points[index];
    if (point.form == Form::kPlain)
      return makeValues(subject.targets.size(), [&](std::size_t i) { return algebra_.opaque(point.parts[i]); });
    Values values = makeValues(subject.targets.size(), [&](std::size_t i) {
      return starts_.at(keyOf(subject.targets[i], subject.tween.origin));
    });
    for (std::size_t i = 0; i < subject.targets.size(); ++i) {
      if (point.form == Form::kStartPlus) values[i] = algebra_.add(values[i], point.parts[i]);
      if (point.form == Form::kStartTimes && !subject.isQuat) values[i] = algebra_.multiply(values[i], point.parts[i]);
      // To adjust by `start` is to double it.
      const bool doubles = subject.adjusts && index != subject.tween.from;
      if (doubles || (point.form == Form::kStartTimes && !subject.isQuat)) {
        multipliers_[subject.targets[i]] = subject.tween.statement->span;
      }
    }
    return point.form == Form::kStartTimes && subject.isQuat ? turn(subject, values, point.parts) : values;
  }

  /// Where a point of the statement lies, given where it begins.
  Values place(const Subject& subject, const Values& from, std::uint32_t index) {
    if (!subject.adjusts) return valueOf(subject, index);
    const Values by = valueOf(subject, index);
    if (subject.isQuat) return turn(subject, from, nodesOf(by));
    return makeValues(subject.targets.size(), [&](std::size_t i) { return algebra_.add(from[i], by[i]); });
  }

  Values beginningOf(const Subject& subject) {
    touch(subject.targets, subject.tween.origin);
    if (subject.tween.from != kNone) return valueOf(subject, subject.tween.from);
    return makeValues(subject.targets.size(), [&](std::size_t i) { return state_[subject.targets[i]]; });
  }

  format::Instruction instructionOf(const Subject& subject, const Cue& cue) const {
    const Tween& tween = subject.tween;
    return {.opcode = opcodeOf(subject, cue),
            .width = static_cast<std::uint8_t>(subject.targets.size()),
            .hasFrom = tween.from != kNone,
            .begin = cue.begin,
            .length = cue.length,
            .ease = cue.length > 0 ? tween.ease.bits : 0,
            .order = cue.order,
            .location = {tween.statement->span.file, tween.stretch->line}};
  }

  /// Gives what the fields show as it begins.
  Values move(const Subject& subject, const Cue& cue) {
    const Tween& tween = subject.tween;
    const Values from = beginningOf(subject);
    const format::Instruction instruction = instructionOf(subject, cue);
    const bool isSet = tween.motion().kind == check::Motion::Kind::kSet;
    if (instruction.opcode == Opcode::kFollow) return follow(subject, from, instruction);
    Values to = tween.motion().tracker ? tracker(subject, from, instruction) : place(subject, from, tween.points);
    if (!tween.motion().tracker) {
      if (subject.property.isAngle && !subject.adjusts && !isSet) to[0] = algebra_.nearestAngle(from[0], to[0]);
      write(subject, instruction, from, to);
    }
    setState(subject.targets, to);
    return times_[cue.length] > 0 ? from : to;
  }

  Values endLayer(const Subject& subject, const Cue& cue) {
    const Values beneath =
        makeValues(subject.targets.size(), [&](std::size_t i) { return algebra_.opaque(reads_[subject.targets[i]]); });
    write(subject, instructionOf(subject, cue), beneath, beneath);
    setState(subject.targets, beneath);
    return beneath;
  }

  /// The same for the angle of `facing`.
  Values face(const Subject& subject, const Cue& cue) {
    Tween tween = schedule_.tweens[subject.tween.leader];
    tween.origin = subject.tween.origin;
    const Subject leader{tween, model_.properties[tween.property], targetsOf(tween, model_)};
    // The shape of an `adjust` does not depend on where it begins.
    Values from = beginningOf(leader);
    if (leader.adjusts) from = {};
    format::Instruction instruction = instructionOf(leader, {.begin = cue.begin, .length = 1, .order = cue.order});
    makeBlend(leader, instruction, from, place(leader, from, tween.points));

    touch(subject.targets, tween.origin);
    const Value before = state_[subject.targets[0]];
    const Facing course = facingOf(graph_, blend_.instruction, blend_.operands, before.node);
    const Values first{algebra_.opaque(course.first, algebra_.compounds(before))};
    const Values last{algebra_.opaque(course.last, algebra_.compounds(before))};
    instruction.length = cue.length;
    if (cue.length == 0 || instruction.opcode == Opcode::kLinear) {
      instruction.opcode = Opcode::kLinear;
      instruction.width = 1;
      makeBlend(subject, instruction, first, last);
    } else {
      blend_.instruction.opcode = instruction.opcode == Opcode::kPath ? Opcode::kFacingPath : Opcode::kFacing;
      blend_.instruction.width = 3;
      blend_.instruction.length = cue.length;
      facingTargets_ = {kNone, kNone, subject.targets[0]};
      blend_.targets = facingTargets_;
      blend_.operands = course.operands;
    }
    keepBlend();
    setState(subject.targets, last);
    return times_[cue.length] > 0 ? first : last;
  }

  /// Whether the short arc might not be the way that an `adjust` by an `axisAngle` turns.
  [[nodiscard]] bool turnsFar(const Tween& tween) const {
    if (tween.motion().turn == nullptr) return false;
    const Node half = schedule_.points[tween.points + 1].parts[3];
    return half.isVertex() || std::abs(half.value()) > format::kShortHalfAngle;
  }

  [[nodiscard]] Opcode opcodeOf(const Subject& subject, const Cue& cue) const {
    const check::Motion& motion = subject.tween.motion();
    if (cue.length == 0) return Opcode::kLinear;
    if (motion.spring) return motion.tracker ? Opcode::kFollow : subject.isQuat ? Opcode::kSpringQuat : Opcode::kSpring;
    if (subject.property.isExtern) return Opcode::kExtern;
    if (motion.isPremultiplied) return motion.inOklab ? Opcode::kOklabPremultiplied : Opcode::kPremultiplied;
    if (motion.inOklab) return Opcode::kOklab;
    if (turnsFar(subject.tween)) return Opcode::kTurn;
    if (subject.tween.stretch->route == Route::kThrough) return Opcode::kPath;
    if (subject.tween.stretch->route == Route::kVia) return subject.isQuat ? Opcode::kCubicQuat : Opcode::kCubic;
    return subject.isQuat ? Opcode::kSlerp : Opcode::kLinear;
  }

  void write(const Subject& subject, const format::Instruction& instruction, const Values& from, const Values& to) {
    makeBlend(subject, instruction, from, to);
    keepBlend();
  }

  void makeBlend(const Subject& subject, const format::Instruction& instruction, const Values& from, const Values& to) {
    Blend& blend = blend_;
    blend.instruction = instruction;
    blend.targets = subject.targets;
    blend.operands.clear();
    const auto append = [&](const Nodes& point) {
      for (const Node part : std::span(point).first(instruction.width)) blend.operands.push_back(part);
    };
    // A jump makes no use of its `from`, which would only need code.
    Nodes begin = nodesOf(instruction.length == 0 && !instruction.hasFrom ? to : from);
    if (subject.isQuat && instruction.length > 0 && !isUnit_[subject.targets[0]]) begin = math_.normalise(begin);
    append(begin);
    append(nodesOf(to));
    for (std::size_t i = 0; i < instruction.width && instruction.length > 0; ++i) {
      // The VM blends by this difference, so it must be finite too.
      if (!begin[i].isVertex() && !to[i].node.isVertex()) math_.subtract(to[i].node, begin[i]);
    }

    const std::size_t points = subject.tween.stretch->points.size();
    if (instruction.opcode == Opcode::kCubic || instruction.opcode == Opcode::kCubicQuat) {
      const Nodes first = nodesOf(place(subject, from, subject.tween.points + 1));
      append(points == 2 ? first : towards(begin, first));
      append(points == 2 ? nodesOf(place(subject, from, subject.tween.points + 2)) : towards(nodesOf(to), first));
    } else if (instruction.opcode == Opcode::kTurn) {
      append(schedule_.points[subject.tween.points + 1].parts);
    } else if (isSpring(instruction.opcode)) {
      append(velocityOf(subject, begin, springOf(subject.tween)[1]));
      append(shapeOf(subject));
    } else if (instruction.opcode == Opcode::kPath) {
      // The shape of an `adjust` does not depend on where it begins, so its lengths are worked out here once.
      std::vector<Nodes> through{subject.adjusts ? Nodes{} : begin};
      for (std::uint32_t i = 1; i <= points; ++i)
        through.push_back(nodesOf(valueOf(subject, subject.tween.points + i)));
      through.push_back(nodesOf(subject.adjusts ? valueOf(subject, subject.tween.points) : to));
      const std::vector<Node> spans =
          pathOperands(graph_, through, subject.adjusts ? begin : Nodes{}, instruction.width);
      blend.operands.insert(blend.operands.end(), spans.begin(), spans.end());
      blend.instruction.extra = static_cast<std::uint32_t>(points + 1);
    }
  }

  /// Its damping ratio and its seconds.
  [[nodiscard]] const Nodes& springOf(const Tween& tween, std::uint32_t next = 0) const {
    return schedule_.points[tween.points + (tween.motion().turn != nullptr ? 2 : 1) + next].parts;
  }

  /// The last point of a spring.
  Nodes shapeOf(const Subject& subject) {
    const Node damping = springOf(subject.tween)[0];
    if (!subject.isQuat) return {damping, damping, damping, damping};
    Nodes shape{Node{}, Node{}, Node{}, damping};
    if (!turnsFar(subject.tween)) return shape;
    const Nodes& turn = schedule_.points[subject.tween.points + 1].parts;
    const Node scale = math_.divide(turn[3], math_.nonZero(math_.length(std::span(turn).first(3))));
    for (std::size_t i = 0; i < 3; ++i) shape[i] = math_.multiply(turn[i], scale);
    return shape;
  }

  /// That with which a spring begins, in a unit of so many seconds.
  Nodes velocityOf(const Subject& subject, const Nodes& from, Node seconds) {
    Nodes velocity{};
    if (subject.tween.motion().spring->velocity) {
      for (std::size_t i = 0; i < 4; ++i) velocity[i] = math_.multiply(springOf(subject.tween, 1)[i], seconds);
      if (!subject.isQuat) return velocity;
      for (Node& part : velocity) part = math_.scale(part, 0.5F);
      return math_.product(from, {velocity[0], velocity[1], velocity[2], Node{}});
    }
    for (std::size_t i = 0; subject.tween.from == kNone && i < subject.targets.size(); ++i) {
      const std::uint32_t target = subject.targets[i];
      if (isTouched_[target] || schedule_.targets[target].layer != 0) continue;
      velocity[i] = graph_.reg(graph_[reads_[target]].index() + static_cast<std::uint32_t>(reads_.size()), kWhenRead);
      // In a later cycle it is not the first statement.
      for (const Level level : carrying_)
        velocity[i] = graph_.apply(format::Operator::kIfZero, graph_.cycle(level), velocity[i], Node{});
    }
    return velocity;
  }

  void keepBlend() {
    if (writer_) return writer_->add(blend_);
    if (isOperand_.size() < graph_.size()) isOperand_.resize(2 * graph_.size());
    for (const Node node : blend_.operands) {
      if (node.isVertex()) isOperand_[node.bits()] = true;
    }
  }

  /// Two thirds of the way, where a cubic has the control points that make it a quadratic.
  Nodes towards(const Nodes& end, const Nodes& control) {
    Nodes result{};
    for (std::size_t i = 0; i < 4; ++i)
      result[i] = math_.add(end[i], math_.scale(math_.subtract(control[i], end[i]), 2.0F / 3));
    return result;
  }

  [[nodiscard]] Values fallbackOf(const Subject& subject) {
    return subject.tween.motion().tracker->value ? valueOf(subject, subject.tween.points) : Values{};
  }

  /// The VM can follow only a number that needs no code. For an `else` such as `start + 1` it is given a mark, and the
  /// code puts the value in that mark's place. In an overlay even `start` needs code.
  [[nodiscard]] bool needsMark(const Subject& subject, const Values& fallback) const {
    const bool isOverlay = schedule_.targets[subject.targets[0]].layer != 0;
    return std::any_of(fallback.begin(), fallback.end(), [&](const Value& value) {
      return graph_.level(value.node) > (graph_.isOperation(value.node) || isOverlay ? kAtPlay : kWhenRead);
    });
  }
  Node mark() { return graph_.constant(std::numeric_limits<float>::lowest()); }

  /// Returns its first register.
  std::uint32_t addTracker(const Subject& subject, const format::Instruction& instruction, const Values& fallback,
                           std::span<const Node> operands = {}) {
    const Tween& tween = subject.tween;
    const bool isMarked = needsMark(subject, fallback);
    format::Tracker tracker{.width = instruction.width, .entity = tween.prey, .isQuat = subject.isQuat && !isMarked};
    if (tween.prey != kNone) tracker.fields = subject.property.fields;
    tracker.spring.resize(operands.empty() ? 0 : 2);
    if (!operands.empty() && subject.isQuat) tracker.kind = format::TrackKind::kQuat;
    if (!operands.empty() && subject.property.isAngle) tracker.kind = format::TrackKind::kAngle;
    const std::uint32_t first = std::exchange(nextRegister_, nextRegister_ + registersOf(tracker));
    // Its timer is a track of its own.
    nestedRepeats_ += std::max(depth_, 2U) - 2;
    if (!writer_) return first;
    tracker.block = writer_->addTimer(instruction, operands);
    const Nodes followed = isMarked ? Nodes{mark(), mark(), mark(), mark()} : nodesOf(fallback);
    flat_.trackerValues.emplace_back(followed.begin(),
                                     followed.begin() + (tween.motion().tracker->value ? tracker.width : 0));
    flat_.trackerSprings.emplace_back();
    for (std::size_t i = 0; i < tracker.spring.size(); ++i) flat_.trackerSprings.back().push_back(springOf(tween)[i]);
    flat_.shape.trackers.push_back(std::move(tracker));
    return first;
  }

  /// A follower works out its own value, and its track only shows that.
  Values follow(const Subject& subject, const Values& from, const format::Instruction& instruction) {
    const std::uint32_t width = instruction.width;
    const Values fallback = fallbackOf(subject);
    const Nodes begin = subject.isQuat && !isUnit_[subject.targets[0]] ? math_.normalise(nodesOf(from)) : nodesOf(from);
    std::vector<Node> operands;
    for (const Nodes& point : {begin, subject.tween.motion().tracker->value ? nodesOf(fallback) : begin,
                               velocityOf(subject, begin, graph_.constant(1))})
      operands.insert(operands.end(), point.begin(), point.begin() + width);
    const std::uint32_t first = addTracker(subject, instruction, fallback, operands);
    const Values live = makeValues(width, [&](std::size_t i) {
      return algebra_.orElse(graph_.reg(first + width + static_cast<std::uint32_t>(i), kWhenRead),
                             algebra_.opaque(begin[i]));
    });
    blend_.instruction = instruction;
    blend_.targets = subject.targets;
    blend_.operands.clear();
    for (std::uint32_t i = 0; i < 3 * width; ++i)
      blend_.operands.push_back(i < 2 * width ? live[i % width].node : graph_.reg(first + width + i, kWhenRead));
    keepBlend();
    return from;
  }

  /// Writes the tween to the live target and the jump to the kept one, and gives the latter.
  Values tracker(const Subject& subject, const Values& from, format::Instruction instruction) {
    const std::uint32_t width = instruction.width;
    const bool hasValue = subject.tween.motion().tracker->value.has_value();
    const Values fallback = fallbackOf(subject);
    const bool isMarked = needsMark(subject, fallback);
    const std::uint32_t registers = addTracker(subject, instruction, fallback);
    const auto target = [&](std::uint32_t first) {
      Nodes seen{};
      for (std::uint32_t i = 0; i < width; ++i) seen[i] = graph_.reg(first + i, kWhenRead);
      const Nodes present = subject.isQuat && isMarked ? math_.normalise(seen) : seen;
      Values values;
      for (std::uint32_t i = 0; i < width; ++i) {
        if (isMarked) {
          values[i] = algebra_.ifZero(math_.subtract(seen[i], mark()), fallback[i], present[i]);
        } else {
          values[i] = hasValue ? algebra_.opaque(seen[i]) : algebra_.orElse(seen[i], from[i]);
        }
      }
      if (subject.property.isAngle) values[0] = algebra_.nearestAngle(from[0], values[0]);
      return values;
    };
    const Values live = target(registers + width);
    const Values kept = target(registers + 2 * width);
    if (instruction.length > 0) {
      write(subject, instruction, from, live);
      instruction = {.width = instruction.width,
                     .begin = times_.add(instruction.begin, instruction.length),
                     .location = instruction.location};
    }
    write(subject, instruction, from, kept);
    return kept;
  }

  Schedule& schedule_;
  Times& times_;
  const check::Model& model_;
  Budget& budget_;
  syntax::Reporter& reporter_;
  Graph& graph_;
  check::Geometry<Graph> math_;
  Algebra algebra_;
  FlatTimeline flat_;
  Partition partition_;
  std::optional<TrackWriter> writer_;  // Empty if the timeline is only being checked.
  std::vector<bool> isOperand_;        // By vertex: those that would have been written since then.
  Blend blend_;                        // Kept for the memory of its operands.
  std::array<std::uint32_t, 3> facingTargets_{};

  std::vector<Value> state_;  // By target.
  std::vector<bool> isUnit_;
  std::vector<Node> reads_;
  std::vector<bool> isTouched_;
  std::vector<Level> carrying_;                          // The loops that are being walked.
  NumberMap<Value> starts_;                              // By target and origin.
  std::vector<Node> entries_;                            // By Vertex::number: what the placeholder stands for.
  std::unordered_map<std::uint32_t, Span> multipliers_;  // By target: its latest `start * E`.
  std::uint32_t nextRegister_ = 0;
  std::uint32_t depth_ = 0;          // The scopes that are being walked.
  std::uint64_t nestedRepeats_ = 0;  // The repeat instructions so far that lie within another.
};

}  // namespace

std::size_t FlatTimeline::bytes() const {
  const auto bytesOf = [](const auto&... arrays) { return ((arrays.size() * sizeof(arrays[0])) + ...); };
  return sizeof(FlatTimeline) + graph.size() * sizeof(Vertex) +
         bytesOf(operands, shape.instructions, shape.blocks, shape.tracks, shape.trackers, shape.emits);
}

std::optional<FlatTimeline> flatten(Schedule& schedule, const check::Model& model, Budget& budget,
                                    syntax::Reporter& reporter) {
  if (!orderInstants(schedule, model, budget.operations, reporter)) {
    if (budget.operations == 0) reporter.error(overBudget(schedule));
    return std::nullopt;
  }
  if (goesOnTooLate(schedule)) {
    reporter.error(
        {schedule.scopes[0].span, "what comes before the endless part of this timeline passes the limit of 100 days"});
    return std::nullopt;
  }
  const std::size_t errors = reporter.errorCount();
  std::optional<FlatTimeline> flat = Flattener(schedule, model, budget, reporter).run();
  if (reporter.errorCount() != errors) return std::nullopt;
  return flat;
}

}  // namespace tween::flatten
