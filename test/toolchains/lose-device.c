// A layer that says that the device is lost, once a queue's work is done. Lavapipe never loses one.
#include <string.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr nextOfInstance;
static PFN_vkGetDeviceProcAddr nextOfDevice;
static PFN_vkQueueWaitIdle nextWait;
static VkInstance instance;

static void *linkIn(const void *chain, VkStructureType type) {
  const VkLayerInstanceCreateInfo *link = chain;
  while (link->sType != type || link->function != VK_LAYER_LINK_INFO) link = link->pNext;
  return (void *)link;
}

static VkResult createInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *made) {
  VkLayerInstanceCreateInfo *link = linkIn(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  nextOfInstance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  VkResult result = ((PFN_vkCreateInstance)nextOfInstance(NULL, "vkCreateInstance"))(info, allocator, made);
  instance = *made;
  return result;
}

static VkResult createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator, VkDevice *made) {
  VkLayerDeviceCreateInfo *link = linkIn(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  nextOfDevice = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  VkResult result = ((PFN_vkCreateDevice)nextOfInstance(instance, "vkCreateDevice"))(physical, info, allocator, made);
  nextWait = (PFN_vkQueueWaitIdle)nextOfDevice(*made, "vkQueueWaitIdle");
  return result;
}

static VkResult wait(VkQueue queue) { return nextWait(queue), VK_ERROR_DEVICE_LOST; }

static PFN_vkVoidFunction ofDevice(VkDevice device, const char *name) {
  return strcmp(name, "vkQueueWaitIdle") ? nextOfDevice(device, name) : (PFN_vkVoidFunction)wait;
}

static PFN_vkVoidFunction ofInstance(VkInstance given, const char *name) {
  if (!strcmp(name, "vkCreateInstance")) return (PFN_vkVoidFunction)createInstance;
  return strcmp(name, "vkCreateDevice") ? nextOfInstance(given, name) : (PFN_vkVoidFunction)createDevice;
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = ofInstance;
  interface->pfnGetDeviceProcAddr = ofDevice;
  return VK_SUCCESS;
}
