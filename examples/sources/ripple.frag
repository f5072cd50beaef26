#version 450
#extension GL_GOOGLE_include_directive : require
#include "waves.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Pond { vec4 drops[8]; int count; float time; } pond;

void main() {
    float level = 0.0;
    for (int i = 0; i < pond.count; ++i) {
        Wave wave;
        wave.centre = pond.drops[i].xy;
        wave.frequency = pond.drops[i].z;
        level += height(wave, uv, pond.time);
    }
    vec3 water = mix(vec3(0.0, 0.2, 0.4), vec3(0.6, 0.9, 1.0), 0.5 + 0.5 * level);
    color = vec4(water, 1.0);
}
