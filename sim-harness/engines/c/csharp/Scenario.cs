using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Affect
{
    /// <summary>A scenario that has been loaded and checked. It may be disposed of while it is played.</summary>
    public sealed unsafe class Scenario : IDisposable
    {
        AffectScenario* handle;

        /// <summary>Its <c>seed</c>, which <c>sim-harness run</c> plays it with.</summary>
        public ulong Seed { get; private set; }

        /// <summary>Its likely mistakes, one to a line.</summary>
        public string Warnings { get; private set; }

        /// <summary>Loads it from the disk, with the files that it names. A fault is thrown as <c>file:line: what</c>.</summary>
        public static Scenario Load(string path)
        {
            CheckVersion();
            AffectScenario* loaded;
            fixed (byte* name = Utf8.Of(path)) AffectException.Check(Native.affect_scenario_load(name, &loaded));
            return new Scenario(loaded);
        }

        /// <summary>The same from these files alone, by their paths, for a game whose assets are packed.</summary>
        public static Scenario Load(string path, IReadOnlyDictionary<string, byte[]> files)
        {
            CheckVersion();
            var pins = new List<GCHandle>();
            try
            {
                var list = new AffectFile[files.Count];
                int count = 0;
                foreach (var file in files)
                {
                    list[count].path = Pin(Utf8.Of(file.Key), pins);
                    list[count].length = (UIntPtr)file.Value.Length;
                    list[count++].bytes = Pin(file.Value, pins);
                }
                AffectScenario* loaded;
                fixed (AffectFile* first = list)
                    AffectException.Check(Native.affect_scenario_load_files(Pin(Utf8.Of(path), pins), first, (UIntPtr)count, &loaded));
                return new Scenario(loaded);
            }
            finally { pins.ForEach(pin => pin.Free()); }
        }

        public void Dispose()
        {
            Native.affect_scenario_free(handle);
            handle = null;
            GC.SuppressFinalize(this);
        }

        ~Scenario() { Native.affect_scenario_free(handle); }

        Scenario(AffectScenario* loaded)
        {
            handle = loaded;
            ulong seed;
            AffectException.Check(Native.affect_scenario_seed(handle, &seed));
            Warnings = Buffers.Text((buffer, capacity, length) => Native.affect_scenario_warnings(handle, (byte*)buffer, capacity, length));
            Seed = seed;
        }

        /// <summary>Keep the scenario alive for as long as this is in use.</summary>
        internal AffectScenario* Handle
        {
            get
            {
                if (handle == null) throw new ObjectDisposedException(nameof(Scenario));
                return handle;
            }
        }

        static byte* Pin(byte[] bytes, List<GCHandle> pins)
        {
            pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
            return (byte*)pins[pins.Count - 1].AddrOfPinnedObject();
        }

        static void CheckVersion()
        {
            if (Native.affect_version() != Native.AFFECT_VERSION)
                throw new NotSupportedException($"the library is at version {Native.affect_version()}, and these files at {Native.AFFECT_VERSION}");
        }
    }
}
