// The scene: boxes and balls of the standard shader, on the layers that give each feature something to show.

namespace Features;

internal sealed class Courtyard
{
    private const int TransparentQueue = 3000;

    private readonly GraphicsDevice device;
    private readonly Shader standard;
    private readonly Mesh box, ball;
    private readonly List<Light> lights = [];

    // What moves, each with its place in its group: the guard, the treasure, or the player's hand.
    private readonly List<(Renderer Renderer, int Layer, Matrix4x4 Local)> moving = [];

    public Courtyard(GraphicsDevice device)
    {
        (this.device, standard) = (device, Shader.Standard(device));
        (box, ball) = (Cube.Create(device, 1), Sphere.Create(device));
        Material stone = Surface(new(0.55f, 0.5f, 0.45f), roughness: 0.85f);
        Material gold = Surface(new(1, 0.72f, 0.28f), roughness: 0.3f, metallic: 1);
        AddFloor();
        AddColonnade(stone);
        AddGuard(stone);
        AddTreasure(stone, gold);
        AddPortal(stone);
        AddWand(gold);
    }

    public ReadOnlySpan<Light> Lights => CollectionsMarshal.AsSpan(lights);

    public void Animate(float time, Matrix4x4 view)
    {
        Matrix4x4.Invert(view, out Matrix4x4 eye);
        foreach ((Renderer renderer, int layer, Matrix4x4 local) in moving)
        {
            renderer.SetTransform(local * layer switch
            {
                Layers.Guard => Matrix4x4.CreateTranslation(-2.9f - 2.4f * MathF.Sin(time / 2), 0, 0.4f),
                Layers.Treasure => Matrix4x4.CreateFromYawPitchRoll(0.5f + time, 0.6f, 0.8f) * At(new(0, 1.6f, 1.5f)),
                _ => Matrix4x4.CreateFromYawPitchRoll(0.3f, -0.8f, 0) * At(new(0.36f, -0.3f, -0.9f)) * eye,
            });
        }
    }

    private static Matrix4x4 At(Vector3 place) => Matrix4x4.CreateTranslation(place);

    private void AddFloor()
    {
        Material[] tiles = [Surface(new(0.3f, 0.29f, 0.3f), 0.35f), Surface(new(0.17f, 0.17f, 0.2f), 0.35f)];
        for (int x = -7; x <= 7; x += 2)
        {
            for (int z = -7; z <= 7; z += 2)
            {
                Add(box, tiles[(x + z) / 2 & 1], new(x, -0.2f, z), new(1.96f, 0.4f, 1.96f));
            }
        }
        Add(box, Surface(new(0.05f), 1), new(0, -0.3f, 0), new(16.4f, 0.5f, 16.4f));
    }

    private void AddColonnade(Material stone)
    {
        Material lamp = Glowing(new(8, 3.5f, 1));
        for (int x = -7; x <= 7; x += 2)
        {
            Add(box, stone, new(x, 1.75f, -7), new(0.55f, 3.5f, 0.55f));
            Add(ball, lamp, new(x, 2.4f, -6.3f), new(0.22f));
            lights.Add(new() { Position = new(x, 2.4f, -6.1f), Color = new(4, 1.8f, 0.6f), Range = 6 });
        }
        Add(box, stone, new(0, 3.7f, -7), new(15.4f, 0.4f, 0.9f));
    }

    // He starts half behind the wall, where the highlight shows the rest of him.
    private void AddGuard(Material stone)
    {
        Add(box, stone, new(-4.1f, 1.1f, 2), new(3, 2.2f, 0.35f));
        Material coat = Surface(new(0.7f, 0.06f, 0.05f), roughness: 0.5f);
        Add(ball, coat, new(0, 0.8f, 0), new(1, 1.6f, 0.9f), Layers.Guard);
        Add(ball, Surface(new(0.8f), 0.25f, metallic: 1), new(0, 1.8f, 0), new(0.6f), Layers.Guard);
    }

