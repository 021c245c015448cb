// A PLAYER for scenes.sh, over the C# binding.
using System;
using System.IO;
using Kith;

static class Scene
{
    static void Main(string[] args)
    {
        using (var world = new World(File.ReadAllText(args[0])))
        using (var inputs = new StreamReader(Console.OpenStandardInput()))
        {
            double end = world.Now + long.Parse(args[1]);
            for (string line; (line = inputs.ReadLine()) != null;)
            {
                string[] words = line.Split(new[] { ' ' }, 3);
                world.AdvanceTo(long.Parse(words[0]) / 1e6);
                world.Input(words[1], words[2]);
            }
            while (!world.AdvanceTo(end, 500)) { }
            Console.WriteLine(world.Hash());
        }
    }
}
