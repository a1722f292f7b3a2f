// If a callback throws, the tick stops at that moment and the next goes on from there. The call that threw counts as
// the delivery, so each event and each end comes exactly once.

#include <memory>
#include <stdexcept>

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kNoisySource = R"(
  timeline loud {
    channel c
    emit go; to translateX 100 over 1s; emit half after 0.5s; emit also after 0.5s
    onComplete done; onCancel dropped
  }
  timeline quiet { channel c; to translateY 1 over 1s }
  timeline layer { additive; adjust translateX 1 over 1s; onComplete done }
)";

/// What the scene below must deliver, as entity and name, in time order and then the older playback first.
const std::vector<std::string>& expectedNews() {
  static const std::vector<std::string> news{
      // At 0 s.
      "0 go", "2 go", "2 half", "2 also", "2 done", "2 finished", "3 dropped", "3 cancelled", "4 go", "5 go",
      // At 0.5 s.
      "0 half", "0 also", "4 half", "4 also", "5 half", "5 dropped", "5 cancelled",
      // At 1 s.
      "0 done", "0 finished", "1 finished", "4 done", "4 finished", "6 done", "6 finished", "7 finished",
      // At 1.5 s.
      "5 finished"};
  return news;
}

bool isEnd(const std::string& news) { return news.ends_with("finished") || news.ends_with("cancelled"); }

enum class Listens : std::uint8_t { kToBoth, kToEvents, kToEnds };
enum class Recovery : std::uint8_t { kTicksOn, kRestores, kRestoresInANewVm };
constexpr int kEveryCall = -1;

class Listener {
 public:
  Listener(const Program& program, Scheduler scheduler, Listens listens, int throwsAt)
      : program_(program), config_{scheduler}, listens_(listens), throwsAt_(throwsAt) {
    makeWorld();
    play("loud", 0);
    play("quiet", 1);
    world->vm.finish(play("loud", 2)).value();
    world->vm.cancel(play("loud", 3)).value();
    play("loud", 4, {.keep = true});
    play("loud", 5);
    play("layer", 6);
    play("quiet", 7, {.keep = true});
  }

  void runTo(Time end, Recovery recovery) {
    // There are fewer deliveries than this, so a Vm that repeats one fails the test and does not hang it.
    for (int attempt = 0; attempt < 100; ++attempt) {
      const bool hasThrown = !tick(end - world->vm.now());
      for (const Event& event : world->vm.events()) listed.push_back(describe(event.entity, event.name));
      for (const End& it : world->vm.ends()) listed.push_back(describe(it.entity, nameOf(it.state)));
      if (!hasThrown) return;
      if (recovery == Recovery::kTicksOn) continue;
      const std::vector<std::uint8_t> snapshot = world->vm.save().value();
      if (recovery == Recovery::kRestoresInANewVm) makeWorld();
      const Result<> restored = world->vm.restore(snapshot, program_);
      ASSERT_TRUE(restored.ok()) << restored.error().message();
    }
  }

  std::unique_ptr<World> world;
  std::vector<std::string> heard;
  std::vector<std::string> listed;

 private:
  static std::string describe(Entity entity, std::string_view name) {
    return std::to_string(entity) + ' ' + std::string(name);
  }

  Handle play(std::string_view timeline, Entity entity, const PlayOptions& options = {}) {
    return world->vm.play(program_.timeline(timeline), entity, options).value();
  }

  bool tick(Time dt) {
    try {
      world->vm.tick(dt).value();
    } catch (const std::runtime_error&) {
      return false;
    }
    return true;
  }

  void makeWorld() {
    auto next = std::make_unique<World>(8, config_);
    if (world != nullptr) std::copy(world->things.begin(), world->things.end(), next->things.begin());
    world = std::move(next);
    if (listens_ != Listens::kToEnds) world->vm.onEvent([this](const Event& it) { hear(it.entity, it.name); });
    if (listens_ != Listens::kToEvents) world->vm.onEnd([this](const End& it) { hear(it.entity, nameOf(it.state)); });
  }

  void hear(Entity entity, std::string_view name) {
    heard.push_back(describe(entity, name));
    // What a callback has done before it throws stands.
    if (heard.back() == "5 half") play("quiet", 5, {.fade = 0.25});
    if (throwsAt_ == kEveryCall || throwsAt_ + 1 == static_cast<int>(heard.size()))
      throw std::runtime_error("from the host");
  }

  Program program_;
  Config config_;
  Listens listens_;
  int throwsAt_;
};

/// Plays the scene with a throw at each delivery in turn, and then at all of them.
void expectEachOnce(Listens listens) {
  const Program program = programOf(kNoisySource);
  for (const Scheduler scheduler : {Scheduler::kBest, Scheduler::kMixer}) {
    Listener calm(program, scheduler, listens, 1000);
    calm.runTo(2, Recovery::kTicksOn);
    if (listens == Listens::kToBoth) {
      ASSERT_EQ(calm.heard, expectedNews());
    }
    for (const std::string& news : calm.listed) ASSERT_EQ(isEnd(news), listens == Listens::kToEvents);

    for (const Recovery recovery : {Recovery::kTicksOn, Recovery::kRestores, Recovery::kRestoresInANewVm}) {
      for (int throwsAt = static_cast<int>(calm.heard.size()) - 1; throwsAt >= kEveryCall; --throwsAt) {
        SCOPED_TRACE(::testing::Message() << Config{scheduler}.name() << ", recovery " << static_cast<int>(recovery)
                                          << ", a throw at delivery " << throwsAt);
        Listener listener(program, scheduler, listens, throwsAt);
        listener.runTo(2, recovery);
        ASSERT_EQ(listener.heard, calm.heard);
        ASSERT_EQ(listener.listed, calm.listed);
        ASSERT_EQ(listener.world->hash(), calm.world->hash());
        ASSERT_EQ(listener.world->vm.playbackCount(), 2) << "only those that are kept stay";
        ASSERT_TRUE(listener.world->vm.isIdle());
      }
    }
  }
}

TEST(ThrowingCallback, EachEventAndEndIsDeliveredOnce) { expectEachOnce(Listens::kToBoth); }

TEST(ThrowingCallback, ForEventsLosesNoEndFromTheList) { expectEachOnce(Listens::kToEvents); }

TEST(ThrowingCallback, ForEndsLosesNoEventFromTheList) { expectEachOnce(Listens::kToEnds); }

TEST(ThrowingCallback, ThatHasRevivedOrReleasedItsPlaybackStillHearsOfEachEnd) {
  for (const bool revives : {false, true}) {
    Rig rig("timeline panel { to translateX 1 over 1s; onComplete done }");
    std::vector<Time> ends;
    rig.vm.onEnd([&](const End& end) { ends.push_back(end.time); });
    rig.vm.onEvent([&](const Event& event) {
      if (event.backwards) return;
      (revives ? rig.vm.setSpeed(event.handle, -1) : rig.vm.release(event.handle)).value();
      throw std::runtime_error("from the host");
    });
    rig.play("panel", 0, {.keep = true});
    EXPECT_THROW(rig.tick(5), std::runtime_error);
    rig.tick(5);
    EXPECT_EQ(ends, (revives ? std::vector<Time>{1, 2} : std::vector<Time>{1})) << "revives " << revives;
  }
}

}  // namespace
}  // namespace tween::test
