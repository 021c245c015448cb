/* The family tree of all who ever lived, linked both ways. It is a cache of the state's `parents`,
 * so no rule may depend on the order of someone's children. */
#pragma once
#include "core/schema/names.h"

enum { DESCENT_LIMIT = 4096 };

typedef struct {
    PersonId parents[2];    /* The first is filled first. */
    PersonId last_child;    /* The child linked last. */
    PersonId next_child[2]; /* For each parent: their child linked before this one. */
} TreeNode;

typedef VEC(TreeNode) Tree; /* By PersonId, as far as anyone has a link. */

static inline TreeNode tree_node(const Tree *tree, PersonId person)
{
    return person < tree->count ? tree->at[person] : (TreeNode){0};
}

static inline PersonId tree_next_child(const Tree *tree, PersonId parent, PersonId child)
{
    const TreeNode *node = &tree->at[child];
    return node->next_child[node->parents[0] != parent];
}

#define EACH_CHILD(child, tree, parent)                                                            \
    for (PersonId child = tree_node(tree, parent).last_child; child;                               \
         child = tree_next_child(tree, parent, child))

bool tree_is_parent(const Tree *tree, PersonId parent, PersonId child);
/* The child must have fewer than two parents, and not this one. */
void tree_link(Tree *tree, PersonId child, PersonId parent);
/* Undoes the latest link still standing, which must be this child's. */
void tree_unlink(Tree *tree, PersonId child);

/* The answer is unknown once the forebear has more than DESCENT_LIMIT lines of descent. */
typedef enum { DESCENT_NO, DESCENT_YES, DESCENT_UNKNOWN } DescentAnswer;
DescentAnswer tree_descent(const Tree *tree, PersonId person, PersonId forebear);

/* Where the answer is unknown this is true, to be safe. */
static inline bool tree_descends(const Tree *tree, PersonId person, PersonId forebear)
{
    return tree_descent(tree, person, forebear) != DESCENT_NO;
}

/* Someone who is their own ancestor or descends from one who is, or else NOBODY. */
PersonId tree_find_cycle(const Tree *tree);
bool tree_share_parent(const Tree *tree, PersonId a, PersonId b);
/* Whether anyone is a parent or grandparent of each. */
bool tree_share_elder(const Tree *tree, PersonId a, PersonId b);
