kernel void scale(global float *values, float gain) {
  int at = get_global_id(0);
  values[at] = values[at] / gain;
}