    private void AddTreasure(Material stone, Material gold)
    {
        Add(box, stone, new(0, 0.4f, 1.5f), new(1.1f, 0.8f, 1.1f));
        Add(box, gold, Vector3.Zero, new(0.7f), Layers.Treasure);
        lights.Add(new() { Type = LightType.Spot, Position = new(0, 5, 2.5f), Color = new(40), OuterAngle = 0.5f });

        Material glass = Surface(new(0.2f, 0.7f, 0.8f), roughness: 0.1f, alpha: 0.35f);
        glass.SetRenderQueue(TransparentQueue);
        Add(ball, glass, new(-1, 0.7f, 3.6f), new(1.4f)).SetShadowCastingMode(ShadowCastingMode.Off);
    }

    // The planets float behind the gate, but are drawn only where its opening has marked the stencil.
    private void AddPortal(Material stone)
    {
        var gate = new Vector3(3.8f, 1.5f, 0.5f);
        Add(box, stone, gate + new Vector3(-1.2f, 0, 0), new(0.4f, 3, 0.4f));
        Add(box, stone, gate + new Vector3(1.2f, 0, 0), new(0.4f, 3, 0.4f));
        Add(box, stone, gate + new Vector3(0, 1.7f, 0), new(3.2f, 0.4f, 0.6f));
        Add(box, Glowing(new(0.06f, 0.01f, 0.2f)), gate, new(2, 3, 0.02f), Layers.Portal);
        lights.Add(new() { Position = gate + new Vector3(0, -0.6f, 1), Color = new(2, 0.6f, 6), Range = 5 });

        Material planet = Surface(new(0.2f, 0.8f, 0.5f), roughness: 0.6f), star = Glowing(new(5, 4, 8));
        Add(ball, planet, gate + new Vector3(1.7f, -0.3f, -2.5f), new(2), Layers.BeyondPortal);
        for (int at = 0; at < 80; at++)
        {
            var place = new Vector3(at * 0.618f % 1 * 9 - 4, at * 0.755f % 1 * 3.2f - 1.5f, -1 - at * 0.57f % 1 * 4);
            Add(ball, star, gate + place, new(0.06f), Layers.BeyondPortal);
        }
    }

    private void AddWand(Material gold)
    {
        Add(box, Surface(new(0.25f, 0.12f, 0.05f), 0.5f), Vector3.Zero, new(0.03f, 0.45f, 0.03f), Layers.Held);
        Add(ball, gold, new(0, 0.22f, 0), new(0.07f, 0.04f, 0.07f), Layers.Held);
        Add(ball, Glowing(new(0.3f, 2.4f, 1.8f)), new(0, 0.27f, 0), new(0.05f, 0.09f, 0.05f), Layers.Held);
    }

    private Renderer Add(Mesh mesh, Material material, Vector3 place, Vector3 size, int layer = Layers.Scenery)
    {
        Matrix4x4 transform = Matrix4x4.CreateScale(size) * At(place);
        ShadowCastingMode shadows = layer < Layers.Portal ? ShadowCastingMode.On : ShadowCastingMode.Off;
        Renderer renderer = new(device, new(mesh, material, transform) { Layer = layer, ShadowCastingMode = shadows });
        if (layer is Layers.Guard or Layers.Treasure or Layers.Held)
        {
            moving.Add((renderer, layer, transform));
        }
        return renderer;
    }

    private Material Surface(Vector3 color, float roughness, float metallic = 0, float alpha = 1)
    {
        var material = new Material(standard);
        material.SetColor("_BaseColor", new(color, alpha));
        material.SetFloat("_Roughness", roughness);
        material.SetFloat("_Metallic", metallic);
        return material;
    }

    private Material Glowing(Vector3 light)
    {
        Material material = Surface(Vector3.Zero, roughness: 1);
        material.SetVector("_EmissionColor", light);
        return material;
    }
}
