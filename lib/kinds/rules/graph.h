/* Rules as a graph whose nodes are items. */
#ifndef ADIT_KINDS_RULES_GRAPH_H
#define ADIT_KINDS_RULES_GRAPH_H

#include "lib/kinds/rules/rules.h"
#include "lib/plot/data.h"

/* Draws the first of these rules of `data->best`, as long as their items fit. */
void rule_graph_draw(struct svg *svg, const struct plot_data *data, const rule_lines *lines);

#endif
