#version 460
#extension GL_NV_cooperative_vector : require
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint COUNT = 4;

struct Lamp {
  float power;
};

layout(binding = 0) buffer Data { float values[]; } data;
shared float glow[COUNT];

float dimmed(float power) {
  return sqrt(power);
}

void main() {
  Lamp lamp;
  lamp.power = exp(data.values[0]);
  glow[1] = dimmed(lamp.power);
  coopvecNV<float, 4> row;
  coopVecLoadNV(row, data.values, 16);
  data.values[1] = glow[2] + row[0];
}
