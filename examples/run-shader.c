// A stand-in for your program. It runs one shader, with two storage buffers of zeros at bindings 0 and 1 of set 0,
// and saves them as buffer-0.bin and buffer-1.bin.
// Usage: run-shader COMPUTE.spv [WORKGROUPS], or run-shader FRAGMENT.spv VERTEX.spv for a triangle over 4 by 4 pixels
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define INFO(TYPE) .sType = VK_STRUCTURE_TYPE_##TYPE
#define MUST(call) if ((call) != VK_SUCCESS) { fprintf(stderr, "%s failed\n", #call); exit(1); }
enum { BUFFER_BYTES = 1 << 16, PIXELS = 4 };

static VkPhysicalDevice physical;
static VkDevice device;

static void openDevice(void) {
  VkInstance instance;
  VkApplicationInfo application = {INFO(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  MUST(vkCreateInstance(&(VkInstanceCreateInfo){INFO(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, NULL, &instance));
  vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
  // Every feature that the device has.
  VkPhysicalDeviceVulkan13Features third = {INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
  VkPhysicalDeviceVulkan12Features second = {INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &third};
  VkPhysicalDeviceVulkan11Features first = {INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), .pNext = &second};
  VkPhysicalDeviceFeatures2 features = {INFO(PHYSICAL_DEVICE_FEATURES_2), .pNext = &first};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  VkDeviceQueueCreateInfo queues = {INFO(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
  MUST(vkCreateDevice(physical, &(VkDeviceCreateInfo){INFO(DEVICE_CREATE_INFO), .pNext = &features, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues}, NULL, &device));
}

// Gives the buffer's memory.
static void *bindBuffer(VkDescriptorSet set, uint32_t binding) {
  VkBuffer buffer;
  VkDeviceMemory memory;
  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties kinds;
  void *bytes;
  MUST(vkCreateBuffer(device, &(VkBufferCreateInfo){INFO(BUFFER_CREATE_INFO), .size = BUFFER_BYTES, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT}, NULL, &buffer));
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  uint32_t kind = 0;
  while (!(needs.memoryTypeBits >> kind & 1) || !(kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) kind++;
  MUST(vkAllocateMemory(device, &(VkMemoryAllocateInfo){INFO(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size, .memoryTypeIndex = kind}, NULL, &memory));
  MUST(vkBindBufferMemory(device, buffer, memory, 0));
  MUST(vkMapMemory(device, memory, 0, BUFFER_BYTES, 0, &bytes));
  VkWriteDescriptorSet write = {INFO(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = binding, .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, BUFFER_BYTES}};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  return memset(bytes, 0, BUFFER_BYTES);
}

static VkPipelineShaderStageCreateInfo stageOf(const char *path, VkShaderStageFlagBits stage) {
  static uint32_t code[1 << 22];
  VkShaderModule module;
  FILE *file = fopen(path, "rb");
  if (!file) perror(path), exit(1);
  size_t bytes = fread(code, 1, sizeof code, file);
  fclose(file);
  MUST(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){INFO(SHADER_MODULE_CREATE_INFO), .codeSize = bytes, .pCode = code}, NULL, &module));
  return (VkPipelineShaderStageCreateInfo){INFO(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, .module = module, .pName = "main"};
}

static void dispatch(VkCommandBuffer commands, VkPipelineLayout layout, const char *shader, uint32_t groups) {
  VkPipeline pipeline;
  VkComputePipelineCreateInfo info = {INFO(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout, .stage = stageOf(shader, VK_SHADER_STAGE_COMPUTE_BIT)};
  MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdDispatch(commands, groups, 1, 1);
}

static void draw(VkCommandBuffer commands, VkPipelineLayout layout, const char *fragment, const char *vertex) {
  VkPipeline pipeline;
  VkRect2D area = {.extent = {PIXELS, PIXELS}};
  VkPipelineShaderStageCreateInfo stages[] = {stageOf(vertex, VK_SHADER_STAGE_VERTEX_BIT), stageOf(fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
  VkGraphicsPipelineCreateInfo info = {
      INFO(GRAPHICS_PIPELINE_CREATE_INFO), .layout = layout, .stageCount = 2, .pStages = stages,
      .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
      .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){INFO(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
      .pViewportState = &(VkPipelineViewportStateCreateInfo){INFO(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .pViewports = &(VkViewport){0, 0, PIXELS, PIXELS, 0, 1}, .scissorCount = 1, .pScissors = &area},
      .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
      .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){INFO(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
  };
  MUST(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  vkCmdBeginRendering(commands, &(VkRenderingInfo){INFO(RENDERING_INFO), .renderArea = area, .layerCount = 1});
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdDraw(commands, 3, 1, 0, 0);
  vkCmdEndRendering(commands);
}

int main(int count, char **words) {
  if (count < 2) return fputs("give a shader\n", stderr), 2;
  int groups = count > 2 ? atoi(words[2]) : 1;
  openDevice();

  VkDescriptorSetLayoutBinding bindings[] = {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL}, {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL}};
  VkDescriptorSetLayout setLayout;
  VkPipelineLayout layout;
  VkDescriptorPool sets;
  VkDescriptorSet set;
  MUST(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 2, .pBindings = bindings}, NULL, &setLayout));
  MUST(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){INFO(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &setLayout}, NULL, &layout));
  MUST(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){INFO(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2}}, NULL, &sets));
  MUST(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){INFO(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = sets, .descriptorSetCount = 1, .pSetLayouts = &setLayout}, &set));
  void *buffers[] = {bindBuffer(set, 0), bindBuffer(set, 1)};

  VkCommandPool pool;
  VkCommandBuffer commands;
  VkQueue queue;
  MUST(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){INFO(COMMAND_POOL_CREATE_INFO)}, NULL, &pool));
  MUST(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){INFO(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1}, &commands));
  MUST(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){INFO(COMMAND_BUFFER_BEGIN_INFO)}));
  vkCmdBindDescriptorSets(commands, groups ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
  if (groups) dispatch(commands, layout, words[1], groups);
  else draw(commands, layout, words[1], words[2]);
  VkMemoryBarrier toHost = {INFO(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0, NULL, 0, NULL);
  MUST(vkEndCommandBuffer(commands));
  vkGetDeviceQueue(device, 0, 0, &queue);
  MUST(vkQueueSubmit(queue, 1, &(VkSubmitInfo){INFO(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands}, VK_NULL_HANDLE));
  MUST(vkQueueWaitIdle(queue));

  for (int at = 0; at < 2; at++) {
    FILE *file = fopen(at ? "buffer-1.bin" : "buffer-0.bin", "wb");
    if (!file || fwrite(buffers[at], 1, BUFFER_BYTES, file) < BUFFER_BYTES || fclose(file)) return perror("a buffer's file"), 1;
  }
  return 0;
}
