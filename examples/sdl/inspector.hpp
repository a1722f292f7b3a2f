#pragma once

#include <tween/imgui.hpp>

#include "window.hpp"

/// Dear ImGui on a Window, with just the mouse. A game would use one of ImGui's own backends.
class Inspector {
 public:
  explicit Inspector(Window& window);
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;
  ~Inspector();

  /// Returns whether it has taken the event. Tab opens and closes it.
  bool handle(const SDL_Event& event);
  void draw(tween::Vm& vm, tween::InspectorOptions options);

 private:
  Window& window_;
  SDL_Texture* font_ = nullptr;
  bool isOpen_ = false;
  /// So that a click within one frame is seen too.
  bool wasPressed_ = false;
};
