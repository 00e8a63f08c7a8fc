/* The setting EKA_GPU_WITHOUT: the extensions, features and formats that the driver treats as absent. */
#pragma once

#include "util/macros.h"

bool vulkan_is_hidden(const char *name);

/* Says which of the setting's names `is_known` refuses. */
void vulkan_check_hidden_names(bool (*is_known)(const char *name));
