using System;
using System.Collections.Generic;
using System.Text;

namespace Affect
{
    /// <summary>Between strings and the library's texts.</summary>
    static unsafe class Utf8
    {
        /// <summary>Null stays null, for the library to refuse by the argument's name.</summary>
        public static byte[] Of(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("a text cannot hold a zero");
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        public static string Read(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return Encoding.UTF8.GetString(text, length);
        }
    }

    /// <summary>Makes one string of each name in a scenario, so that reading moods every frame makes no garbage.</summary>
    sealed unsafe class NameCache
    {
        readonly Dictionary<ulong, string> byHash = new Dictionary<ulong, string>();

        public string Read(byte* name)
        {
            // FNV-1a. Like the library's own names, these are told apart by a long hash alone.
            ulong hash = 14695981039346656037;
            for (byte* next = name; *next != 0; next++) hash = unchecked((hash ^ *next) * 1099511628211);
            string known;
            return byHash.TryGetValue(hash, out known) ? known : byHash[hash] = Utf8.Read(name);
        }
    }
}
