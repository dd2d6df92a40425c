// Finds the state in chosen cycles again, from the start of each stretch that the first run proved.
#pragma once

#include "timer.h"
#include "trace.h"

// Reads FOLDER/chosen, which has a uint64 cycle and a double weight for each, by rising cycle.
void revisit(const Circuit &circuit, Trace &trace, const std::string &folder, Timer &timer);
