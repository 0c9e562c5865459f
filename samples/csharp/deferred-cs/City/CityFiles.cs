// Reads what `cargo xtask` has generated for the city, from the folder that SCORIA_CITY names, or else out/city.

using System.Runtime.CompilerServices;

namespace Deferred;

internal static class CityFiles
{
    private const string CityName = "city.bin";

    public static byte[] Read(string name) =>
        File.Exists(PathOf(name)) ? File.ReadAllBytes(PathOf(name)) : throw Fault(name, "cannot be read");

    public static City ReadCity()
    {
        var file = new Reader(Read(CityName));
        if (!file.Take(8).SequenceEqual("SCOCITY1"u8))
        {
            throw Fault(CityName, "is not a city file of this version");
        }
        var city = new City(
            file.Value<CityCamera>(),
            file.Value<Sun>(),
            file.List(() => new CityTexture(file.Value<int>(), file.Value<int>() != 0, file.List<byte>())),
            file.List<CityMaterial>(),
            file.List(() => new CityMesh(file.List<Vertex>(), file.List<ushort>(), file.List<IndexRange>())),
            file.List<int>(),
            file.List<CityObject>(),
            file.List<Car>());
        return file.IsAtEnd && IsConsistent(city) ? city : throw Fault(CityName, "is damaged");
    }

    // Whether every index in the file names something.
    private static bool IsConsistent(City city) =>
        city.Materials.SelectMany(material => material.Maps).All(map => map < city.Textures.Length)
        && city.Slots.All(material => (uint)material < city.Materials.Length)
        && city.Objects.All(item => (uint)item.Mesh < city.Meshes.Length)
        && city.Objects.All(item => (long)(uint)item.FirstSlot + (uint)item.SlotCount <= city.Slots.Length)
        && city.Cars.All(car => (uint)car.Object < city.Objects.Length);

    private static string PathOf(string name) =>
        Path.Combine(Environment.GetEnvironmentVariable("SCORIA_CITY") ?? "out/city", name);

    private static SampleException Fault(string name, string fault) =>
        new($"{PathOf(name)} {fault}; `cargo xtask run deferred-cs` generates it");

    private sealed class Reader(byte[] bytes)
    {
        private int at;

        public bool IsAtEnd => at == bytes.Length;

        public ReadOnlySpan<byte> Take(long count)
        {
            if (count > bytes.Length - at)
            {
                throw Fault(CityName, "is truncated");
            }
            at += (int)count;
            return bytes.AsSpan(at - (int)count, (int)count);
        }

        public T Value<T>() where T : unmanaged => MemoryMarshal.Read<T>(Take(Unsafe.SizeOf<T>()));

        public T[] List<T>() where T : unmanaged =>
            MemoryMarshal.Cast<byte, T>(Take(Value<uint>() * Unsafe.SizeOf<T>())).ToArray();

        public T[] List<T>(Func<T> read)
        {
            var list = new List<T>();
            for (uint left = Value<uint>(); left > 0; left--)
            {
                list.Add(read());
            }
            return [.. list];
        }
    }
}
