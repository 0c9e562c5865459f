// Baked clips, and how they are played. The calls that pose a renderer are with the other calls on renderers.
#pragma once

#include "descriptors.hpp"
#include "handle.hpp"

namespace scoria {
namespace detail {

template <typename Range> const float *packed_matrices(const Range &range) {
    static_assert(is_floats<Element<Range>, 16>, "a clip is made from ranges of matrices");
    return Strided<float[16]>(range).first;
}

} // namespace detail

/// The bone matrices of an animation, frame by frame.
using AnimationClipRef = Ref<ScoriaAnimationClip>;
using AnimationClip = Owner<AnimationClipRef, scoria_animation_clip_release>;

/// A clip to bake. `frames` is a range of matrices: every joint of the first frame, then of the next, and so on.
struct AnimationClipDesc : detail::Defaulted<ScoriaAnimationClipDesc, scoria_animation_clip_desc_init> {
    AnimationClipDesc() = default;

    /// For matrices that already include the inverse bind poses.
    template <typename Frames> AnimationClipDesc(float seconds, Frames &frames, size_t bones) {
        duration = seconds;
        joints = detail::packed_matrices(frames);
        bone_count = detail::count32(bones);
        frame_count = detail::share(std::size(frames), "matrices", bones, "bones");
    }

    /// With a range of inverse bind poses, one for each bone.
    template <typename Frames, typename Poses, typename = detail::Element<Poses>>
    AnimationClipDesc(float seconds, Frames &frames, Poses &inverses)
        : AnimationClipDesc(seconds, frames, std::size(inverses)) {
        inverse_bind_poses = detail::packed_matrices(inverses);
    }
};

/// How a renderer plays a clip. It starts out looping, at the clip's own speed, with no fade.
struct Playback : detail::Defaulted<ScoriaPlayback, scoria_playback_init> {
    Playback() = default;
    Playback(ScoriaAnimationClip played, double from_time) {
        clip = played;
        start_time = from_time;
    }
};

} // namespace scoria
