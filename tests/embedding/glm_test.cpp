#include <gtest/gtest.h>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <tween/vm.hpp>

#include "door.tween.hpp"

namespace {

static_assert(!tween::FloatVector<glm::ivec2> && !tween::FloatVector<glm::dvec2> && !tween::FloatVector<glm::u16vec4>);

TEST(Glm, VectorsAreArgumentsVariablesAndMembers) {
  struct Entry {
    glm::vec3 position{0};
  };
  std::vector<Entry> entries(1);
  glm::vec3 camera(0);
  tween::Vm vm;
  const auto x = [](Entry& it) -> float& { return it.position.x; };
  const auto z = [](Entry& it) -> float& { return it.position[2]; };
  vm.bind("Transform", entries, {{"x", x}, {"y", z}}).value();
  vm.play(tweens::door::program().timeline("open"), 0, {{"target", glm::vec2(300, 8)}}).value();
  vm.to(&camera, {10, 20, 30}, 1.0).value();
  vm.tick(0.5).value();
  EXPECT_EQ(entries[0].position, glm::vec3(150, 0, 4));
  EXPECT_EQ(camera, glm::vec3(5, 10, 15));
  EXPECT_EQ(tween::Value(glm::quat(1, 0, 0, 0)).numbers()[3], 1);
}

}  // namespace
