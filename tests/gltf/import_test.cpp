#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <numbers>
#include <random>

#include "gltf/clips.hpp"
#include "model_maker.hpp"
#include "tween/compiler.hpp"
#include "tween/sample.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using tweenc::gltf::BadModel;
using tweenc::gltf::importClips;
using Numbers = std::vector<float>;

auto near(const Numbers& expected, float tolerance = 1e-5F) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

auto sameRotation(const Numbers& expected) {
  Numbers opposite = expected;
  for (float& part : opposite) part = -part;
  return testing::AnyOf(near(expected, 1e-4F), near(opposite, 1e-4F));
}

Numbers normalised(Numbers numbers) {
  float squares = 0;
  for (const float part : numbers) squares += part * part;
  for (float& part : numbers) part /= std::sqrt(squares);
  return numbers;
}

Numbers aboutZ(float degrees) {
  const float half = degrees * std::numbers::pi_v<float> / 360;
  return {0, 0, std::sin(half), std::cos(half)};
}

Numbers joined(const std::vector<Numbers>& elements) {
  Numbers all;
  for (const Numbers& element : elements) all.insert(all.end(), element.begin(), element.end());
  return all;
}

tween::Program programOf(const std::string& bytes, const std::filesystem::path& folder = {}) {
  const std::string source = importClips(bytes, folder).source;
  const auto compilation = tween::compile(source);
  for (const auto& diagnostic : compilation.diagnostics) ADD_FAILURE() << tween::render(diagnostic) << source;
  return compilation ? tween::Program::load(compilation.bytes).value() : tween::Program();
}

/// The fields that the first clip drives. The host's own values are far from any in the tests.
Numbers poseAt(const tween::Program& program, double seconds) {
  const tween::Timeline clip = program.timelineAt(0);
  Numbers values(clip.fields().size(), 77);
  EXPECT_TRUE(tween::sample(clip, seconds, values, values));
  return values;
}

Numbers poseAt(const ModelMaker& model, double seconds) { return poseAt(programOf(model.glb()), seconds); }

std::string refusal(const std::string& bytes, const std::filesystem::path& folder = {}) {
  try {
    return "imported:\n" + importClips(bytes, folder).source;
  } catch (const BadModel& error) {
    return error.what();
  }
}

template <class Named>
std::vector<std::string> namesOf(const Named& things) {
  std::vector<std::string> names;
  for (const auto& thing : things) {
    if constexpr (requires { thing.name(); }) {
      names.emplace_back(thing.name());
    } else {
      names.emplace_back(thing.name);
    }
  }
  return names;
}

ModelMaker slide() {
  ModelMaker model;
  model.slide(model.node());
  return model;
}

