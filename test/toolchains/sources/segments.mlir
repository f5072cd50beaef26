// A custom shader in the middle splits this into three segments: graph, compute, graph.
!t = tensor<1x8xf32>
func.func @main(%x: !t) -> !t attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
  %0 = tosa.abs %x : (!t) -> !t loc("before/Abs")
  %1 = tosa.exp %0 : (!t) -> !t loc("before/Exp")
  %2 = tosa.custom %1 {
    domain_name = "com.arm.VulkanCustomShader",
    operator_name = "halve",
    implementation_attrs = "{\"entry_point\": \"main\", \"workgroup_sizes\": [8, 1, 1], \"shader_language\": \"GLSL\", \"shader_code\": \"#version 460\\n#extension GL_ARM_tensors : require\\nlayout(set = 0, binding = 0) uniform tensorARM<float, 2> a;\\nlayout(set = 0, binding = 1) uniform tensorARM<float, 2> b;\\nvoid main() { uint at[2] = {0u, gl_GlobalInvocationID.x}; float v; tensorReadARM(a, at, v); tensorWriteARM(b, at, v / 2.0); }\\n\", \"input_0_binding\": 0, \"input_0_descriptorset\": 0, \"input_0_vkformat\": \"VK_FORMAT_R32_SFLOAT\", \"input_0_vkdescriptortype\": \"VK_DESCRIPTOR_TYPE_TENSOR_ARM\", \"output_0_binding\": 1, \"output_0_descriptorset\": 0, \"output_0_vkformat\": \"VK_FORMAT_R32_SFLOAT\", \"output_0_vkdescriptortype\": \"VK_DESCRIPTOR_TYPE_TENSOR_ARM\"}"
  } : (!t) -> !t loc("middle/Halve")
  %3 = tosa.tanh %2 : (!t) -> !t loc("after/Tanh")
  %4 = tosa.concat %3, %0 {axis = 1 : i32} : (!t, !t) -> tensor<1x16xf32> loc("after/Concat")
  %size = tosa.const_shape {values = dense<[1, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %start = tosa.const_shape {values = dense<[0, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %5 = tosa.slice %4, %start, %size : (tensor<1x16xf32>, !tosa.shape<2>, !tosa.shape<2>) -> !t loc("after/Slice")
  return %5 : !t
}
