// Reads what `cargo xtask` has generated for the city. Both functions throw, naming the file and what is wrong with it.
#pragma once

#include <string>

#include "city_file.h"

city::File load_city();

// The SPIR-V of a shader in samples/city/shaders/.
std::vector<char> load_shader(const std::string &name);
