/* The errors to expect of a leaf: the upper end of a confidence interval on those that it made. */
#ifndef ADIT_TREE_PESSIMISM_H
#define ADIT_TREE_PESSIMISM_H

struct pessimism {
    float confidence;
    float square; /* of the normal deviate, from C4.5's own coarse table */
};

struct pessimism pessimism_of(double percent);
float pessimistic_errors(struct pessimism pessimism, float weight, float errors);

#endif
