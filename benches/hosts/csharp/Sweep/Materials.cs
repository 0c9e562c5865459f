// Materials and shaders.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private void Materials()
    {
        var materials = ArrayOf<Material>();
        var renderers = ArrayOf<Renderer>();
        Texture[] maps = Keep(Array.ConvertAll(new int[count / 4], _ => CreateTexture(4, 4)));
        NameId color = "_BaseColor", roughness = "_Roughness", map = "_BaseMap", keyword = "_ALPHATEST_ON";
        NameId model = "_ShadingModel", matrix = "_Matrix";
        Each("create", at => materials[at] = new(shader));
        Each("use", at => renderers[at] = CreateRenderer(mesh, materials[at], at));
        Each("set-float", at => materials[at].SetFloat(roughness, input.Noise[at]));
        Each("set-int", at => materials[at].SetInteger(model, at % 4));
        Each("set-vector", at => materials[at].SetVector(color, Noise<Vector4>(1, at)[0]));
        Each("set-by-name", at => materials[at].SetFloat("_Metallic", input.Noise[at]));
        Each("get", at => materials[at].GetVector(color));
        One("set-one-float", at => materials[at].SetFloat(roughness, 2));
        Each("set-texture", at => materials[at].SetTexture(map, maps[at / 4]));
        One("change-nothing", _ => { });
        One("set-one-texture", at => materials[at].SetTexture(map, Keep(CreateTexture(4, 4))));
        Step("replace-texture", maps.Length, () =>
        {
            for (int at = 0; at < maps.Length; at++)
            {
                maps[at].Dispose();
                maps[at] = CreateTexture(4, 4);
                for (int user = 4 * at; user < (4 * at) + 4; user++)
                {
                    materials[user].SetTexture(map, maps[at]);
                }
            }
        });
        Each("unset", at => materials[at].Unset(map));
        Step("release-texture", maps.Length, () => Array.ForEach(maps, texture => texture.Dispose()));
        Each("set-keyword", at => materials[at].SetKeyword(keyword, at % 2 == 1));
        Each("set-cull-mode", at => materials[at].SetCullMode(CullMode.None));
        Each("unset-cull-mode", at => materials[at].SetCullMode(null));
        Each("set-queue", at => materials[at].SetRenderQueue(2000 + (input.Sizes[at] % 4)));
        Each("release", at =>
        {
            renderers[at].Destroy();
            materials[at].Dispose();
        });
        Shader withMatrix = Keep(CreateShader());
        ForSome(count, at => materials[at] = new(withMatrix));
        TimeFrame();
        Each("set-matrix", at => materials[at].SetMatrix(matrix, input.Transforms[at]));
    }

    private Shader CreateShader()
    {
        var level = new ShaderPass("Level", input.Vertex.Span.ToArray(), input.Fragment.Span.ToArray());
        var counter = ShaderPass.Compute("Count", input.Compute.Span.ToArray());
        return new(device, new("sweep") { Passes = { level, counter } });
    }

    private void Shaders()
    {
        var shaders = ArrayOf<Shader>();
        var materials = ArrayOf<Material>();
        Each("create", at => shaders[at] = CreateShader());
        Each("release", at => shaders[at].Dispose());
        Each("load", at => shaders[at] = Shader.Load(device, input.Bundle.Span));
        ForSome(count, at => materials[at] = new(shaders[at]));
        Each("reload", at => shaders[at].Reload(input.Bundle.Span));
        Each("compile", at => CreateRenderer(mesh, materials[at], at));
        Step("warm-up", count, () =>
        {
            DrawPass(Cull(), GBuffer, colors.Length, RTClearFlags.Color);
            context.WarmUp();
        });
    }
}
