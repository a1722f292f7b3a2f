// What `reserve` does when memory is short, and what becomes of its room when programs are swapped.

#include <new>

#include "budget_heap.hpp"
#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kSource = R"(
  timeline hop { channel body; to translateXY 5 over 0.3s quadOut; emit land after 0.2s; onComplete done }
  timeline walk { channel body; to translateX 9 from 0 over 0.4s; loop }
  timeline shake { additive; adjust translateX 3 over 0.1s sineOut; pingPong }
  timeline chase(goal: float = 4) { to translateY track goal over 0.5s }
)";
constexpr Entity kCount = 100;
constexpr std::size_t kKilobyte = 1024;

TEST(HeapBudget, RefusesEveryFormOfNew) {
  constexpr std::align_val_t kWide{64};
  const HeapBudget budget(64 * kKilobyte);
  constexpr std::size_t kTooMuch = 65 * kKilobyte;
  EXPECT_THROW(operator delete(operator new(kTooMuch)), std::bad_alloc);
  EXPECT_THROW(operator delete[](operator new[](kTooMuch, kWide), kWide), std::bad_alloc);
  EXPECT_EQ(operator new[](kTooMuch, std::nothrow), nullptr);
  EXPECT_EQ(operator new(kTooMuch, kWide, std::nothrow), nullptr);
  EXPECT_NO_THROW(operator delete(operator new(kKilobyte, kWide), kWide));
}

/// In the middle of moves, layers and crossfades.
struct BusyRig : Rig {
  BusyRig() : Rig(kSource, kCount, {.options = {.handleSeed = 1}}) {
    bind({.listChanges = true});
    for (Entity entity = 0; entity < kCount; ++entity) {
      play("walk", entity);
      if (entity % 3 == 0) play("shake", entity);
    }
    tick(0.1);
    for (Entity entity = 0; entity < kCount; entity += 2) play("hop", entity, {.fade = 0.2});
    tick(0.05);
  }

  /// A hash of the fields and events of some more frames.
  std::uint64_t playOn() {
    std::uint64_t all = kEmptyHash;
    for (Entity entity = 0; entity < kCount; ++entity)
      play(program.timelineAt(entity % 4).name(), entity, {.fade = 0.1});
    for (int frame = 0; frame < 8; ++frame) {
      tick(0.07);
      all = hashIn(all, hash());
      for (const Event& event : vm.events()) all = hashIn(all, event.id);
    }
    return all;
  }

  Result<> reserveWithin(std::size_t bytes, std::string_view name, std::size_t count, const ReserveOptions& options) {
    const Timeline timeline = program.timeline(name);
    const HeapBudget budget(bytes);
    return vm.reserve(timeline, count, options);
  }
};

TEST(Reserve, ThatMemoryCannotMeetIsAnErrorAndChangesNothing) {
  const std::uint64_t expected = BusyRig().playOn();
  for (const char* name : {"hop", "shake", "chase"}) {
    // Each budget runs out at another point of the work, until one is enough.
    bool hasFailed = false;
    for (std::size_t bytes = 4 * kKilobyte;; bytes += bytes / 2) {
      SCOPED_TRACE(::testing::Message() << name << " within " << bytes << " bytes");
      ASSERT_LT(bytes, 256 * kKilobyte * kKilobyte);
      BusyRig rig;
      const std::vector<std::uint8_t> snapshot = rig.vm.save().value();
      const std::size_t before = liveBytes();
      Result<> result;
      ASSERT_NO_THROW(result = rig.reserveWithin(bytes, name, 3000, {.fades = 500}));
      if (!result) {
        EXPECT_TRUE(fails(result, ErrorCode::kLimit));
        EXPECT_LT(liveBytes(), before + 16 * kKilobyte) << "it has kept part of the room";
      }
      EXPECT_EQ(rig.vm.save().value(), snapshot);
      EXPECT_EQ(rig.playOn(), expected);
      if (result) break;
      hasFailed = true;
    }
    EXPECT_TRUE(hasFailed);
  }
}

TEST(Reserve, ThatHasFailedDoesNotCountTowardsTheNext) {
  constexpr std::size_t kBytes = 4 * kKilobyte * kKilobyte;
  constexpr std::size_t kHuge = 200'000'000;
  const std::array<std::pair<std::size_t, ReserveOptions>, 3> wishes{
      {{kHuge, {}}, {10, {.fades = kHuge}}, {10, {.events = kHuge}}}};
  for (const auto& [count, options] : wishes) {
    BusyRig rig;
    Result<> result;
    ASSERT_NO_THROW(result = rig.reserveWithin(kBytes, "hop", count, options));
    EXPECT_TRUE(fails(result, ErrorCode::kLimit));
    ASSERT_NO_THROW(result = rig.reserveWithin(kBytes, "hop", kCount, {.fades = 10}));
    EXPECT_TRUE(result.ok());
  }
}

TEST(Reserve, ThenAHundredReloadsIsFlatInMemory) {
  for (const bool reservesEachTime : {false, true}) {
    for (const bool isEdited : {false, true}) {
      SCOPED_TRACE(::testing::Message() << "reserves each time " << reservesEachTime << ", edited " << isEdited);
      BusyRig rig;
      const auto reserve = [&] {
        for (const Timeline& timeline : rig.program.timelines()) rig.vm.reserve(timeline, 500, {.fades = 50}).value();
      };
      const std::array<Program, 2> versions{
          rig.program, programOf(std::string(kSource).replace(std::string_view(kSource).find("loop"), 0,
                                                              isEdited ? "to alpha 0 from 1 over 0.1s; " : ""))};
      reserve();
      std::size_t settled = 0;
      for (std::size_t count = 1; count <= 100; ++count) {
        const Program next = Program::load(versions[count % 2].bytes()).value();
        rig.vm.reload(std::exchange(rig.program, next), next).value();
        if (reservesEachTime) reserve();
        rig.tick(0.05);
        if (count == 10) settled = liveBytes();
      }
      EXPECT_LT(liveBytes(), settled + 64 * kKilobyte);
    }
  }
}

}  // namespace
}  // namespace tween::test
