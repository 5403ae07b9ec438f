// Calls the safe wrapper, from an assembly without unsafe code. The argument is the digest of `heist`.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using Affect;

static class Calls
{
    const string Heist = "../../../scenarios/heist/scenario.toml";
    const ulong Thief = 0, Aldo = 1, Berta = 2, Ann = 0, Bob = 1;

    static void Main(string[] arguments)
    {
        HeistEndsAsInTheHarnessAndSoDoesASaveOfIt(arguments[0]);
        AGuardHearsTheGravelAndSaysWhy();
        TheGameMovesANewcomerAndRemovesIt();
        AnEventAngersAndAnActionIsTheGamesToFinish();
        OnlyWitnessesHearAnAlarm();
        OnlyThoseInFocusActAtOnce();
        TheGameAnswersForTheScenario();
        ABadFileGivesItsLineAndAReloadItsLosses();
        AMistakeIsAnException();
        // The simulations that were not disposed of.
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine("The C# calls passed.");
    }

    static void HeistEndsAsInTheHarnessAndSoDoesASaveOfIt(string digest)
    {
        var game = Start(Heist);
        game.Step(30);
        var save = game.Save();
        Expect(PlayOut(game) == digest);

        var later = new Simulation(Scenario.Load(Heist), 99, isEmpty: true);
        Expect(later.Members().Length == 0);
        Fails(() => later.Restore(new byte[0]), Status.BadSave, "damaged");
        Expect(later.Restore(save) == "" && later.Clock().now == 30 && PlayOut(later) == digest);
    }

    static void AGuardHearsTheGravelAndSaysWhy()
    {
        var game = Start(Heist);
        game.TraceOnly(30, Aldo);
        game.Watch("suspicion", 0.25f);
        game.Step(6);
        game.EndTrace();
        Expect(game.Cues.Any(cue => cue.Kind == CueKind.Turned && cue.Who == Aldo && cue.Previous == "calm" && cue.Text == "suspicious"));
        Expect(game.Cues.Any(cue => cue.Kind == CueKind.Crossed && cue.Other == null && cue.Level == 0.25f && cue.Flag));
        Expect(game.Why(Aldo).Contains("odd sound") && Encoding.UTF8.GetString(game.Trace()).Contains("odd_sound"));

        var states = new State[2];
        var levels = new float[2];
        game.States(new[] { Aldo, Berta }, states);
        game.Levels("suspicion", new[] { Aldo, Berta }, levels);
        Expect(states[0].Doing == "investigate" && states[1].Mood == "calm" && states[1].IsPresent);
        Expect(levels[0] > 0.25f && levels[1] == 0 && game.Awareness(Aldo, Thief) > 0.1f);
        game.Forget(Thief);
        Expect(game.Awareness(Aldo, Thief) == 0);
    }

    static void TheGameMovesANewcomerAndRemovesIt()
    {
        var game = Start(Heist);
        game.Spawn(77, "Aldo", new Place(3, 2));
        game.TakeOverWalking();
        game.Step(0);
        var walk = game.Commands.Single(command => command.Who == 77);
        Expect(walk.Kind == CommandKind.Walk && walk.Speed == 1.5f && game.Running().Any(command => command.Id == walk.Id));
        Expect(game.Route(77, walk.Place.Value).Last().Equals(walk.Place.Value) && game.Cost(77, walk.Place.Value) == 1);

        game.SetPoses(new[] { new Placement { who = 77, place = new Place(4.5f, 2), facing_x = -1 } });
        Expect(game.State(77).Placement.place.x == 4.5f && game.Sees(77, new Place(2, 2)) && !game.Sees(77, new Place(7, 2)));
        Expect(game.Named("@guards").Length == 3);
        game.Despawn(77);
        game.Step(0.1);
        Expect(game.Commands[0].Kind == CommandKind.Halt && game.Commands[0].Id == walk.Id);
        Fails(() => game.State(77), Status.StaleId, "no actor 77");
    }

    static void AnEventAngersAndAnActionIsTheGamesToFinish()
    {
        var game = Start("inn.toml");
        game.Emit(new Occurrence("insult") { Source = Bob, Target = Ann });
        Expect(game.Relation(Ann, Bob) < 0);
        game.SetName(Bob, "Bjørn");
        game.TakeOverVerb("say");
        game.Order(Ann, "toast");
        game.Step(1);
        var toast = game.Commands.Single();
        Expect(toast.Target == Bob && game.Name(Bob) == "Bjørn");
        Expect((double)toast.Arguments["duration"] == 2 && (string)toast.Arguments["text"] == "Skål, Bjørn!");
        game.Finish(toast.Id, true);
        game.Step(2);
        Expect(game.Cues.Any(cue => cue.Kind == CueKind.Obeyed && cue.Flag));
    }

