// What happens first, of the things that happen at one instant.
//
// The VM plays a repeat as a whole: after the jumps of the instant at which it begins, and before those of the instant
// at which it ends. The language wants the jumps in its first and last cycle in source order with those others. The two
// nearly always agree; where they do not, that one cycle is written out.

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "flatten/schedule.hpp"
#include "flatten/sort.hpp"

namespace tween::flatten {
namespace {

/// The targets that jump as a cycle begins, and as it ends.
struct Edges {
  std::vector<std::uint32_t> first;
  std::vector<std::uint32_t> last;
};

struct Jump {
  enum class Kind : std::uint8_t { kEndsRepeat, kAlone, kBeginsRepeat };
  std::uint32_t target = 0;
  Flicks time = 0;
  std::uint32_t cue = 0;
  Kind kind = Kind::kAlone;

  [[nodiscard]] bool meets(const Jump& other) const { return target == other.target && time == other.time; }
};

class Peeler {
 public:
  Peeler(Schedule& schedule, const check::Model& model, std::uint64_t& budget, syntax::Reporter& reporter)
      : schedule_(schedule),
        times_(schedule.times),
        model_(model),
        budget_(budget),
        reporter_(reporter),
        edges_(schedule.scopes.size()) {}

  /// False after an error, or if the budget ran out.
  bool run() {
    for (std::size_t scope = schedule_.scopes.size(); scope-- > 0;) {
      while (peelOnce(scope)) {
        if (budget_ == 0 || hasFailed_) return false;
      }
    }
    return true;
  }

 private:
  using Origins = std::unordered_map<std::uint32_t, std::uint32_t>;

  /// By target, then time, then source order.
  [[nodiscard]] std::vector<Jump> jumpsOf(const std::vector<Cue>& cues) const {
    std::vector<Jump> jumps;
    for (std::uint32_t i = 0; i < cues.size(); ++i) {
      const Cue cue{times_[cues[i].begin], times_[cues[i].length], cues[i].index, cues[i].kind};
      const auto add = [&](std::span<const std::uint32_t> targets, Flicks time, Jump::Kind kind) {
        for (const std::uint32_t target : targets) jumps.push_back({target, time, i, kind});
      };
      if (cue.kind == Cue::Kind::kTween && cue.length == 0) {
        add(targetsOf(schedule_.tweens[cue.index], model_), cue.begin, Jump::Kind::kAlone);
      } else if (cue.kind == Cue::Kind::kRepeat && schedule_.scopes[cue.index].loops()) {
        add(edges_[cue.index].first, cue.begin, Jump::Kind::kBeginsRepeat);
        add(edges_[cue.index].last, cue.begin + cue.length, Jump::Kind::kEndsRepeat);
      }
    }
    sortIfNeeded(jumps, [](const Jump& a, const Jump& b) {
      return std::tie(a.target, a.time, a.cue) < std::tie(b.target, b.time, b.cue);
    });
    return jumps;
  }

  /// Takes a cycle off each of the scope's repeats that is out of order. That cycle may have repeats of its own.
  bool peelOnce(std::size_t scope) {
    const std::vector<Jump> jumps = jumpsOf(schedule_.scopes[scope].cues);
    std::unordered_map<std::uint32_t, Jump::Kind> misplaced;
    Edges edges;
    for (std::size_t i = 0; i < jumps.size(); ++i) {
      const Jump& jump = jumps[i];
      const bool isFirst = i == 0 || !jump.meets(jumps[i - 1]);
      const bool isLast = i + 1 == jumps.size() || !jump.meets(jumps[i + 1]);
      if ((jump.kind == Jump::Kind::kEndsRepeat && !isFirst) || (jump.kind == Jump::Kind::kBeginsRepeat && !isLast)) {
        misplaced[jump.cue] = jump.kind;
      }
      if (isFirst && jump.time == 0) edges.first.push_back(jump.target);
      if (isFirst && jump.time == times_[schedule_.scopes[scope].repeat.length]) edges.last.push_back(jump.target);
    }
    edges_[scope] = std::move(edges);
    if (misplaced.empty()) return false;

    const std::vector<Cue> old = std::move(schedule_.scopes[scope].cues);
    std::vector<Cue> cues;
    for (std::uint32_t i = 0; i < old.size(); ++i) {
      if (const auto found = misplaced.find(i); found != misplaced.end()) {
        peel(old[i], found->second == Jump::Kind::kBeginsRepeat, cues);
      } else {
        cues.push_back(old[i]);
      }
    }
    spend(old.size() + jumps.size());
    schedule_.scopes[scope].cues = std::move(cues);
    return true;
  }

