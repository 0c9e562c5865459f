// What the build finds, and writes to generated/layouts.inc.

using System.Numerics;
using Scoria;

sealed class Swelling : ObjectLayout<Swelling>
{
    protected override void Define(ObjectLayoutBuilder builder) => builder.AddFloat("_Swell", 1);
}

sealed class Shifted : ObjectLayout<Shifted>
{
    protected override void Define(ObjectLayoutBuilder builder) => builder.AddVector("_Shift", Vector4.Zero);
}
