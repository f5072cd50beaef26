#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Cells { float heat[]; } cells;
layout(set = 0, binding = 7) uniform Unbound { float gain; } unbound;
layout(push_constant) uniform Wide { uint last; vec4 tint; } wide;
shared float scratch[40000];

void main() {
    scratch[wide.last] = wide.tint.y;
    if (wide.last == 0) cells.heat[0] = scratch[1] * unbound.gain;
}
