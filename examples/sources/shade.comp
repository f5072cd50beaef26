#version 460
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Results { float brightness[]; };

float falloff(float distance, float radius) {
    return distance / radius;
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    float radius = float(thread % 4);
    float total = 0.0;
    for (uint lamp = 1; lamp <= 3; lamp++) {
        total += 1.0 - falloff(float(lamp * thread), radius);
    }
    if (thread > 100) {
        total = 0.0;
    }
    brightness[thread] = total;
}
