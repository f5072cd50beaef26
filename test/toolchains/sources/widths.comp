#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Results { float zero; float results[]; };

void main() {
    f16vec2 halves = f16vec2(zero, 1.0) / f16vec2(zero + zero, 2.0);
    double wide = double(zero) / double(results[7]);
    float16_t large = float16_t(zero + 70000.0);
    mat2 big = mat2(zero + 3e38) * mat2(zero + 2.0);
    mat2 spoilt = big * mat2(zero);
    int64_t count = int64_t(zero) - 5000000000l;
    bool isSmall = count < 0;
    results[0] = float(halves.x) + float(wide) + float(large) + spoilt[0][0] + float(isSmall);
}
