// Saves pictures, as PNG files of unfiltered RGB rows.

using System.IO.Compression;

namespace Samples;

internal static class Png
{
    public static void Save(string path, Size size, byte[] rgba)
    {
        using var rows = new MemoryStream();
        using (var zlib = new ZLibStream(rows, CompressionLevel.Fastest))
        {
            foreach (byte[] row in rgba.Chunk(size.Width * 4))
            {
                zlib.Write([0, .. row.Where((_, at) => at % 4 != 3)]);
            }
        }
        File.WriteAllBytes(path, [
            0x89, .. "PNG\r\n\x1A\n"u8,
            .. Chunk("IHDR"u8, [.. BigEndian(size.Width), .. BigEndian(size.Height), 8, 2, 0, 0, 0]),
            .. Chunk("IDAT"u8, rows.ToArray()),
            .. Chunk("IEND"u8, []),
        ]);
    }

    private static byte[] Chunk(ReadOnlySpan<byte> type, byte[] data)
    {
        byte[] body = [.. type, .. data];
        uint crc = uint.MaxValue;
        foreach (byte value in body)
        {
            crc ^= value;
            for (int bit = 0; bit < 8; bit++)
            {
                crc = (crc & 1) == 0 ? crc >> 1 : crc >> 1 ^ 0xEDB88320;
            }
        }
        return [.. BigEndian(data.Length), .. body, .. BigEndian((int)~crc)];
    }

    private static byte[] BigEndian(int value) => BitConverter.GetBytes(System.Net.IPAddress.HostToNetworkOrder(value));
}
