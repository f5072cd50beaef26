// A Vulkan program that knows nothing of probes. Each thread of each device runs a compute shader, and prints its first results.
// Usage: program SHADER.spv [WORD…], with any of: vulkan-1.0 inline object binary two-devices crash abandon many-groups
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <vulkan/vulkan.h>

#define INFO(TYPE) .sType = VK_STRUCTURE_TYPE_##TYPE
#define MUST(call) if ((call) != VK_SUCCESS) { fprintf(stderr, "%s failed\n", #call); exit(3); }
#define EXTENSION(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))
enum { THREADS = 2, BUFFER_BYTES = 4096, PAGE = 4096 };

static char **words;
static uint32_t code[1 << 18];
static size_t codeBytes;
static VkPhysicalDevice physical;
static pthread_mutex_t queueLock = PTHREAD_MUTEX_INITIALIZER;

static int has(const char *word) {
  for (char **each = words; *each; each++)
    if (!strcmp(*each, word)) return 1;
  return 0;
}

// At the very end of a read-only page, so that a layer which changes it, or reads on past it, crashes.
static const void *guarded(const void *structure, size_t bytes) {
  char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  void *copy = memcpy(pages + PAGE - bytes, structure, bytes);
  mprotect(pages, PAGE, PROT_READ);
  mprotect(pages + PAGE, PAGE, PROT_NONE);
  return copy;
}

