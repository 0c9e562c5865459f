// Per-object values and user values.

namespace Scoria.Tests;

internal static class ObjectBlockTests
{
    public static void EachWayToAddressAPropertyReachesTheShaderInOneDraw(Stage s)
    {
        Material material = Tinted.Material(s);
        ObjectBlock[] blocks = [.. Enumerable.Range(0, 4).Select(at => ObjectBlock.Bind<Tinted>(s.Put(material, at)))];
        s.Put(material, 4);
        foreach (ObjectUpload upload in new[] { ObjectUpload.Compute, ObjectUpload.Copies, ObjectUpload.Automatic })
        {
            s.Device.SetObjectUpload(upload);
            ObjectBlock.SetColors(blocks, Tinted.Tint, [Tinted.Blue, Tinted.Blue, Tinted.Blue, Tinted.Blue]);
            Same(s.Draw(), "BBBBW...");
            blocks[0].SetColor("_Tint", Tinted.Red);
            blocks[1].SetColor(Shader.PropertyToID("_Tint"), Tinted.Green);
            blocks[2].SetColor(Tinted.Tint, Stage.Cyan);
            Same((s.Draw(), (int)s.Device.Statistics.DrawCalls), ("RGCBW...", 1));
        }
        Refused(Status.InvalidArgument, "upload", () => s.Device.SetObjectUpload((ObjectUpload)9));
    }

    public static void EveryTypeStartsAtItsDefaultAndKeepsWhatIsSet(Stage s)
    {
        Func<string, PropertyKey>[] ways =
            [name => name, name => Shader.PropertyToID(name), name => Everything.Instance.GetProperty(name)];
        foreach (Func<string, PropertyKey> key in ways)
        {
            ObjectBlock block = ObjectBlock.Bind<Everything>(s.Put(s.Red, 0));
            (int, float, Vector4, Vector4, Matrix4x4) Values() => (
                block.GetInteger(key("_Int")), block.GetFloat(key("_Float")), block.GetVector(key("_Vector")),
                block.GetColor(key("_Color")), block.GetMatrix(key("_Matrix")));
            Same(Values(), (1, 2, new(3, 4, 5, 6), new(7, 8, 9, 10), Matrix4x4.CreateTranslation(11, 12, 13)));
            block.SetInteger(key("_Int"), -1);
            block.SetFloat(key("_Float"), 0.5f);
            block.SetVector(key("_Vector"), Tinted.Red);
            block.SetColor(key("_Color"), Tinted.Green);
            block.SetMatrix(key("_Matrix"), Stage.Projection);
            Same(Values(), (-1, 0.5f, Tinted.Red, Tinted.Green, Stage.Projection));
        }
    }

    public static void EveryTypeIsSetAndReadInBulk(Stage s)
    {
        var blocks = new ObjectBlock[2];
        ObjectBlock.Bind<Everything>([s.Put(s.Red, 0), s.Put(s.Red, 1)], blocks);
        ObjectProperty[] all = [.. Everything.Names.Select(Everything.Instance.GetProperty)];
        ObjectBlock.SetIntegers(blocks, all[0], [20, 21]);
        ObjectBlock.SetFloats(blocks, all[1], [22, 23]);
        ObjectBlock.SetVectors(blocks, all[2], [Tinted.Red, Tinted.Green]);
        ObjectBlock.SetColors(blocks, all[3], [Tinted.Blue, Stage.Cyan]);
        ObjectBlock.SetMatrices(blocks, all[4], [Stage.InCell(1), Stage.InCell(2)]);
        Same((blocks[1].GetInteger("_Int"), blocks[1].GetMatrix("_Matrix")), (21, Stage.InCell(2)));

        var (integers, floats, vectors, matrices) = (new int[2], new float[2], new Vector4[4], new Matrix4x4[2]);
        ObjectBlock.GetIntegers(blocks, all[0], integers);
        ObjectBlock.GetFloats(blocks, all[1], floats);
        ObjectBlock.GetVectors(blocks, all[2], vectors.AsSpan(0, 2));
        ObjectBlock.GetColors(blocks, all[3], vectors.AsSpan(2));
        ObjectBlock.GetMatrices(blocks, all[4], matrices);
        SameItems(integers, 20, 21);
        SameItems(floats, 22, 23);
        SameItems(vectors, Tinted.Red, Tinted.Green, Tinted.Blue, Stage.Cyan);
        SameItems(matrices, Stage.InCell(1), Stage.InCell(2));
        ObjectBlock.Bind<Everything>([], []);
        ObjectBlock.SetFloats([], all[1], []);
        ObjectBlock.GetFloats([], all[1], []);
    }

