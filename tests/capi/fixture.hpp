#pragma once

#include <gtest/gtest.h>
#include <tween/tween.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#define ASSERT_OK(...) ASSERT_EQ((__VA_ARGS__), TWEEN_OK) << tween_last_error()

/// A VM with four entities bound, and a program for them.
class CApi : public testing::Test {
 protected:
  struct Body {
    float x = 0;
    double y = 0;
    std::uint8_t a = 255;
    float shake = 0;
  };

  static constexpr std::string_view kSource = R"(
    extern ease custom
    extern property jumpy: float
    timeline slide(target: vec2 = (100, 200), curve: ease = linear) {
      channel movement
      to translateXY target over 1s curve
      emit half(1, 2) after 0.5s
      step
      label arrived
      to alpha 0 over 1s
      onComplete done
    }
    timeline hold { channel movement; to translateX 40 from 40 over 10s }
    timeline spin { adjust translateX 10 over 1s; loop }
    timeline late { to translateX 20 from 10 over 1s after 1s }
    timeline chase(prey: entity) { to translateX track prey over 1s }
    timeline follow(goal: float) { to translateX track goal over 1s }
    timeline nudge { additive; adjust translateX 8 over 1s }
    timeline timed(length: time = 1s) { to translateXY (100 * index / count, random(0, 1)) over length }
    timeline hosted { to translateX 100 over 1s custom; to jumpy 8 over 1s }
  )";

  void SetUp() override {
    program = compile(kSource);
    ASSERT_OK(tween_vm_create(nullptr, &vm));
    const tween_field color[] = {TWEEN_FIELD(Body, a, TWEEN_FIELD_COLOR8)};
    ASSERT_OK(bindArray("Color", color, 1));
    ASSERT_OK(bindArray("Transform", kTransform, 2, TWEEN_BIND_LIST_CHANGES));
  }

  void TearDown() override {
    tween_vm_destroy(vm);
    tween_program_destroy(program);
  }

  static tween_program* compile(std::string_view source) {
    tween_program* compiled = nullptr;
    EXPECT_EQ(tween_compile(source.data(), source.size(), nullptr, &compiled), TWEEN_OK) << tween_last_error();
    return compiled;
  }

  tween_status bindArray(const char* component, const tween_field* fields, std::size_t count, std::uint32_t flags = 0) {
    return tween_vm_bind_array(vm, component, bodies.data(), sizeof(Body), bodies.size(), fields, count, flags);
  }

  const tween_timeline* timeline(const char* name) const {
    const tween_timeline* found = nullptr;
    EXPECT_EQ(tween_program_timeline(program, name, &found), TWEEN_OK) << tween_last_error();
    return found;
  }

  tween_handle play(const char* name, tween_entity entity = 0, const tween_play_options* given = nullptr) {
    tween_handle handle = 0;
    EXPECT_EQ(tween_vm_play(vm, timeline(name), entity, given, &handle), TWEEN_OK) << tween_last_error();
    return handle;
  }

  void tick(double dt) { ASSERT_OK(tween_vm_tick(vm, dt, nullptr)); }

  tween_playback_info info(tween_handle handle) {
    tween_playback_info found = TWEEN_PLAYBACK_INFO_INIT;
    EXPECT_EQ(tween_vm_info(vm, handle, &found), TWEEN_OK) << tween_last_error();
    return found;
  }

  static bool errorMentions(std::string_view text) {
    return std::string_view(tween_last_error()).find(text) != std::string_view::npos;
  }

  static constexpr tween_field kTransform[] = {TWEEN_FIELD(Body, x, TWEEN_FIELD_FLOAT),
                                               TWEEN_FIELD(Body, y, TWEEN_FIELD_DOUBLE)};
  std::array<Body, 4> bodies;
  tween_program* program = nullptr;
  tween_vm* vm = nullptr;
  tween_play_options options = TWEEN_PLAY_OPTIONS_INIT;
};
