RWStructuredBuffer<float> brightness;

[ForceInline]
float falloff(float distance, float radius)
{
    return distance / radius;
}

[shader("compute")]
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    uint thread = id.x;
    float radius = float(thread % 4);
    float total = 0.0;
    for (uint lamp = 1; lamp <= 3; lamp++) {
        total += 1.0 - falloff(float(lamp * thread), radius);
    }
    if (thread > 100) {
        brightness[0] = 0.0;
    }
    brightness[thread] = total;
}
