// kith for C#, Unity and Godot. Add this file to a project, and put kith.dll or libkith.so where
// native libraries are found. Arguments and answers are the JSON of kith's HTTP API, as strings, for
// whichever JSON library the game uses. core/kith.h is the reference.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Kith
{
    /// <summary>A refusal. The world is as it was.</summary>
    public sealed class KithException : Exception
    {
        /// <summary>As over HTTP: 400, 403, 404, 410 or 422.</summary>
        public readonly int Status;
        /// <summary>The problem document, with its detail and pointer.</summary>
        public readonly string Problem;

        internal KithException(int status, string problem) : base(problem)
        {
            Status = status;
            Problem = problem;
        }
    }

    /// <summary>A filter for events, and a cursor that reading moves on.</summary>
    public sealed class EventQuery
    {
        public long After;
        public long Limit = 1000;
        /// <summary>With commas between; one may end in "*".</summary>
        public string Types;
        public string Who;
        public string Player;
    }

    /// <summary>A world, for one thread at a time. Times are game minutes. A `player` is the id of the
    /// person on whose behalf a call is made; null sees and may do everything.</summary>
    public sealed class World : IDisposable
    {
        const double Minute = 1e6;
        const int More = 1;

        readonly Handle handle;

        /// <summary>Opens the text of a world file, a saved game or a log.</summary>
        /// <param name="logBytes">The memory for the world's own log. With 0 it keeps none.</param>
        public World(string text, string seed = null, int logBytes = 64 << 20)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            using (var pinned = new Pinned(seed))
            {
                var options = new Native.Options
                {
                    Seed = pinned.Address,
                    EventBytes = (UIntPtr)(16 << 20),
                    Players = 1,
                    LogBytes = checked((UIntPtr)(uint)logBytes),
                };
                int code = Native.kith_open(bytes, (UIntPtr)bytes.Length, ref options, out handle);
                if (code == 0)
                    return;
                using (handle)
                    throw new KithException(code, Answer());
            }
        }

        /// <summary>Any later call throws ObjectDisposedException.</summary>
        public void Dispose() => handle.Dispose();

        public double Now => Status().Now / Minute;

        /// <summary>The `seq` of the last event.</summary>
        public long Cursor => Status().Events;

        /// <summary>Runs on to a time, and gives true once there. With a budget, in steps of some ten
        /// microseconds, it may stop sooner: call it again next frame.</summary>
        public bool AdvanceTo(double minute, long budget = 0)
        {
            long until = checked((long)Math.Round(minute * Minute));
            return Checked(Native.kith_advance(handle, until, budget)) != More;
        }

        /// <summary>Gives {seq, t, result}.</summary>
        public string Input(string method, string args = null, string player = null) =>
            Answer(Native.kith_input(handle, Utf8(player), Required(method), Utf8(args)));

        /// <summary>Gives {t, result}.</summary>
        public string Look(string name, string args = null, string player = null) =>
            Answer(Native.kith_look(handle, Utf8(player), Required(name), Utf8(args)));

        /// <summary>By its path, such as "people/ann" or "chronicle".</summary>
        public string View(string path, string args = null, string player = null) =>
            Answer(Native.kith_view(handle, Utf8(player), Required(path), Utf8(args), IntPtr.Zero));

        /// <summary>Gives {events, next, t}, and moves the query on.</summary>
        public string Events(EventQuery query)
        {
            using (Pinned types = new Pinned(query.Types), who = new Pinned(query.Who),
                          player = new Pinned(query.Player))
            {
                var native = new Native.Query
                {
                    After = query.After,
                    Through = long.MaxValue,
                    Since = long.MinValue,
                    Until = long.MaxValue,
                    Types = types.Address,
                    Who = who.Address,
                    Player = player.Address,
                    Limit = query.Limit,
                };
                string page = Answer(Native.kith_events(handle, ref native));
                query.After = native.After;
                return page;
            }
        }

        /// <summary>Gives {hash, parts}.</summary>
        public string Hash() => Answer(Native.kith_hash(handle));

        /// <summary>A saved game, which a server or any later release opens.</summary>
        public string Save() => Answer(Native.kith_save(handle, 0, IntPtr.Zero, IntPtr.Zero));

        /// <summary>The log, which `kith replay` verifies.</summary>
        public string Log() => Answer(Native.kith_save(handle, 2, IntPtr.Zero, IntPtr.Zero));

        Native.Status Status()
        {
            Native.Status status;
            Native.kith_status(handle, out status);
            return status;
        }

        int Checked(int code)
        {
            if (code > More)
                throw new KithException(code, Answer());
            return code;
        }

        string Answer(int code = 0)
        {
            Checked(code);
            UIntPtr size;
            IntPtr text = Native.kith_answer(handle, out size);
            var bytes = new byte[(long)size.ToUInt64()];
            Marshal.Copy(text, bytes, 0, bytes.Length);
            GC.KeepAlive(handle);
            return Encoding.UTF8.GetString(bytes);
        }

        static byte[] Utf8(string text)
        {
            if (text != null && text.IndexOf('\0') >= 0)
                throw new ArgumentException("Text for kith cannot hold a NUL.");
            return text == null ? null : Encoding.UTF8.GetBytes(text + "\0");
        }

        static byte[] Required(string name) => Utf8(name ?? "");

        // A string that stays where it is while a struct points at it.
        sealed class Pinned : IDisposable
        {
            GCHandle pin;

            public Pinned(string text)
            {
                pin = GCHandle.Alloc(Utf8(text), GCHandleType.Pinned);
            }

            public IntPtr Address => pin.AddrOfPinnedObject();

            public void Dispose() => pin.Free();
        }

        sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                Native.kith_close(handle);
                return true;
            }
        }

        // kith.h's structs and functions. This file goes with the library of the same release.
        static class Native
        {
            const string Library = "kith";
            const CallingConvention C = CallingConvention.Cdecl;

            [StructLayout(LayoutKind.Sequential)]
            public struct Options
            {
                public IntPtr Seed;
                public UIntPtr EventBytes;
                public byte Players, Logged;
                public IntPtr Monitor, MonitorArgs;
                public byte PlayersOnDemand;
                public UIntPtr LogBytes, EventBytesAPerson;
                public byte AsContent;
                public IntPtr Content;
            }

            [StructLayout(LayoutKind.Sequential)]
            public struct Status
            {
                public long Now, NextDue, Inputs, Events, EventsDropped, People, Work;
                public IntPtr Logged;
            }

            [StructLayout(LayoutKind.Sequential)]
            public struct Query
            {
                public long After, Through, Since, Until;
                public IntPtr Types, Who, Player;
                public long Limit;
                public byte Landmarks, Lenient, Ended;
                public IntPtr Take, Context;
                public byte Heeded;
            }

            [DllImport(Library, CallingConvention = C)]
            public static extern int kith_open(byte[] text, UIntPtr size, ref Options options, out Handle kith);
            [DllImport(Library, CallingConvention = C)]
            public static extern void kith_close(IntPtr kith);
            [DllImport(Library, CallingConvention = C)]
            public static extern IntPtr kith_answer(Handle kith, out UIntPtr size);
            [DllImport(Library, CallingConvention = C)]
            public static extern void kith_status(Handle kith, out Status status);
            [DllImport(Library, CallingConvention = C)]
            public static extern int kith_advance(Handle kith, long until, long budget);
            [DllImport(Library, CallingConvention = C)]
            public static extern int kith_input(Handle kith, byte[] player, byte[] method, byte[] args);
            [DllImport(Library, CallingConvention = C)]
            public static extern int kith_look(Handle kith, byte[] player, byte[] name, byte[] args);
            [DllImport(Library, CallingConvention = C)]
            public static extern int kith_view(Handle kith, byte[] player, byte[] path, byte[] args, IntPtr reader);
            [DllImport(Library, CallingConvention = C)]
            public static extern int kith_events(Handle kith, ref Query query);
            [DllImport(Library, CallingConvention = C)]
            public static extern int kith_hash(Handle kith);
            [DllImport(Library, CallingConvention = C)]
            public static extern int kith_save(Handle kith, int part, IntPtr write, IntPtr context);
        }
    }
}
