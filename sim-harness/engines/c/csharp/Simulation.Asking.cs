// What the game asks a simulation.

using System;

namespace Affect
{
    public sealed unsafe partial class Simulation
    {
        AffectState[] nativeStates = new AffectState[0];

        /// <summary>Writes a state for each id.</summary>
        public void States(ulong[] ids, State[] states)
        {
            if (states.Length < ids.Length) throw new ArgumentException("there are fewer states than ids");
            if (nativeStates.Length < ids.Length) nativeStates = new AffectState[ids.Length];
            fixed (ulong* first = ids)
            fixed (AffectState* native = nativeStates)
            {
                Check(Native.affect_states(Handle, first, (UIntPtr)ids.Length, native));
                for (int i = 0; i < ids.Length; i++) states[i] = new State(native + i, names);
            }
            GC.KeepAlive(this);
        }

        public State State(ulong who)
        {
            AffectState state;
            Check(Native.affect_states(Handle, &who, (UIntPtr)1, &state));
            return Alive(new State(&state, names));
        }

        /// <summary>Writes the level of an emotion for each id.</summary>
        public void Levels(string emotion, ulong[] ids, float[] levels)
        {
            if (levels.Length < ids.Length) throw new ArgumentException("there are fewer levels than ids");
            fixed (byte* text = Utf8.Of(emotion))
            fixed (ulong* first = ids)
            fixed (float* answers = levels)
                Check(Native.affect_levels(Handle, text, first, (UIntPtr)ids.Length, answers));
        }

        public ulong[] Named(string name) => Buffers.Items<ulong>((buffer, capacity, length) =>
        {
            fixed (byte* text = Utf8.Of(name)) return Alive(Native.affect_named(Handle, text, (ulong*)buffer, capacity, length));
        });

        public ulong[] Members() => Buffers.Items<ulong>((buffer, capacity, length) => Alive(Native.affect_members(Handle, (ulong*)buffer, capacity, length)));
        public Place[] Route(ulong who, Place to) => Buffers.Items<Place>((buffer, capacity, length) => Alive(Native.affect_route(Handle, who, to, (Place*)buffer, capacity, length)));
        public byte[] Trace() => Buffers.Items<byte>((buffer, capacity, length) => Alive(Native.affect_trace(Handle, (byte*)buffer, capacity, length)));

        public string Name(ulong who) => Buffers.Text((buffer, capacity, length) => Alive(Native.affect_name(Handle, who, (byte*)buffer, capacity, length)));
        public string Why(ulong who) => Buffers.Text((buffer, capacity, length) => Alive(Native.affect_why(Handle, who, (byte*)buffer, capacity, length)));
        public string Ending() => Buffers.Text((buffer, capacity, length) => Alive(Native.affect_ending(Handle, (byte*)buffer, capacity, length)));
        public string Digest() => Buffers.Text((buffer, capacity, length) => Alive(Native.affect_digest(Handle, (byte*)buffer, capacity, length)));

        public Clock Clock() { Clock clock; Check(Native.affect_clock(Handle, &clock)); return clock; }
        public float Relation(ulong who, ulong other) { float value; Check(Native.affect_relation(Handle, who, other, &value)); return value; }
        public float Awareness(ulong who, ulong other) { float value; Check(Native.affect_awareness(Handle, who, other, &value)); return value; }
        public bool Sees(ulong who, Place place) { bool value; Check(Native.affect_sees(Handle, who, place, &value)); return value; }
        public float Cost(ulong who, Place place) { float value; Check(Native.affect_cost(Handle, who, place, &value)); return value; }
        public double Stat(ulong who, string stat) { double value; fixed (byte* text = Utf8.Of(stat)) Check(Native.affect_stat(Handle, who, text, &value)); return value; }
    }
}
