using System;
using System.Linq;

namespace Dwell.Interop;

// A sample type, and the .NET type that holds it.
internal abstract class Sample(SampleType type, Type element, int bytes, bool isInteger)
{
    private static readonly Sample[] s_all =
    [
        new Typed<byte>(SampleType.U8, isInteger: true),
        new Typed<ushort>(SampleType.U16, isInteger: true),
        new Typed<short>(SampleType.I16, isInteger: true),
        new Typed<int>(SampleType.I32, isInteger: true),
        new Typed<uint>(SampleType.U32, isInteger: true),
        new Typed<float>(SampleType.F32, isInteger: false),
        new Typed<double>(SampleType.F64, isInteger: false),
        new Typed<sbyte>(SampleType.I8, isInteger: true),
        new Typed<long>(SampleType.I64, isInteger: true),
#if NET
        new Typed<Half>(SampleType.F16, isInteger: false),
#endif
    ];

    public SampleType Type => type;

    public Type Element => element;

    public int Bytes => bytes;

    public bool IsInteger => isInteger;

    public static Sample Of(SampleType type) => Array.Find(s_all, each => each.Type == type)
        ?? throw new SampleTypeException(type == SampleType.F16
            ? "F16 needs System.Half, which .NET Framework lacks; use F32"
            : $"the type {type} is not a SampleType");

    public static Sample Of(Type element) => Array.Find(s_all, each => each.Element == element)
        ?? throw new SampleTypeException(
            $"{element} is not a sample type; use one of {string.Join(", ", s_all.Select(each => each.Element.Name))}");

    public abstract DeviceBuffer NewBuffer(Context context, Shape shape);

    private sealed unsafe class Typed<T>(SampleType type, bool isInteger)
        : Sample(type, typeof(T), sizeof(T), isInteger) where T : unmanaged
    {
        public override DeviceBuffer NewBuffer(Context context, Shape shape) => new DeviceBuffer<T>(context, shape);
    }
}
