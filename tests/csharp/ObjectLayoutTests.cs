// Declaring layouts, and their include.

using System.IO;

namespace Scoria.Tests;

internal static class ObjectLayoutTests
{
    public static void PropertiesArePackedAtFourBytesAfterTheSignature(Stage _)
    {
        SameItems(Everything.Names.Select(name => Everything.Instance.GetProperty(name).Offset), 4, 8, 12, 28, 44);
        Same((Everything.Instance.Stride, Everything.Instance.Identifier), (112, "Everything"));
        Holds(ReferenceEquals(Everything.Instance, Everything.Instance));
        Same(new Everything().Signature, Everything.Instance.Signature);
        Holds(Everything.Instance.Signature != Tinted.Instance.Signature);
    }

    public static void ALayoutsStaticFieldsMayUseItsInstance(Stage _) =>
        Same(Eager.Instance.GetProperty("_Second"), Eager.Second);

    public static void AFaultyLayoutThrowsAtEachUse(Stage s)
    {
        Refused(Status.InvalidArgument, "\"two words\"", () => ObjectBlock.Bind<Misnamed>(s.Put(s.Red, 0)));
        Refused(Status.InvalidArgument, "\"two words\"", () => Misnamed.Instance.GetProperty("_A"));
        Refused(Status.InvalidArgument, "\"_Absent\"", () => Tinted.Instance.GetProperty("_Absent"));
        Throws<InvalidOperationException>("ObjectLayout<Pasted>", () => new Pasted());
    }

    public static void TheIncludeIsCurrentOnlyForTheLayoutsThatItWasWrittenFor(Stage _)
    {
        string path = Path.Combine(Path.GetTempPath(), $"scoria é {Guid.NewGuid()}.inc");
        ObjectLayout tinted = Tinted.Instance, everything = Everything.Instance;
        Holds(!ObjectLayout.IsIncludeCurrent(path, tinted));
        ObjectLayout.WriteInclude(path, tinted, everything);
        Holds(File.ReadAllText(path).Contains("#ifdef SCORIA_LAYOUT_Tinted"));
        Holds(ObjectLayout.IsIncludeCurrent(path, everything, tinted) && !ObjectLayout.IsIncludeCurrent(path, tinted));
        Refused(Status.InvalidArgument, "\"Tinted\"", () => ObjectLayout.WriteInclude(path, tinted, Namesake.Instance));
        File.Delete(path);
    }

    private sealed class Eager : ObjectLayout<Eager>
    {
        public static readonly ObjectProperty Second;

        // This runs while Instance is being created.
        static Eager()
        {
            ObjectLayout layout = Instance;
            Second = layout.GetProperty("_Second");
        }

        protected override void Define(ObjectLayoutBuilder builder) => builder.AddFloat("_First").AddFloat("_Second");
    }

    private sealed class Misnamed : ObjectLayout<Misnamed>
    {
        protected override void Define(ObjectLayoutBuilder builder) => builder.AddFloat("two words");
    }

    private sealed class Namesake : ObjectLayout<Namesake>
    {
        public override string Identifier => "Tinted";

        protected override void Define(ObjectLayoutBuilder builder) => builder.AddFloat("_A");
    }

    private sealed class Pasted : ObjectLayout<Tinted>
    {
        protected override void Define(ObjectLayoutBuilder builder) => builder.AddFloat("_A");
    }
}
