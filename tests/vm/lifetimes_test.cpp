// Random programs in which callbacks and coroutines do all that they may. A sanitizer finds what they must not touch.

#include <cstdlib>
#include <set>
#include <stdexcept>
#include <tween/await.hpp>

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kActs = R"(
  timeline slide { channel move; to translateX 9 from 0 over 0.4s; emit cue after 0.1s; onComplete done; onCancel cue }
  timeline pulse { overlay; adjust scaleX 1 over 0.15s; emit cue; pingPong 3 }
  timeline sway { channel move fade 0.2s; adjust translateY 1 over 0.3s; step emit cue; loop 2 }
  timeline blink { set alpha 0; emit cue })";

/// Takes its decisions from one stream of numbers, so any difference in order shows in all that follows.
class Mischief {
 public:
  explicit Mischief(std::uint32_t seed) : random_(seed) {
    rig_->vm.onEnd([this](const End&) { act(); });
  }

  std::vector<std::int64_t> run(Time dt) && {
    for (int round = 0; round < 24; ++round) {
      budget_ = 60;
      meddle();
      for (int i = 0; i < 4; ++i) catching([&] { act(); });
      for (Time left = 0.3; !catching([&] { advance(left, dt); });) {
      }
      log_.push_back(static_cast<std::int64_t>(rig_->hash()));
      for (const Owner& owner : owners_) log_.push_back(*owner.score);
    }
    budget_ = 0;
    if (random_.oneIn(2)) drain();
    // The Vm goes first, last, or between the others.
    const int place = random_.below(3);
    if (place == 0) rig_.reset();
    tasks_.clear();
    if (place == 1) rig_.reset();
    owners_.clear();
    rig_.reset();
    checkpoint_ = {};
    EXPECT_EQ(token_.use_count(), 1) << "a callback or a coroutine has leaked";
    return std::move(log_);
  }

 private:
  /// Its variables are on the heap, and go with it.
  struct Owner {
    std::unique_ptr<std::array<float, 2>> place = std::make_unique<std::array<float, 2>>();
    std::unique_ptr<int> score = std::make_unique<int>();
    std::unique_ptr<Scope> scope;
  };

