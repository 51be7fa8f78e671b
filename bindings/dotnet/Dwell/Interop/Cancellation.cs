using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Dwell.Interop;

// The library asks on the thread whose call it is, so one delegate serves every thread.
internal static class Cancellation
{
    private static readonly Asking s_ask = _ => s_token.IsCancellationRequested ? 1 : 0;

    [ThreadStatic]
    private static CancellationToken s_token;

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate int Asking(ulong argument);

    public static void Set(CancellationToken token)
    {
        s_token = token;
        IntPtr function = token.CanBeCanceled ? Marshal.GetFunctionPointerForDelegate(s_ask) : IntPtr.Zero;
        Calls.Check(() => Native.dwell_set_interrupt_check((ulong)function.ToInt64(), 0));
    }
}
