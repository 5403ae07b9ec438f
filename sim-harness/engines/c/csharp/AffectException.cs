using System;

namespace Affect
{
    /// <summary>A call that was refused. The message says why.</summary>
    public sealed class AffectException : Exception
    {
        public Status Status { get; }

        AffectException(Status status, string message) : base(message) { Status = status; }

        internal static unsafe void Check(Status status)
        {
            if (status != Status.Ok) throw new AffectException(status, Utf8.Read(Native.affect_last_error()));
        }
    }
}