static VkDevice openDevice(void) {
  VkDevice device;
  VkPhysicalDeviceShaderObjectFeaturesEXT objects = {INFO(PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT), .shaderObject = 1};
  VkPhysicalDeviceMaintenance5FeaturesKHR inlining = {INFO(PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR), &objects, .maintenance5 = 1};
  VkPhysicalDeviceVulkan12Features core = {INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), &inlining, .vulkanMemoryModel = 1};
  const char *extensions[] = {"VK_KHR_shader_non_semantic_info", "VK_EXT_shader_object", "VK_KHR_maintenance5"};
  VkDeviceQueueCreateInfo queues = {INFO(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {INFO(DEVICE_CREATE_INFO), has("vulkan-1.0") ? NULL : guarded(&core, sizeof core), .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queues, .enabledExtensionCount = has("vulkan-1.0") ? 0 : 3, .ppEnabledExtensionNames = extensions};
  MUST(vkCreateDevice(physical, guarded(&info, sizeof info), NULL, &device));
  return device;
}

static VkShaderEXT objectOf(VkDevice device, VkDescriptorSetLayout *setLayout) {
  VkShaderEXT shader;
  VkShaderCreateInfoEXT info = {INFO(SHADER_CREATE_INFO_EXT), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                .codeSize = codeBytes, .pCode = code, .pName = "main", .setLayoutCount = 1, .pSetLayouts = setLayout};
  // With "binary", it keeps the driver's binary in a file, and starts from that where it can.
  static _Alignas(16) char binary[1 << 22];
  VkShaderCreateInfoEXT cached = info;
  cached.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
  cached.pCode = binary;
  FILE *file = has("binary") ? fopen("shader.cache", "rb") : NULL;
  if (file && (cached.codeSize = fread(binary, 1, sizeof binary, file)) && !EXTENSION(vkCreateShadersEXT)(device, 1, &cached, NULL, &shader)) return shader;
  MUST(EXTENSION(vkCreateShadersEXT)(device, 1, &info, NULL, &shader));
  if (!has("binary")) return shader;
  cached.codeSize = sizeof binary;
  MUST(EXTENSION(vkGetShaderBinaryDataEXT)(device, shader, &cached.codeSize, binary));
  fwrite(binary, 1, cached.codeSize, file = fopen("shader.cache", "wb"));
  fclose(file);
  EXTENSION(vkDestroyShaderEXT)(device, shader, NULL);
  MUST(EXTENSION(vkCreateShadersEXT)(device, 1, &cached, NULL, &shader));
  return shader;
}

static VkPipeline pipelineOf(VkDevice device, VkPipelineLayout layout) {
  VkPipeline pipeline;
  VkShaderModuleCreateInfo module = {INFO(SHADER_MODULE_CREATE_INFO), .codeSize = codeBytes, .pCode = code};
  VkPipelineShaderStageCreateInfo stage = {INFO(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"};
  if (has("inline")) stage.pNext = guarded(&module, sizeof module);
  else MUST(vkCreateShaderModule(device, guarded(&module, sizeof module), NULL, &stage.module));
  MUST(vkCreateComputePipelines(device, NULL, 1, &(VkComputePipelineCreateInfo){INFO(COMPUTE_PIPELINE_CREATE_INFO), .stage = stage, .layout = layout}, NULL, &pipeline));
  vkDestroyShaderModule(device, stage.module, NULL);
  return pipeline;
}

static void *run(void *given) {
  VkDevice device = given;
  VkBuffer buffer;
  VkDeviceMemory memory;
  VkDescriptorSetLayout setLayout;
  VkPipelineLayout layout;
  VkDescriptorPool sets;
  VkDescriptorSet set;
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkQueue queue;
  float *results;
  MUST(vkCreateBuffer(device, &(VkBufferCreateInfo){INFO(BUFFER_CREATE_INFO), .size = BUFFER_BYTES, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT}, NULL, &buffer));
  // Lavapipe has one kind of memory.
  MUST(vkAllocateMemory(device, &(VkMemoryAllocateInfo){INFO(MEMORY_ALLOCATE_INFO), .allocationSize = BUFFER_BYTES}, NULL, &memory));
  MUST(vkBindBufferMemory(device, buffer, memory, 0));
  MUST(vkMapMemory(device, memory, 0, BUFFER_BYTES, 0, (void **)&results));
  memset(results, 0, BUFFER_BYTES);
  VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  MUST(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1, .pBindings = &binding}, NULL, &setLayout));
  MUST(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){INFO(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &setLayout}, NULL, &layout));
  MUST(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){INFO(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){binding.descriptorType, 1}}, NULL, &sets));
  MUST(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){INFO(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = sets, .descriptorSetCount = 1, .pSetLayouts = &setLayout}, &set));
  vkUpdateDescriptorSets(device, 1, &(VkWriteDescriptorSet){INFO(WRITE_DESCRIPTOR_SET), .dstSet = set, .descriptorCount = 1, .descriptorType = binding.descriptorType, .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, BUFFER_BYTES}}, 0, NULL);

  MUST(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){INFO(COMMAND_POOL_CREATE_INFO)}, NULL, &pool));
  MUST(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){INFO(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1}, &commands));
  MUST(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){INFO(COMMAND_BUFFER_BEGIN_INFO)}));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  VkShaderEXT object = has("object") ? objectOf(device, &setLayout) : NULL;
  VkPipeline pipeline = object ? NULL : pipelineOf(device, layout);
  if (object) EXTENSION(vkCmdBindShadersEXT)(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT}, &object);
  else vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdDispatch(commands, has("many-groups") ? 65535 : 1, 1, 1);
  MUST(vkEndCommandBuffer(commands));
  vkGetDeviceQueue(device, 0, 0, &queue);
  pthread_mutex_lock(&queueLock);
  MUST(vkQueueSubmit(queue, 1, &(VkSubmitInfo){INFO(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands}, NULL));
  puts("submitted");
  fflush(stdout);
  MUST(vkQueueWaitIdle(queue));
  for (int at = 0; at < 8; at++) printf(at < 7 ? "%g " : "%g\n", results[at]);
  fflush(stdout);
  pthread_mutex_unlock(&queueLock);
  if (has("crash")) abort();
  if (has("abandon")) exit(0);

  if (object) EXTENSION(vkDestroyShaderEXT)(device, object, NULL);
  vkDestroyPipeline(device, pipeline, NULL);
  vkDestroyCommandPool(device, pool, NULL);
  vkDestroyDescriptorPool(device, sets, NULL);
  vkDestroyPipelineLayout(device, layout, NULL);
  vkDestroyDescriptorSetLayout(device, setLayout, NULL);
  vkDestroyBuffer(device, buffer, NULL);
  vkFreeMemory(device, memory, NULL);
  return NULL;
}

int main(int count, char **given) {
  words = given;
  FILE *file = fopen(given[1], "rb");
  if (!file) return perror(given[1]), 3;
  codeBytes = fread(code, 1, sizeof code, file);
  VkInstance instance;
  VkApplicationInfo application = {INFO(APPLICATION_INFO), .apiVersion = has("vulkan-1.0") ? VK_API_VERSION_1_0 : VK_API_VERSION_1_3};
  MUST(vkCreateInstance(&(VkInstanceCreateInfo){INFO(INSTANCE_CREATE_INFO), .pApplicationInfo = guarded(&application, sizeof application)}, NULL, &instance));
  vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
  int deviceCount = has("two-devices") ? 2 : 1, threadCount = has("two-devices") ? 2 * THREADS : 1;
  VkDevice devices[2];
  pthread_t threads[2 * THREADS];
  for (int at = 0; at < deviceCount; at++) devices[at] = openDevice();
  for (int at = 0; at < threadCount; at++) pthread_create(&threads[at], NULL, run, devices[at % deviceCount]);
  for (int at = 0; at < threadCount; at++) pthread_join(threads[at], NULL);
  for (int at = 0; at < deviceCount; at++) vkDestroyDevice(devices[at], NULL);
  vkDestroyInstance(instance, NULL);
  return 0;
}
