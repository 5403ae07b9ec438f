using System;
using System.Collections.Generic;

namespace Affect
{
    /// <summary>
    /// A scenario being played, for one thread at a time. Each method is that of <see cref="Native"/> with the same
    /// name, and throws an <see cref="AffectException"/> where that fails.
    /// </summary>
    public sealed unsafe partial class Simulation : IDisposable
    {
        AffectSimulation* handle;
        readonly NameCache names = new NameCache();
        int saveLength;

        /// <summary>What the latest step asks the game to do.</summary>
        public readonly List<Command> Commands = new List<Command>();

        /// <summary>What the latest step gives the game to show.</summary>
        public readonly List<Cue> Cues = new List<Cue>();

        /// <summary>With the scenario's characters and then its things under ids from 0, or with nobody.</summary>
        public Simulation(Scenario scenario, ulong seed, bool isEmpty = false)
        {
            AffectSimulation* made;
            Check(isEmpty ? Native.affect_new_empty(scenario.Handle, seed, &made) : Native.affect_new(scenario.Handle, seed, &made));
            GC.KeepAlive(scenario);
            handle = made;
        }

        /// <summary>Plays every tick that begins by <paramref name="now"/>, the game time in seconds.</summary>
        public void Step(double now)
        {
            AffectOutput output;
            Check(Native.affect_step(Handle, now, &output));
            Commands.Clear();
            Cues.Clear();
            for (int i = 0; i < (int)output.command_count; i++) Commands.Add(new Command(output.commands + i, names));
            for (int i = 0; i < (int)output.cue_count; i++) Cues.Add(new Cue(output.cues + i, names));
            GC.KeepAlive(this);
        }

        /// <summary>The starts and walks that are under way, as a game needs them after a restore.</summary>
        public Command[] Running()
        {
            AffectCommand* first;
            UIntPtr count;
            Check(Native.affect_running(Handle, &first, &count));
            var running = new Command[(int)count];
            for (int i = 0; i < running.Length; i++) running[i] = new Command(first + i, names);
            return Alive(running);
        }

        public byte[] Save()
        {
            // A guess that is long enough spares saving twice.
            var save = Buffers.Items<byte>((buffer, capacity, length) => Alive(Native.affect_save(Handle, (byte*)buffer, capacity, length)), saveLength + saveLength / 4);
            saveLength = save.Length;
            return save;
        }

        /// <summary>Returns what had no place in the scenario as it is now, one to a line. Go on from <c>Clock().now</c>.</summary>
        public string Restore(byte[] save)
        {
            byte* losses;
            fixed (byte* first = save) Check(Native.affect_restore(Handle, first, (UIntPtr)save.Length, &losses));
            return Alive(Utf8.Read(losses));
        }

        /// <summary>Goes on under an edited scenario, and returns what had no place in it, one to a line.</summary>
        public string Reload(Scenario scenario)
        {
            byte* losses;
            Check(Native.affect_reload(Handle, scenario.Handle, &losses));
            GC.KeepAlive(scenario);
            return Alive(Utf8.Read(losses));
        }

        public void Dispose()
        {
            Native.affect_free(handle);
            handle = null;
            GC.SuppressFinalize(this);
        }

        ~Simulation() { if (handle != null) Native.affect_free(handle); }

        /// <summary>For the calls of <see cref="Native"/> that are not wrapped. Keep the simulation alive meanwhile.</summary>
        public AffectSimulation* Handle
        {
            get
            {
                if (handle == null) throw new ObjectDisposedException(nameof(Simulation));
                return handle;
            }
        }

        void Check(Status status) => AffectException.Check(Alive(status));

        /// <summary>Keeps the finalizer from freeing the handle before <paramref name="result"/> has been worked out.</summary>
        T Alive<T>(T result)
        {
            GC.KeepAlive(this);
            return result;
        }
    }
}
