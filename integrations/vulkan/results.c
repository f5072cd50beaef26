// Each device's memory for the probes. It is copied to a file after every wait and on a timer, so that it outlasts a crash or a hang.
#include "layer.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

enum { SAVE_EVERY_MICROSECONDS = 50000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Device *newest;
static pid_t timedProcess;

/** With the lock held. A forked child has only a stale copy of the memory. */
static void save(const Device *device) {
  if (device->saved && device->process == getpid()) memcpy(device->saved, device->results, device->usedBytes);
}

__attribute__((destructor)) static void saveAll(void) {
  if (timedProcess != getpid()) return;
  pthread_mutex_lock(&lock);
  for (Device *device = newest; device; device = device->older) save(device);
  pthread_mutex_unlock(&lock);
}

static void *saveOnTimer(void *unused) {
  for (;; usleep(SAVE_EVERY_MICROSECONDS)) saveAll();
  return unused;
}

static void startTimer(void) {
  sigset_t all, before;
  pthread_t thread;
  timedProcess = getpid();
  // The program's signals must go to its own threads.
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  if (pthread_create(&thread, NULL, saveOnTimer, NULL) == 0) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void takeLock(void) { pthread_mutex_lock(&lock); }
static void dropLock(void) { pthread_mutex_unlock(&lock); }
__attribute__((constructor)) static void guardForks(void) { pthread_atfork(takeLock, dropLock, dropLock); }

void addDevice(Device *device) {
  takeLock();
  device->older = newest;
  newest = device;
  if (timedProcess != getpid()) startTimer();
  dropLock();
}

Device *deviceOf(const void *handle) {
  takeLock();
  Device *device = newest;
  while (device->key != *(void *const *)handle) device = device->older;
  dropLock();
  return device;
}

void useResults(Device *device, uint32_t bytes) {
  takeLock();
  if (bytes > device->usedBytes) {
    memset((char *)device->results + device->usedBytes, 0, bytes - device->usedBytes);
    device->usedBytes = bytes;
  }
  dropLock();
}

static int kindWith(const VkPhysicalDeviceMemoryProperties *kinds, uint32_t allowed, VkMemoryPropertyFlags flags) {
  for (uint32_t kind = 0; kind < kinds->memoryTypeCount; kind++)
    if (allowed >> kind & 1 && (kinds->memoryTypes[kind].propertyFlags & flags) == flags) return kind;
  return -1;
}

bool allocateResults(Device *device, const VkPhysicalDeviceMemoryProperties *kinds) {
  VkDevice handle = device->handle;
  VkBufferCreateInfo buffer = {INFO(BUFFER_CREATE_INFO), .size = RESULT_BYTES,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  if (NEXT(device, CreateBuffer)(handle, &buffer, NULL, &device->buffer)) return false;
  VkMemoryRequirements needs;
  NEXT(device, GetBufferMemoryRequirements)(handle, device->buffer, &needs);
  VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  int kind = kindWith(kinds, needs.memoryTypeBits, coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
  // Vulkan promises this much. It is only slower to read.
  if (kind < 0) kind = kindWith(kinds, needs.memoryTypeBits, coherent);
  VkMemoryAllocateFlagsInfo flags = {INFO(MEMORY_ALLOCATE_FLAGS_INFO), .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo memory = {INFO(MEMORY_ALLOCATE_INFO), .pNext = &flags, .allocationSize = needs.size, .memoryTypeIndex = kind};
  if (NEXT(device, AllocateMemory)(handle, &memory, NULL, &device->memory) ||
      NEXT(device, BindBufferMemory)(handle, device->buffer, device->memory, 0) ||
      NEXT(device, MapMemory)(handle, device->memory, 0, RESULT_BYTES, 0, &device->results))
    return false;
  VkBufferDeviceAddressInfo address = {INFO(BUFFER_DEVICE_ADDRESS_INFO), .buffer = device->buffer};
  device->address = NEXT(device, GetBufferDeviceAddressKHR)(handle, &address);
  return true;
}

static void DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator) {
  if (!handle) return;
  Device *device = deviceOf(handle), **link = &newest;
  takeLock();
  save(device);
  while (*link != device) link = &(*link)->older;
  *link = device->older;
  dropLock();
  if (device->saved) munmap(device->saved, RESULT_BYTES);
  NEXT(device, DestroyBuffer)(handle, device->buffer, NULL);
  NEXT(device, FreeMemory)(handle, device->memory, NULL);
  NEXT(device, DestroyDevice)(handle, allocator);
  free(device);
}

static VkResult afterWait(Device *device, VkResult result) {
  if (result != VK_SUCCESS && result != VK_ERROR_DEVICE_LOST) return result;
  takeLock();
  save(device);
  dropLock();
  if (result == VK_ERROR_DEVICE_LOST) tell(DEVICE_LOST, device, "");
  return result;
}

/** The first of the parameters is called `handle`. */
#define WAIT(name, parameters, arguments)                   \
  static VkResult name parameters {                         \
    Device *device = deviceOf(handle);                      \
    return afterWait(device, NEXT(device, name) arguments); \
  }

WAIT(DeviceWaitIdle, (VkDevice handle), (handle))
WAIT(QueueWaitIdle, (VkQueue handle), (handle))
WAIT(GetFenceStatus, (VkDevice handle, VkFence fence), (handle, fence))
WAIT(WaitForFences, (VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout), (handle, count, fences, all, timeout))
WAIT(WaitSemaphores, (VkDevice handle, const VkSemaphoreWaitInfo *info, uint64_t timeout), (handle, info, timeout))
WAIT(WaitSemaphoresKHR, (VkDevice handle, const VkSemaphoreWaitInfo *info, uint64_t timeout), (handle, info, timeout))

const Hook RESULT_HOOKS[] = {
    HOOK(DestroyDevice), HOOK(DeviceWaitIdle), HOOK(QueueWaitIdle),     HOOK(GetFenceStatus),
    HOOK(WaitForFences), HOOK(WaitSemaphores), HOOK(WaitSemaphoresKHR), {0},
};
