struct Wave {
    vec2 centre;
    float frequency;
};

float fade(float dist) {
    return 1.0 / (1.0 + 4.0 * dist * dist);
}

float height(Wave wave, vec2 point, float time) {
    float dist = length(point - wave.centre);
    float phase = dist * wave.frequency - time;
    return sin(phase) * fade(dist);
}
