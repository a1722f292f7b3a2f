#include "fixture.hpp"

namespace {

class CApiCheckpoint : public CApi {
 protected:
  void SetUp() override {
    CApi::SetUp();
    ASSERT_OK(tween_checkpoint_create(&checkpoint));
  }

  /// The checkpoint outlives the VM and the program.
  void TearDown() override {
    CApi::TearDown();
    tween_checkpoint_destroy(checkpoint);
  }

  tween_checkpoint* checkpoint = nullptr;
};

TEST_F(CApiCheckpoint, GoesBackAnyNumberOfTimes) {
  const tween_handle handle = play("slide");
  tick(0.25);
  ASSERT_OK(tween_vm_save_checkpoint(vm, checkpoint));
  for (int i = 0; i < 3; ++i) {
    tick(5);
    const tween_handle later = play("spin", 1);
    ASSERT_OK(tween_vm_restore_checkpoint(vm, checkpoint));
    EXPECT_EQ(tween_vm_now(vm), 0.25);
    EXPECT_EQ(tween_vm_pause(vm, later), TWEEN_ERROR_STALE_HANDLE);
    tick(0.5);
    EXPECT_EQ(bodies[0].x, 75);
    EXPECT_EQ(info(handle).elapsed, 0.75);
    EXPECT_EQ(tween_vm_event_count(vm), 1U);
  }
}

TEST_F(CApiCheckpoint, HoldsWhatWasSavedLast) {
  ASSERT_OK(tween_vm_save_checkpoint(vm, checkpoint));
  tick(2);
  ASSERT_OK(tween_vm_save_checkpoint(vm, checkpoint));
  tick(2);
  ASSERT_OK(tween_vm_restore_checkpoint(vm, checkpoint));
  EXPECT_EQ(tween_vm_now(vm), 2);
}

TEST_F(CApiCheckpoint, KeepsAProgramThatTheHostHasDestroyed) {
  play("slide");
  tick(0.25);
  ASSERT_OK(tween_vm_save_checkpoint(vm, checkpoint));
  tween_program_destroy(program);
  program = nullptr;
  tick(5);
  ASSERT_OK(tween_vm_restore_checkpoint(vm, checkpoint));
  tick(0.5);
  EXPECT_EQ(bodies[0].x, 75);
}

TEST_F(CApiCheckpoint, NamesANullPointer) {
  EXPECT_EQ(tween_checkpoint_create(nullptr), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(tween_last_error(), "'checkpoint' is null");
  EXPECT_EQ(tween_vm_save_checkpoint(nullptr, checkpoint), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(tween_last_error(), "'vm' is null");
  EXPECT_EQ(tween_vm_save_checkpoint(vm, nullptr), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(tween_last_error(), "'checkpoint' is null");
  EXPECT_EQ(tween_vm_restore_checkpoint(nullptr, checkpoint), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(tween_last_error(), "'vm' is null");
  EXPECT_EQ(tween_vm_restore_checkpoint(vm, nullptr), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(tween_last_error(), "'checkpoint' is null");
  tween_checkpoint_destroy(nullptr);
}

TEST_F(CApiCheckpoint, RefusesOneThatIsEmptyOrOfAnotherVm) {
  play("slide");
  tick(0.25);
  EXPECT_EQ(tween_vm_restore_checkpoint(vm, checkpoint), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_TRUE(errorMentions("nothing has been saved"));

  tween_vm* other = nullptr;
  ASSERT_OK(tween_vm_create(nullptr, &other));
  EXPECT_EQ(tween_vm_save_checkpoint(other, checkpoint), TWEEN_OK);
  tween_vm_destroy(other);
  EXPECT_EQ(tween_vm_restore_checkpoint(vm, checkpoint), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_TRUE(errorMentions("another"));
  tick(0.25);
  EXPECT_EQ(bodies[0].x, 50);
}

TEST_F(CApiCheckpoint, IsRefusedInACallback) {
  struct Calls {
    tween_vm* vm;
    tween_checkpoint* checkpoint;
    std::vector<tween_status> statuses;
  } calls{vm, checkpoint, {}};
  const auto tryBoth = [](const tween_event*, void* user) {
    Calls& it = *static_cast<Calls*>(user);
    it.statuses = {tween_vm_save_checkpoint(it.vm, it.checkpoint), tween_vm_restore_checkpoint(it.vm, it.checkpoint)};
  };
  ASSERT_OK(tween_vm_on_event(vm, tryBoth, &calls));
  ASSERT_OK(tween_vm_save_checkpoint(vm, checkpoint));
  play("slide");
  tick(0.75);
  EXPECT_EQ(calls.statuses, std::vector<tween_status>(2, TWEEN_ERROR_NOT_ALLOWED));
  ASSERT_OK(tween_vm_restore_checkpoint(vm, checkpoint));
  EXPECT_EQ(tween_vm_playback_count(vm), 0U);
}

}  // namespace
