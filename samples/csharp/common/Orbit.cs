// A camera that goes round a point, and stays above it.

namespace Samples;

internal sealed class Orbit(Vector3 eye, Vector3 focus, float nearest = 50)
{
    public Matrix4x4 View => Matrix4x4.CreateLookAt(eye, focus, Vector3.UnitY);

    // Turns by two angles, and multiplies the distance.
    public void Move(float yaw, float pitch, float zoom)
    {
        Vector3 offset = eye - focus;
        yaw += MathF.Atan2(offset.X, offset.Z);
        pitch = Math.Clamp(pitch + MathF.Asin(offset.Y / offset.Length()), 0.02f, 1.5f);
        Vector3 reach = Vector3.UnitZ * Math.Clamp(offset.Length() * zoom, nearest, 100 * nearest);
        eye = focus + Vector3.Transform(reach, Quaternion.CreateFromYawPitchRoll(yaw, -pitch, 0));
    }
}
