// Joins the loader's chain, and turns on what the probes need.
#include "layer.h"

#include <pthread.h>

typedef struct Instance {
  struct Instance *older;
  /** What the loader gives an instance and all of its physical devices. */
  void *key;
  VkInstance handle;
  PFN_vkGetInstanceProcAddr next;
  /** These are taken at the start. Later on, the loader would give its own, which lead back to this layer. */
  PFN_vkEnumerateDeviceExtensionProperties extensions;
  PFN_vkGetPhysicalDeviceFeatures2 features;
  PFN_vkGetPhysicalDeviceMemoryProperties memory;
} Instance;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/** None is ever freed. Of two with one key, the older has been destroyed. */
static Instance *newest;

static Instance *instanceOf(const void *handle) {
  pthread_mutex_lock(&lock);
  Instance *instance = newest;
  while (instance && instance->key != *(void *const *)handle) instance = instance->older;
  pthread_mutex_unlock(&lock);
  return instance;
}

/** The loader's structures for an instance and for a device start alike. */
static void *linkIn(const void *chain, VkStructureType type) {
  VkLayerInstanceCreateInfo *link = findIn(chain, type);
  while (link->function != VK_LAYER_LINK_INFO) link = findIn(link->pNext, type);
  return link;
}

static VkResult CreateInstance(const VkInstanceCreateInfo *given, const VkAllocationCallbacks *allocator, VkInstance *handle) {
  VkLayerInstanceCreateInfo *link = linkIn(given->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  Instance made = {.next = link->u.pLayerInfo->pfnNextGetInstanceProcAddr};
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  VkInstanceCreateInfo info = *given;
  VkApplicationInfo application = given->pApplicationInfo ? *given->pApplicationInfo : (VkApplicationInfo){INFO(APPLICATION_INFO)};
  if (application.apiVersion < VK_API_VERSION_1_1) application.apiVersion = VK_API_VERSION_1_1;
  info.pApplicationInfo = &application;
  VkResult result = NEXT(&made, CreateInstance)(&info, allocator, handle);
  if (result != VK_SUCCESS) return result;
  made.handle = *handle;
  made.key = *(void **)*handle;
  made.extensions = NEXT(&made, EnumerateDeviceExtensionProperties);
  made.features = NEXT(&made, GetPhysicalDeviceFeatures2);
  made.memory = NEXT(&made, GetPhysicalDeviceMemoryProperties);
  Copies *kept = NULL;
  pthread_mutex_lock(&lock);
  made.older = newest;
  newest = copyOf(&kept, &made, sizeof made);
  pthread_mutex_unlock(&lock);
  return result;
}

static VkExtensionProperties *extensionsOf(Copies **copies, VkPhysicalDevice physical, uint32_t *count) {
  Instance *instance = instanceOf(physical);
  *count = 0;
  instance->extensions(physical, NULL, count, NULL);
  VkExtensionProperties *all = allocate(copies, *count * sizeof *all);
  instance->extensions(physical, NULL, count, all);
  return all;
}

/** Hides the two by which a program caches shaders with no SPIR-V. They would bring unprobed code into this run, and probed code into the next. */
static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer, uint32_t *count, VkExtensionProperties *shown) {
  if (layer && *layer) return instanceOf(physical)->extensions(physical, layer, count, shown);
  Copies *copies = NULL;
  uint32_t total, kept = 0;
  VkExtensionProperties *all = extensionsOf(&copies, physical, &total);
  for (uint32_t at = 0; at < total; at++)
    if (strcmp(all[at].extensionName, "VK_EXT_shader_module_identifier") && strcmp(all[at].extensionName, "VK_KHR_pipeline_binary")) all[kept++] = all[at];
  if (!shown || *count > kept) *count = kept;
  if (shown) memcpy(shown, all, *count * sizeof *all);
  freeCopies(copies);
  return *count < kept ? VK_INCOMPLETE : VK_SUCCESS;
}

static bool isEnabled(const VkDeviceCreateInfo *info, const char *name) {
  for (uint32_t at = 0; at < info->enabledExtensionCount; at++)
    if (!strcmp(info->ppEnabledExtensionNames[at], name)) return true;
  return false;
}

/** False if the device lacks it. */
static bool enable(Copies **copies, VkPhysicalDevice physical, VkDeviceCreateInfo *info, const char *name) {
  uint32_t count, at = 0;
  VkExtensionProperties *all = extensionsOf(copies, physical, &count);
  while (at < count && strcmp(all[at].extensionName, name)) at++;
  if (at == count || isEnabled(info, name)) return at < count;
  const char **names = allocate(copies, (info->enabledExtensionCount + 1) * sizeof *names);
  for (at = 0; at < info->enabledExtensionCount; at++) names[at] = info->ppEnabledExtensionNames[at];
  names[info->enabledExtensionCount++] = name;
  info->ppEnabledExtensionNames = names;
  return true;
}

