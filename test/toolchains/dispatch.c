// Runs compute shaders one after another, each with two 64-byte storage buffers and the push constant 1000.
// Usage: dispatch [--named] [--messenger] SHADER.spv…
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define INFO(TYPE) .sType = VK_STRUCTURE_TYPE_##TYPE
#define MUST(call) if ((call) != VK_SUCCESS) { fprintf(stderr, "%s failed\n", #call); exit(1); }

static VKAPI_ATTR VkBool32 print(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                                 const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
  printf("[app] %s\n", data->pMessage);
  return VK_FALSE;
}

static VkDescriptorSet buffers(VkDevice device, VkDescriptorSetLayout layout) {
  VkDescriptorPool pool;
  VkDescriptorSet set;
  VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2};
  MUST(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){INFO(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size}, NULL, &pool));
  MUST(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){INFO(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &layout}, &set));
  for (uint32_t binding = 0; binding < 2; binding++) {
    VkBuffer buffer;
    VkDeviceMemory memory;
    MUST(vkCreateBuffer(device, &(VkBufferCreateInfo){INFO(BUFFER_CREATE_INFO), .size = 65536, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT}, NULL, &buffer));
    MUST(vkAllocateMemory(device, &(VkMemoryAllocateInfo){INFO(MEMORY_ALLOCATE_INFO), .allocationSize = 1 << 20}, NULL, &memory));
    MUST(vkBindBufferMemory(device, buffer, memory, 0));
    VkWriteDescriptorSet write = {INFO(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = binding, .descriptorCount = 1, .descriptorType = size.type, .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, 64}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
  return set;
}

int main(int count, char **words) {
  int first = 1, named = 0, messenger = 0;
  for (; first < count && words[first][0] == '-'; first++) *(strcmp(words[first], "--named") ? &messenger : &named) = 1;
  setvbuf(stdout, NULL, _IOLBF, 0);

  VkInstance instance;
  const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  VkApplicationInfo application = {INFO(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  MUST(vkCreateInstance(&(VkInstanceCreateInfo){INFO(INSTANCE_CREATE_INFO), .pApplicationInfo = &application, .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension}, NULL, &instance));
  if (messenger) {
    VkDebugUtilsMessengerEXT handle;
    VkDebugUtilsMessengerCreateInfoEXT info = {INFO(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT), .messageSeverity = 0x1100, .messageType = 7, .pfnUserCallback = print};
    MUST(((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &info, NULL, &handle));
  }
  VkPhysicalDevice physical;
  VkDevice device;
  VkQueue queue;
  vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
  VkDeviceQueueCreateInfo queues = {INFO(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
  MUST(vkCreateDevice(physical, &(VkDeviceCreateInfo){INFO(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues}, NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);

  VkDescriptorSetLayout setLayout;
  VkPipelineLayout layout;
  VkCommandPool pool;
  VkDescriptorSetLayoutBinding bindings[2];
  for (uint32_t at = 0; at < 2; at++) bindings[at] = (VkDescriptorSetLayoutBinding){at, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 4};
  MUST(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 2, .pBindings = bindings}, NULL, &setLayout));
  MUST(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){INFO(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &setLayout, .pushConstantRangeCount = 1, .pPushConstantRanges = &range}, NULL, &layout));
  MUST(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){INFO(COMMAND_POOL_CREATE_INFO)}, NULL, &pool));
  VkDescriptorSet set = buffers(device, setLayout);

  for (int at = first; at < count; at++) {
    static uint32_t code[1 << 18];
    FILE *file = fopen(words[at], "rb");
    if (!file) return perror(words[at]), 1;
    size_t bytes = fread(code, 1, sizeof code, file);
    fclose(file);
    VkShaderModule module;
    VkPipeline pipeline;
    VkCommandBuffer commands;
    MUST(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){INFO(SHADER_MODULE_CREATE_INFO), .codeSize = bytes, .pCode = code}, NULL, &module));
    VkDebugUtilsObjectNameInfoEXT name = {INFO(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .objectType = VK_OBJECT_TYPE_SHADER_MODULE, .objectHandle = (uint64_t)module, .pObjectName = words[at]};
    if (named) MUST(((PFN_vkSetDebugUtilsObjectNameEXT)vkGetInstanceProcAddr(instance, "vkSetDebugUtilsObjectNameEXT"))(device, &name));
    VkComputePipelineCreateInfo info = {INFO(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout, .stage = {INFO(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main"}};
    if (vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) != VK_SUCCESS) continue;
    MUST(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){INFO(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1}, &commands));
    MUST(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){INFO(COMMAND_BUFFER_BEGIN_INFO)}));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, &(uint32_t){1000});
    vkCmdDispatch(commands, 1, 1, 1);
    MUST(vkEndCommandBuffer(commands));
    MUST(vkQueueSubmit(queue, 1, &(VkSubmitInfo){INFO(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands}, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(queue));
  }
  return 0;
}
