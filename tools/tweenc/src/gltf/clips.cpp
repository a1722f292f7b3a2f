#include "gltf/clips.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "gltf/names.hpp"
#include "gltf/writer.hpp"
#include "support/format.hpp"

namespace tweenc::gltf {
namespace {

constexpr const char* kRest = "rest";

class Importer {
 public:
  Importer(std::string_view bytes, const std::filesystem::path& folder, const ImportOptions& options)
      : document_(bytes, folder), options_(options) {
    std::map<std::size_t, std::string> clips;
    for (std::size_t index = 0; index < animations().size(); ++index) clips[index] = animations()[index].name;
    std::set<std::string> taken;
    if (options.isRig) taken.insert(kRest);
    clipNames_ = makeNames(clips, NameKind::kClip, taken);
    nameSubjects();
  }

  Imported run() && {
    if (clipNames_.empty()) throw BadModel("it has no animations");
    for (const std::string& name : options_.only) requireClip(name);
    std::vector<std::string> timelines;
    for (const auto& clip : clipNames_) {
      if (!options_.only.empty() && std::ranges::count(options_.only, clip.second) == 0) continue;
      within("animation '" + clip.second + "'", [&] { writeClip(clip.first); });
      timelines.push_back(entry(clip.second, "animation", clip.first, animations()[clip.first].name));
    }
    if (options_.isRig) within("the rest pose", [&] { writeRest(); });
    std::vector<std::string> parameters;
    parameters.reserve(used_.size());
    for (const Subject& it : used_) parameters.push_back(entry(names_.at(it), it.noun(), it.index, givenNameOf(it)));
    result_.source = writer_.finish();
    result_.files = document_.files();
    result_.map = "{\"parameters\": [" + join(parameters, std::identity(), ",") + "],\n \"timelines\": [" +
                  join(timelines, std::identity(), ",") + "]}\n";
    return std::move(result_);
  }

 private:
  using Channels = std::map<Aim, std::vector<Key>>;

  [[nodiscard]] const std::vector<tinygltf::Animation>& animations() const { return document_.model().animations; }
  [[nodiscard]] std::string givenNameOf(const Subject& subject) const {
    return document_.textAt(subject.place() + "/name").value_or("");
  }
  static std::string entry(const std::string& name, const std::string& noun, std::size_t index,
                           const std::string& original) {
    return "\n  {\"name\": " + jsonString(name) + ", " + jsonString(noun) + ": " + std::to_string(index) +
           ", \"original\": " + jsonString(original) + "}";
  }

  /// The nodes that plain channels move have the first choice of names, then other nodes, then materials.
  void nameSubjects() {
    std::array<std::map<std::size_t, std::string>, 3> given;
    for (std::size_t index = 0; index < animations().size(); ++index) {
      for (std::size_t channel = 0; channel < animations()[index].channels.size(); ++channel) {
        const auto aim = within("animation " + std::to_string(index), [&] { return aimOf(document_, index, channel); });
        if (!aim) continue;
        const bool isPlain = aim->target->isTransform() && !pointerOf(document_, index, channel);
        given[isPlain                                     ? 0
              : aim->subject.kind == Subject::Kind::kNode ? 1
                                                          : 2][aim->subject.index] = givenNameOf(aim->subject);
        if (options_.isRig) used_.insert(aim->subject);
        if (aim->target->isTransform()) moved_.insert(aim->subject);
      }
    }
    std::erase_if(given[1], [&](const auto& it) { return given[0].contains(it.first); });
    std::set<std::string> taken;
    for (const auto& group : given) {
      const bool areNodes = &group != &given.back();
      for (const auto& [index, name] : makeNames(group, areNodes ? NameKind::kNode : NameKind::kMaterial, taken))
        names_[{areNodes ? Subject::Kind::kNode : Subject::Kind::kMaterial, index}] = name;
    }
  }

  void requireClip(const std::string& name) const {
    if (options_.isRig && name == kRest) return;
    if (std::ranges::any_of(clipNames_, [&](const auto& clip) { return clip.second == name; })) return;
    throw BadModel("it has no animation called '" + name + "', only " +
                   join(clipNames_, [](const auto& clip) { return clip.second; }));
  }

  void writeClip(std::size_t index) {
    const double length = lengthOf(animations()[index]);
    const Channels channels = readChannels(index, length);
    writeTimeline(clipNames_.at(index), channels);
    if (channels.empty() && length > 0) writer_.wait(length);
    writer_.close();
  }

