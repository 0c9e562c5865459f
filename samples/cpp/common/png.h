// Saves pictures.
#pragma once

#include <vector>

#include "options.h"

// Writes RGBA8 texels without their alpha, and says so. Throws where that fails.
void save_png(const std::filesystem::path &path, Size size, const std::vector<char> &rgba);
