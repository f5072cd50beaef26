#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Results { float results[]; };
float never(float value) {
    return value * 9.0;
}
void main() {
    uint thread = gl_GlobalInvocationID.x;
    float x = float(thread) + 0.5;
    {
        float x = float(thread) * 100.0;
        results[thread + 4] = x;
    }
    float chosen = thread < 100u
        ? sqrt(x)
        : never(x);
    if (thread > 100u &&
        never(chosen) > 1.0)
        chosen = 5.0;
    float late = x
        + 40.0;
    for (int pass = 0; pass < int(thread); pass++)
        late += 1.0;
    results[thread] = chosen + late;
}
