// A capture takes every submit between two calls, and needs nothing else of the host.
#include "frames.h"

#include <iostream>

void run_frames(scoria::ContextRef context, const Options &options, uint32_t count,
                const std::function<void(uint32_t frame, bool is_last)> &draw) {
    const uint32_t last = options.frames.value_or(count);
    for (uint32_t frame = 1; frame < last; frame++) draw(frame, false);
    if (!options.capture) return draw(last, true);

    context.begin_capture();
    draw(last, true);
    context.end_capture().save(options.capture->u8string().c_str());
    std::cout << "Wrote " << (*options.capture / "frame.html").string() << std::endl;
}
