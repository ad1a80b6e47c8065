/* On-device queues. */
#include "layer.h"

void install_device_queues(cl_icd_dispatch *table) {}
