// Callbacks, timers, tags, several arrays, and a tick without callbacks.

#include "fixture.hpp"

namespace {

template <char kLetter>
void noteLetter(void* log) {
  *static_cast<std::string*>(log) += kLetter;
}

TEST_F(CApi, APlaybackHasCallbacksOfItsOwn) {
  std::string log;
  options.tag = tween_tag_of("menu");
  const tween_handle handle = play("slide", 0, &options);
  const tween_end_fn onEnd = [](const tween_end* end, void* user) {
    *static_cast<std::string*>(user) += end->tag == tween_tag_of("menu") ? 'E' : '?';
  };
  const tween_event_fn onEvent = [](const tween_event* event, void* user) {
    *static_cast<std::string*>(user) += event->name[0];
  };
  ASSERT_OK(tween_vm_on_playback_event(vm, handle, onEvent, &log, nullptr));
  ASSERT_OK(tween_vm_on_playback_end(vm, handle, onEnd, &log, nullptr));
  ASSERT_OK(tween_vm_on_playback_finish(vm, handle, noteLetter<'F'>, &log, noteLetter<'-'>));
  ASSERT_OK(tween_vm_on_tag_end(vm, options.tag, noteLetter<'T'>, &log, nullptr));
  ASSERT_OK(tween_vm_after(vm, 1, noteLetter<'A'>, &log, noteLetter<'-'>, nullptr, nullptr));
  ASSERT_OK(tween_vm_after(vm, 9, nullptr, &log, noteLetter<'.'>, nullptr, nullptr));
  tick(3);
  EXPECT_EQ(tween_vm_on_playback_finish(vm, handle, noteLetter<'?'>, &log, noteLetter<'?'>), TWEEN_ERROR_STALE_HANDLE);
  tween_vm_destroy(std::exchange(vm, nullptr));
  EXPECT_EQ(log, "hA-dEFT-.");
}

TEST_F(CApi, TagsAreListedAndControlled) {
  options.tag = 7;
  const tween_handle first = play("slide", 0, &options);
  play("spin", 1, &options);
  play("spin", 0);
  EXPECT_EQ(info(first).tag, 7);
  const tween_entity entity = 0;
  const auto count = [&](const tween_entity* which, const tween_tag* tag) {
    tween_handle oldest = 0;
    std::size_t total = 0;
    EXPECT_EQ(tween_vm_handles(vm, which, tag, &oldest, 1, &total), TWEEN_OK);
    return oldest == first ? total : 0;
  };
  EXPECT_EQ(std::tuple(count(nullptr, nullptr), count(&entity, nullptr), count(nullptr, &options.tag),
                       count(&entity, &options.tag)),
            std::tuple(3, 2, 2, 1));
  std::size_t changed = 0;
  for (const auto& [call, expected] : {std::pair(&tween_vm_pause_tag, 2),
                                       {tween_vm_resume_tag, 2},
                                       {tween_vm_finish_tag, 1},
                                       {tween_vm_cancel_tag, 1}}) {
    EXPECT_TRUE(tween_vm_is_tag_animating(vm, 7));
    ASSERT_OK(call(vm, 7, &changed));
    EXPECT_EQ(changed, expected);
  }
  EXPECT_FALSE(tween_vm_is_tag_animating(vm, 7));
}

TEST_F(CApi, ATickCanStopInsteadOfCallingBack) {
  std::array<Body, 2> others;
  ASSERT_OK(tween_vm_bind_array_from(vm, "Transform", 100, others.data(), sizeof(Body), 1, kTransform, 2, 0));
  ASSERT_OK(tween_vm_rebind_array_from(vm, "Transform", 100, others.data(), sizeof(Body), 2));
  play("late", 101);
  bool stopped = false;
  ASSERT_OK(tween_vm_begin_tick(vm, 5));
  ASSERT_OK(tween_vm_continue_tick(vm, &stopped));
  EXPECT_EQ(std::tuple(stopped, tween_vm_now(vm), tween_vm_end_count(vm), others[1].x), std::tuple(true, 2, 1, 20));
  ASSERT_OK(tween_vm_continue_tick(vm, &stopped));
  EXPECT_EQ(std::tuple(stopped, tween_vm_now(vm)), std::tuple(false, 5));
}

}  // namespace
