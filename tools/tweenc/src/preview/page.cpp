#include "preview/page.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "plot/chart.hpp"
#include "preview_assets.hpp"
#include "support/format.hpp"
#include "support/log.hpp"

namespace tweenc {
namespace {

constexpr std::size_t kMostGauges = 6;

/// How the stage shows an entity's fields, other than by its body.
struct Staging {
  std::vector<std::string_view> gauges;
  std::vector<std::string_view> leftOut;
};

Staging stagingOf(const Recording& recording, std::size_t entity) {
  // What Actor of stage.js reads.
  static const std::set<std::string_view> tile = {"Transform.x", "Transform.y", "Transform.rotation",
                                                  "Transform.scaleX", "Transform.scaleY"};
  static const std::set<std::string_view> cube = {
      "Transform3D.x",  "Transform3D.y",  "Transform3D.z",      "Transform3D.qx",     "Transform3D.qy",
      "Transform3D.qz", "Transform3D.qw", "Transform3D.scaleX", "Transform3D.scaleY", "Transform3D.scaleZ"};
  static const std::set<std::string_view> color = {"Color.r", "Color.g", "Color.b", "Color.a"};

  std::vector<std::string_view> names;
  for (const Series& series : recording.seriesOf(entity))
    names.push_back(recording.scene->fields[series.field].info.name);
  const bool isCube = std::ranges::any_of(names, [](std::string_view name) { return cube.contains(name); });
  Staging staging;
  for (const std::string_view name : names) {
    if ((isCube ? cube : tile).contains(name) || color.contains(name)) continue;
    (staging.gauges.size() < kMostGauges ? staging.gauges : staging.leftOut).push_back(name);
  }
  return staging;
}

/// Empty if the stage shows every field.
std::string leftOutNote(const Recording& recording) {
  constexpr std::size_t kMostNames = 12;
  std::vector<std::string_view> names;
  for (const std::size_t entity : recording.entities()) {
    for (const std::string_view name : stagingOf(recording, entity).leftOut) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  if (names.empty()) return {};
  const std::size_t named = std::min(names.size(), kMostNames);
  return "the stage has " + counted(kMostGauges, "gauge") + " for each entity, and leaves out " +
         join(std::span(names).first(named), quote) +
         (named < names.size() ? " and " + std::to_string(names.size() - named) + " more" : "") +
         "; the curves have every field";
}

std::string valuesJson(const Series& series) {
  // One value stands for all the moments.
  const bool steady = std::ranges::all_of(series.values, [&](float value) { return value == series.values[0]; });
  return "[" + join(std::span(series.values).first(steady ? 1 : series.values.size()), jsonNumber, ",") + "]";
}

std::string entityJson(const Recording& recording, std::size_t entity) {
  const auto fieldJson = [&](const Series& series) {
    return jsonString(recording.scene->fields[series.field].info.name) + ":" + valuesJson(series);
  };
  return "{\"name\":" + jsonString(recording.scene->entities[entity]) + ",\"gauges\":[" +
         join(stagingOf(recording, entity).gauges, jsonString, ",") + "],\"fields\":{" +
         join(recording.seriesOf(entity), fieldJson, ",\n") + "}}";
}

/// The type Recording of page.js.
std::string recordingJson(const Recording& recording, const Box& axis) {
  std::vector<Mark> events = recording.marks;
  std::erase_if(events, [](const Mark& mark) { return mark.kind != Mark::Kind::kEvent; });
  const auto eventJson = [&](const Mark& mark) {
    return "{\"time\":" + exact(mark.time) + ",\"name\":" + jsonString(mark.name) +
           ",\"entity\":" + jsonString(recording.scene->entities[mark.entity]) + "}";
  };
  return "{\"times\":[" +
         join(
             recording.times, [](double time) { return rounded(time, 9); }, ",") +
         "],\n\"entities\":[" +
         join(
             recording.entities(), [&](std::size_t entity) { return entityJson(recording, entity); }, ",\n") +
         "],\n\"events\":[" + join(events, eventJson, ",\n") + "],\n\"axis\":{\"x\":" + exact(axis.left) +
         ",\"y\":" + exact(axis.top) + ",\"width\":" + exact(axis.width) + ",\"height\":" + exact(axis.height) + "}}";
}

/// Replaces each `{{name}}` in one pass, so that what is put in is never read as a name.
std::string fill(std::string_view form, const std::map<std::string_view, std::string>& parts) {
  std::string page;
  for (std::size_t open = form.find("{{"); open != std::string_view::npos; open = form.find("{{")) {
    const std::size_t close = form.find("}}", open);
    page.append(form.substr(0, open)).append(parts.at(form.substr(open + 2, close - open - 2)));
    form.remove_prefix(close + 2);
  }
  return page.append(form);
}

template <std::size_t Size>
std::string asset(const unsigned char (&bytes)[Size]) {
  return {bytes, bytes + Size};
}

}  // namespace

std::string previewPage(const Recording& recording, std::string_view title, bool live) {
  const Chart chart = drawChart(recording, title, false);
  const std::string data = recordingJson(recording, chart.timeAxis.box);
  const std::string note = leftOutNote(recording);
  if (!note.empty()) logWarning(note);
  return fill(asset(kPageHtml), {{"note", escapeXml(note)},
                                 {"title", escapeXml(title)},
                                 {"stamp", live ? std::to_string(std::hash<std::string>()(data + chart.svg)) : ""},
                                 {"style", asset(kPageCss)},
                                 {"chart", chart.svg},
                                 {"data", data},
                                 {"script", asset(kStageJs) + asset(kPageJs)}});
}

}  // namespace tweenc
