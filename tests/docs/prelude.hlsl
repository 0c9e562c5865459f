// The names that the manual's fragments of HLSL take for granted.
struct Attributes {
    uint instance;
    float4 joints, weights;
};

static Attributes input;
static float3 position, normal;
static float4 tangent;
