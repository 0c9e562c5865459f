// Saves what was read back from the GPU as a picture.
#pragma once

#include <scoria.h>

#include <filesystem>

// Waits for the readback of an RGBA8 texture, writes it without its alpha, and releases it. Throws where that fails.
void save_png(ScoriaReadback readback, const std::filesystem::path &path);
