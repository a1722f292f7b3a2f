#include "inspector.hpp"

#include <utility>

Inspector::Inspector(Window& window) : window_(window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {Window::kWidth, Window::kHeight};
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  font_ = SDL_CreateTexture(window.renderer(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
  SDL_UpdateTexture(font_, nullptr, pixels, 4 * width);
  SDL_SetTextureBlendMode(font_, SDL_BLENDMODE_BLEND);
}

Inspector::~Inspector() {
  SDL_DestroyTexture(font_);
  ImGui::DestroyContext();
}

bool Inspector::handle(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_TAB) isOpen_ = !isOpen_;
  if (!isOpen_) return false;
  if (event.type == SDL_MOUSEWHEEL) ImGui::GetIO().MouseWheel += static_cast<float>(event.wheel.y);
  wasPressed_ = wasPressed_ || event.type == SDL_MOUSEBUTTONDOWN;
  return ImGui::GetIO().WantCaptureMouse;
}

void Inspector::draw(tween::Vm& vm, tween::InspectorOptions options) {
  if (!isOpen_) return;
  ImGuiIO& io = ImGui::GetIO();
  int x = 0;
  int y = 0;
  const bool isDown = (SDL_GetMouseState(&x, &y) & SDL_BUTTON_LMASK) != 0;
  io.MouseDown[0] = std::exchange(wasPressed_, false) || isDown;
  io.MousePos = {static_cast<float>(x), static_cast<float>(y)};
  io.DeltaTime = static_cast<float>(window_.dt());

  ImGui::NewFrame();
  ImGui::SetNextWindowPos({Window::kWidth - 540, 20}, ImGuiCond_FirstUseEver);
  options.isOpen = &isOpen_;
  tween::showInspector(vm, options);
  ImGui::Render();

  const ImDrawData& data = *ImGui::GetDrawData();
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      const SDL_Rect within{static_cast<int>(clip.x), static_cast<int>(clip.y), static_cast<int>(clip.z - clip.x),
                            static_cast<int>(clip.w - clip.y)};
      const ImDrawVert& first = list.VtxBuffer[0];
      constexpr int kStride = sizeof(ImDrawVert);
      SDL_RenderSetClipRect(window_.renderer(), &within);
      SDL_RenderGeometryRaw(window_.renderer(), font_, &first.pos.x, kStride,
                            reinterpret_cast<const SDL_Color*>(&first.col), kStride, &first.uv.x, kStride,
                            list.VtxBuffer.Size, list.IdxBuffer.Data + command.IdxOffset,
                            static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    }
  }
  SDL_RenderSetClipRect(window_.renderer(), nullptr);
}