  void peel(Cue rest, bool first, std::vector<Cue>& out) {
    const format::Repeat repeat = schedule_.scopes[rest.index].repeat;
    if (schedule_.scopes[rest.index].draws) {
      hasFailed_ = true;
      return reporter_.error({schedule_.scopes[rest.index].span,
                              "this repeat draws random numbers, and jumps at its very edge on a field that another "
                              "statement jumps on then",
                              "put a short 'step' between them, or change their order"});
    }
    const Flicks peeledAt = first ? rest.begin : times_.subtract(times_.add(rest.begin, rest.length), repeat.length);
    if (repeat.cycles != kForever) {
      --schedule_.scopes[rest.index].repeat.cycles;
      rest.length = times_.subtract(rest.length, repeat.length);
    }
    if (first) {
      rest.begin = times_.add(rest.begin, repeat.length);
      writeCycle(rest.index, peeledAt, out);
    }
    if (repeat.cycles == 2) {
      writeCycle(rest.index, rest.begin, out);
    } else {
      out.push_back(rest);
    }
    if (!first) writeCycle(rest.index, peeledAt, out);
  }

  void writeCycle(std::uint32_t scope, Flicks begin, std::vector<Cue>& out) {
    // The cycles share their own `start`, but each run within them has another.
    const std::uint32_t shared = schedule_.scopes[scope].origin;
    Origins origins{{shared, shared}};
    for (Cue cue : copyCues(scope, origins)) {
      cue.begin = times_.add(begin, cue.begin);
      out.push_back(cue);
    }
  }

  std::vector<Cue> copyCues(std::uint32_t scope, Origins& origins) {
    constexpr std::uint64_t kOperationsPerCue = 16;
    std::vector<Cue> cues = schedule_.scopes[scope].cues;
    spend(kOperationsPerCue * (cues.size() + schedule_.scopes[scope].targets.size()));
    if (budget_ == 0) return {};
    for (Cue& cue : cues) {
      if (cue.kind == Cue::Kind::kTween) {
        Tween tween = schedule_.tweens[cue.index];
        tween.origin = copyOrigin(tween.origin, origins);
        cue.index = static_cast<std::uint32_t>(schedule_.tweens.size());
        schedule_.tweens.push_back(tween);
      } else if (cue.kind == Cue::Kind::kRepeat) {
        const std::uint32_t original = std::exchange(cue.index, static_cast<std::uint32_t>(schedule_.scopes.size()));
        schedule_.scopes.push_back(Scope(schedule_.scopes[original]));
        edges_.push_back(Edges(edges_[original]));
        std::vector<Cue> inner = copyCues(original, origins);
        schedule_.scopes[cue.index].cues = std::move(inner);
        schedule_.scopes[cue.index].origin = copyOrigin(schedule_.scopes[original].origin, origins);
      }
    }
    return cues;
  }

  std::uint32_t copyOrigin(std::uint32_t origin, Origins& origins) {
    if (const auto known = origins.find(origin); known != origins.end()) return known->second;
    const std::uint32_t outer = copyOrigin(schedule_.origins[origin], origins);
    schedule_.origins.push_back(outer);
    return origins[origin] = static_cast<std::uint32_t>(schedule_.origins.size() - 1);
  }

  void spend(std::uint64_t operations) { budget_ -= std::min(budget_, operations); }

  Schedule& schedule_;
  Times& times_;
  const check::Model& model_;
  std::uint64_t& budget_;
  syntax::Reporter& reporter_;
  bool hasFailed_ = false;
  std::vector<Edges> edges_;  // By scope.
};

/// Gives the last order that it used.
std::uint32_t number(Schedule& schedule, std::uint32_t index, std::uint32_t order) {
  Scope& scope = schedule.scopes[index];
  for (Cue& cue : scope.cues) {
    cue.order = ++order;
    if (cue.kind == Cue::Kind::kRepeat) order = number(schedule, cue.index, order);
  }
  sortIfNeeded(scope.cues, [&times = schedule.times](const Cue& a, const Cue& b) {
    return std::tuple(times[a.begin], times[a.length] != 0, a.order) <
           std::tuple(times[b.begin], times[b.length] != 0, b.order);
  });
  return scope.endOrder = order + 1;
}

}  // namespace

bool orderInstants(Schedule& schedule, const check::Model& model, std::uint64_t& budget, syntax::Reporter& reporter) {
  if (schedule.scopes.size() > 1 && !Peeler(schedule, model, budget, reporter).run()) return false;
  number(schedule, 0, 0);
  return true;
}

}  // namespace tween::flatten
