// Weights, turns, and values known at play.

#include "fixture.hpp"

namespace {

TEST_F(CApi, AWeightCanBeGivenAndMoved) {
  options.flags = TWEEN_PLAY_WEIGHT;
  options.weight = 0.5;
  const tween_handle held = play("hold", 0, &options);
  tick(1);
  EXPECT_EQ(bodies[0].x, 20);
  ASSERT_OK(tween_vm_set_weight(vm, held, 1, 2));
  tick(1);
  EXPECT_EQ(bodies[0].x, 30);
  EXPECT_EQ(info(held).weight, 0.75);
  EXPECT_EQ(tween_vm_set_weight(vm, play("spin", 1), 1, 0), TWEEN_ERROR_NOT_ALLOWED);
}

TEST_F(CApi, PlaysTakeTurns) {
  play("slide", 0);
  play("hold", 1);
  const tween_handle first = play("slide", 2);
  options.flags = TWEEN_PLAY_QUEUE;
  const tween_handle queued = play("hold", 0, &options);
  options.flags = TWEEN_PLAY_TAKE_OVER;
  play("late", 1, &options);
  tick(0.5);
  EXPECT_EQ(info(queued).state, TWEEN_STATE_WAITING);
  options.fade = 1;
  options.flags = 0;
  EXPECT_EQ(play("slide", 2, &options), first);
  options.flags = TWEEN_PLAY_RESTART;
  EXPECT_NE(play("slide", 2, &options), first);
  tick(2.5);
  EXPECT_EQ(bodies[0].x, 40);
  EXPECT_EQ(bodies[1].x, 20);
}

TEST_F(CApi, LengthsPlacesAndSeedsReachPlaysAndSamples) {
  const tween_argument length = TWEEN_FLOAT("length", 0.2F);
  options.arguments = &length;
  options.argument_count = 1;
  options.index = 1;
  options.count = 4;
  options.seed = 9;
  options.flags = TWEEN_PLAY_SEED;
  play("timed", 0, &options);
  options.flags = 0;
  play("timed", 1, &options);
  tick(0.1);
  EXPECT_EQ(bodies[0].x, 12.5);
  EXPECT_NE(bodies[0].y, bodies[1].y);

  tween_sample_options sampling = TWEEN_SAMPLE_OPTIONS_INIT;
  sampling.arguments = &length;
  sampling.argument_count = 1;
  sampling.index = 1;
  sampling.count = 4;
  sampling.seed = 9;
  std::array<float, 2> values{};
  ASSERT_OK(tween_sample(timeline("timed"), 0.1, nullptr, values.data(), values.size(), &sampling, nullptr));
  EXPECT_EQ(values[0], bodies[0].x);
  EXPECT_EQ(values[1], bodies[0].y);
}

}  // namespace
