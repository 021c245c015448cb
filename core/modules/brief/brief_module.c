/* The view, and the choice of which sentences it keeps. */
#include "core/base/sort.h"
#include "core/modules/brief/draft.h"
#include <string.h>

/* What is left of a fact's weight for each weightier one of its kind. It keeps a long list of
 * rumours, say, from crowding out the rest. Facts about the other person are spared. */
#define CROWDING 0.88

static const char *const kind_names[] = {"self", "feeling", "tie", "memory", "news", "secret"};

typedef struct {
    PersonId id, toward;
    int32_t words;
} BriefArgs;

static const Field brief_fields[] = {
    {FIELD("id", BriefArgs, id, KIND_PERSON), .flags = REQUIRED, .doc = "The person."},
    {FIELD("toward", BriefArgs, toward, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Whom they are speaking to. What concerns that person comes early."},
    {FIELD("words", BriefArgs, words, KIND_INT), .initial = "200", .min = 1, .max = 5000,
     .doc = "The most words in the text."},
};

void fact_end(Draft *draft, FactKind kind, double weight, PersonId about)
{
    Writer *text = &draft->text;
    size_t start = draft->facts.count ? draft->facts.at[draft->facts.count - 1].end : 0;
    if (!strchr(".!?", text->at[text->size - 1]))
        put_words(text, ".");
    capitalize(text, start);
    vec_push(&draft->facts, (Fact){kind, weight, about, start, text->size});
    world_spend(draft->world, 1);
}

static int by_weight(const void *first, const void *second)
{
    const Fact *a = first, *b = second;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

static void rank_facts(Draft *draft)
{
    double share[FACT_KINDS];
    for (int kind = 0; kind < FACT_KINDS; kind++)
        share[kind] = 1;
    stable_sort(draft->facts.at, draft->facts.count, sizeof(Fact), by_weight);
    EACH (Fact, fact, draft->facts) {
        if (is_toward(draft, fact->about) || fact->kind == FACT_SELF)
            continue;
        fact->weight *= share[fact->kind];
        share[fact->kind] *= CROWDING;
    }
    stable_sort(draft->facts.at, draft->facts.count, sizeof(Fact), by_weight);
}

static int32_t count_words(const char *text, size_t size)
{
    int32_t words = 0;
    for (size_t i = 0; i < size; i++)
        words += (unsigned char)text[i] > ' ' && (i == 0 || (unsigned char)text[i - 1] <= ' ');
    return words;
}

/* Keeps the first facts that fit, each once. So a short brief is the start of a longer one. */
static void cut_facts(Draft *draft, int32_t words)
{
    Index said = {0};
    uint32_t kept = 0;
    EACH (const Fact, fact, draft->facts) {
        const char *text = draft->text.at + fact->start;
        uint64_t hash = text_hash(text, fact->end - fact->start) | 1;
        if (index_get(&said, hash))
            continue;
        words -= count_words(text, fact->end - fact->start);
        if (words < 0)
            break;
        index_put(&said, hash, 1);
        draft->facts.at[kept++] = *fact;
    }
    draft->facts.count = kept;
    index_free(&said);
}

static void put_draft(const Draft *draft, Writer *out)
{
    Writer whole = {0};
    EACH (const Fact, fact, draft->facts) {
        put_words(&whole, whole.size ? " " : "");
        put_bytes(&whole, draft->text.at + fact->start, fact->end - fact->start);
    }
    put_object(out);
    put_text(put_key(out, "text"), writer_text(&whole));
    writer_free(&whole);
    put_array(put_key(out, "facts"));
    EACH (const Fact, fact, draft->facts) {
        put_object(out);
        put_text(put_key(out, "kind"), kind_names[fact->kind]);
        put_textn(put_key(out, "text"), draft->text.at + fact->start, fact->end - fact->start);
        if (fact->about)
            put_person(put_key(out, "about"), fact->about);
        put_object_end(out);
    }
    put_array_end(out);
    put_object_end(out);
}

static bool render(const World *world, const void *given, const json_t *events, Writer *out,
                   Errors *errors)
{
    (void)events;
    const BriefArgs *args = given;
    if (args->toward == args->id)
        return refuse(errors, PATH_KEY(NULL, "toward"), "must be someone else");
    Draft draft = {world, args->id, args->toward, {world, args->id, NOBODY}};
    draft_self(&draft);
    draft_ties(&draft);
    draft_knowledge(&draft);
    rank_facts(&draft);
    cut_facts(&draft, args->words);
    put_draft(&draft, out);
    writer_free(&draft.text);
    vec_free(&draft.facts);
    return true;
}

static const Outline brief_shape = {
    "{'text': 'string', 'facts': [{'kind': 'string', 'text': 'string', 'about?': 'string'}]}",
};

const Module brief_module = {
    .name = "brief",
    .doc = "A person in their own words, for a writer or a language model.",
    .views = (const View[]){{"people/{id}/brief",
                             "Who someone is, how they feel and what they know, in first-person "
                             "sentences, the weightiest first: `{text, facts}`.",
                             &(const Type){TYPE(BriefArgs, brief_fields)}, .render = render,
                             .shape = &brief_shape, .access = {TO_ALL, "id"}},
                            {0}},
};
