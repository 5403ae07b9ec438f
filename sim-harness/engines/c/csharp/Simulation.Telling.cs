// What the game tells a simulation, and takes over from it.

using System;

namespace Affect
{
    public sealed unsafe partial class Simulation
    {
        public void Spawn(ulong who, string kind, Place place) { fixed (byte* text = Utf8.Of(kind)) Check(Native.affect_spawn(Handle, who, text, place)); }
        public void Despawn(ulong who) => Check(Native.affect_despawn(Handle, who));
        public void Forget(ulong who) => Check(Native.affect_forget(Handle, who));
        public void SetName(ulong who, string name) { fixed (byte* text = Utf8.Of(name)) Check(Native.affect_set_name(Handle, who, text)); }

        /// <summary>Says where these are: all of them, or the first <paramref name="count"/>.</summary>
        public void SetPoses(Placement[] poses, int? count = null)
        {
            if (count < 0 || count > poses.Length) throw new ArgumentOutOfRangeException(nameof(count));
            fixed (Placement* first = poses) Check(Native.affect_set_poses(Handle, first, (UIntPtr)(count ?? poses.Length)));
        }

        public void Emit(Occurrence occurrence)
        {
            var place = occurrence.Place.GetValueOrDefault();
            var witnesses = occurrence.Witnesses;
            fixed (byte* name = Utf8.Of(occurrence.Name))
            fixed (ulong* first = witnesses)
            {
                // An empty array is pinned as null, which would mean that anyone may perceive it.
                ulong none;
                var native = new AffectEvent
                {
                    name = name,
                    source = occurrence.Source ?? Ids.Nobody,
                    target = occurrence.Target ?? Ids.Nobody,
                    concerned = occurrence.Concerned ?? Ids.Nobody,
                    evidence = occurrence.Evidence ?? Ids.Nobody,
                    place = occurrence.Place.HasValue ? &place : null,
                    strength = occurrence.Strength,
                    is_covert = occurrence.IsCovert,
                    witnesses = witnesses?.Length == 0 ? &none : first,
                    witness_count = (UIntPtr)(witnesses?.Length ?? 0),
                };
                Check(Native.affect_emit(Handle, &native));
            }
        }

        public void SetCondition(ulong who, string condition, float truth) { fixed (byte* text = Utf8.Of(condition)) Check(Native.affect_set_condition(Handle, who, text, truth)); }
        public void ClearCondition(ulong who, string condition) { fixed (byte* text = Utf8.Of(condition)) Check(Native.affect_clear_condition(Handle, who, text)); }
        public void SetStat(ulong who, string stat, double value) { fixed (byte* text = Utf8.Of(stat)) Check(Native.affect_set_stat(Handle, who, text, value)); }
        public void SetGate(string zone, bool isSolid) { fixed (byte* text = Utf8.Of(zone)) Check(Native.affect_set_gate(Handle, text, isSolid)); }

        /// <summary>Characters further than <paramref name="radius"/> from all centres take few turns. An infinite one turns that off.</summary>
        public void SetFocus(Place[] centres, float radius, double farTurn = 30) { fixed (Place* first = centres) Check(Native.affect_set_focus(Handle, first, (UIntPtr)centres.Length, radius, farTurn)); }
        /// <summary>The most characters who take a turn in one tick, or 0 for any number.</summary>
        public void SetBudget(uint turns) => Check(Native.affect_set_budget(Handle, turns));

        public void TakeOverWalking() => Check(Native.affect_take_over_walking(Handle));
        public void TakeOverVerb(string verb) { fixed (byte* text = Utf8.Of(verb)) Check(Native.affect_take_over_verb(Handle, text)); }
        public void TakeOverAction(string action) { fixed (byte* text = Utf8.Of(action)) Check(Native.affect_take_over_action(Handle, text)); }
        public void Finish(ulong command, bool hasSucceeded) => Check(Native.affect_finish(Handle, command, hasSucceeded));

        public void TakeControl(ulong who) => Check(Native.affect_take_control(Handle, who));
        public void Release(ulong who) => Check(Native.affect_release(Handle, who));
        public void Order(ulong who, string action, ulong? target = null) { fixed (byte* text = Utf8.Of(action)) Check(Native.affect_order(Handle, who, text, target ?? Ids.Nobody)); }
        public void OrderAt(ulong who, string action, Place place) { fixed (byte* text = Utf8.Of(action)) Check(Native.affect_order_at(Handle, who, text, place)); }

        public void Watch(string emotion, float level) { fixed (byte* text = Utf8.Of(emotion)) Check(Native.affect_watch(Handle, text, level)); }
        public void TraceAll(double span) => Check(Native.affect_trace_all(Handle, span));
        public void TraceOnly(double span, params ulong[] ids) { fixed (ulong* first = ids) Check(Native.affect_trace_only(Handle, span, first, (UIntPtr)ids.Length)); }
        public void EndTrace() => Check(Native.affect_end_trace(Handle));
    }
}