    public static void ValuesComeFromAndGoToAFieldOfTheHostsStructs(Stage s)
    {
        Material material = Tinted.Material(s);
        var blocks = new ObjectBlock[2];
        ObjectBlock.Bind<Tinted>([s.Put(material, 0), s.Put(material, 1)], blocks);
        Passenger[] passengers = [new(7, blocks[1], Tinted.Red), new(8, blocks[0], Tinted.Green)];
        ObjectBlock.SetFromField<Passenger>(blocks, Tinted.Tint, PropertyType.Color, passengers, 16);
        Same(s.Draw(), "RG......");
        ObjectBlock.SetFromField<Passenger>(passengers, 8, Tinted.Tint, PropertyType.Color, 16);
        Same(s.Draw(), "GR......");
        ObjectBlock.GetIntoField<Passenger>(blocks, Tinted.Tint, PropertyType.Color, passengers, 16);
        SameItems(passengers, new(7, blocks[1], Tinted.Green), new(8, blocks[0], Tinted.Red));

        Throws<ArgumentException>("outside", () =>
            ObjectBlock.GetIntoField<Passenger>(blocks, Tinted.Tint, PropertyType.Color, passengers, 20));
        Throws<ArgumentException>("outside", () =>
            ObjectBlock.SetFromField<Passenger>(passengers, 28, Tinted.Tint, PropertyType.Color, 16));
    }

    public static void ARecordBorrowsTheUserValueUntilItIsUnbound(Stage s)
    {
        Material material = Tinted.Material(s);
        Renderer[] renderers = [s.Put(material, 0), s.Put(material, 1)];
        Renderer.SetUserValues(renderers, [0x0000FF, 0x00FF00]);
        Same(s.Draw(), "CM......");
        ObjectBlock block = ObjectBlock.Bind<Tinted>(renderers[0]);
        Same((s.Draw(), ObjectBlock.Bind(renderers[0], new Tinted())), ("BM......", block));
        Refused(Status.InvalidArgument, "unbind", () => renderers[0].SetUserValue(1));
        ObjectBlock.Unbind(renderers[0]);
        renderers[1].SetUserValue(0xFF0000);
        Same((s.Draw(), renderers[0].GetUserValue()), ("CY......", 0x0000FFu));
        Refused(Status.InvalidHandle, "stale", () => block.GetColor("_Tint"));
    }

    public static void AWrongTypeNameHandleOrLengthIsRefused(Stage s)
    {
        Renderer renderer = s.Put(s.Red, 0);
        ObjectBlock block = ObjectBlock.Bind<Everything>(renderer);
        Refused(Status.InvalidArgument, "\"_Color\" is", () => block.SetVector("_Color", default));
        Refused(Status.InvalidArgument, "no property \"_Tint\"", () => block.GetColor("_Tint"));
        Refused(Status.InvalidHandle, "another layout", () => block.SetColor(Tinted.Tint, default));
        Throws<ScoriaException>("", () => block.SetFloat(default, 1));
        Throws<ArgumentNullException>("name", () => block.SetFloat((string)null!, 1));
        Throws<ArgumentException>("1 blocks for 0", () => ObjectBlock.GetColors([block], Tinted.Tint, []));
        Throws<ArgumentException>("1 blocks for 0", () => ObjectBlock.SetColors([block], Tinted.Tint, []));
        Throws<ArgumentException>("1 renderers for 0", () => ObjectBlock.Bind<Tinted>([renderer], []));
        Throws<ArgumentException>("1 renderers for 0", () => Renderer.SetUserValues([renderer], []));
    }

    private record struct Passenger(long Seat, ObjectBlock Block, Vector4 Color);
}
