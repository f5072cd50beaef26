#version 460
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Cells { float heat[]; } cells;
layout(set = 0, binding = 1) buffer Totals { float sum; } totals;
layout(push_constant) uniform Push { uint last; } push;

float heatOf(uint cell) {
    return cells.heat[cell];
}

void main() {
    float near = heatOf(1);
    float far = heatOf(push.last);
    totals.sum = near + far;
}
