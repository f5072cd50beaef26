// The same job through SPIRV-Tools' spvBinaryParse, with one array and no other allocation.
// Usage: binary-parse JOB SECONDS. JOB holds (word count, id, words…) for each module.
// Prints each answer, then the mean milliseconds for all of the modules.
#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
  const uint32_t *next, **by_id, *line, *scope;
  uint32_t wanted;
  char answer[512];
} Search;

static const char *text(const uint32_t *string) { return (const char *)(string + 2); }

static spv_result_t on_instruction(void *data, const spv_parsed_instruction_t *parsed) {
  Search *search = data;
  const uint32_t *words = search->next, **by_id = search->by_id;
  search->next += parsed->num_words;
  by_id[parsed->result_id] = words;
  if (parsed->result_id == search->wanted && search->line && search->scope) {
    snprintf(search->answer, sizeof search->answer, "%s:%u %s", text(by_id[by_id[search->line[5]][5]]),
             by_id[search->line[6]][3], text(by_id[by_id[search->scope[5]][5]]));
  } else if (parsed->ext_inst_type == SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100) {
    if (words[4] == 103) search->line = words;
    if (words[4] == 23) search->scope = words;
  } else if (parsed->ext_inst_type == SPV_EXT_INST_TYPE_NONSEMANTIC_GRAPH_DEBUGINFO && words[4] == 2) {
    for (int at = 7; at < parsed->num_words; at++) {
      if (words[at] == search->wanted) snprintf(search->answer, sizeof search->answer, "%s", text(by_id[words[6]]));
    }
  }
  return SPV_SUCCESS;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static void run(spv_context context, const uint32_t *job, const uint32_t *end, int print) {
  for (; job < end; job += 2 + job[0]) {
    const uint32_t *module = job + 2;
    Search search = {.next = module + 5, .by_id = malloc(module[3] * sizeof(void *)), .wanted = job[1]};
    if (spvBinaryParse(context, &search, module, job[0], NULL, on_instruction, NULL) != SPV_SUCCESS) exit(1);
    if (print) puts(search.answer);
    free(search.by_id);
  }
}

int main(int argc, char **argv) {
  FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (!file) return 2;
  fseek(file, 0, SEEK_END);
  size_t count = ftell(file) / 4;
  rewind(file);
  uint32_t *job = malloc(4 * count);
  if (fread(job, 4, count, file) != count) return 2;
  spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
  run(context, job, job + count, 1);
  double start = now();
  int rounds = 0;
  do {
    run(context, job, job + count, 0);
    rounds++;
  } while (now() - start < 1e3 * atof(argv[2]));
  printf("%f\n", (now() - start) / rounds);
  return 0;
}
