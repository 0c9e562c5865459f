//! Distant cut-outs and transparents in the forward passes.

use super::*;

#[test]
fn distant_grass_gives_its_share_of_light_whether_cut_out_or_blended() -> Result<()> {
    let (mut studio, card) = (Studio::new(32, 32), Card::grass());
    let material = card.material(&studio.gpu);
    studio.gpu.set_value(&material, "_Unlit", 1)?;
    Card::add(&studio.gpu, &material);
    let cameras = [studio.camera(&Card::camera(32, 32))];
    let deferred = studio.render(&cameras).reds();
    assert_near([deferred.iter().sum::<f32>() / 1024.0], [card.coverage(0.5)], 0.02, "the GBuffer's coverage");

    studio.gpu.set_material_queue(&material, 3000)?;
    assert_near(studio.render(&cameras).reds(), &deferred, 0.01, "cut out and blended");
    studio.gpu.set_keyword(&material, "_ALPHATEST_ON", false)?;
    assert_near(studio.render(&cameras).reds(), [card.coverage(0.5); 1024], 0.01, "only blended");

    studio.gpu.set_keyword(&material, "_ALPHATEST_ON", true)?;
    studio.gpu.set_material_queue(&material, 2000)?;
    studio.load("opaque_layers = []\n[[feature]]\ntype = 'render_objects'");
    assert_near(studio.render(&cameras).reds(), &deferred, 0.01, "forward and opaque");
    Ok(())
}
