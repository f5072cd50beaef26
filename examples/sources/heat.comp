#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Cells { float heat[]; } cells;
layout(push_constant) uniform Push { uint last; } push;

float heatOf(uint cell) {
    return cells.heat[cell];
}

void main() {
    float edge = heatOf(push.last);
    cells.heat[0] = 0.5 * edge;
}
