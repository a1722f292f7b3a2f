// Each folder of vm/src includes only those before it, in the order in which vm/CMakeLists.txt lists their sources. The
// public headers include none of them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace tween::test {
namespace {

using Names = std::vector<std::string>;

std::filesystem::path vmRoot() { return TWEEN_SOURCE_DIR "/vm"; }

std::string topFolderOf(const std::string& path) { return path.substr(0, path.find('/')); }

Names foldersInOrder() {
  std::ifstream file(vmRoot() / "CMakeLists.txt");
  Names order;
  for (std::string word; file >> word;) {
    if (!word.starts_with("src/")) continue;
    const std::string folder = topFolderOf(word.substr(4));
    if (std::ranges::find(order, folder) == order.end()) order.push_back(folder);
  }
  return order;
}

/// The paths that a file includes, and those that it tells Highway to include.
Names includesOf(std::istream& text) {
  Names paths;
  for (std::string line; std::getline(text, line);) {
    std::erase(line, ' ');
    if (!line.starts_with("#include") && !line.starts_with("#defineHWY_TARGET_INCLUDE")) continue;
    const std::size_t open = line.find_first_of("\"<");
    if (open != std::string::npos) paths.push_back(line.substr(open, line.find_first_of("\">", open + 1) - open));
  }
  return paths;
}

/// What is wrong with a file, whose path is relative to vm/.
Names faultsOf(const std::string& path, std::istream& text, const Names& order) {
  auto allowedEnd = order.begin();
  if (path.starts_with("src/")) {
    allowedEnd = std::ranges::find(order, topFolderOf(path.substr(4)));
    if (allowedEnd == order.end()) return {path + " is in no known folder"};
    ++allowedEnd;
  }
  Names faults;
  for (const std::string& include : includesOf(text)) {
    const std::string target = include.substr(1);
    const std::string folder = topFolderOf(target);
    const auto known = std::ranges::find(order, folder);
    const bool isForeign = include[0] == '<' || folder == "tween" || folder == "hwy";
    const bool isAllowed = known != order.end() ? known < allowedEnd : isForeign;
    if (!isAllowed || target.find("..") != std::string::npos)
      faults.push_back(std::string(path).append(" includes ").append(target));
  }
  return faults;
}

TEST(Folders, IncludeOnlyThoseBeforeThemAndPublicHeadersIncludeNone) {
  const Names order = foldersInOrder();
  for (const char* part : {"src", "include"}) {
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(vmRoot() / part)) {
      if (entry.path().extension() != ".hpp" && entry.path().extension() != ".cpp") continue;
      std::ifstream text(entry.path());
      EXPECT_EQ(faultsOf(entry.path().lexically_relative(vmRoot()).generic_string(), text, order), Names());
      ++files;
    }
    EXPECT_GT(files, 0) << part;
  }
}

TEST(Folders, TheCheckFindsEachKindOfFault) {
  const auto count = [order = foldersInOrder()](const char* path, const char* line) {
    std::istringstream text(line);
    return faultsOf(path, text, order).size();
  };
  EXPECT_EQ(count("src/mix/a.cpp", "#include \"mix/a.hpp\"\n#include \"format/b.hpp\"\n#include <vector>"), 0);
  EXPECT_EQ(count("src/mix/a.cpp", "#include \"runtime/b.hpp\""), 1);
  EXPECT_EQ(count("src/mix/a.cpp", "#  include <api/b.hpp>"), 1);
  EXPECT_EQ(count("src/mix/a.cpp", "#include \"mix/../api/b.hpp\""), 1);
  EXPECT_EQ(count("src/mix/a.cpp", "#include \"misc/b.hpp\""), 1);
  EXPECT_EQ(count("src/mix/a.cpp", "#define HWY_TARGET_INCLUDE \"api/b.cpp\""), 1);
  EXPECT_EQ(count("src/misc/a.cpp", ""), 1);
  EXPECT_EQ(count("include/tween/a.hpp", "#include \"tween/b.hpp\""), 0);
  EXPECT_EQ(count("include/tween/a.hpp", "#include \"format/b.hpp\""), 1);
}

}  // namespace
}  // namespace tween::test
