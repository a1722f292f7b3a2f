#pragma once

#include <string>
#include <string_view>

#include "plot/recording.hpp"

namespace tweenc {

/// One self-contained HTML file. It only shows recorded values, and computes none. If `live`, it reloads itself when
/// its file is written again. What the stage has no room for is named in the page, and in a warning.
std::string previewPage(const Recording& recording, std::string_view title, bool live);

}  // namespace tweenc
