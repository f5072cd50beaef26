// A custom shader in the middle splits this into three segments: graph, compute, graph. Both graphs have weights.
!maps = tensor<1x8x8x4xf32>
!small = tensor<1x4x4x8xf32>
!one = tensor<1xf32>
func.func @main(%x: !maps) -> !small attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
  %zero = "tosa.const"() {values = dense<0.0> : !one} : () -> !one loc("zero")
  %shared = "tosa.const"() {values = dense<0.03> : tensor<4x3x3x4xf32>} : () -> tensor<4x3x3x4xf32> loc("shared/weights")
  %first = "tosa.const"() {values = dense<0.01> : tensor<3x3x4x1xf32>} : () -> tensor<3x3x4x1xf32> loc("before/weights")
  %last = "tosa.const"() {values = dense<0.02> : tensor<8x2x2x4xf32>} : () -> tensor<8x2x2x4xf32> loc("after/weights")

  %0 = tosa.depthwise_conv2d %x, %first, %zero, %zero, %zero
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (!maps, tensor<3x3x4x1xf32>, !one, !one, !one) -> !maps loc("before/Depthwise")
  %1 = tosa.conv2d %0, %shared, %zero, %zero, %zero
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (!maps, tensor<4x3x3x4xf32>, !one, !one, !one) -> !maps loc("before/Conv2D")

  %2 = tosa.custom %1 {
    domain_name = "com.arm.VulkanCustomShader",
    operator_name = "halve",
    implementation_attrs = "{\"entry_point\": \"main\", \"workgroup_sizes\": [8, 8, 4], \"shader_language\": \"GLSL\", \"shader_code\": \"#version 460\\n#extension GL_ARM_tensors : require\\nlayout(set = 0, binding = 0) uniform tensorARM<float, 4> a;\\nlayout(set = 0, binding = 1) uniform tensorARM<float, 4> b;\\nvoid main() { uvec3 id = gl_GlobalInvocationID; uint at[4] = {0u, id.x, id.y, id.z}; float v; tensorReadARM(a, at, v); tensorWriteARM(b, at, v / 2.0); }\\n\", \"input_0_binding\": 0, \"input_0_descriptorset\": 0, \"input_0_vkformat\": \"VK_FORMAT_R32_SFLOAT\", \"input_0_vkdescriptortype\": \"VK_DESCRIPTOR_TYPE_TENSOR_ARM\", \"output_0_binding\": 1, \"output_0_descriptorset\": 0, \"output_0_vkformat\": \"VK_FORMAT_R32_SFLOAT\", \"output_0_vkdescriptortype\": \"VK_DESCRIPTOR_TYPE_TENSOR_ARM\"}"
  } : (!maps) -> !maps loc("middle/Halve")

  %3 = tosa.conv2d %2, %shared, %zero, %zero, %zero
    {acc_type = f32, dilation = array<i64: 2, 2>, pad = array<i64: 2, 2, 2, 2>, stride = array<i64: 1, 1>}
    : (!maps, tensor<4x3x3x4xf32>, !one, !one, !one) -> !maps loc("after/Dilated")
  %4 = tosa.conv2d %3, %last, %zero, %zero, %zero
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (!maps, tensor<8x2x2x4xf32>, !one, !one, !one) -> !small loc("after/Strided")
  %5 = tosa.clamp %4 {min_val = -0.5 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (!small) -> !small loc("after/Strided")
  return %5 : !small
}
