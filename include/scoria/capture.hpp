// A captured frame, which says why a renderer was not drawn and why a batch broke.
#pragma once

#include "handle.hpp"
#include "values.hpp"

namespace scoria {

/// One `draw_renderers` of a capture: the one at `index` among those in a scope, or in the whole capture.
struct CapturedDraw {
    Id scope = {};
    uint32_t index = 0;
};

/// A snapshot of some submits. The texts and lists of an explanation last until this thread's next one.
struct CaptureRef : Ref<ScoriaCapture> {
    using Ref::Ref;

    /// Writes frame.json, the images and frame.html. The path is UTF-8.
    void save(const char *folder) const { check(scoria_capture_save(*this, folder)); }

    ScoriaRendererExplanation explain_renderer(ScoriaRenderer renderer, CapturedDraw draw = {},
                                               uint32_t submesh = 0) const {
        return detail::get_sized<ScoriaRendererExplanation>(scoria_capture_explain_renderer, *this, draw.scope,
                                                            draw.index, renderer, submesh);
    }
    ScoriaBatchExplanation explain_batch(uint32_t batch) const {
        return detail::get_sized<ScoriaBatchExplanation>(scoria_capture_explain_batch, *this, batch);
    }
};
using Capture = Owner<CaptureRef, scoria_capture_release>;

} // namespace scoria
