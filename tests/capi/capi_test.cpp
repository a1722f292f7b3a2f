#include <cmath>

#include "fixture.hpp"

namespace {

float square(float t, void* /*user*/) { return t * t; }

void snapToEnd(const float* /*from*/, const float* to, size_t count, float /*weight*/, float* out, void* /*user*/) {
  std::copy_n(to, count, out);
}

TEST_F(CApi, DescribesAProgramWithStringsThatEndInNul) {
  ASSERT_EQ(tween_program_timeline_count(program), 9U);
  EXPECT_STREQ(tween_timeline_name(tween_program_timeline_at(program, 1)), "hold");
  EXPECT_EQ(tween_program_timeline_at(program, 9), nullptr);
  EXPECT_EQ(tween_timeline_length(timeline("slide")), 2);
  EXPECT_EQ(tween_timeline_length(timeline("spin")), INFINITY);
  const tween_timeline* found = nullptr;
  ASSERT_OK(tween_program_find_timeline(program, "CHAS", &found));
  EXPECT_EQ(found, timeline("chase"));

  tween_field_info field = TWEEN_FIELD_INFO_INIT;
  ASSERT_EQ(tween_timeline_field_count(timeline("slide")), 3U);
  ASSERT_OK(tween_timeline_field_at(timeline("slide"), 2, &field));
  EXPECT_STREQ(field.component, "Color");
  EXPECT_STREQ(field.field, "a");
  EXPECT_STREQ(field.entity, "");
  EXPECT_EQ(field.default_value, 1);
  EXPECT_EQ(tween_program_field_at(program, tween_program_field_count(program), &field), TWEEN_ERROR_NOT_FOUND);
}

TEST_F(CApi, PlaysLoadedBytecodeAfterItsProgramIsDestroyed) {
  size_t size = 0;
  const uint8_t* bytes = tween_program_bytes(program, &size);
  tween_program* loaded = nullptr;
  ASSERT_OK(tween_program_load(bytes, size, &loaded));
  ASSERT_OK(tween_vm_play(vm, tween_program_timeline_at(loaded, 0), 1, nullptr, nullptr));
  tween_program_destroy(loaded);
  tick(1.75);
  EXPECT_EQ(bodies[1].x, 100);
  EXPECT_EQ(bodies[1].y, 200);
  EXPECT_EQ(bodies[1].a, 64);
  EXPECT_EQ(tween_vm_now(vm), 1.75);
  const tween_entity* changed = tween_vm_changes(vm, "Transform", &size);
  ASSERT_EQ(size, 1U);
  EXPECT_EQ(changed[0], 1U);
}

TEST_F(CApi, ReportsEachDiagnostic) {
  std::vector<std::string> seen;
  const tween_compile_options given{sizeof given, "door.tween",
                                    [](const tween_diagnostic* diagnostic, void* user) {
                                      static_cast<std::vector<std::string>*>(user)->push_back(
                                          diagnostic->file + std::to_string(diagnostic->line) + ":" +
                                          std::to_string(diagnostic->column) + (diagnostic->is_error ? "!" : ""));
                                    },
                                    &seen};
  const std::string_view source = "timeline a {\n  to alpha 0 over 1s easeOutQuad\n  to nothing 1 over 1s\n}";
  tween_program* compiled = nullptr;
  EXPECT_EQ(tween_compile(source.data(), source.size(), &given, &compiled), TWEEN_ERROR_COMPILE);
  EXPECT_EQ(compiled, nullptr);
  EXPECT_EQ(seen, (std::vector<std::string>{"door.tween2:22!", "door.tween3:6!"}));
  EXPECT_TRUE(errorMentions("door.tween:2:22: error: ")) << tween_last_error();
  EXPECT_EQ(tween_compile_file("absent.tween", nullptr, &compiled), TWEEN_ERROR_COMPILE);
  EXPECT_TRUE(errorMentions("absent.tween")) << tween_last_error();
}

TEST_F(CApi, PassesArgumentsByPositionAndByName) {
  tween_ease* ease = nullptr;
  ASSERT_OK(tween_ease_named("quadIn", &ease));
  EXPECT_EQ(tween_ease_at(ease, 0.5F), 0.25F);
  const tween_argument arguments[] = {TWEEN_VEC2(nullptr, 8, 16), TWEEN_EASE("curve", ease)};
  options.arguments = arguments;
  options.argument_count = 2;
  play("slide", 0, &options);
  tween_ease_destroy(ease);

  bodies[3].x = 60;
  const tween_argument prey = TWEEN_ENTITY("prey", 3);
  options.arguments = &prey;
  options.argument_count = 1;
  play("chase", 1, &options);

  tween_argument goal = TWEEN_FLOAT("goal", 1);
  options.arguments = &goal;
  const tween_handle following = play("follow", 2, &options);
  goal.numbers[0] = 10;
  ASSERT_OK(tween_vm_set_argument(vm, following, &goal));

  tick(0.5);
  EXPECT_EQ(bodies[0].x, 2);
  EXPECT_EQ(bodies[0].y, 4);
  EXPECT_EQ(bodies[1].x, 30);
  EXPECT_EQ(bodies[2].x, 5);
}

TEST_F(CApi, MakesBezierEases) {
  tween_ease* ease = nullptr;
  // With x at a third and two thirds, x is t itself, and y is t cubed.
  ASSERT_OK(tween_ease_bezier(1.0F / 3, 0, 2.0F / 3, 0, &ease));
  EXPECT_NEAR(tween_ease_at(ease, 0.5F), 0.125, 1e-5);
  tween_ease_destroy(ease);
}

TEST_F(CApi, ALengthOfZeroPlaysAtOnce) {
  options.length = 0;
  options.times = 1;
  options.flags = TWEEN_PLAY_KEEP;
  const tween_handle handle = play("spin", 0, &options);
  tick(0);
  EXPECT_EQ(info(handle).state, TWEEN_STATE_FINISHED);
}

TEST_F(CApi, HonoursDelayLengthTimesPingPongAndKeep) {
  options.delay = 1;
  options.length = 1;
  options.times = 2;
  options.flags = TWEEN_PLAY_PING_PONG | TWEEN_PLAY_KEEP;
  const tween_handle handle = play("spin", 0, &options);
  tick(1.875);
  EXPECT_EQ(bodies[0].x, 2.5F);
  const tween_playback_info now = info(handle);
  EXPECT_STREQ(now.timeline, "spin");
  EXPECT_EQ(now.state, TWEEN_STATE_PLAYING);
  EXPECT_EQ(now.direction, -1);
  EXPECT_EQ(now.elapsed, 1.75);
  EXPECT_EQ(now.length, 2);
  EXPECT_EQ(now.progress, 0.875);
  EXPECT_EQ(now.speed, 2);
  EXPECT_EQ(now.ends_at, 2);
  EXPECT_EQ(now.cycle, 1);
  tick(1);
  EXPECT_EQ(info(handle).state, TWEEN_STATE_FINISHED);
  ASSERT_OK(tween_vm_release(vm, handle));
  EXPECT_EQ(tween_vm_playback_count(vm), 0U);
}

TEST_F(CApi, HonoursPrimeFadeAndSync) {
  options.flags = TWEEN_PLAY_PRIME;
  play("late", 1, &options);
  play("slide");
  tick(0.25);
  EXPECT_EQ(bodies[1].x, 10);
  options.flags = TWEEN_PLAY_SYNC;
  options.fade = 1;
  const tween_handle held = play("hold", 0, &options);
  tick(0.5);
  EXPECT_FLOAT_EQ(bodies[0].x, (75 + 40) / 2.0F);
  EXPECT_EQ(info(held).elapsed, 10 * 0.25 / 2 + 0.5);
}

TEST_F(CApi, ControlsAPlayback) {
  const tween_handle handle = play("slide");
  ASSERT_OK(tween_vm_pause(vm, handle));
  tick(1);
  EXPECT_TRUE(tween_vm_is_idle(vm));
  ASSERT_OK(tween_vm_resume(vm, handle));
  ASSERT_OK(tween_vm_set_speed(vm, handle, 0.5));
  tick(0.5);
  EXPECT_EQ(bodies[0].x, 25);
  ASSERT_OK(tween_vm_seek(vm, handle, 0.75));
  EXPECT_EQ(info(handle).elapsed, 0.75);
  ASSERT_OK(tween_vm_seek_label(vm, handle, "arrived"));
  EXPECT_EQ(info(handle).step, 1);
  ASSERT_OK(tween_vm_set_times(vm, handle, TWEEN_FOREVER));
  EXPECT_EQ(tween_vm_finish(vm, handle), TWEEN_ERROR_NOT_ALLOWED);
  ASSERT_OK(tween_vm_cancel(vm, handle));
  tick(0);
  EXPECT_EQ(tween_vm_cancel(vm, handle), TWEEN_ERROR_STALE_HANDLE);
}

TEST_F(CApi, ControlsEntitiesOfACrowd) {
  const tween_entity crowd[] = {0, 1, 2, 3};
  tween_handle handles[4] = {};
  ASSERT_OK(tween_vm_reserve(vm, timeline("slide"), 4, nullptr));
  ASSERT_OK(tween_vm_play_many(vm, timeline("slide"), crowd, 4, 0.125, nullptr, handles));
  tick(0.5);
  EXPECT_EQ(bodies[3].x, 12.5F);
  EXPECT_EQ(info(handles[2]).entity, 2U);
  size_t changed = 0;
  ASSERT_OK(tween_vm_pause_all(vm, 0, &changed));
  EXPECT_EQ(changed, 1U);
  ASSERT_OK(tween_vm_cancel_all(vm, 1, nullptr));
  ASSERT_OK(tween_vm_finish_all(vm, 2, nullptr));
  ASSERT_OK(tween_vm_remove(vm, 3));
  tick(0.25);
  ASSERT_OK(tween_vm_resume_all(vm, 0, nullptr));
  tick(0.25);
  EXPECT_EQ((std::array{bodies[0].x, bodies[1].x, bodies[2].x, bodies[3].x}),
            (std::array{75.0F, 37.5F, 100.0F, 12.5F}));
  EXPECT_TRUE(tween_vm_is_animating(vm, 0));
  EXPECT_FALSE(tween_vm_is_animating(vm, 3));
}

TEST_F(CApi, RunsOnClocks) {
  ASSERT_OK(tween_vm_add_clock(vm, 0, &options.clock));
  ASSERT_OK(tween_vm_set_rate(vm, options.clock, 0.25));
  double rate = 0;
  ASSERT_OK(tween_vm_rate(vm, options.clock, &rate));
  EXPECT_EQ(rate, 0.25);
  play("slide", 0, &options);
  tick(1);
  EXPECT_EQ(bodies[0].x, 25);
}

TEST_F(CApi, ListsEventsAndEnds) {
  const tween_handle handle = play("slide", 2);
  tick(1);
  tween_event event = TWEEN_EVENT_INIT;
  ASSERT_EQ(tween_vm_event_count(vm), 1U);
  ASSERT_OK(tween_vm_event_at(vm, 0, &event));
  EXPECT_STREQ(event.name, "half");
  EXPECT_EQ(std::tuple(event.entity, event.handle, event.time, event.flags), std::tuple(2U, handle, 0.5, 0U));
  EXPECT_EQ(std::tuple(event.value_count, event.values[0], event.values[1]), std::tuple(2U, 1.0F, 2.0F));

  ASSERT_OK(tween_vm_set_speed(vm, handle, -1));
  ASSERT_OK(tween_vm_finish(vm, handle));
  tick(0);
  ASSERT_OK(tween_vm_event_at(vm, 0, &event));
  EXPECT_EQ(event.flags, static_cast<uint32_t>(TWEEN_EVENT_BACKWARDS | TWEEN_EVENT_SKIPPED));
  tween_end end = TWEEN_END_INIT;
  ASSERT_EQ(tween_vm_end_count(vm), 1U);
  ASSERT_OK(tween_vm_end_at(vm, 0, &end));
  EXPECT_EQ(std::tuple(end.handle, end.entity, end.time), std::tuple(handle, 2U, 1.0));
  EXPECT_EQ(end.state, TWEEN_STATE_FINISHED);
}

TEST_F(CApi, CallbacksActAtTheirMoment) {
  const auto cancel = [](const tween_event* event, void* user) {
    auto* self = static_cast<tween_vm*>(user);
    EXPECT_EQ(tween_vm_tick(self, 1, nullptr), TWEEN_ERROR_NOT_ALLOWED);
    EXPECT_EQ(tween_vm_settle(self, 1), TWEEN_OK);
    EXPECT_EQ(tween_vm_cancel(self, event->handle), TWEEN_OK);
  };
  tween_end last = TWEEN_END_INIT;
  ASSERT_OK(tween_vm_on_event(vm, cancel, vm));
  ASSERT_OK(tween_vm_on_end(
      vm, [](const tween_end* end, void* user) { *static_cast<tween_end*>(user) = *end; }, &last));
  play("slide");
  tick(5);
  EXPECT_EQ(bodies[0].x, 50);
  EXPECT_EQ(last.state, TWEEN_STATE_CANCELLED);
  EXPECT_EQ(last.time, 0.5);

  ASSERT_OK(tween_vm_on_event(vm, nullptr, nullptr));
  play("slide");
  tick(5);
  EXPECT_EQ(tween_vm_event_count(vm), 2U);
}

TEST_F(CApi, CountsEventsPastTheLimit) {
  tween_vm_destroy(vm);
  const tween_vm_options limited{sizeof limited, 3, 7};
  ASSERT_OK(tween_vm_create(&limited, &vm));
  tween_program_destroy(std::exchange(program, compile("timeline beat { step 0.5s; step 0.5s emit beat; loop }")));
  play("beat");
  tween_tick_report report = TWEEN_TICK_REPORT_INIT;
  ASSERT_OK(tween_vm_tick(vm, 10, &report));
  EXPECT_EQ(report.dropped_events, 7U);
}

TEST_F(CApi, BindsByAddressAndByAccessors) {
  const auto find = [](const tween_entity* entities, void** addresses, size_t count, void* body) {
    for (size_t i = 0; i < count; ++i) addresses[i] = entities[i] == 900 ? body : nullptr;
  };
  const auto get = [](tween_entity, size_t field, float* value, void* color) {
    *value = static_cast<float*>(color)[field];
    return true;
  };
  const auto set = [](tween_entity, size_t field, float value, void* color) {
    static_cast<float*>(color)[field] = value;
    return true;
  };
  float color[] = {1, 0.5F};
  const char* const names[] = {"r", "a"};
  ASSERT_OK(tween_vm_bind_addresses(vm, "Transform", find, &bodies[2], kTransform, 2, 0));
  ASSERT_OK(tween_vm_bind_accessors(vm, "Color", get, set, color, names, 2, 0));
  play("slide", 900);
  tick(1.5);
  EXPECT_EQ(bodies[2].y, 200);
  EXPECT_EQ(color[1], 0.25F);
}

TEST_F(CApi, TimeGoesOnAfterATickFindsAnEntityDead) {
  play("spin", 3);
  tick(0.25);
  ASSERT_OK(tween_vm_rebind_array(vm, "Transform", bodies.data(), sizeof(Body), 3));
  tick(0.25);
  tick(0.25);
  EXPECT_EQ(tween_vm_now(vm), 0.75);
  EXPECT_EQ(tween_vm_playback_count(vm), 0U);
}

TEST_F(CApi, RebindsAnArrayWithAnAdditiveOutput) {
  tween_field x = TWEEN_FIELD_AT("x", offsetof(Body, x), TWEEN_FIELD_FLOAT);
  x.additive_output = offsetof(Body, shake);
  ASSERT_OK(bindArray("Transform", &x, 1));
  play("nudge");
  Body moved;
  ASSERT_OK(tween_vm_rebind_array(vm, "Transform", &moved, sizeof moved, 1));
  tick(0.5);
  EXPECT_EQ(moved.x, 0);
  EXPECT_EQ(moved.shake, 4);
}

TEST_F(CApi, CallsExternsInTheVmAndInImmediateMode) {
  EXPECT_EQ(tween_vm_play(vm, timeline("hosted"), 0, nullptr, nullptr), TWEEN_ERROR_UNBOUND);
  const tween_field stored{sizeof stored, "x", TWEEN_FIELD_FLOAT, offsetof(Body, shake), -1};
  ASSERT_OK(bindArray("jumpy", &stored, 1));
  ASSERT_OK(tween_vm_register_ease(vm, "custom", square, nullptr));
  ASSERT_OK(tween_vm_register_interpolator(vm, "jumpy", snapToEnd, nullptr));
  play("hosted");
  tick(0.5);
  EXPECT_EQ(bodies[0].x, 25);
  EXPECT_EQ(bodies[0].shake, 8);

  const tween_extern externs[] = {{sizeof(tween_extern), "custom", square, nullptr, nullptr},
                                  {sizeof(tween_extern), "jumpy", nullptr, snapToEnd, nullptr}};
  tween_sample_options given = TWEEN_SAMPLE_OPTIONS_INIT;
  given.externs = externs;
  given.extern_count = 2;
  std::array<float, 2> values{};
  ASSERT_OK(tween_sample(timeline("hosted"), 0.5, nullptr, values.data(), 2, &given, nullptr));
  EXPECT_EQ(values, (std::array{25.0F, 8.0F}));
}

TEST_F(CApi, TicksOnTheHostsJobSystem) {
  std::vector<Body> crowd(50'000);
  ASSERT_OK(tween_vm_rebind_array(vm, "Transform", crowd.data(), sizeof(Body), crowd.size()));
  const auto backwards = [](size_t count, tween_job_fn job, void* context, void* jobs) {
    *static_cast<size_t*>(jobs) += count;
    while (count > 0) job(--count, context);
  };
  size_t jobs = 0;
  ASSERT_OK(tween_vm_set_parallel_for(vm, backwards, &jobs));
  for (tween_entity entity = 0; entity < crowd.size(); ++entity) play("spin", entity);
  tick(0.25);
  tick(0.25);
  EXPECT_GT(jobs, 1U);
  EXPECT_TRUE(std::all_of(crowd.begin(), crowd.end(), [](const Body& body) { return body.x == 5; }));
}

TEST_F(CApi, RestoresASnapshot) {
  const tween_handle handle = play("slide");
  tick(0.25);
  tween_snapshot* snapshot = nullptr;
  ASSERT_OK(tween_vm_save(vm, &snapshot));
  size_t size = 0;
  const uint8_t* bytes = tween_snapshot_bytes(snapshot, &size);
  tick(5);
  EXPECT_EQ(tween_vm_restore(vm, bytes, size - 1, &program, 1), TWEEN_ERROR_INVALID_DATA);
  ASSERT_OK(tween_vm_restore(vm, bytes, size, &program, 1));
  tween_snapshot_destroy(snapshot);
  tick(0.5);
  EXPECT_EQ(bodies[0].x, 75);
  EXPECT_EQ(info(handle).elapsed, 0.75);
}

TEST_F(CApi, ReloadsAndReportsWhatIsGone) {
  play("spin");
  const tween_handle doomed = play("hold", 1);
  tick(0.25);
  tween_program* edited = compile("timeline spin { adjust translateX 1000 over 1s; loop }");
  std::vector<tween_handle> cancelled;
  const auto note = [](tween_handle handle, const char* reason, void* list) {
    EXPECT_NE(std::string_view(reason).find("hold"), std::string_view::npos) << reason;
    static_cast<std::vector<tween_handle>*>(list)->push_back(handle);
  };
  ASSERT_OK(tween_vm_reload(vm, program, edited, note, &cancelled));
  tween_program_destroy(edited);
  tick(0.25);
  EXPECT_EQ(bodies[0].x, 500);
  EXPECT_EQ(cancelled, std::vector{doomed});
}

TEST_F(CApi, SamplesWithoutAVm) {
  std::array<float, 3> values{50, 0, 1};
  tween_sample_info state = TWEEN_SAMPLE_INFO_INIT;
  ASSERT_OK(tween_sample(timeline("slide"), 0.5, values.data(), values.data(), 3, nullptr, &state));
  EXPECT_EQ(values, (std::array{75.0F, 100.0F, 1.0F}));
  EXPECT_EQ(std::tuple(state.started, state.complete, state.progress), std::tuple(true, false, 0.25));

  tween_sample_options thrice = TWEEN_SAMPLE_OPTIONS_INIT;
  thrice.times = 3;
  tween_event events[2] = {TWEEN_EVENT_INIT};
  uint64_t total = 0;
  ASSERT_OK(tween_events_between(timeline("slide"), -1, 10, events, 2, &thrice, &total));
  EXPECT_EQ(total, 4U);
  EXPECT_STREQ(events[1].name, "half");
  EXPECT_EQ(events[1].time, 2.5);
}

}  // namespace
