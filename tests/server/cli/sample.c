#include "tests/server/cli/sample.h"

void write_sample(void)
{
    write_file("w.json",
               "{'start': 480, 'needs': [{'id': 'thirst', 'rise': 0.1}],\n"
               " 'places': [{'id': 'hut'}, {'id': 'well'}], 'links': [['hut', 'well', 10]],\n"
               " 'actions': [{'id': 'sip', 'at': 'well', 'minutes': [5, 9],\n"
               "              'relieves': {'thirst': 0.5}}],\n"
               " 'people': [{'id': 'ida', 'home': 'hut'}, {'id': 'jon', 'home': 'hut'}]}\n");
    write_file(
        "in.jsonl",
        "{'t': 500, 'method': 'fact', 'args': {'key': 'sky', 'value': 'clear'}}\n"
        "{'t': 1440, 'method': 'give', 'args': {'id': 'ida', 'item': 'egg'}}\n"
        "{'seq': 9, 't': 2000, 'method': 'fact', 'args': {'key': 'sky', 'value': 'grey'}}\n");
}

const char *write_sample_log(void)
{
    write_sample();
    return output_of("kith run w.json --days 3 --inputs in.jsonl --log log.jsonl --json");
}

json_t *json_of(const char *text)
{
    json_t *json = json_loads(text, 0, NULL);
    ck_assert_msg(json, "not JSON: %.1000s", text);
    return kept(json);
}
