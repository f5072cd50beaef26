#version 460
layout(set = 0, binding = 0) buffer Results { float pixels[]; };

struct Light {
    vec2 place;
    float power;
};

float lit(Light light, vec2 pixel) {
    vec2 toward = normalize(light.place - pixel);
    return light.power * toward.x;
}

void clip(vec2 pixel) {
    if (pixel.y > 2.5)
        discard;
}

void main() {
    vec2 pixel = floor(gl_FragCoord.xy);
    clip(pixel);
    Light light = Light(vec2(1.0, 2.0), pixel.x + 0.5);
    float sum = lit(light, pixel);
    light.place.x = pixel.y + 8.0;
    sum += lit(light, pixel);
    pixels[4 * int(pixel.y) + int(pixel.x)] = sum;
}
