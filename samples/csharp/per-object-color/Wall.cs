// The lesson: cubes that share one mesh and one material, each with its own colour, and still one draw call a pass.

namespace PerObjectColor;

// What each cube has of its own. Tinted.hlsl selects it by the class's name.
internal sealed class Tinted : ObjectLayout<Tinted>
{
    protected override void Define(ObjectLayoutBuilder builder) => builder.AddColor("_Tint", Vector4.One);
}

// The cubes' front faces lie at Z = 0, around the origin.
internal sealed class Wall
{
    public const int Columns = 30, Rows = 18;
    public const float Cell = 10;

    private static readonly int TintId = Shader.PropertyToID("_Tint");
    private static readonly ObjectProperty Tint = Tinted.Instance.GetProperty("_Tint");

    private readonly ObjectBlock[,] blocks = new ObjectBlock[Columns, Rows];

    public Wall(GraphicsDevice device)
    {
        using var shader = Shader.Load(device, File.ReadAllBytes(Path.Join(AppContext.BaseDirectory, "Tinted.bundle")));
        using var material = new Material(shader);
        using Mesh cube = Cube.Create(device, 0.8f * Cell);
        for (int column = 0; column < Columns; column++)
        {
            for (int row = 0; row < Rows; row++)
            {
                Vector3 centre = Cell * new Vector3(column - (Columns - 1) / 2f, (Rows - 1) / 2f - row, -0.4f);
                var renderer = new Renderer(device, new(cube, material, Matrix4x4.CreateTranslation(centre)));
                blocks[column, row] = ObjectBlock.Bind<Tinted>(renderer);
            }
        }
    }

    // The three ways to address a property, from the handiest to the fastest. ObjectBlock.SetColors is faster still.
    public void Animate(float time)
    {
        for (int column = 0; column < Columns; column++)
        {
            for (int row = 0; row < Rows; row++)
            {
                (ObjectBlock block, Vector4 color) = (blocks[column, row], Rainbow(column / 5f + row / 7f + 2 * time));
                if (column < Columns / 3)
                {
                    block.SetColor("_Tint", color);
                }
                else if (column < 2 * Columns / 3)
                {
                    block.SetColor(TintId, color);
                }
                else
                {
                    block.SetColor(Tint, color);
                }
            }
        }
    }

    private static Vector4 Rainbow(float phase)
    {
        float Channel(int third) => 0.5f + 0.5f * MathF.Cos(phase + third * MathF.Tau / 3);
        return new(Channel(0), Channel(1), Channel(2), 1);
    }
}
