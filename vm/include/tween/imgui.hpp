#pragma once

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tween/vm.hpp"

// Optional: this header needs Dear ImGui, and nothing else in tween includes it.

namespace tween {

struct InspectorOptions {
  /// Without these, or where they give nothing, entities and tags are shown as numbers.
  std::function<std::string(Entity)> nameOfEntity{};
  std::function<std::string(Tag)> nameOfTag{};
  /// As for ImGui::Begin.
  const char* title = "tween";
  bool* isOpen = nullptr;
};

namespace detail {

inline void inspectPlayback(Vm& vm, Handle handle) {
  const Result<PlaybackInfo> info = vm.info(handle);
  if (!info) return;
  ImGui::PushID(static_cast<int>(static_cast<std::uint32_t>(handle.id)));
  const bool isPaused = info->state == State::kPaused;
  const float unit = ImGui::GetFontSize();
  if (ImGui::Button(isPaused ? "Resume###pause" : "Pause###pause", {4.2F * unit, 0}))
    isPaused ? vm.resume(handle) : vm.pause(handle);
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) vm.cancel(handle);
  ImGui::SameLine();
  // One that is endless is scrubbed within its cycle.
  const double elapsed = info->elapsed.seconds();
  const double cycles = static_cast<double>(info->cycle) + info->progress;
  const bool isEndless = info->length == Time::endless();
  const double length = !isEndless ? info->length.seconds() : cycles != 0 ? elapsed / cycles : 0;
  auto progress = static_cast<float>(info->progress);
  ImGui::SetNextItemWidth(8 * unit);
  if (ImGui::SliderFloat("##time", &progress, 0, isEndless ? 0.999F : 1, "%.2f") && length > 0) {
    vm.pause(handle);
    vm.seek(handle, ((isEndless ? static_cast<double>(info->cycle) : 0) + progress) * length);
  }
  ImGui::SameLine();
  ImGui::Text("%s, %s at %.2f s", std::string(info->timeline).c_str(), std::string(nameOf(info->state)).c_str(),
              elapsed);
  ImGui::PopID();
}

inline void inspectFields(const Vm& vm, Entity entity) {
  constexpr std::array kKinds{"", " (additive)", " (overlay)"};
  const std::vector<LayerInfo> layers = vm.layers(entity);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const LayerInfo& it = layers[i];
    if (i == 0 || it.field != layers[i - 1].field || it.component != layers[i - 1].component) {
      ImGui::Text("%-20s %9.3f", (std::string(it.component) + '.' + std::string(it.field)).c_str(),
                  static_cast<double>(it.shown));
    }
    ImGui::SameLine();
    ImGui::TextDisabled("< %s%s", std::string(vm.info(it.handle)->timeline).c_str(),
                        kKinds[static_cast<std::size_t>(it.kind)]);
  }
}

/// A page of the groups, of which there may be tens of thousands. `nameOf` and `inside` take a group's key.
template <class NameOf, class Inside>
void inspectGroups(Vm& vm, const char* title, const std::map<std::uint64_t, std::vector<Handle>>& groups, NameOf nameOf,
                   Inside inside) {
  constexpr int kPage = 50;
  if (!ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen)) return;
  ImGui::PushID(title);
  const int last = static_cast<int>(groups.size()) / kPage;
  int page = (std::min)(ImGui::GetStateStorage()->GetInt(ImGui::GetID("page")), last);
  if (last > 0) ImGui::SliderInt("page", &page, 0, last);
  ImGui::GetStateStorage()->SetInt(ImGui::GetID("page"), page);
  int place = 0;
  for (const auto& [key, handles] : groups) {
    if (place++ / kPage != page) continue;
    if (!ImGui::TreeNode(std::to_string(key).c_str(), "%s (%d)", nameOf(key).c_str(), static_cast<int>(handles.size())))
      continue;
    for (std::size_t i = 0; i < handles.size() && i < kPage; ++i) inspectPlayback(vm, handles[i]);
    inside(key);
    ImGui::TreePop();
  }
  ImGui::PopID();
}

}  // namespace detail

/// Draws a window of what is playing, by entity and by tag, in which it can be paused, scrubbed and cancelled. Call it
/// once in each of ImGui's frames, outside the Vm's tick.
inline void showInspector(Vm& vm, const InspectorOptions& options = {}) {
  ImGui::SetNextWindowSize({40 * ImGui::GetFontSize(), 26 * ImGui::GetFontSize()}, ImGuiCond_FirstUseEver);
  if (!ImGui::Begin(options.title, options.isOpen)) return ImGui::End();
  std::map<std::uint64_t, std::vector<Handle>> byEntity;
  std::map<std::uint64_t, std::vector<Handle>> byTag;
  for (const Handle handle : vm.handles()) {
    const PlaybackInfo info = *vm.info(handle);
    byEntity[info.entity].push_back(handle);
    if (info.tag) byTag[info.tag.id].push_back(handle);
  }
  const auto orNumber = [](const std::string& name, std::uint64_t number) {
    return name.empty() ? std::to_string(number) : name;
  };
  ImGui::Text("%d playbacks at %.2f s", static_cast<int>(vm.playbackCount()), vm.now().seconds());
  detail::inspectGroups(
      vm, "Entities", byEntity,
      [&](Entity entity) -> std::string {
        if (entity == kNoEntity) return "timers and variables";
        return orNumber(options.nameOfEntity ? options.nameOfEntity(entity) : "", entity);
      },
      [&](Entity entity) { detail::inspectFields(vm, entity); });
  detail::inspectGroups(
      vm, "Tags", byTag,
      [&](std::uint64_t id) { return orNumber(options.nameOfTag ? options.nameOfTag({id}) : "", id); },
      [&](std::uint64_t id) {
        if (ImGui::Button("Pause all")) vm.pauseAll(Tag{id});
        ImGui::SameLine();
        if (ImGui::Button("Resume all")) vm.resumeAll(Tag{id});
        ImGui::SameLine();
        if (ImGui::Button("Cancel all")) vm.cancelAll(Tag{id});
      });
  ImGui::End();
}

}  // namespace tween
