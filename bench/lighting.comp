// A kernel for measuring probes: each thread sums the light of 256 lamps, with a shadow test for each.
#version 460
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Results { float results[]; };

float hash(uint seed) {
    return float((seed * 2654435761u) >> 8) / 16777216.0;
}

float shadow(vec3 point, vec3 toward) {
    float light = 1.0;
    for (int step = 1; step <= 4; step++) {
        float height = length(point + 0.1 * float(step) * toward) - 0.5;
        if (height < 0.0) return 0.0;
        light = min(light, 8.0 * height);
    }
    return light;
}

float specular(vec3 normal, vec3 toward, float roughness) {
    float cosine = max(dot(normal, normalize(toward + vec3(0.0, 0.0, 1.0))), 0.0);
    float spread = cosine * cosine * (roughness * roughness - 1.0) + 1.0;
    return roughness * roughness / (3.14159 * spread * spread);
}

float tone(float light) {
    return light / (1.0 + light);
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    vec3 point = vec3(hash(thread), hash(thread + 1), 0.3);
    vec3 normal = normalize(point);
    float total = 0.0;
    for (uint lamp = 0; lamp < 256; lamp++) {
        vec3 toward = normalize(vec3(hash(lamp), hash(lamp + 7), 2.0) - point);
        float facing = dot(normal, toward);
        if (facing > 0.0)
            total += facing * shadow(point, toward) * specular(normal, toward, 0.4);
    }
    results[thread % 1024] = tone(total);
}
