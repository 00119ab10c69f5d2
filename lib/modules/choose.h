/* Chooses among the candidates those that do not repeat each other. */
#ifndef ADIT_MODULES_CHOOSE_H
#define ADIT_MODULES_CHOOSE_H

#include "lib/modules/module.h"

/* Copies of at most `most` of them, in the order chosen. The matrix has so many `rows`. */
module_array modules_choose(const module_array *candidates, size_t rows, size_t most);

#endif
