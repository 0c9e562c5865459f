//! Capturing and profiling the pipeline's own submits.

use super::*;
use crate::capture::{outline, reds};

#[test]
fn a_captured_frame_is_the_same_picture_and_has_the_features_as_scopes() -> Result<()> {
    let mut studio = Studio::new(7, 1);
    let (chosen, wall) = (studio.strip(2.0, 1, 1..6, 8.0), studio.strip(4.0, 0, 0..3, 4.0));
    let feature = "[[feature]]\ntype = 'occlusion_highlight'\nname = 'X-ray'\nlayers = [1]\ncolor = [16, 0, 0, 0.5]";
    studio.load(&format!("occlusion_culling = true\n{feature}"));
    let [.., before] = [(); 3].map(|()| studio.reds());
    studio.gpu.set_profiling(true).and(studio.gpu.begin_capture(true))?;
    let submit = studio.try_render(&[studio.grid()])?.submit;
    let captured = studio.gpu.end_capture()?;
    assert_eq!([&studio.gpu.finish(&studio.target).reds(), &before], [&[4.0, 10.0, 10.0, 2.0, 2.0, 2.0, 0.0]; 2]);

    let (capture, mut rows) = (captured.contents(), Vec::new());
    let last = capture.frame.events.iter().rfind(|event| !event.targets.is_empty()).unwrap();
    assert_eq!((last.targets[0].name.as_str(), reds(capture, last.targets[0].color)), ("picture", before));
    studio.gpu.profile(Some(submit), &mut rows)?;
    for (scope, drawn) in [("Pre-Z", 2), ("GBuffer", 2), ("X-ray", 1), ("Final blit", 0)] {
        assert!(outline(capture).contains(&format!(" {scope}")), "{scope} is not in {:#?}", outline(capture));
        assert_eq!(rows.iter().find(|row| row.name() == Some(scope.into())).unwrap().drawn, drawn, "{scope}");
    }
    let verdict = |renderer| captured.explain_renderer(Some("X-ray".into()), 0, renderer, 0).unwrap().verdict;
    assert_eq!([chosen, wall].map(verdict), [Verdict::Drawn, Verdict::LayerMask]);
    Ok(())
}
