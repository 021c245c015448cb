#include "core/modules/life/tree.h"
#include "core/base/memory.h"
#include <stdlib.h>

bool tree_is_parent(const Tree *tree, PersonId parent, PersonId child)
{
    TreeNode node = tree_node(tree, child);
    return parent && (node.parents[0] == parent || node.parents[1] == parent);
}

void tree_link(Tree *tree, PersonId child, PersonId parent)
{
    while (tree->count <= child || tree->count <= parent)
        vec_push(tree, (TreeNode){0});
    TreeNode *node = &tree->at[child];
    int side = node->parents[0] != NOBODY;
    node->parents[side] = parent;
    node->next_child[side] = tree->at[parent].last_child;
    tree->at[parent].last_child = child;
}

void tree_unlink(Tree *tree, PersonId child)
{
    TreeNode *node = &tree->at[child];
    int side = node->parents[1] != NOBODY;
    tree->at[node->parents[side]].last_child = node->next_child[side];
    node->parents[side] = node->next_child[side] = NOBODY;
}

/* Searches downward: the living have few descendants, but ever more ancestors. */
DescentAnswer tree_descent(const Tree *tree, PersonId person, PersonId forebear)
{
    if (!tree_node(tree, person).parents[0])
        return DESCENT_NO;
    PersonId line[DESCENT_LIMIT + 1];
    uint32_t count = 0;
    line[count++] = forebear;
    for (uint32_t i = 0; i < count; i++) {
        EACH_CHILD(child, tree, line[i])
        {
            if (child == person || count > DESCENT_LIMIT)
                return child == person ? DESCENT_YES : DESCENT_UNKNOWN;
            line[count++] = child;
        }
    }
    return DESCENT_NO;
}

/* Kahn's algorithm: a person is reached once all their parents are, so a cycle is never reached. */
PersonId tree_find_cycle(const Tree *tree)
{
    uint8_t *parents_left = mem_new(tree->count + 1);
    People reached = {0};
    for (PersonId person = 1; person < tree->count; person++) {
        parents_left[person] = !!tree->at[person].parents[0] + !!tree->at[person].parents[1];
        if (!parents_left[person])
            vec_push(&reached, person);
    }
    while (reached.count) {
        PersonId parent = reached.at[--reached.count];
        EACH_CHILD(child, tree, parent)
        {
            if (!--parents_left[child])
                vec_push(&reached, child);
        }
    }
    PersonId unreached = NOBODY;
    for (PersonId person = 1; person < tree->count && !unreached; person++)
        unreached = parents_left[person] ? person : NOBODY;
    free(parents_left);
    vec_free(&reached);
    return unreached;
}

bool tree_share_parent(const Tree *tree, PersonId a, PersonId b)
{
    TreeNode node = tree_node(tree, a);
    return tree_is_parent(tree, node.parents[0], b) || tree_is_parent(tree, node.parents[1], b);
}

static bool is_elder(const Tree *tree, PersonId elder, PersonId person)
{
    TreeNode node = tree_node(tree, person);
    return tree_is_parent(tree, elder, person) || tree_is_parent(tree, elder, node.parents[0]) ||
           tree_is_parent(tree, elder, node.parents[1]);
}

bool tree_share_elder(const Tree *tree, PersonId a, PersonId b)
{
    TreeNode node = tree_node(tree, a);
    for (int side = 0; side < 2 && node.parents[side]; side++) {
        TreeNode parent = tree_node(tree, node.parents[side]);
        if (is_elder(tree, node.parents[side], b) || is_elder(tree, parent.parents[0], b) ||
            is_elder(tree, parent.parents[1], b))
            return true;
    }
    return false;
}
