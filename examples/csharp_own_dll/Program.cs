// csharp_own_dll [DEVICE]: gives a dwell buffer to your own DLL, ../own_dll.cu, in both ways. It needs no NVRTC.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using Dwell;

const int Count = 2500, Rounds = 100;

using var context = new Context(args.Length > 0 ? args[0] : "cuda");
using var values = new DeviceBuffer<float>(context, Count);
values.Upload(Enumerable.Range(0, Count).Select(i => i / 4f).ToArray());

// The DLL launches. The address holds for as long as the buffer does, which `using` sees to.
ulong address = values.GetAddress(out _);
for (int round = 0; round < Rounds; ++round) Check(own_add_ten(address, Count));

// dwell launches, and checks the arguments.
Check(own_kernel(out ulong function));
using var addTen = Kernel.Wrap(context, function, CudaHandleKind.Kernel);
for (int round = 0; round < Rounds; ++round) addTen.Launch(new Dim3(Count), values, Count);

int wrong = values.ToArray().Where((value, i) => value != i / 4f + 2 * 10 * Rounds).Count();
Console.WriteLine($"after {2 * Rounds} launches of {addTen.Signature}, {wrong} values are wrong");
return wrong == 0 ? 0 : 1;

static void Check(int status)
{
    if (status != 0) throw new InvalidOperationException($"own_dll gave the CUDA error {status}");
}

[DllImport("own_dll")]
static extern int own_add_ten(ulong address, int count);

[DllImport("own_dll")]
static extern int own_kernel(out ulong function);