TEST(Import, WritesSourceThatAPersonCanRead) {
  ModelMaker model;
  model.animation("Open door");
  const int door = model.node("Door.L");
  model.channel(door, "scale", {0, 0.1F, 0.2F, 0.3F}, model.accessor({1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2}, 3), "STEP");
  model.channel(door, "translation", {0.1F, 0.5F}, model.accessor({0, -0.F, 0, 0.3F, 2, 3}, 3));
  EXPECT_THAT(importClips(model.glb(), {}).source, testing::EndsWith(R"(
timeline Open_door(Door_L: entity) {
  channel clip
  keys translate3D on Door_L {
    0s: (0, 0, 0),
    0.1s: (0, 0, 0),
    0.5s: (0.3, 2, 3)
  }
  keys scale3D on Door_L {
    0s: (1, 1, 1),
    0.2s: (1, 1, 1),
    0.3s: (2, 2, 2) steps(1),
    0.5s: (2, 2, 2)
  }
}
)"));
}

TEST(Import, HoldsBeforeTheFirstKeyAndAfterTheLast) {
  ModelMaker model;
  model.channel(model.node(), "translation", {1, 2}, model.accessor({1, 2, 3, 3, 4, 5}, 3));
  model.channel(model.node(), "scale", {3}, model.accessor({7, 8, 9}, 3));
  const auto program = programOf(model.glb());
  EXPECT_EQ(program.timelineAt(0).length(), tween::Time(3));
  EXPECT_THAT(poseAt(program, 0), near({1, 2, 3, 7, 8, 9}));
  EXPECT_THAT(poseAt(program, 0.9), near({1, 2, 3, 7, 8, 9}));
  EXPECT_THAT(poseAt(program, 1.25), near({1.5, 2.5, 3.5, 7, 8, 9}));
  EXPECT_THAT(poseAt(program, 2.5), near({3, 4, 5, 7, 8, 9}));
  EXPECT_THAT(poseAt(program, 9), near({3, 4, 5, 7, 8, 9}));
}

TEST(Import, APoseOfOneKeyIsAJump) {
  ModelMaker model;
  model.channel(model.node(), "scale", {0}, model.accessor({7, 8, 9}, 3));
  EXPECT_THAT(poseAt(model, 0), near({7, 8, 9}));
}

TEST(Import, StepChangesExactlyAtItsKey) {
  ModelMaker model;
  model.channel(model.node(), "scale", {0, 0.1F, 0.2F}, model.accessor({1, 1, 1, 2, 2, 2, 3, 3, 3}, 3), "STEP");
  EXPECT_THAT(poseAt(model, 0.0999), near({1, 1, 1}));
  EXPECT_THAT(poseAt(model, 0.1), near({2, 2, 2}));
  EXPECT_THAT(poseAt(model, 0.1999), near({2, 2, 2}));
  EXPECT_THAT(poseAt(model, 0.2), near({3, 3, 3}));
}

TEST(Import, TwoKeysAtOneTimeAreAJump) {
  ModelMaker model;
  model.channel(model.node(), "scale", {0, 1, 1, 2}, model.accessor({0, 0, 0, 1, 1, 1, 5, 5, 5, 7, 7, 7}, 3));
  EXPECT_THAT(poseAt(model, 0.5), near({0.5, 0.5, 0.5}));
  EXPECT_THAT(poseAt(model, 1.5), near({6, 6, 6}));
}

TEST(Import, LinearRotationTakesTheShortArcAtEvenSpeed) {
  ModelMaker model;
  model.channel(model.node(), "rotation", {0, 1}, model.accessor(joined({aboutZ(0), aboutZ(240)}), 4));
  EXPECT_THAT(poseAt(model, 0.25), sameRotation(aboutZ(-30)));
}

/// Appendix C of the glTF specification. Each key is three elements: in-tangent, value, out-tangent.
Numbers hermite(const Numbers& times, const std::vector<Numbers>& elements, float seconds) {
  seconds = std::clamp(seconds, times.front(), times.back());
  std::size_t k = 0;
  while (seconds > times[k + 1]) ++k;
  const float span = times[k + 1] - times[k];
  const float t = (seconds - times[k]) / span;
  Numbers value(elements[0].size());
  for (std::size_t i = 0; i < value.size(); ++i) {
    value[i] = (2 * t * t * t - 3 * t * t + 1) * elements[3 * k + 1][i] +
               span * (t * t * t - 2 * t * t + t) * elements[3 * k + 2][i] +
               (-2 * t * t * t + 3 * t * t) * elements[3 * k + 4][i] +
               span * (t * t * t - t * t) * elements[3 * k + 3][i];
  }
  return value;
}

TEST(Import, CubicSplinesFollowTheSpecification) {
  std::mt19937 random(5);
  std::uniform_real_distribution<float> number(-1, 1);
  const Numbers times{0.25, 0.5, 1.25, 1.5, 3};
  for (int round = 0; round < 20; ++round) {
    const bool rotation = round % 2 == 1;
    std::vector<Numbers> elements(3 * times.size(), Numbers(rotation ? 4 : 3));
    for (std::size_t i = 0; i < elements.size(); ++i) {
      for (float& part : elements[i]) part = number(random);
      if (rotation && i % 3 == 1) elements[i] = normalised(elements[i]);
    }
    elements[7] = elements[4];  // Equal values do not make a hold while there are tangents.
    ModelMaker model;
    model.channel(model.node(), rotation ? "rotation" : "translation", times,
                  model.accessor(joined(elements), elements[0].size()), "CUBICSPLINE");
    const auto program = programOf(model.glb());
    for (int frame = 0; frame < 35; ++frame) {
      const float seconds = static_cast<float>(frame) / 10;
      const Numbers expected = hermite(times, elements, seconds);
      if (rotation) {
        ASSERT_THAT(poseAt(program, seconds), sameRotation(normalised(expected))) << round << " at " << seconds;
      } else {
        ASSERT_THAT(poseAt(program, seconds), near(expected)) << round << " at " << seconds;
      }
    }
  }
}

template <class T>
Numbers rotationFrom(const std::vector<T>& parts, int componentType) {
  ModelMaker model;
  model.channel(model.node(), "rotation", {0}, model.accessor(parts, 4, componentType));
  return poseAt(model, 0);
}

TEST(Import, ReadsNormalisedIntegers) {
  EXPECT_THAT(rotationFrom<std::int8_t>({-128, 127, -127, 127}, ModelMaker::kByte), sameRotation({-.5, .5, -.5, .5}));
  EXPECT_THAT(rotationFrom<std::uint8_t>({0, 153, 0, 204}, ModelMaker::kUnsignedByte), sameRotation({0, .6, 0, .8}));
  EXPECT_THAT(rotationFrom<std::int16_t>({-19660, 0, 0, 26214}, ModelMaker::kShort), sameRotation({-.6, 0, 0, .8}));
  EXPECT_THAT(rotationFrom<std::uint16_t>({0, 0, 39321, 52428}, ModelMaker::kUnsignedShort),
              sameRotation({0, 0, .6, .8}));
}

TEST(Import, ReadsStridesAndOffsets) {
  ModelMaker model;
  const int output = model.accessor({9, 1, 2, 3, 9, 9, 3, 4, 5}, 3);
  model.root["accessors"][output].update({{"byteOffset", 4}, {"count", 2}});
  model.root["bufferViews"][0]["byteStride"] = 20;
  model.channel(model.node(), "translation", {0, 1}, output);
  EXPECT_THAT(poseAt(model, 0.5), near({2, 3, 4}));
}

ModelMaker sparse(const std::vector<std::uint16_t>& indices) {
  ModelMaker model;
  const int output = model.accessor(Numbers(9, 1), 3);
  const int indexView = model.view(indices);
  const int valueView = model.view<float>({0, 2, 3, 4, 5, 6, 7});
  model.root["accessors"][output]["sparse"] = {
      {"count", 2},
      {"indices", {{"bufferView", indexView}, {"componentType", ModelMaker::kUnsignedShort}}},
      {"values", {{"bufferView", valueView}, {"byteOffset", 4}}}};
  model.channel(model.node(), "translation", {0, 1, 2}, output);
  return model;
}

TEST(Import, SparseValuesReplaceThoseOfTheViewOrZeros) {
  ModelMaker model = sparse({0, 2});
  EXPECT_THAT(poseAt(model, 0), near({2, 3, 4}));
  EXPECT_THAT(poseAt(model, 1), near({1, 1, 1}));
  model.root["accessors"][0].erase("bufferView");
  EXPECT_THAT(poseAt(model, 1), near({0, 0, 0}));
  EXPECT_THAT(poseAt(model, 2), near({5, 6, 7}));
}

TEST(Import, RefusesSparseIndicesOutOfOrderOrRange) {
  EXPECT_THAT(refusal(sparse({1, 1}).glb()), HasSubstr("sparse indices"));
  EXPECT_THAT(refusal(sparse({1, 3}).glb()), HasSubstr("sparse indices"));
}

TEST(Import, ReadsADataUri) {
  ModelMaker model;
  model.channel(model.node(), "scale", {0}, model.accessor({1, 2, 0}, 3));
  const std::string uri = "data:application/octet-stream;base64,AACAPwAAAEAAAAAAAAAAAA==";
  EXPECT_THAT(poseAt(programOf(model.gltf(uri)), 0), near({1, 2, 0}));
  EXPECT_THAT(refusal(model.gltf(uri.substr(0, uri.size() - 8))), HasSubstr("should have 16 bytes"));
}

TEST(Import, ReadsABufferBesideTheModel) {
  const auto folder = std::filesystem::path(testing::TempDir()) / ("gltf" + std::to_string(std::random_device()()));
  std::filesystem::create_directories(folder);
  const ModelMaker model = slide();
  // The file may be longer than the buffer.
  std::ofstream(folder / u8"a+b é.bin", std::ios::binary) << model.buffer << "more";
  EXPECT_THAT(poseAt(programOf(model.gltf("a+b%20%C3%A9.bin"), folder), 1), near({1, 2, 3}));
  EXPECT_THAT(refusal(model.gltf("absent.bin"), folder), HasSubstr("buffer 0 ('absent.bin')"));
  EXPECT_THAT(refusal(model.gltf("."), folder), HasSubstr("buffer 0 ('.')"));
  std::filesystem::remove_all(folder);
}

TEST(Import, IgnoresWhatNoClipUses) {
  ModelMaker model = slide();
  model.root["images"] = {{{"uri", "absent.png"}}, {{"uri", "data:image/png;base64,AAAA"}}};
  model.root["buffers"][1] = {{"uri", "absent.bin"}, {"byteLength", 100}};
  model.root["extensionsRequired"] = {"KHR_draco_mesh_compression"};
  const std::string bytes = model.glb(ModelMaker::chunk("MORE", "1234"));
  EXPECT_THAT(importClips(bytes, {}).warnings, IsEmpty());
  EXPECT_THAT(poseAt(programOf(bytes), 1), near({1, 2, 3}));
}

TEST(Import, WarnsOfWhatItLeavesOutAndKeepsTheLength) {
  ModelMaker model = slide();
  model.channel(model.node("Face"), "mood", {0, 4}, model.accessor({0, 1}, 1));
  model.animation("Zoom");
  model.pointer("/cameras/0/perspective/yfov", {0, 2}, model.accessor({0, 1}, 1));
  EXPECT_THAT(importClips(model.glb(), {}).warnings,
              ElementsAre("animation 'clip0': left out 'mood' of node 'Face'",
                          "animation 'Zoom': left out the channel for the pointer '/cameras/0/perspective/yfov'"));
  const auto program = programOf(model.glb());
  EXPECT_THAT(namesOf(program.timeline("clip0").parameters()), ElementsAre("node0"));
  EXPECT_EQ(program.timeline("clip0").length(), tween::Time(4));
  EXPECT_EQ(program.timeline("Zoom").length(), tween::Time(2));
}

TEST(Import, MorphWeightsEachGetAField) {
  ModelMaker model;
  model.channel(model.node("Face"), "weights", {0, 2}, model.accessor({0, 1, 0.5F, 1, 0, 0.5F}, 1));
  EXPECT_THAT(namesOf(programOf(model.glb()).timelineAt(0).fields()), ElementsAre("Morph.w0", "Morph.w1", "Morph.w2"));
  EXPECT_THAT(poseAt(model, 0.5), near({0.25F, 0.75F, 0.5F}));

  // The tangents that arrive, the values, and the tangents that leave: each for all the targets.
  ModelMaker cubic;
  cubic.channel(cubic.node(), "weights", {0, 1}, cubic.accessor({0, 0, 0, 1, -4, 0, 0, 0, 1, 1, 0, 0}, 1),
                "CUBICSPLINE");
  EXPECT_THAT(poseAt(cubic, 0.5), near({0, 1}));

  model.channel(model.node("Odd"), "weights", {0, 2}, model.accessor({0, 1, 0}, 1));
  EXPECT_THAT(refusal(model.glb()), HasSubstr("weights of 'Odd': its 2 keys need 2 values for each morph target"));
}

TEST(Import, PointersDriveNodesWeightsAndColours) {
  ModelMaker model;
  model.node("Lamp");
  model.root["materials"] = {{{"name", "Lamp"}}};
  model.root["extensionsRequired"] = {"KHR_animation_pointer"};
  model.pointer("/materials/0/emissiveFactor", {0, 1}, model.accessor({0, 0, 0, 2, 4, 6}, 3));
  model.pointer("/materials/0/pbrMetallicRoughness/baseColorFactor", {0, 1},
                model.accessor({0, 0, 0, 0, 1, 0, 1, 1}, 4));
  model.pointer("/nodes/0/weights/2", {0, 1}, model.accessor({0, 1}, 1));
  model.pointer("/nodes/0/rotation", {0, 1}, model.accessor(joined({aboutZ(0), aboutZ(90)}), 4));
  const auto program = programOf(model.glb());
  const tween::Timeline clip = program.timelineAt(0);
  EXPECT_THAT(namesOf(clip.parameters()), ElementsAre("Lamp", "Lamp_2"));
  const Numbers pose = poseAt(program, 0.5);
  EXPECT_EQ(pose.at(clip.fieldIndex("Morph.w2", "Lamp").value()), 0.5F);
  EXPECT_NEAR(pose.at(clip.fieldIndex("Transform3D.qz", "Lamp").value()), aboutZ(45)[2], 1e-6);
  EXPECT_EQ(pose.at(clip.fieldIndex("Color.b", "Lamp_2").value()), 0.5F);
  EXPECT_EQ(pose.at(clip.fieldIndex("Emissive.b", "Lamp_2").value()), 3);

  ModelMaker twice = model;
  twice.channel(0, "weights", {0}, twice.accessor({0, 0, 0}, 1));
  EXPECT_THAT(refusal(twice.glb()), HasSubstr("two channels drive the weights of 'Lamp'"));
  model.pointer("/materials/1/emissiveFactor", {0, 1}, 0);
  EXPECT_THAT(refusal(model.glb()), HasSubstr("there is no material 1"));
}

TEST(Import, AMorphNeverTakesTheNameOfAJoint) {
  ModelMaker model;
  model.channel(model.node("Head"), "weights", {0, 1}, model.accessor({0, 1}, 1));
  model.slide(model.node("Head"));
  EXPECT_THAT(importClips(model.glb(), {}).source, HasSubstr("keys translate3D on Head {"));
}

TEST(Import, RefusesAnUnknownExtensionThatMayAffectTheKeys) {
  const auto with = [](const std::string& name, const std::string& place) {
    ModelMaker model = slide();
    model.root["extensionsRequired"] = {name};
    if (!place.empty())
      model.root[ModelMaker::Json::json_pointer(place + "/extensions/" + name)] = ModelMaker::Json::object();
    return refusal(model.glb());
  };
  for (const char* place : {"", "/accessors/0", "/animations/0/samplers/0", "/bufferViews/0"})
    EXPECT_THAT(with("ACME_squeeze", place), HasSubstr("requires the extension 'ACME_squeeze'")) << place;
  EXPECT_THAT(with("ACME_gloss", "/materials/0"), HasSubstr("imported"));
  EXPECT_THAT(with("KHR_texture_basisu", ""), HasSubstr("imported"));
}

TEST(Import, ARigHasOneListOfParametersAndARestPose) {
  ModelMaker model;
  for (const char* name : {"Hips", "Still", "Face"}) model.node(name);
  model.root["nodes"][0]["scale"] = {2, 3, 4};
  model.root["nodes"][2]["mesh"] = 0;
  model.root["meshes"] = {{{"weights", {0.25, 0.75}}}};
  model.animation("Smile");
  model.channel(2, "weights", {0, 1}, model.accessor({0, 0, 1, 1}, 1));
  model.animation("rest");
  model.slide(0);
  const auto compiled = tween::compile(importClips(model.glb(), {}, {.isRig = true}).source);
  EXPECT_THAT(compiled.diagnostics, IsEmpty());
  const auto program = tween::Program::load(compiled.bytes).value();
  EXPECT_THAT(namesOf(program.timelines()), ElementsAre("Smile", "rest_2", "rest"));
  for (const auto& clip : program.timelines()) EXPECT_THAT(namesOf(clip.parameters()), ElementsAre("Hips", "Face"));
  const tween::Timeline rest = program.timeline("rest");
  Numbers pose(rest.fields().size(), 77);
  EXPECT_TRUE(tween::sample(rest, 0, pose, pose));
  EXPECT_THAT(pose, ElementsAre(0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 0.25, 0.75));

  model.root["nodes"][0]["scale"] = {2, 3};
  EXPECT_THROW(importClips(model.glb(), {}, {.isRig = true}), BadModel);
  EXPECT_THAT(refusal(model.glb()), HasSubstr("timeline rest(Hips: entity)"));
}

std::vector<std::string> parametersFor(const std::vector<std::string>& nodes) {
  ModelMaker model;
  for (const std::string& name : nodes) {
    const int node = model.node(name);
    model.channel(node, "rotation", {0, 1}, model.accessor(joined({aboutZ(0), aboutZ(90)}), 4), "STEP");
  }
  return namesOf(programOf(model.glb()).timelineAt(0).parameters());
}

TEST(Import, TurnsOtherCharactersOfNamesToUnderscores) {
  EXPECT_THAT(parametersFor({"rig:Hips.001", "", "右腕", "a\n}b", "2nd", "a b—c"}),
              ElementsAre("rig_Hips_001", "node1", "右腕", "a__b", "_2nd", "a_b_c"));
}

TEST(Import, NumbersClashesButKeepsNamesThatNeedNoChange) {
  EXPECT_THAT(parametersFor({"a b", "a_b", "a_b", "a_b_2", "", "node4"}),
              ElementsAre("a_b_3", "a_b", "a_b_4", "a_b_2", "node4_2", "node4"));
}

TEST(Import, NodesMayBeNamedLikeWordsOfTheLanguage) {
  const std::vector<std::string> words{"on",      "from",     "over",  "after",  "start",      "via",
                                       "in",      "through",  "track", "else",   "times",      "for",
                                       "forever", "steps",    "quat",  "linear", "keys",       "step",
                                       "entity",  "rotate3D", "clip",  "clip0",  "Transform3D"};
  const auto names = parametersFor(words);
  ASSERT_EQ(names.size(), words.size());
  for (std::size_t i = 0; i < words.size(); ++i) EXPECT_THAT(names[i], testing::AnyOf(words[i], words[i] + "_"));
}

TEST(Import, ClipsShareAChannelAndTheNamesOfNodes) {
  ModelMaker model;
  const int first = model.node("Arm");
  const int second = model.node("Arm");
  for (const char* name : {"Walk", "", "Walk"}) {
    model.animation(name);
    model.slide(*name == 0 ? first : second);
  }
  const auto clips = programOf(model.glb()).timelines();
  ASSERT_THAT(namesOf(clips), ElementsAre("Walk", "clip1", "Walk_2"));
  for (const auto& clip : clips) EXPECT_EQ(clip.channel(), "clip");
  EXPECT_THAT(namesOf(clips[0].parameters()), ElementsAre("Arm_2"));
  EXPECT_THAT(namesOf(clips[1].parameters()), ElementsAre("Arm"));

  const std::string one = importClips(model.glb(), {}, {.only = {"Walk_2"}}).source;
  EXPECT_THAT(one, testing::AllOf(HasSubstr("timeline Walk_2(Arm_2: entity)"), testing::Not(HasSubstr("clip1"))));
  EXPECT_THROW(importClips(model.glb(), {}, {.only = {"Run"}}), BadModel);
}

TEST(Import, NamesTheFaultOfADamagedModel) {
  struct Damage {
    const char* place;
    ModelMaker::Json value;
    const char* message;
  };
  const std::vector<Damage> damages{
      {"/asset/version", "1.0", "this is glTF 1.0"},
      {"/asset/minVersion", "2.1", "needs glTF 2.1"},
      {"/asset", 3, "no asset.version"},
      {"/animations", ModelMaker::Json::array(), "no animations"},
      {"/animations/0/channels/0/sampler", 1, "there is no sampler 1"},
      {"/animations/0/channels/0/target/node", 1, "there is no node 1"},
      {"/animations/0/channels/0/target/path", "rotation", "must be VEC4"},
      {"/animations/0/channels/0/target", ModelMaker::Json::object(), "'path'"},
      {"/animations/0/channels/1", slide().root["animations"][0]["channels"][0], "two channels drive the translation"},
      {"/animations/0/samplers/0/output", 9, "there is no accessor 9"},
      {"/animations/0/samplers/0/interpolation", "SMOOTH", "'SMOOTH' is not an interpolation"},
      {"/animations/0/samplers/0/interpolation", "CUBICSPLINE", "2 keys need 6 values, but it has 2"},
      {"/accessors/0/byteOffset", -4, "/accessors/0/byteOffset must be a whole number"},
      {"/accessors/0/byteOffset", 4, "past the end of buffer view 0"},
      {"/accessors/0/normalized", "yes", "/accessors/0/normalized must be a JSON boolean"},
      {"/accessors/0/count", 0, "its count must be from 1"},
      {"/accessors/0/count", 2'000'000'000, "its count must be from 1"},
      {"/accessors/0/componentType", ModelMaker::kShort, "normalised"},
      {"/accessors/0/bufferView", 7, "there is no buffer view 7"},
      {"/bufferViews/0/byteStride", 8, "stride"},
      {"/bufferViews/0/byteLength", 1000, "past the end of buffer 0"},
      {"/bufferViews/0/buffer", 1, "there is no buffer 1"},
      {"/buffers/0/byteLength", 1000, "should have 1000 bytes"},
      {"/buffers/0/uri", "scheme://models/a.bin", "only local files"},
  };
  for (const Damage& damage : damages) {
    ModelMaker model = slide();
    model.root[ModelMaker::Json::json_pointer(damage.place)] = damage.value;
    EXPECT_THAT(refusal(model.glb()), HasSubstr(damage.message)) << damage.place;
  }
}

TEST(Import, RefusesKeysThatMeanNothing) {
  const auto with = [](const Numbers& times, float w) {
    ModelMaker model;
    model.channel(model.node("Arm"), "rotation", times, model.accessor({0, 0, 0, 1, 0, 0, 0, w}, 4));
    return refusal(model.glb());
  };
  EXPECT_THAT(with({1, 0}, 1), HasSubstr("must increase"));
  EXPECT_THAT(with({-1, 0}, 1), HasSubstr("negative time"));
  EXPECT_THAT(with({0, 1e30F}, 1), HasSubstr("100 days"));
  EXPECT_THAT(with({0, 1}, std::numeric_limits<float>::quiet_NaN()), HasSubstr("NaN"));
  EXPECT_EQ(with({0, 1}, 0), "animation 'clip0': rotation of 'Arm': key 1 is all zeros, which is no rotation");
}

TEST(Import, RefusesEveryTruncation) {
  for (const std::string& bytes : {slide().glb(), slide().gltf("a.bin")}) {
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_THROW(importClips(bytes.substr(0, size), {}), BadModel) << size;
    }
  }
}

TEST(Import, AnAlteredFileIsRefusedOrGivesSourceThatCompiles) {
  const std::string whole = sparse({0, 2}).glb();
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string bytes = whole;
    bytes[i] = static_cast<char>(bytes[i] ^ (1 << i % 7));
    if (const std::string text = refusal(bytes); text.starts_with("imported:")) programOf(bytes);
  }
}

TEST(Import, SurvivesDeepNestingInWhatItIgnores) {
  std::string text = slide().gltf("data:application/gltf-buffer;base64," + std::string(44, 'A'));
  text.insert(1, "\"extras\": " + std::string(200'000, '[') + std::string(200'000, ']') + ",");
  EXPECT_THAT(refusal(text), testing::StartsWith("imported:"));
}

}  // namespace