  /// A node that any clip moves gets its whole transform. The rest is what the clips that were written drive.
  void writeRest() {
    for (const Subject& node : moved_) {
      for (const Target& target : kTargets) {
        if (target.isTransform()) driven_.insert({node, &target});
      }
    }
    Channels channels;
    for (const Aim& aim : driven_) channels[aim] = {{.value = restOf(document_, aim)}};
    writeTimeline(kRest, channels);
    writer_.close();
  }

  void writeTimeline(const std::string& name, const Channels& channels) {
    std::set<Subject> subjects = options_.isRig ? used_ : std::set<Subject>();
    for (const auto& channel : channels) subjects.insert(channel.first.subject);
    used_.insert(subjects.begin(), subjects.end());
    std::vector<std::string> parameters;
    parameters.reserve(subjects.size());
    for (const Subject& subject : subjects) parameters.push_back(names_.at(subject));
    writer_.open(name, parameters);
    for (const auto& [aim, keys] : channels) {
      writer_.drive(aim, names_.at(aim.subject), keys);
      driven_.insert(aim);
    }
  }

  /// Channels that are left out count too, so that the clip loops in time with whatever plays those.
  double lengthOf(const tinygltf::Animation& animation) {
    double length = 0;
    for (const auto& channel : animation.channels) {
      const auto& sampler = itemAt(animation.samplers, channel.sampler, "sampler");
      const auto times =
          within("sampler " + std::to_string(channel.sampler), [&] { return readTimes(document_, sampler); });
      length = std::max(length, times.back());
    }
    return length;
  }

  Channels readChannels(std::size_t index, double length) {
    const tinygltf::Animation& animation = animations()[index];
    Channels channels;
    std::set<std::string> leftOut;
    std::size_t keys = 0;
    for (std::size_t channel = 0; channel < animation.channels.size(); ++channel) {
      const std::optional<Aim> aim = aimOf(document_, index, channel);
      if (!aim) {
        leftOut.insert(describeUnusable(index, channel));
        continue;
      }
      const std::string what = std::string(aim->target->path) + " of '" + names_.at(aim->subject) + "'";
      const bool isForAllWeights = aim->target->isWeight() && !aim->weight;
      auto lists = within(what, [&] {
        return readKeys(document_, animation.samplers[animation.channels[channel].sampler], *aim->target,
                        isForAllWeights, length);
      });
      for (std::size_t i = 0; i < lists.size(); ++i) {
        keys += lists[i].size();
        if (keys > kMaxKeys) throw BadModel("it has more keys than a timeline can hold");
        if (!channels.emplace(Aim{aim->subject, aim->target, isForAllWeights ? i : aim->weight}, std::move(lists[i]))
                 .second)
          throw BadModel("two channels drive the " + what);
      }
    }
    const std::string prefix = "animation '" + clipNames_.at(index) + "': left out ";
    for (const std::string& what : leftOut) result_.warnings.push_back(prefix + what);
    return channels;
  }

  [[nodiscard]] std::string describeUnusable(std::size_t animation, std::size_t index) const {
    if (const auto pointer = pointerOf(document_, animation, index))
      return "the channel for the pointer '" + *pointer + "'";
    const tinygltf::AnimationChannel& channel = animations()[animation].channels[index];
    if (channel.target_node < 0) return "the channels that have no node";
    const std::string& name = itemAt(document_.model().nodes, channel.target_node, "node").name;
    return "'" + channel.target_path + "' of node " +
           (name.empty() ? std::to_string(channel.target_node) : "'" + name + "'");
  }

  /// More than any source could spell.
  static constexpr std::size_t kMaxKeys = 2'000'000;

  Document document_;
  const ImportOptions& options_;
  std::map<std::size_t, std::string> clipNames_;
  std::map<Subject, std::string> names_;
  /// The nodes whose transform any animation drives.
  std::set<Subject> moved_;
  /// The parameters, and the properties, of the timelines that have been written.
  std::set<Subject> used_;
  std::set<Aim> driven_;
  SourceWriter writer_;
  Imported result_;
};

}  // namespace

Imported importClips(std::string_view bytes, const std::filesystem::path& folder, const ImportOptions& options) {
  return Importer(bytes, folder, options).run();
}

}  // namespace tweenc::gltf