    static void OnlyWitnessesHearAnAlarm()
    {
        var game = Start(Heist);
        game.Emit(new Occurrence("alarm") { Place = new Place(10, 2), Witnesses = new ulong[0] });
        game.Emit(new Occurrence("alarm") { Place = new Place(10, 2), Witnesses = new[] { Berta } });
        game.Step(0);
        Expect(game.State(Aldo).Mood == "calm" && game.State(Berta).Mood == "alarmed");
    }

    static void OnlyThoseInFocusActAtOnce()
    {
        var game = Start(Heist);
        game.SetFocus(new[] { game.State(Berta).Placement.place }, 0, 600);
        game.SetBudget(2);
        game.Step(1);
        Expect(game.State(Aldo).Doing == "" && game.State(Berta).Doing != "");
        game.SetFocus(new Place[0], float.PositiveInfinity);
        game.Step(3);
        Expect(game.State(Aldo).Doing != "");
    }

    static void TheGameAnswersForTheScenario()
    {
        var game = Start("inn.toml");
        game.SetCondition(Ann, "is_rich", 0);
        game.SetStat(Ann, "coins", 50);
        game.OrderAt(Bob, "walk", new Place(4, 0));
        game.SetGate("cellar", true);
        game.Step(4);
        Expect(game.Stat(Ann, "coins") == 10 && game.Ending() == "" && game.State(Bob).Placement.place.x == 4);
        Expect(game.Route(Bob, new Place(9, 0)).Last().x == 6);
        game.ClearCondition(Ann, "is_rich");
        game.Step(4.5);
        Expect(game.Ending() == "rich");

        game = Start(Heist);
        game.TakeControl(Thief);
        game.Step(1);
        Expect(game.State(Thief).Doing == "");
        game.Release(Thief);
        game.Step(2);
        Expect(game.State(Thief).Doing == "hide");
    }

    static void ABadFileGivesItsLineAndAReloadItsLosses()
    {
        var files = new Dictionary<string, byte[]>
        {
            ["inn.toml"] = Encoding.UTF8.GetBytes("map.rows = '..........'\ncharacters.Ann = { start = [0, 0], profile = 'ann.toml' }"),
            ["ann.toml"] = Encoding.UTF8.GetBytes("extends = 'stock:hothead'\npersonality.opennes = 0.4"),
        };
        Fails(() => Scenario.Load("inn.toml", files), Status.BadFile, "ann.toml:2: unknown key `opennes`");
        files["ann.toml"] = Encoding.UTF8.GetBytes("extends = 'stock:hothead'");
        Expect(Start("inn.toml").Reload(Scenario.Load("inn.toml", files)).Contains("no `Bob` any more"));
    }

    static void AMistakeIsAnException()
    {
        var game = Start(Heist);
        Fails(() => game.TakeOverAction(null), Status.NullPointer, "`action`");
        Fails(() => game.Order(Thief, "stael"), Status.UnknownName, "`steal`");
        Throws<ArgumentException>(() => game.States(game.Members(), new State[1]));
        Throws<ArgumentException>(() => game.SetPoses(new Placement[1], 2));
        Throws<ArgumentException>(() => game.SetName(Thief, "a\0b"));
        game.Dispose();
        game.Dispose();
        Throws<ObjectDisposedException>(() => game.Step(1));
    }

    static Simulation Start(string path)
    {
        using (var scenario = Scenario.Load(path)) return new Simulation(scenario, scenario.Seed);
    }

    static string PlayOut(Simulation game)
    {
        for (double now = game.Clock().now; !game.Clock().is_over; now += 1 / 60.0) game.Step(now);
        return game.Digest();
    }

    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"Calls.cs:{line} does not hold");
    }

    static void Fails(Action call, Status status, string words, [CallerLineNumber] int line = 0)
    {
        var error = Throws<AffectException>(call, line);
        Expect(error.Status == status && error.Message.Contains(words), line);
    }

    static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
    {
        try { call(); }
        catch (T error) { return error; }
        throw new Exception($"Calls.cs:{line} throws nothing");
    }
}
