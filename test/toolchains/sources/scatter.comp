#version 460
#extension GL_EXT_debug_printf : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Cells { float heat[]; } cells;
layout(push_constant) uniform Push { uint last; } push;

void main() {
    float cooled = cells.heat[0] * 0.5;
    debugPrintfEXT("last cell %u", push.last);
    cells.heat[push.last] = cooled;
}
