// The city inside Scoria: uploaded once, after which only the cars' transforms are sent.
#pragma once

#include <scoria.h>

#include "city_file.h"

// Returns a renderer for each of the city's objects.
std::vector<ScoriaRenderer> upload_city(ScoriaContext context, const city::File &city);

void move_cars(const city::File &city, const std::vector<ScoriaRenderer> &renderers, float time);
