// Every way that a module reaches a device.
#include "layer.h"

#define FROM_CACHE "it came from the program's cache as a driver's identifier or binary, with no SPIR-V: clear that cache"

/** Points `code` and `size` at the probed module, if the command gives one. */
static void swap(Copies **copies, Device *device, const void **code, size_t *size) {
  Reply reply = device->number ? ask(copies, MODULE, device->number, *code, *size) : (Reply){0};
  if (reply.length == 0) return;
  useResults(device, reply.number);
  *code = reply.bytes;
  *size = reply.length;
}

static void swapModule(Copies **copies, Device *device, VkShaderModuleCreateInfo *info) {
  const void *code = info->pCode;
  swap(copies, device, &code, &info->codeSize);
  info->pCode = code;
}

static VkResult CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo *given, const VkAllocationCallbacks *allocator, VkShaderModule *module) {
  Device *device = deviceOf(handle);
  Copies *copies = NULL;
  VkShaderModuleCreateInfo info = *given;
  swapModule(&copies, device, &info);
  VkResult result = NEXT(device, CreateShaderModule)(handle, &info, allocator, module);
  freeCopies(copies);
  return result;
}

static const VkPipelineShaderStageCreateInfo *swapStages(Copies **copies, Device *device, const VkPipelineShaderStageCreateInfo *given, uint32_t count) {
  VkPipelineShaderStageCreateInfo *stages = copyOf(copies, given, count * sizeof *given);
  for (uint32_t at = 0; at < count; at++) {
    if (stages[at].module) continue;
    stages[at].pNext = copyChain(copies, stages[at].pNext);
    VkShaderModuleCreateInfo *inlined = FIND(stages[at].pNext, SHADER_MODULE_CREATE_INFO);
    if (inlined) swapModule(copies, device, inlined);
    else tell(UNPROBED, device, FROM_CACHE);
  }
  return stages;
}

static VkResult CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count, const VkComputePipelineCreateInfo *given, const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
  Device *device = deviceOf(handle);
  Copies *copies = NULL;
  VkComputePipelineCreateInfo *infos = copyOf(&copies, given, count * sizeof *given);
  for (uint32_t at = 0; at < count; at++) infos[at].stage = *swapStages(&copies, device, &given[at].stage, 1);
  VkResult result = NEXT(device, CreateComputePipelines)(handle, cache, count, infos, allocator, pipelines);
  freeCopies(copies);
  return result;
}

/** A library of other state may leave its stages unset. */
static bool hasStages(const VkGraphicsPipelineCreateInfo *info) {
  const VkGraphicsPipelineLibraryCreateInfoEXT *library = FIND(info->pNext, GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  return !library || library->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT | VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
}

static VkResult CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count, const VkGraphicsPipelineCreateInfo *given, const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
  Device *device = deviceOf(handle);
  Copies *copies = NULL;
  VkGraphicsPipelineCreateInfo *infos = copyOf(&copies, given, count * sizeof *given);
  for (uint32_t at = 0; at < count; at++)
    if (hasStages(&given[at])) infos[at].pStages = swapStages(&copies, device, given[at].pStages, given[at].stageCount);
  VkResult result = NEXT(device, CreateGraphicsPipelines)(handle, cache, count, infos, allocator, pipelines);
  freeCopies(copies);
  return result;
}

static VkResult CreateRayTracingPipelinesKHR(VkDevice handle, VkDeferredOperationKHR deferred, VkPipelineCache cache, uint32_t count, const VkRayTracingPipelineCreateInfoKHR *given, const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
  Device *device = deviceOf(handle);
  Copies *copies = NULL;
  VkRayTracingPipelineCreateInfoKHR *infos = copyOf(&copies, given, count * sizeof *given);
  for (uint32_t at = 0; at < count; at++) infos[at].pStages = swapStages(&copies, device, given[at].pStages, given[at].stageCount);
  VkResult result = NEXT(device, CreateRayTracingPipelinesKHR)(handle, deferred, cache, count, infos, allocator, pipelines);
  // Work that was deferred still reads them.
  if (result != VK_OPERATION_DEFERRED_KHR) freeCopies(copies);
  return result;
}

#ifdef VK_EXT_shader_object
/** It goes in front of a probed binary, which holds an address of this run. In any later run, the driver then turns that down. */
typedef struct {
  uint32_t magic, process;
  VkDeviceAddress address;
} Seal;

static Seal sealOf(const Device *device) { return (Seal){0x50494453, device->process, device->address}; }

static VkResult GetShaderBinaryDataEXT(VkDevice handle, VkShaderEXT shader, size_t *size, void *data) {
  Device *device = deviceOf(handle);
  Seal seal = sealOf(device);
  if (data && *size < sizeof seal) return *size = 0, VK_INCOMPLETE;
  size_t rest = data ? *size - sizeof seal : 0;
  VkResult result = NEXT(device, GetShaderBinaryDataEXT)(handle, shader, &rest, data ? (char *)data + sizeof seal : NULL);
  if (data && result == VK_SUCCESS) memcpy(data, &seal, sizeof seal);
  *size = result == VK_SUCCESS ? sizeof seal + rest : 0;
  return result;
}

static VkResult CreateShadersEXT(VkDevice handle, uint32_t count, const VkShaderCreateInfoEXT *given, const VkAllocationCallbacks *allocator, VkShaderEXT *shaders) {
  Device *device = deviceOf(handle);
  Seal seal = sealOf(device);
  Copies *copies = NULL;
  VkShaderCreateInfoEXT *infos = copyOf(&copies, given, count * sizeof *given);
  uint32_t foreign = 0;
  for (VkShaderCreateInfoEXT *info = infos; info < infos + count; info++) {
    if (info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT) swap(&copies, device, &info->pCode, &info->codeSize);
    else if (info->codeSize < sizeof seal || memcmp(info->pCode, &seal, sizeof seal)) foreign++;
    else info->pCode = (const char *)info->pCode + sizeof seal, info->codeSize -= sizeof seal;
  }
  VkResult result = NEXT(device, CreateShadersEXT)(handle, count, infos, allocator, shaders);
  while (result == VK_SUCCESS && foreign--) tell(UNPROBED, device, FROM_CACHE);
  freeCopies(copies);
  return result;
}
#endif

const Hook SHADER_HOOKS[] = {
    HOOK(CreateShaderModule), HOOK(CreateComputePipelines), HOOK(CreateGraphicsPipelines), HOOK(CreateRayTracingPipelinesKHR),
#ifdef VK_EXT_shader_object
    HOOK(CreateShadersEXT),   HOOK(GetShaderBinaryDataEXT),
#endif
    {0},
};
