// The Vulkan layer behind `probe -- PROGRAM`. It only carries bytes: modules to the command and back, and results to a file.
#define _GNU_SOURCE
#define VK_NO_PROTOTYPES
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_core.h>

#define INFO(TYPE) .sType = VK_STRUCTURE_TYPE_##TYPE
#define FIND(chain, TYPE) findIn(chain, VK_STRUCTURE_TYPE_##TYPE)
/** Calls the next layer's function. */
#define NEXT(owner, name) ((PFN_vk##name)(owner)->next((owner)->handle, "vk" #name))
#define HOOK(name) {"vk" #name, (PFN_vkVoidFunction)name}

typedef struct {
  const char *name;
  PFN_vkVoidFunction function;
} Hook;

// These agree with src/node/probe/program/channel.ts.
enum { RESULT_BYTES = 1 << 27 };
enum Message { NEW_DEVICE = 1, MODULE, UNPROBED, DEVICE_LOST };
enum Ability { HAS_MEMORY = 1, STORES_IN_FRAGMENTS = 2, STORES_IN_VERTICES = 4 };

typedef struct Device {
  struct Device *older;
  /** What the loader gives a device and all of its queues. */
  void *key;
  VkDevice handle;
  PFN_vkGetDeviceProcAddr next;
  pid_t process;
  /** Given by the command. 0 if it has gone. */
  uint32_t number;
  VkBuffer buffer;
  VkDeviceMemory memory;
  VkDeviceAddress address;
  /** What the probes write, and the file that outlasts the program. */
  void *results, *saved;
  uint32_t usedBytes;
} Device;

// copies.c: the caller's structures are never changed.
typedef struct Copies {
  struct Copies *older;
  _Alignas(16) char bytes[];
} Copies;
void *allocate(Copies **copies, size_t bytes);
void *copyOf(Copies **copies, const void *from, size_t bytes);
void *copyChain(Copies **copies, const void *chain);
void freeCopies(Copies *copies);
void *findIn(const void *chain, VkStructureType type);

// channel.c
typedef struct {
  uint32_t number, length;
  void *bytes;
} Reply;
/** All zeros if the command has gone. */
Reply ask(Copies **copies, enum Message kind, uint32_t device, const void *bytes, size_t length);
void tell(enum Message kind, const Device *device, const char *text);
void *mapResultsFile(uint32_t device);

// results.c
void addDevice(Device *device);
Device *deviceOf(const void *handle);
bool allocateResults(Device *device, const VkPhysicalDeviceMemoryProperties *kinds);
void useResults(Device *device, uint32_t bytes);
extern const Hook RESULT_HOOKS[];

// shaders.c
extern const Hook SHADER_HOOKS[];
