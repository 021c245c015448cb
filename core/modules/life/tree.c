#include "core/modules/life/tree.h"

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
bool tree_descends(const Tree *tree, PersonId person, PersonId forebear)
{
    if (!tree_node(tree, person).parents[0])
        return false;
    PersonId line[DESCENT_LIMIT + 1];
    uint32_t count = 0;
    line[count++] = forebear;
    for (uint32_t i = 0; i < count; i++) {
        EACH_CHILD(child, tree, line[i])
        {
            if (child == person || count > DESCENT_LIMIT)
                return true;
            line[count++] = child;
        }
    }
    return false;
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
