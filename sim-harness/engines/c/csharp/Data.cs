// What goes into a simulation and comes out of it. An id that does not apply is null.

using System.Collections.Generic;

namespace Affect
{
    public partial struct Place
    {
        public Place(float x, float y, float z = 0, uint area = 0)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.area = area;
        }
    }

    /// <summary>Something for the game to do. Each start or walk is either finished by the game or halted, exactly once.</summary>
    public struct Command
    {
        public readonly CommandKind Kind;
        public readonly ulong Id, Who;
        public readonly string Action;
        public readonly ulong? Target;
        /// <summary>Where a walk goes, or where the target of a start is.</summary>
        public readonly Place? Place;
        /// <summary>Of a walk, in units a second.</summary>
        public readonly float Speed;
        /// <summary>Of a start, and otherwise null. Each is a double, a bool, a string, an actor's ulong or a Place.</summary>
        public readonly IReadOnlyDictionary<string, object> Arguments;

        internal unsafe Command(AffectCommand* command, NameCache names)
        {
            Kind = command->kind;
            Id = command->id;
            Who = command->who;
            Action = names.Read(command->action);
            Target = Ids.Read(command->target);
            Place = command->has_place ? command->place : (Place?)null;
            Speed = command->speed;
            var arguments = Kind == CommandKind.Start ? new Dictionary<string, object>() : null;
            for (int i = 0; i < (int)command->argument_count; i++)
                arguments[names.Read(command->arguments[i].name)] = Value(command->arguments + i);
            Arguments = arguments;
        }

        static unsafe object Value(AffectArgument* argument)
        {
            switch (argument->kind)
            {
                case ArgumentKind.Flag: return argument->flag;
                case ArgumentKind.Text: return Utf8.Read(argument->text);
                case ArgumentKind.Actor: return argument->actor;
                case ArgumentKind.Place: return argument->place;
                default: return argument->number;
            }
        }
    }

    /// <summary>Something to show. Each <see cref="CueKind"/> says which fields apply.</summary>
    public struct Cue
    {
        public readonly CueKind Kind;
        public readonly ulong? Who, Other;
        public readonly string Text, Previous;
        public readonly Place Place;
        public readonly float Level;
        public readonly bool Flag;

        internal unsafe Cue(AffectCue* cue, NameCache names)
        {
            Kind = cue->kind;
            Who = Ids.Read(cue->who);
            Other = Ids.Read(cue->other);
            // There is no end to what may be said, so that is not cached.
            Text = Kind == CueKind.Said ? Utf8.Read(cue->text) : names.Read(cue->text);
            Previous = names.Read(cue->previous);
            Place = cue->place;
            Level = cue->level;
            Flag = cue->flag;
        }
    }

    /// <summary>What a game draws of someone. A text that does not apply is "".</summary>
    public struct State
    {
        public readonly Placement Placement;
        public readonly string Kind, Mood, Doing;
        public readonly bool IsPresent;

        internal unsafe State(AffectState* state, NameCache names)
        {
            Placement = state->pose;
            Kind = names.Read(state->kind);
            Mood = names.Read(state->mood);
            Doing = names.Read(state->doing);
            IsPresent = state->is_present;
        }
    }

    /// <summary>One of the scenario's events, as it happens. <see cref="AffectEvent"/> tells of the fields.</summary>
    public sealed class Occurrence
    {
        public string Name;
        public ulong? Source, Target, Concerned, Evidence;
        public Place? Place;
        public float Strength = 1;
        public bool IsCovert;
        public ulong[] Witnesses;

        public Occurrence(string name) { Name = name; }
    }

    static class Ids
    {
        public const ulong Nobody = ulong.MaxValue;

        public static ulong? Read(ulong id) => id == Nobody ? (ulong?)null : id;
    }
}
