// The city inside Scoria: uploaded once, after which only the cars' transforms are sent.
#pragma once

#include <scoria.h>

#include "city.h"

// Returns a renderer for each of the city's objects.
std::vector<ScoriaRenderer> upload_city(ScoriaContext context, const City &city);

void move_cars(const City &city, const std::vector<ScoriaRenderer> &renderers, float time);