/** Changes a copy of the caller's request. Gives what the device will be able to do. */
static uint32_t addFeatures(Copies **copies, VkPhysicalDevice physical, VkDeviceCreateInfo *info) {
  VkPhysicalDeviceVulkanMemoryModelFeatures hasModel = {INFO(PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES)};
  VkPhysicalDeviceBufferDeviceAddressFeatures hasAddress = {INFO(PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES), .pNext = &hasModel};
  VkPhysicalDeviceFeatures2 has = {INFO(PHYSICAL_DEVICE_FEATURES_2), .pNext = &hasAddress};
  instanceOf(physical)->features(physical, &has);
  // The older extension rules this one out.
  if (!hasAddress.bufferDeviceAddress || isEnabled(info, VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) ||
      !enable(copies, physical, info, VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME))
    return 0;
  // A stripped module gets its debug info back.
  enable(copies, physical, info, VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME);
  info->pNext = copyChain(copies, info->pNext);

  VkPhysicalDeviceVulkan12Features *core12 = FIND(info->pNext, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  VkPhysicalDeviceBufferDeviceAddressFeatures *address = FIND(info->pNext, PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES);
  if (!core12 && !address) {
    VkPhysicalDeviceBufferDeviceAddressFeatures added = {.sType = hasAddress.sType, .pNext = (void *)info->pNext};
    info->pNext = address = copyOf(copies, &added, sizeof added);
  }
  *(core12 ? &core12->bufferDeviceAddress : &address->bufferDeviceAddress) = VK_TRUE;

  VkPhysicalDeviceVulkanMemoryModelFeatures *model = FIND(info->pNext, PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES);
  if (core12 && core12->vulkanMemoryModel) core12->vulkanMemoryModelDeviceScope = hasModel.vulkanMemoryModelDeviceScope;
  if (model && model->vulkanMemoryModel) model->vulkanMemoryModelDeviceScope = hasModel.vulkanMemoryModelDeviceScope;

  VkPhysicalDeviceFeatures2 *chained = FIND(info->pNext, PHYSICAL_DEVICE_FEATURES_2);
  VkPhysicalDeviceFeatures *features = chained ? &chained->features : allocate(copies, sizeof *features);
  if (!chained && info->pEnabledFeatures) *features = *info->pEnabledFeatures;
  if (!chained) info->pEnabledFeatures = features;
  features->fragmentStoresAndAtomics = has.features.fragmentStoresAndAtomics;
  features->vertexPipelineStoresAndAtomics = has.features.vertexPipelineStoresAndAtomics;
  return HAS_MEMORY | (features->fragmentStoresAndAtomics ? STORES_IN_FRAGMENTS : 0) | (features->vertexPipelineStoresAndAtomics ? STORES_IN_VERTICES : 0);
}

static void announce(Copies **copies, VkPhysicalDevice physical, Device *device, uint32_t abilities) {
  VkPhysicalDeviceMemoryProperties kinds;
  instanceOf(physical)->memory(physical, &kinds);
  if (abilities && !allocateResults(device, &kinds)) abilities = 0;
  uint64_t message[] = {device->address, abilities};
  device->number = ask(copies, NEW_DEVICE, 0, message, sizeof message).number;
  if (abilities && device->number) device->saved = mapResultsFile(device->number);
  if (abilities && device->number && !device->saved) {
    tell(UNPROBED, device, "the program could not open the file for its results, so no shader of that device was probed");
    device->number = 0;
  }
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *given, const VkAllocationCallbacks *allocator, VkDevice *handle) {
  VkLayerDeviceCreateInfo *link = linkIn(given->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  VkLayerDeviceLink next = *link->u.pLayerInfo;
  link->u.pLayerInfo = next.pNext;
  Copies *copies = NULL;
  VkDeviceCreateInfo info = *given;
  uint32_t abilities = addFeatures(&copies, physical, &info);
  PFN_vkCreateDevice create = (PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(instanceOf(physical)->handle, "vkCreateDevice");
  VkResult result = create(physical, &info, allocator, handle);
  if (result == VK_SUCCESS) {
    Device *device = malloc(sizeof *device);
    if (!device) abort();
    *device = (Device){.key = *(void **)*handle, .handle = *handle, .next = next.pfnNextGetDeviceProcAddr, .process = getpid()};
    announce(&copies, physical, device, abilities);
    addDevice(device);
  }
  freeCopies(copies);
  return result;
}

static PFN_vkVoidFunction hookIn(const Hook *hooks, const char *name) {
  while (hooks->name && strcmp(hooks->name, name)) hooks++;
  return hooks->function;
}

/** Ours, unless the next layer has none of that name. */
static PFN_vkVoidFunction inPlaceOf(PFN_vkVoidFunction theirs, const char *name) {
  PFN_vkVoidFunction ours = hookIn(SHADER_HOOKS, name) ? hookIn(SHADER_HOOKS, name) : hookIn(RESULT_HOOKS, name);
  return theirs && ours ? ours : theirs;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice handle, const char *name) {
  if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)GetDeviceProcAddr;
  return inPlaceOf(deviceOf(handle)->next(handle, name), name);
}

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance handle, const char *name) {
  static const Hook HOOKS[] = {HOOK(GetInstanceProcAddr), HOOK(GetDeviceProcAddr), HOOK(CreateInstance), HOOK(CreateDevice), HOOK(EnumerateDeviceExtensionProperties), {0}};
  if (hookIn(HOOKS, name)) return hookIn(HOOKS, name);
  Instance *instance = handle ? instanceOf(handle) : NULL;
  return instance ? inPlaceOf(instance->next(handle, name), name) : NULL;
}

__attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = GetInstanceProcAddr;
  interface->pfnGetDeviceProcAddr = GetDeviceProcAddr;
  interface->pfnGetPhysicalDeviceProcAddr = NULL;
  return VK_SUCCESS;
}
