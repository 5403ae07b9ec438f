using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Affect
{
    /// <summary>Makes the calls that fill a buffer, and again with a longer one if need be.</summary>
    static unsafe class Buffers
    {
        public delegate Status Call(void* buffer, UIntPtr capacity, UIntPtr* length);

        public static T[] Items<T>(Call call, int guess = 256) where T : struct
        {
            for (var items = new T[guess]; ;)
            {
                UIntPtr length;
                Status status;
                var pin = GCHandle.Alloc(items, GCHandleType.Pinned);
                try { status = call((void*)pin.AddrOfPinnedObject(), (UIntPtr)items.Length, &length); }
                finally { pin.Free(); }
                if (status != Status.ShortBuffer) AffectException.Check(status);
                Array.Resize(ref items, (int)length);
                if (status == Status.Ok) return items;
            }
        }

        public static string Text(Call call)
        {
            var bytes = Items<byte>(call);
            return Encoding.UTF8.GetString(bytes, 0, bytes.Length - 1);
        }
    }
}
