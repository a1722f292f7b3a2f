#include <cmath>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "fixture.hpp"

namespace {

using CApiMisuse = CApi;

TEST_F(CApiMisuse, NamesANullPointer) {
  EXPECT_EQ(tween_vm_tick(nullptr, 1, nullptr), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(tween_last_error(), "'vm' is null");
  EXPECT_EQ(tween_vm_play(vm, nullptr, 0, nullptr, nullptr), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(tween_last_error(), "'timeline' is null");
  options.argument_count = 1;
  EXPECT_EQ(tween_vm_play(vm, timeline("slide"), 0, &options, nullptr), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(tween_last_error(), "'arguments' is null");
  EXPECT_EQ(tween_vm_bind_array(vm, "Transform", nullptr, 8, 4, kTransform, 2, 0), TWEEN_ERROR_INVALID_ARGUMENT);
}

TEST_F(CApiMisuse, QueriesOfNullDescribeNothing) {
  size_t size = 1;
  EXPECT_EQ(tween_program_bytes(nullptr, &size), nullptr);
  EXPECT_EQ(size, 0U);
  EXPECT_EQ(tween_program_timeline_at(nullptr, 0), nullptr);
  EXPECT_STREQ(tween_timeline_name(nullptr), "");
  EXPECT_EQ(tween_vm_event_count(nullptr), 0U);
  EXPECT_FALSE(tween_vm_is_animating(nullptr, 0));
}

TEST_F(CApiMisuse, AFailedPlayChangesNothing) {
  const auto refusal = [&](auto spoil, tween_entity entity = 0) {
    tween_play_options spoilt = TWEEN_PLAY_OPTIONS_INIT;
    spoil(spoilt);
    tween_handle handle = 77;
    const tween_status status = tween_vm_play(vm, timeline("slide"), entity, &spoilt, &handle);
    EXPECT_EQ(handle, 77U);
    return status;
  };
  EXPECT_EQ(refusal([](auto& o) { o.speed = NAN; }), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(refusal([](auto& o) { o.length = NAN; }), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(refusal([](auto& o) { o.delay = INFINITY; }), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(refusal([](auto& o) { o.times = -1; }), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(refusal([](auto& o) { o.flags = 1U << 20; }), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(refusal([](auto& o) { o.flags = TWEEN_PLAY_PING_PONG | TWEEN_PLAY_NO_PING_PONG; }),
            TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(refusal([](auto& o) { o.struct_size = 0; }), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(refusal([](auto& o) { o.clock = 9; }), TWEEN_ERROR_NOT_FOUND);
  EXPECT_EQ(refusal([](auto&) {}, 4), TWEEN_ERROR_DEAD_ENTITY);
  const tween_argument untyped{sizeof untyped, "target", 0};
  EXPECT_EQ(refusal([&](auto& o) { o.arguments = &untyped, o.argument_count = 1; }), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(tween_vm_playback_count(vm), 0U);
}

TEST_F(CApiMisuse, ATickWithABadReportDoesNotHappen) {
  tween_tick_report unset{};
  EXPECT_EQ(tween_vm_tick(vm, 1, &unset), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(tween_vm_now(vm), 0);
}

TEST_F(CApiMisuse, RefusesToReserveTooMuchOfAnything) {
  tween_reserve_options room = TWEEN_RESERVE_OPTIONS_INIT;
  ASSERT_OK(tween_vm_reserve(vm, timeline("slide"), 4, &room));
  EXPECT_EQ(tween_vm_reserve(vm, timeline("slide"), SIZE_MAX, &room), TWEEN_ERROR_LIMIT);
  room.events = PTRDIFF_MAX;
  EXPECT_EQ(tween_vm_reserve(vm, timeline("slide"), 4, &room), TWEEN_ERROR_LIMIT);
  room = {sizeof room, SIZE_MAX, -1};
  EXPECT_EQ(tween_vm_reserve(vm, timeline("slide"), 4, &room), TWEEN_ERROR_LIMIT);
}

TEST_F(CApiMisuse, SaysWhatWasNotFound) {
  const tween_timeline* found = nullptr;
  EXPECT_EQ(tween_program_timeline(program, "slid", &found), TWEEN_ERROR_NOT_FOUND);
  EXPECT_TRUE(errorMentions("'slid'"));
  tween_program* loaded = nullptr;
  EXPECT_EQ(tween_program_load("junk", 4, &loaded), TWEEN_ERROR_INVALID_DATA);
  const tween_field unknown{sizeof unknown, "x", 11, 0, -1};
  EXPECT_EQ(bindArray("Transform", &unknown, 1), TWEEN_ERROR_INVALID_ARGUMENT);
  EXPECT_TRUE(errorMentions("field type 11"));
}

TEST_F(CApiMisuse, EachThreadHasItsOwnError) {
  tween_vm_pause(nullptr, 0);
  std::thread([] { tween_ease_named(nullptr, nullptr); }).join();
  EXPECT_STREQ(tween_last_error(), "'vm' is null");
}

TEST_F(CApiMisuse, AnExceptionBecomesAStatus) {
  ASSERT_OK(tween_vm_on_event(
      vm, [](const tween_event*, void*) { throw std::runtime_error("boom"); }, nullptr));
  play("slide");
  EXPECT_EQ(tween_vm_tick(vm, 1, nullptr), TWEEN_ERROR_EXCEPTION);
  EXPECT_STREQ(tween_last_error(), "boom");
}

using CApiVersions = CApi;

TEST_F(CApiVersions, MembersThatAnOlderCallerLacksTakeTheirDefaults) {
  options.struct_size = offsetof(tween_play_options, speed);
  options.speed = NAN;
  const tween_handle handle = play("slide", 3, &options);

  tween_playback_info older = TWEEN_PLAYBACK_INFO_INIT;
  older.struct_size = offsetof(tween_playback_info, speed);
  older.speed = -7;
  ASSERT_OK(tween_vm_info(vm, handle, &older));
  EXPECT_EQ(older.entity, 3U);
  EXPECT_EQ(older.speed, -7);
  EXPECT_EQ(info(handle).speed, 1);
}

TEST_F(CApiVersions, ANewerCallerIsRefusedOnlyIfItUsesANewMember) {
  struct Newer {
    tween_field known;
    uint64_t added;
  };
  Newer fields[] = {{kTransform[0], 0}, {kTransform[1], 0}};
  for (Newer& field : fields) field.known.struct_size = sizeof(Newer);
  ASSERT_OK(bindArray("Transform", &fields[0].known, 2));
  play("slide");
  tick(0.5);
  EXPECT_EQ(bodies[0].y, 100);
  fields[1].added = 1;
  EXPECT_EQ(bindArray("Transform", &fields[0].known, 2), TWEEN_ERROR_NEWER_VERSION);
}

}  // namespace
