// The Dear ImGui window, worked by a mouse, with no display.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tween/compiler.hpp>
#include <tween/imgui.hpp>

namespace {

using ::testing::HasSubstr;

struct ImGuiWindow : ::testing::Test {
  struct Spot {
    float x = 0;
  };

  ImGuiWindow() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {800, 600};
    ImGui::GetIO().Fonts->Build();
    ImGui::GetIO().SetClipboardTextFn = [](void* to, const char* from) { *static_cast<std::string*>(to) = from; };
    ImGui::GetIO().ClipboardUserData = &text;
    vm.bind("Transform", spots, {{"x", &Spot::x}}).value();
  }
  ~ImGuiWindow() override { ImGui::DestroyContext(); }

  /// Logging opens every node, and gives all the text.
  void frame() {
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({800, 600});
    ImGui::Begin("tween");
    ImGui::LogToClipboard(9);
    tween::showInspector(vm, {.nameOfEntity = [](tween::Entity) { return "100% hero"; }});
    ImGui::End();
    ImGui::Render();
  }
  /// In the row of the first playback.
  void click(float x) {
    ImGui::GetIO().MousePos = {x, 92};
    for (const bool isDown : {false, true, false}) {
      ImGui::GetIO().MouseDown[0] = isDown;
      frame();
    }
  }

  const tween::Program program = tween::Program::load(tween::compile(R"(
    timeline slide { to translateX 100 over 1s }
    timeline shake { overlay; adjust translateX 4 over 1s })")
                                                          .bytes)
                                     .value();
  std::vector<Spot> spots{1};
  tween::Vm vm;
  std::string text;
};

TEST_F(ImGuiWindow, ListsEntitiesTagsAndEachFieldsLayers) {
  vm.play(program.timeline("shake"), 0, {.tag = tween::Tag{42}}).value();
  vm.play(program.timeline("slide"), 0).value();
  vm.after(1, [] {}).value();
  vm.tick(0.5).value();
  frame();
  for (const char* part : {"100% hero (2)", "slide, playing at 0.50 s", "52.000 < slide < shake (overlay)",
                           "timers and variables (1)", "42 (1)"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST_F(ImGuiWindow, PausesScrubsAndCancels) {
  const tween::Handle handle = vm.play(program.timeline("slide"), 0).value();
  vm.tick(0.1).value();
  frame();
  click(50);
  EXPECT_EQ(vm.info(handle)->state, tween::State::kPaused);
  click(50);
  EXPECT_EQ(vm.info(handle)->state, tween::State::kPlaying);
  click(225);
  EXPECT_NEAR(spots[0].x, 75, 10);
  click(115);
  EXPECT_EQ(vm.info(handle)->state, tween::State::kCancelled);
}

}  // namespace
