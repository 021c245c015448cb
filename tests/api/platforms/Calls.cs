// The C# binding's own work: text, structs, errors and closing.
using System;
using Kith;

static class Calls
{
    static void Check(bool holds, string what)
    {
        if (!holds)
            throw new Exception("expected " + what);
    }

    static T Thrown<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T exception) { return exception; }
        throw new Exception("expected a " + typeof(T).Name);
    }

    static void Main()
    {
        const string text = "{\"start\": 480, \"people\": [{\"id\": \"zoë\", \"name\": \"Zoë 李\"}, {\"id\": \"bo\"}]}";
        var world = new World(text, seed: "spring");
        Check(world.Now == 480, "the start");
        Check(world.Hash() != new World(text).Hash(), "the seed to count");
        Check(world.View("people/zoë").Contains("Zoë 李"), "names in any script");

        var joined = new EventQuery { Types = "joined", Who = "bo" };
        Check(world.Events(joined).Contains("\"who\":[\"bo\"]") && joined.After == world.Cursor, "bo's joining");
        Check(world.Events(joined).Contains("\"events\":[]"), "no event twice");

        var refusal = Thrown<KithException>(() => world.Input("give", "{\"id\": \"nobody\", \"item\": \"egg\"}"));
        Check(refusal.Status == 422 && refusal.Problem.Contains("\"pointer\":\"/id\""), "a problem document");
        Check(Thrown<KithException>(() => world.Input("remove", "{\"id\": \"bo\"}", "zoë")).Status == 403, "403");
        Check(Thrown<KithException>(() => world.Look(null)).Status == 404, "404");
        Check(Thrown<KithException>(() => new World("{")).Status == 400, "400");

        world.Input("give", "{\"id\": \"bo\", \"item\": \"egg\"}");
        world.AdvanceTo(2000.5);
        Check(new World(world.Save()).Hash() == world.Hash(), "a saved game to open");
        Check(new World(world.Log()).Hash() == world.Hash(), "a log to replay");

        world.Dispose();
        world.Dispose();
        Thrown<ObjectDisposedException>(() => world.Hash());
        Console.WriteLine("The C# binding's calls hold");
    }
}
