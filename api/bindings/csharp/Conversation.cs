// Holds a conversation at the console: type the number of what to say.
// A game would read the answers with its own JSON library; this makes do with patterns.
using System;
using System.Linq;
using System.Text.RegularExpressions;
using Kith;

static class Conversation
{
    const string Inn = @"{""start"": 1140, ""places"": [{""id"": ""inn""}], ""bree"": {""starter"": true},
        ""people"": [{""id"": ""you"", ""name"": ""You"", ""home"": ""inn"", ""player"": true},
                     {""id"": ""ines"", ""name"": ""Ines"", ""home"": ""inn"", ""regard"": {""you"": 0.3}}]}";

    static string[] All(string key, string json) =>
        Regex.Matches(json, "\"" + key + @""":""((?:[^""\\]|\\.)*)""")
            .Cast<Match>().Select(match => match.Groups[1].Value).ToArray();

    // Runs on until it is the player's turn, or the talk is over, and prints what is said.
    static bool AwaitTurn(World world, EventQuery talk)
    {
        for (; ; world.AdvanceTo(world.Now + 0.25))
        {
            long before;
            do
            {
                before = talk.After;
                string page = world.Events(talk);
                if (page.Contains("\"bree:turn\""))
                    foreach (string line in All("text", page))
                        Console.WriteLine((All("who", page)[0] == "you" ? "You: " : "Ines: ") + Regex.Unescape(line));
                if (page.Contains("\"bree:waiting\"") || page.Contains("\"bree:end\""))
                    return page.Contains("\"bree:waiting\"");
            } while (talk.After > before);
        }
    }

    static void Main()
    {
        using (var world = new World(Inn))
        {
            var talk = new EventQuery { Types = "bree:turn,bree:waiting,bree:end", Player = "you", Limit = 1 };
            world.Input("bree.start", @"{""kind"": ""chat"", ""b"": ""ines"", ""hold"": [""you""]}", "you");
            while (AwaitTurn(world, talk))
            {
                string[] open = Regex.Split(world.Look("bree.options", player: "you"), "(?=\"option\":)")
                    .Skip(1).Where(choice => !choice.Contains("\"blocked\":")).ToArray();
                string[] options = open.Select(choice => All("option", choice)[0]).ToArray();
                string[] texts = open.Select(choice => All("text", choice)[0]).ToArray();
                for (int i = 0; i < options.Length; i++)
                    Console.WriteLine("  {0}. {1}", i + 1, Regex.Unescape(texts[i]));
                int number;
                if (!int.TryParse(Console.ReadLine(), out number) || number < 1 || number > options.Length)
                    return;
                world.Input("bree.move", "{\"option\": \"" + options[number - 1] + "\"}", "you");
            }
        }
    }
}