  Vm& vm() { return rig_->vm; }
  template <class Work>
  static bool catching(Work work) {
    try {
      return work(), true;
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  void advance(Time& left, Time dt) {
    do {
      const Time before = vm().now();
      const bool isWhole = catching([&] { rig_->tick(std::min(left, dt)); });
      left = left - (vm().now() - before);
      if (!isWhole) throw std::runtime_error("again");
    } while (left > 0);
  }

  /// Every coroutine comes to its end once nothing plays any more.
  void drain() {
    for (int i = 0; i < 10; ++i) {
      for (const Handle handle : vm().handles()) vm().cancel(handle).value();
      rig_->tick(0);
    }
    EXPECT_TRUE(std::ranges::all_of(tasks_, &Task::done));
    EXPECT_TRUE(vm().isIdle());
  }

  /// What only the host can do.
  void meddle() {
    switch (random_.below(8)) {
      case 0: vm().save(checkpoint_).value(); return;
      case 1: snapshot_ = vm().save().value(); return;
      case 2: restores_ += vm().restore(checkpoint_).ok() ? 1 : 0; return;
      case 3: restores_ += vm().restore(snapshot_, rig_->program).ok() ? 1 : 0; return;
      case 4: {
        const Program old = std::exchange(rig_->program, Program::load(rig_->program.bytes()).value());
        vm().reload(old, rig_->program).value();
        return;
      }
      case 5: vm().onEnd(Tag{9}, callback(Tag{})).value(); return;
      default: return;
    }
  }

  Owner& anyOwner() {
    if (owners_.size() < 3) owners_.push_back({.scope = std::make_unique<Scope>(vm())});
    return owners_[random_.below(static_cast<int>(owners_.size()))];
  }
  Tag anyTag() {
    return random_.oneIn(2) ? anyOwner().scope->tag() : Tag{static_cast<std::uint64_t>(random_.below(3))};
  }
  Handle anyHandle() {
    const std::vector<Handle> all = vm().handles();
    return all.empty() ? Handle() : all[random_.below(static_cast<int>(all.size()))];
  }
  Time anyLength() { return 0.05 * random_.below(8); }

  Handle playAny() {
    const Time length = anyLength();
    Owner& owner = anyOwner();
    const Tag scoped = owner.scope->tag();
    const int kind = random_.below(7);
    const int number = random_.below(1000);
    if (kind == 4) return *vm().to(owner.score.get(), number, length, {.tag = scoped});
    if (kind == 5)
      return *vm().spring(owner.place.get(), {1, static_cast<float>(number)}, {.period = 0.2, .tag = scoped});
    const Tag tag = anyTag();
    if (kind == 6) return *vm().after(length, callback(tag), {.tag = tag});
    return *vm().play(rig_->program.timelineAt(kind), number % 4,
                      {.delay = length, .keep = number % 10 == 0, .tag = tag});
  }

  /// Checks that it runs once for each cause, and not after its scope.
  struct Callback {
    void operator()() const { (*this)(Event{}); }
    void operator()(const End& /*end*/) const { (*this)(Event{}); }
    void operator()(const Event& event) const {
      EXPECT_FALSE(self->closed_.contains(tag)) << "its scope has gone";
      EXPECT_TRUE(self->causes_.emplace(number, event.id, self->restores_).second) << "it has run before";
      self->log_.insert(self->log_.end(), {number, self->vm().now().flicks()});
      self->act();
    }
    Mischief* self;
    int number;
    Tag tag;
    std::shared_ptr<int> token;
  };
  Callback callback(Tag tag) { return {this, ++callbacks_, tag, token_}; }

  Task story(int waits) {
    const std::shared_ptr<int> held = token_;
    while (waits-- > 0 && budget_ > 0) {
      int outcome = 0;
      const int kind = random_.below(5);
      if (kind == 0) outcome = static_cast<int>(co_await ended(vm(), playAny()));
      if (kind == 1) outcome = static_cast<int>(co_await ended(vm(), anyTag()));
      if (kind == 2) outcome = static_cast<int>(co_await event(vm(), anyHandle(), "cue"));
      if (kind == 3) outcome = static_cast<int>(co_await after(vm(), anyLength()));
      if (kind == 4) co_await story(waits / 2);
      log_.insert(log_.end(), {outcome, vm().now().flicks()});
      act();
    }
  }

  void addCallback(Handle handle) {
    const Result<PlaybackInfo> info = vm().info(handle);
    if (!info) return;
    const int kind = random_.below(4);
    if (kind == 0) vm().onFinish(handle, callback(info->tag)).value();
    if (kind == 1) vm().onEnd(handle, callback(info->tag)).value();
    if (kind == 2) vm().onEvent(handle, callback(info->tag)).value();
    if (kind == 3 && info->tag) vm().onEnd(info->tag, callback(info->tag)).value();
  }

  void act() {
    for (int acts = 1 + random_.below(2); acts > 0 && budget_ > 0; --acts) {
      --budget_;
      switch (random_.below(16)) {
        case 0: vm().cancel(anyHandle()); break;
        case 1: vm().finishAll(anyTag()); break;
        case 2: {
          // The id is used again, for a new entity.
          const int entity = random_.below(4);
          vm().remove(entity);
          rig_->things[entity] = {};
          break;
        }
        case 3: {
          const Owner gone = std::exchange(anyOwner(), {.scope = std::make_unique<Scope>(vm())});
          closed_.insert(gone.scope->tag());
          break;
        }
        case 4: tasks_[random_.below(4)] = Task(); break;
        case 5:
        case 6: {
          Task task = story(4);
          tasks_[random_.below(4)] = std::move(task);
          break;
        }
        case 7: throw std::runtime_error("on purpose");
        case 8: random_.oneIn(3) ? vm().pauseAll(anyTag()) : vm().resumeAll(anyTag()); break;
        case 9:
        case 10: addCallback(anyHandle()); break;
        default: addCallback(playAny());
      }
    }
  }

  Random random_;
  std::shared_ptr<int> token_ = std::make_shared<int>();
  std::unique_ptr<Rig> rig_ = std::make_unique<Rig>(kActs);
  std::vector<Owner> owners_;
  std::vector<Task> tasks_{4};
  Checkpoint checkpoint_;
  std::vector<std::uint8_t> snapshot_;
  std::set<Tag> closed_;
  std::set<std::tuple<int, std::uint64_t, int>> causes_;
  std::vector<std::int64_t> log_;
  int budget_ = 0;
  int callbacks_ = 0;
  int restores_ = 0;
};

TEST(Lifetimes, NothingRunsTwiceLeaksOrDependsOnTheFrameRate) {
  const char* const given = std::getenv("TWEEN_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const auto seeds = static_cast<std::uint32_t>(given != nullptr ? 10 * std::strtol(given, nullptr, 10) : 100);
  std::size_t entries = 0;
  for (std::uint32_t seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<std::int64_t> log = Mischief(seed).run(1);
    const std::vector<std::int64_t> other = Mischief(seed).run(1.0 / 61);
    EXPECT_TRUE(other == log) << "they part at " << std::ranges::mismatch(log, other).in1 - log.begin();
    entries += log.size();
  }
  EXPECT_GT(entries, 400 * std::size_t{seeds});
}

}  // namespace
}  // namespace tween::test
