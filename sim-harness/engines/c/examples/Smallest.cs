using System;
using Affect;

static class Smallest
{
    const ulong Thief = 0, Aldo = 1;

    static void Main()
    {
        using (var heist = Scenario.Load("../../scenarios/heist/scenario.toml"))
        using (var game = new Simulation(heist, 1))
        {
            game.TraceAll(30);
            game.Order(Thief, "hide"); // The player runs over the gravel.

            for (int frame = 0; frame < 6 * 60; frame++)
            {
                game.Step(frame / 60.0);
                foreach (var cue in game.Cues)
                    if (cue.Kind == CueKind.Said) Console.WriteLine(cue.Text);
            }
            Console.WriteLine(game.Why(Aldo));
        }
    }
}
