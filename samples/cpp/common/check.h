// Turns a failed Scoria call into an exception that carries the library's message.
#pragma once

#include <scoria.h>

#include <stdexcept>

inline void check(ScoriaStatus status) {
    if (status != SCORIA_STATUS_OK) throw std::runtime_error(scoria_last_error());
}
